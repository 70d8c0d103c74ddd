"""Settings as a program or a command states them, checked against the data and turned into fitted models."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from nbexplorer.core import graph, labels, learning, limits, measurements
from nbexplorer.core.costs import Costs
from nbexplorer.core.errors import InputError
from nbexplorer.core.models import Models, Settings, fit
from nbexplorer.core.models.data import NOT_COUNTS, Data, counts_of, has_sample_size
from nbexplorer.core.models.gaussian import check_size_of_numbers
from nbexplorer.core.query.names import value_named
from nbexplorer.core.schema import Variable
from nbexplorer.core.table import CountTable

Auto = Literal["auto"]
AUTO: Auto = "auto"
ALL = "all"
LabelledCosts = Mapping[str, Mapping[str, float]]  # by the actual class, and then by the predicted one


@dataclass(frozen=True)
class Stated:
    """Whatever is None stays as the data's own settings have it. Names may be in any letter case."""

    class_variable: str | None = None
    alpha: Fraction | Auto | None = None
    m_estimate: Fraction | None = None
    joint_alpha: Fraction | None = None
    smooth_prior: bool | None = None
    arcs: tuple[graph.Arc, ...] | None = None
    learn: str | None = None
    features: Sequence[str] | Auto | None = None
    gaussian: Sequence[str] | None = None  # names, or ALL
    sample_variance: bool | None = None
    cut_by_class: Sequence[str] = ()  # names, or ALL; a project's bins stay as they were cut
    positive: str | None = None
    costs: Sequence[Sequence[float]] | LabelledCosts | None = None  # one row: a miss and a false alarm
    threshold: float | Auto | None = None

    @property
    def measurements(self) -> list[str]:
        """The columns whose numbers must be kept when the table is read."""
        return [*(self.gaussian or ()), *self.cut_by_class]


def fit_as_stated(data: Data, own: Settings, stated: Stated) -> tuple[Models, list[str]]:
    """The models, and notices on what was chosen for them and on any setting that suits the data badly."""
    settings = _with_class(own, stated, data)
    settings = _with_smoothing(settings, stated)
    settings = _with_network(settings, stated, data)
    settings = _with_features(settings, stated, data)
    classes = data.variables[settings.class_column(data)]
    settings = replace(settings, costs=costs_as_stated(settings.costs, stated, classes))
    notices, chosen = _smoothing_notices(data, settings), list[str]()
    if stated.gaussian or stated.cut_by_class:
        data, settings = _with_measurements(counts_of(data), settings, stated)
    if stated.gaussian is not None and not stated.gaussian:
        settings = replace(settings, gaussian=())
    if stated.sample_variance is not None:
        settings = replace(settings, sample_variance=stated.sample_variance)
    if stated.cut_by_class or AUTO in (stated.alpha, stated.features):
        data, settings, chosen = _settled(counts_of(data), settings, stated)
    return fit(data, settings), notices + _choices(data, settings, stated) + chosen


def _settled(table: CountTable, settings: Settings, stated: Stated) -> tuple[CountTable, Settings, list[str]]:
    """With the cuts, α and features that are left to the data, and notices of the last two."""
    from nbexplorer.core.insight import features, tuning  # a plain query starts sooner without them

    table, settings = tuning.settled(table, settings)
    asked = [what for what in ("alpha", "features") if getattr(stated, what) == AUTO]
    return table, settings, [features.what_was_chosen(settings, what) for what in asked]


def _with_class(settings: Settings, stated: Stated, data: Data) -> Settings:
    if stated.class_variable is None:
        return settings
    if data.find(stated.class_variable) != settings.class_column(data):
        return settings.for_another_class(stated.class_variable)
    return replace(settings, class_variable=stated.class_variable)


def _with_smoothing(settings: Settings, stated: Stated) -> Settings:
    if stated.alpha and stated.m_estimate is not None:
        raise InputError("Smooth either by α or by the m-estimate, not both.")
    if stated.m_estimate is not None:
        settings = replace(settings, m_estimate=stated.m_estimate, tuned=settings.tuned - {"alpha"})
    elif isinstance(stated.alpha, Fraction):
        settings = replace(settings, alpha=stated.alpha, m_estimate=None, tuned=settings.tuned - {"alpha"})
    elif stated.alpha == AUTO:
        settings = replace(settings, tuned=settings.tuned | {"alpha"})
    if stated.joint_alpha is not None:
        settings = replace(settings, joint_alpha=stated.joint_alpha)
    return settings if stated.smooth_prior is None else replace(settings, smooth_prior=stated.smooth_prior)


def _with_network(settings: Settings, stated: Stated, data: Data) -> Settings:
    if stated.arcs is None and stated.learn is None:
        return settings
    if stated.arcs is not None and stated.learn is not None:
        raise InputError("Give the network either its arcs or a method to learn them, not both.")
    if not isinstance(data, CountTable):
        raise InputError("Given probabilities come with their own arcs. Other arcs need a table of counts.")
    if stated.arcs is None:
        labels.check_choice("way to learn arcs called", stated.learn, learning.METHODS)
        return replace(settings, arcs=None, learn=stated.learn)
    return replace(settings, arcs=graph.arcs_of(graph.parents_from(stated.arcs, data), data), learn=None)


def _with_features(settings: Settings, stated: Stated, data: Data) -> Settings:
    if stated.features is None:
        return settings
    if settings.learn:  # a project's arcs were learned from other features
        settings = replace(settings, arcs=None)
    if stated.features == AUTO:
        return replace(settings, tuned=settings.tuned | {"features"})
    columns = [data.find(name) for name in stated.features]
    if (class_column := settings.class_column(data)) in columns:
        raise InputError(f"“{data.names[class_column]}” is the class, so it can't be a feature.")
    return replace(settings, features=tuple(data.names[each] for each in columns), tuned=settings.tuned - {"features"})


def _with_measurements(table: CountTable, settings: Settings, stated: Stated) -> tuple[CountTable, Settings]:
    class_column = settings.class_column(table)

    def named(names: Sequence[str]) -> tuple[str, ...]:
        columns = {table.find(name) for name in names if name != ALL}
        if class_column in columns:
            raise InputError(f"“{table.names[class_column]}” is the class, so it can't be a measurement.")
        if ALL in names and not (columns := columns | set(measurements.numeric_columns(table)) - {class_column}):
            raise InputError("None of the features is a measurement: they have no numbers, or only two.")
        return tuple(table.names[column] for column in sorted(columns))

    gaussian, cut_by_class = named(stated.gaussian or ()), named(stated.cut_by_class)
    for name in (*gaussian, *cut_by_class):
        table = measurements.as_measurement(table, table.index[name])
    for name in gaussian:
        check_size_of_numbers(table, table.index[name])
    gaussian = gaussian or settings.gaussian
    return table, replace(settings, gaussian=gaussian, cut_by_class=cut_by_class or settings.cut_by_class)


def costs_as_stated(own: Costs | None, stated: Stated, classes: Variable) -> Costs | None:
    """A project's own costs, changed by the positive class, costs and threshold that are stated."""
    if (stated.positive, stated.costs, stated.threshold) == (None, None, None):
        return own
    is_a_matrix = stated.costs is not None and len(stated.costs) > 1
    if stated.positive is None and own is None and (stated.threshold is not None or not is_a_matrix):
        raise InputError(f"Say which class is the positive one: {labels.listing(classes.values, 'or')}.")
    costs = own or Costs(classes.values[-1])
    if stated.positive is not None:
        costs = replace(costs, positive=value_named(stated.positive, classes))
    if stated.costs is not None:
        rows = _in_order(stated.costs, classes) if isinstance(stated.costs, Mapping) else stated.costs
        costs = replace(costs, mistakes=_mistakes(rows, classes.values, costs.positive))
    if stated.threshold is not None and len(classes) != 2:
        raise InputError("A threshold needs a class with two values. With more, give a matrix of costs.")
    if stated.threshold == AUTO:
        costs = replace(costs, threshold=None, is_threshold_learned=True)
    elif stated.threshold is not None:
        limits.check_range("threshold", stated.threshold, 0, 1)
        costs = replace(costs, threshold=float(stated.threshold), is_threshold_learned=False)
    return costs


def _in_order(costs: LabelledCosts, classes: Variable) -> list[list[float]]:
    """The costs as a matrix, with its rows and columns in the order of the classes."""

    def ordered(names: Collection[str]) -> list[str]:
        by_class = {labels.match(name, classes.values): name for name in names}
        if len(names) != len(classes) or by_class.keys() != set(classes.values):
            raise InputError(
                f"The costs need a row and a column for each of {labels.listing(classes.values)}, "
                f"but are labelled {labels.listing(list(names))}."
            )
        return [by_class[value] for value in classes.values]

    return [[costs[actual][predicted] for predicted in ordered(costs[actual])] for actual in ordered(costs)]


def _mistakes(
    rows: Sequence[Sequence[float]], classes: Sequence[str], positive: str
) -> tuple[tuple[str, str, float], ...]:
    for cost in (cost for row in rows for cost in row):
        limits.check_range("cost of a mistake", cost, 0, limits.SETTING)
    if [len(row) for row in rows] == [2]:
        return Costs.of_one_class(positive, classes, *rows[0]).mistakes
    if [len(row) for row in rows] != [len(classes)] * len(classes):
        order = labels.listing(classes)
        raise InputError(f"Give two costs, a miss and a false alarm; or a row and a column for each of {order}.")
    return tuple(
        (actual, predicted, float(cost))
        for actual, row in zip(classes, rows, strict=True)
        for predicted, cost in zip(classes, row, strict=True)
    )


def _smoothing_notices(data: Data, settings: Settings) -> list[str]:
    if has_sample_size(data) or not (settings.alpha or settings.joint_alpha or settings.m_estimate):
        return []
    if isinstance(data, CountTable):
        return [f"{NOT_COUNTS}. Smoothing takes them for one case in all, and so moves the answers a long way."]
    return [f"{NOT_COUNTS}, so smoothing does not apply."]


def _choices(data: Data, settings: Settings, stated: Stated) -> list[str]:
    """Notices on what was chosen from the data."""
    notices = []
    if stated.cut_by_class:
        for name in settings.cut_by_class:
            notices.append(f"Cut “{name}” by the class: {labels.first_few(data.variable(name).values, 12)}.")
    if stated.gaussian:
        notices.append(
            f"The independent model and Naive Bayes fit normal curves to {labels.listing(settings.gaussian)}. "
            "The joint and any network count their bins."
        )
    return notices
