"""The options of a command or a call, checked against the data and turned into fitted models."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import gaps, graph, measurements
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.core.models import Models, Settings, fit
from nbexplorer.core.models.cost_matrix import Costs, with_positive_class
from nbexplorer.core.models.declarations import (
    ALL,
    AUTO,
    Arcs,
    Auto,
    Measurements,
    OneVariable,
    Variables,
    declared,
    with_stated,
)
from nbexplorer.core.models.gaussian import check_size_of_numbers
from nbexplorer.core.query.names import value_named
from nbexplorer.core.query.syntax import Events, variables_in
from nbexplorer.core.study.automatic import Grounds, chosen
from nbexplorer.core.study.filtering import check_leaves_cases, parse_filter

LabelledCosts = Mapping[str, Mapping[str, float]]  # by the actual class, and then by the predicted one


@dataclass(frozen=True)
class FitOptions:
    """Whatever is absent or None stays as the data's own settings have it. Names may be in any letter case."""

    settings: Mapping[str, Any] = field(default_factory=dict)  # by the names of their declarations
    positive: str | None = None
    costs: Sequence[Sequence[float]] | LabelledCosts | None = None  # one row: a miss and a false alarm
    threshold: float | Auto | None = None
    where: str | None = None  # a filter. An empty one takes away a project's own
    hidden: Mapping[str, int | Auto] = field(default_factory=dict)  # each hidden variable's number of values

    @property
    def measurements(self) -> list[str]:
        """The columns that get a curve or are cut by the class. One of them may be ALL."""
        own = [name for name, each in declared(Settings).items() if isinstance(each.type, Measurements)]
        return [column for name in own for column in self.settings.get(name, ())]

    @property
    def numbers_needed(self) -> list[str]:
        """The columns whose numbers must be kept when the table is read. A filter may cut through any bin."""
        return [*self.measurements, ALL] if self.where else self.measurements

    @property
    def class_in_file(self) -> str | None:
        """The stated class, unless it is a hidden variable, which no file has."""
        name: str | None = self.settings.get("class_variable")
        return None if name and labels.match(name, list(self.hidden)) else name

    @property
    def automatic(self) -> list[str]:
        """The settings that are left to cross-validation."""
        stated = (name for name, value in self.settings.items() if value == AUTO)
        return [name for name in stated if declared(Settings)[name].type.may_be_auto]  # a variable may be called auto


def fit_with_options(
    data: Data, own: Settings, options: FitOptions, own_filter: Events = (), spare_numbers: bool = False
) -> Models:
    """The models, with whatever the options leave to the data chosen from it. So is what they outdate of `own`.

    `spare_numbers` says that the measurements' numbers were read only in case the filter needs them.
    """
    stated, before, earlier = options.settings, data, Grounds.of(data, own_filter, own)
    for name, classes in options.hidden.items():
        data = gaps.with_hidden(data.counts(), name, 2 if isinstance(classes, str) else classes)
    if len(data.variables) > len(before.variables):
        stated = {"class_variable": data.names[len(before.variables)], **stated}
        own = replace(own, class_variable=before.names[own.class_column(before)])
    settings = _giving_way(own, stated, data)
    class_column = data.find(stated["class_variable"]) if "class_variable" in stated else own.class_column(data)
    values = {
        name: _in_the_data(name, value, data, class_column)
        for name, value in stated.items()
        if name not in options.automatic
    }
    settings = with_stated(settings, {**values, "tuned": settings.tuned - set(values) | set(options.automatic)})
    settings = replace(settings, costs=costs_with_options(settings.costs, options, data.variables[class_column]))
    if options.measurements:
        data = _with_measurements(data.counts(), values)
    where = own_filter
    if options.where is not None:
        where = parse_filter(options.where, data)
        if spare_numbers and data.measured:
            data = _with_numbers_of(variables_in(where), data.counts())
        check_leaves_cases(where, data)
    if stated.get("cut_by_class") or options.automatic:
        gaps.check_has_truth(data.counts(), class_column)
        earlier = None
    if options.automatic:  # a new choice never goes by accuracy
        settings = replace(settings, tuned_by_accuracy=False)
    data, settings = chosen(data, where, settings, earlier)
    for name in (name for name, classes in options.hidden.items() if classes == AUTO):
        from nbexplorer.core.analysis.hidden_classes import best_of, class_fits

        data = gaps.with_hidden(data.counts(), name, best_of(class_fits(fit(data, settings), name)).classes)
    return fit(data, settings)


def _giving_way(own: Settings, stated: Mapping[str, Any], data: Data) -> Settings:
    """The data's own settings, without those that the stated ones replace or outdate."""
    if stated.get("alpha") and "m_estimate" in stated:
        raise InputError("Smooth either by α or by the m-estimate, not both.")
    if "arcs" in stated and "learn" in stated:
        raise InputError("Give the network either its arcs or a method to learn them, not both.")
    if "class_variable" in stated and data.find(stated["class_variable"]) != own.class_column(data):
        own = own.for_another_class(data.names[data.find(stated["class_variable"])], data)
    if "m_estimate" in stated:
        own = replace(own, tuned=own.tuned - {"alpha"})
    elif stated.get("alpha", AUTO) != AUTO:
        own = replace(own, m_estimate=None)
    if "arcs" in stated or "learn" in stated:
        if not data.has_whole_cases:
            raise InputError("Given probabilities come with their own arcs. Other arcs need a table of counts.")
        own = replace(own, arcs=None, learn=None)
    return own


def _in_the_data(name: str, value: Any, data: Data, class_column: int) -> Any:
    """A stated value, with the variables that it names as the data spells them."""
    match declared(Settings)[name].type:
        case OneVariable():
            return data.names[data.find(value)]
        case Measurements():
            return _measurements_named(value, data, class_column)
        case Variables():
            return _features_named(value, data, class_column, "a feature")
        case Arcs():
            return graph.arcs_of(graph.parents_from(value, data), data)
    return value


def _features_named(names: Sequence[str], data: Data, class_column: int, role: str) -> tuple[str, ...]:
    columns = [data.find(name) for name in names]
    if class_column in columns:
        raise InputError(f"“{data.names[class_column]}” is the class, so it can't be {role}.")
    return tuple(data.names[column] for column in columns)


def _measurements_named(names: Sequence[str], data: Data, class_column: int) -> tuple[str, ...]:
    found = set(_features_named([name for name in names if name != ALL], data, class_column, "a measurement"))
    if ALL in names:
        found |= {data.names[each] for each in measurements.numeric_columns(data.counts()) if each != class_column}
        if not found:
            raise InputError("None of the features is a measurement. Name any with a few numbers that is to be one.")
    return tuple(name for name in data.names if name in found)


def _with_measurements(table: CountTable, values: Mapping[str, Any]) -> CountTable:
    for name in FitOptions(values).measurements:
        table = measurements.as_measurement(table, table.index[name])
    for name in values.get("gaussian", ()):
        check_size_of_numbers(table, table.index[name])
    return table


def _with_numbers_of(names: Collection[str], table: CountTable) -> CountTable:
    """With only the bins of any other measurement."""
    numbers = {column: own for column, own in table.numbers.items() if table.names[column] in names}
    return replace(table, numbers=numbers).merged(keep_numbers=True)


def costs_with_options(own: Costs | None, options: FitOptions, classes: Variable) -> Costs | None:
    """A project's own costs, changed by the positive class, costs and threshold that are stated."""
    if (options.positive, options.costs, options.threshold) == (None, None, None):
        return own
    is_a_matrix = options.costs is not None and len(options.costs) > 1
    if options.positive is None and own is None and (options.threshold is not None or not is_a_matrix):
        raise InputError(f"Say which class is the positive one: {labels.listing(classes.values, 'or')}.")
    costs = own or with_positive_class(None, classes.values)
    if options.positive is not None:
        costs = replace(costs, positive=value_named(options.positive, classes))
    if options.costs is not None:
        rows = _in_order(options.costs, classes) if isinstance(options.costs, Mapping) else options.costs
        costs = replace(costs, mistakes=_mistakes(rows, classes.values, costs.positive))
    if options.threshold is not None and len(classes) != 2:
        raise InputError("A threshold needs a class with two values. With more, give a matrix of costs.")
    if options.threshold == AUTO:
        costs = replace(costs, threshold=None, is_threshold_learned=True)
    elif options.threshold is not None:
        limits.check_range("threshold", options.threshold, 0, 1)
        costs = replace(costs, threshold=float(options.threshold), is_threshold_learned=False)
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
