"""What each kind of data says of itself."""

from fractions import Fraction as F

import pytest

from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.data.given import ClassSummary, GivenNetwork
from nbexplorer.core.data.schema import Variable
from tests.tables import table_of

VARIABLES = (Variable("Wet", ("y", "n")), Variable("Rain", ("y", "n")))
FROM_RAIN = ((1,), ()), (((F(3, 4), F(1, 4)), (F(1, 2), F(1, 2))), ((F(2, 5), F(3, 5)),))
COUNTS = table_of(["Wet", "Rain"], [("yy", 3), ("nn", 4)])
SHARES = table_of(["Wet", "Rain"], [("yy", "1/4"), ("nn", "3/4")])
NETWORK = GivenNetwork(VARIABLES, *FROM_RAIN)
BY_CLASS = ClassSummary(VARIABLES, *FROM_RAIN, F(10))


@pytest.mark.parametrize(
    ("data", "title", "total", "has_sample_size", "own_arcs"),
    [
        (COUNTS, "Counts", 7, True, None),
        (SHARES, "Probabilities", 1, False, None),
        (NETWORK, "Probabilities", 1, False, (("Rain", "Wet"),)),
        (BY_CLASS, "Counts by class", 10, True, None),
        (ClassSummary(VARIABLES, *FROM_RAIN, F(1)), "Probabilities", 1, False, None),
    ],
)
def test_data_describes_itself(data, title, total, has_sample_size, own_arcs):
    assert (data.title, data.total, data.has_sample_size, data.own_arcs) == (title, total, has_sample_size, own_arcs)


def test_a_network_without_arcs_is_still_a_network():
    assert GivenNetwork(VARIABLES[:1], ((),), (((F(1, 2), F(1, 2)),),)).is_network


@pytest.mark.parametrize(("data", "reason"), [(NETWORK, "Simulate can make some"), (BY_CLASS, "within each class")])
def test_data_without_whole_cases_says_why_it_has_none(data, reason):
    assert (data.has_whole_cases, len(data.table), data.table.variables) == (False, 0, VARIABLES)
    with pytest.raises(UndefinedError, match=reason):
        data.counts()
