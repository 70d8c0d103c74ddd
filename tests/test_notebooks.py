"""What notebooks use: the keywords of `fit`, what Jupyter shows, plots and the window."""

import inspect

import pandas as pd
import pytest

import nbexplorer
from nbexplorer import InputError


def test_fit_takes_every_keyword_of_read_counts():
    _, *reading = inspect.signature(nbexplorer.read_counts).parameters.values()
    own = inspect.signature(nbexplorer.fit).parameters
    assert len(reading) > 20
    assert [own[each.name] for each in reading] == reading


@pytest.mark.filterwarnings("ignore:Added up")
def test_fit_reads_by_those_keywords():
    frame = pd.DataFrame({"Age": [5, 30, 70, 80], "Town": list("abab"), "Ill": list("nnyy"), "Seen": [1, 2, 3, 4]})
    models = nbexplorer.fit(frame, bins={"Age": [18, 65]}, leave_out="Town", count="Seen")
    assert models.table("counts").to_numpy().tolist() == [["<18", "n", 1], ["18 to <65", "n", 2], ["≥65", "y", 7]]
    for function in (nbexplorer.fit, nbexplorer.read_counts):
        with pytest.raises(InputError, match=r"no keyword `leaveout`.*leave_out"):
            function(frame, leaveout="Town")
