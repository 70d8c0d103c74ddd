"""Everything that the window shows about one table or network, as one immutable value."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Self

from nbexplorer.core.analysis.grouping import Crossing, Grouping
from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError, QueryError
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.data import edits, graph
from nbexplorer.core.data.graph import Arc
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.core.explain.exact_method import ExactMethod
from nbexplorer.core.models import DEFAULT, REGISTRY, Model, Models, Settings, declarations, first_model, fit
from nbexplorer.core.models.gaussian import check_size_of_numbers
from nbexplorer.core.models.learning.em_steps import Start
from nbexplorer.core.models.network import Network
from nbexplorer.core.query.boxes import check_names, is_a_number, sides_of
from nbexplorer.core.query.syntax import Condition, Events, Query, conditions_in
from nbexplorer.core.study import filtering
from nbexplorer.core.study.assignment_plan import AssignmentPlan, ExportedSheets
from nbexplorer.core.study.automatic import Grounds
from nbexplorer.core.validation.held_out_file import HeldOutFile

# The same objects until the table or the settings change, so that views can tell that nothing did.
_fit = lru_cache(maxsize=1)(fit)
Point = tuple[float, float]


class Task(StrEnum):
    EVALUATE = "Evaluate"
    CONDITION = "Condition"
    COMPLETE = "Complete"


@dataclass(frozen=True)
class Study:
    data: Data
    settings: Settings = field(default_factory=Settings)
    model: str = DEFAULT  # the key of the one that is chosen
    task: Task = Task.CONDITION  # not implied by the query: Condition may have no evidence yet
    query: Query = field(default_factory=Query)
    method: ExactMethod = field(default_factory=ExactMethod)  # by which a network's answers are worked out
    kept: tuple[Query, ...] = ()
    unshown: frozenset[str] = frozenset()  # the keys of the models that are not shown
    positions: tuple[tuple[str, Point], ...] = ()  # of the variables that have been placed in the Network view
    interval: float | None = None  # the level of the intervals that are shown, such as 0.95
    runs: tuple[Settings, ...] = ()  # that were validated earlier, the latest first
    test_file: HeldOutFile | None = None  # to validate on, in place of folds
    grouping: Grouping | None = None  # the groups that are compared
    assignment: AssignmentPlan | None = None
    where: Events = ()  # the filter
    em_start: Start = ()  # the tables that were typed for EM by hand
    crossing: Crossing = field(default_factory=Crossing)  # like the query, it is saved but is no unsaved work
    chosen_on: Grounds | None = field(default=None, compare=False)  # of its automatic choices; it is not saved

    def __post_init__(self) -> None:
        if REGISTRY[self.model].learn(self.data, self.settings) is None:  # as when the network has been removed
            object.__setattr__(self, "model", first_model(self.data))
        if self.query.is_star or any(query.is_star for query in self.kept):  # * follows every click and edit
            object.__setattr__(self, "query", self.query.with_star_among(self.data.names))
            object.__setattr__(self, "kept", tuple(query.with_star_among(self.data.names) for query in self.kept))

    @classmethod
    def of(cls, data: Data, class_variable: str | None = None) -> Self:
        """A first look at some data: the distribution of its class."""
        name = data.usual_class if class_variable is None else data.names[data.find(class_variable)]
        return cls(data, Settings(name), first_model(data), query=Query(asked=(name,)))

    @property
    def table(self) -> CountTable:
        """All the counts, to edit or save: a table with no rows, where the data is given probabilities."""
        return self.data.table

    @property
    def cases(self) -> Data:
        """What everything is worked out from: the data, less any cases that the filter leaves out."""
        return filtering.filtered(self.data, self.where)

    @property
    def schema(self) -> Schema:
        return self.data

    @property
    def has_network(self) -> bool:
        return Network.learn(self.data, self.settings) is not None

    @property
    def available(self) -> list[str]:
        """The keys of the models that there are, shown or not."""
        return [key for key, kind in REGISTRY.items() if kind.learn(self.data, self.settings)]

    @property
    def models(self) -> Models:
        """The models that are shown, which always include the chosen one."""
        return _fit(self.cases, self.settings, self.unshown - {self.model})

    @property
    def chosen_model(self) -> Model:
        return self.models[self.model]

    @property
    def class_name(self) -> str:
        return self.settings.class_variable or self.schema.names[-1]

    @property
    def queries(self) -> list[Query]:
        """The current query and then the kept ones, each once."""
        return [query for query in dict.fromkeys([self.query, *self.kept]) if not query.is_blank]

    @property
    def queries_to_print(self) -> list[Query]:
        """The same, but a current query that has been kept stays in its place among the kept ones."""
        return list(dict.fromkeys(self.kept)) if self.query in self.kept else self.queries

    @property
    def queries_to_set(self) -> list[Query]:
        """Those that can be exercises, which ask for a probability or a completion."""
        return [query for query in self.queries if not query.independent_of]

    @property
    def run(self) -> Settings:
        return replace(self.settings, class_variable=self.class_name)

    @property
    def earlier_runs(self) -> tuple[Settings, ...]:
        """The runs to compare the present one with. To be fair, each has the present bins and folds."""
        now = self.run
        return tuple(
            run.in_bins_and_folds_of(now)
            for run in _distinct([now, *self.runs])[1:]
            if run.class_variable == self.class_name
        )

    def keeping_run_of(self, before: Self) -> Self:
        """With the run that this one replaces, unless an edit has taken away or renamed something that it names."""
        run, target = before.run, before.schema.variable(before.class_name)
        if run != declarations.within(run, self.data) or target not in self.schema.variables:
            return self
        return replace(self, runs=_distinct([run, *self.runs])[: limits.RUNS])

    def asking(self, query: Query) -> Self:
        """With this query, and the task that suits it. Raises QueryError for a kept query that names what is gone."""
        check_names(query, self.schema)
        if query.top:
            return replace(self, query=query, task=Task.COMPLETE)
        has_conditions = query.given or query.by or query.independent_of
        return replace(self, query=query, task=Task.CONDITION if has_conditions else Task.EVALUATE)

    def with_filter(self, text: str) -> Self:
        """With the filter that the text means, or with none if it is empty."""
        where = filtering.parse_filter(text, self.data)
        filtering.check_leaves_cases(where, self.data)
        return replace(self, where=where)

    def with_query_of(self, other: Self) -> Self:
        return replace(self, query=other.query, task=other.task, crossing=other.crossing)

    def with_question_of(self, other: Self) -> Self:
        """Asking what the other asks, and of the same models. A change to anything else is an edit."""
        return replace(self.with_query_of(other), model=other.model, unshown=other.unshown, method=other.method)

    def with_exported(self, sheets: ExportedSheets) -> Self:
        plan = self.assignment or sheets.plan
        return self if plan.exported is sheets else replace(self, assignment=replace(plan, exported=sheets))

    def with_model(self, key: str) -> Self:
        return replace(self, model=key, unshown=self.unshown - {key})

    def showing(self, keys: Collection[str]) -> Self:
        """With only these models in sight. If the chosen one is not among them, the last of them is chosen."""
        shown = [key for key in self.available if key in keys]
        if not shown:
            raise InputError("At least one model stays in sight.")
        chosen = self.model if self.model in shown else shown[-1]
        return replace(self, model=chosen, unshown=frozenset(self.available) - set(shown))

    def with_arcs(self, arcs: Iterable[Arc], learn: str | None = None) -> Self:
        """With a network of these arcs, counted from the table. `learn` names the method, if one found them."""
        ordered = graph.arcs_of(graph.parents_from(arcs, self.schema), self.schema)
        study = replace(self, settings=replace(self.settings, arcs=ordered, learn=learn))
        return study if self.has_network else study.with_model(Network.key)

    def without_network(self) -> Self:
        study = replace(self, settings=replace(self.settings, arcs=None, learn=None), positions=())
        return study.showing(set(study.available) - study.unshown or {DEFAULT})

    def with_class(self, name: str) -> Self:
        """With another class. A query that only asked about the class now asks about the new one."""
        query = self.query
        is_about_class = query.asked == (self.class_name,) and not (query.event or query.independent_of)
        if is_about_class and name not in query.variables:
            query = replace(query, asked=(name,))
        return replace(self, settings=self._settings_for(name, self.schema), query=query)

    def _settings_for(self, class_name: str, schema: Schema) -> Settings:
        if class_name != self.class_name:
            return self.run.for_another_class(class_name, schema)
        return replace(self.settings, class_variable=class_name)

    def with_table(self, table: CountTable) -> Self:
        """With an edited table. Counts that take the place of a given network keep its arcs."""
        if table.same_as(self.data):
            return self
        if not self.data.has_whole_cases:
            return replace(self, settings=replace(self.settings, arcs=self.data.own_arcs, learn=None))._adapted_to(
                table
            )
        study = self._following_renames_in(table)._adapted_to(table)
        if first_model(table) != DEFAULT and self.model == first_model(self.data) == DEFAULT:
            return study.with_model(first_model(table))  # what was being typed has turned out to be probabilities
        return study

    def _following_renames_in(self, table: CountTable) -> Self:
        if table.names == self.schema.names:
            for column, (old, new) in enumerate(zip(self.schema.variables, table.variables, strict=True)):
                # Only a rename changes `sort_values`. Other bins from a new import may pair one to one by chance.
                if old.sort_values != new.sort_values and (renamed := edits.retyped_values(self.table, table, column)):
                    return self._with_values_replaced(column, renamed)
        return self

    def with_data(self, data: Data) -> Self:
        """With edited data of any kind."""
        if data.has_whole_cases:
            return self.with_table(data.counts())
        return self if data.same_as(self.data) else self._adapted_to(data)

    def with_variable_renamed(self, column: int, name: str) -> Self:
        variable = edits.rename_variable(self.table, column, name).variables[column]
        old = self.schema.names[column]

        def new(name: str) -> str:
            return variable.name if name == old else name

        def renamed(query: Query) -> Query:
            return query.renamed(new)

        def in_settings(settings: Settings) -> Settings:
            return declarations.renamed(
                replace(settings, class_variable=settings.class_variable or self.class_name), new
            )

        if variable.name == old:
            return self
        return replace(
            self._with_events_rewritten(renamed),
            data=self.data.with_variable(column, variable),
            settings=in_settings(self.settings),
            runs=tuple(map(in_settings, self.runs)),
            method=self.method.renamed(new),
            positions=tuple((new(name), point) for name, point in self.positions),
            test_file=self.test_file and self.test_file.with_variable_renamed(self.schema, column, variable.name),
            grouping=self.grouping and self.grouping.renamed(new),
            crossing=self.crossing.renamed(new),
        )

    def with_value_renamed(self, column: int, old: str, new: str) -> Self:
        variable = edits.rename_value(self.table, column, old, new).variables[column]
        new = variable.values[self.schema.variables[column].codes[old]]
        if new == old:
            return self
        return self._with_values_replaced(column, {old: new})._adapted_to(self.data.with_variable(column, variable))

    def with_values_merged(self, column: int, values: Sequence[str], name: str) -> Self:
        table = edits.merge_values(self.table, column, values, name)
        merged = self.with_queries_merged(column, values, name).with_table(table)
        filtering.check_same_cases(self.where, self.cases, merged.cases)
        return merged

    def with_queries_merged(self, column: int, values: Sequence[str], name: str) -> Self:
        """With `name` for any of these values in the queries, costs and test file, ready for the merged data."""
        return self._with_values_replaced(column, dict.fromkeys(values, labels.clean(name)))

    def with_bins_replaced(self, column: int, new: dict[str, str]) -> Self:
        """With other bins in the queries and costs, ready for new edges. The filter and test file go by numbers."""
        return replace(self._with_values_replaced(column, new), where=self.where, test_file=self.test_file)

    def _adapted_to(self, data: Data) -> Self:
        """The query and the arcs lose what is gone. Kept queries stay as written, and say what they lack."""
        filtering.check_still_applies(self.where, data)
        class_name = self.class_name if self.class_name in data.index else data.names[-1]
        study = self._with_events_rewritten(lambda query: filtering.outliving_bins(query, data))
        query = study.query.rewritten(lambda condition: _surviving(condition, data))
        sides = (query.asked, query.by, query.independent_of)
        asked, by, others = (tuple(name for name in names if name in data.index) for names in sides)
        query = replace(query, asked=asked, by=by, independent_of=others if asked else ())
        if query.is_blank and not self.query.is_blank:
            were_asked = replace(self.query, given=(), by=()).variables
            query = replace(query, asked=tuple(name for name in were_asked if name in data.index) or (class_name,))
        settings = declarations.within(self._settings_for(class_name, data), data)
        for name in settings.gaussian:
            check_size_of_numbers(data.counts(), data.index[name])
        return replace(
            study,
            data=data,
            settings=settings,
            runs=tuple(declarations.within(run, data) for run in self.runs if run.class_variable in data.index),
            query=query,
            positions=tuple((name, point) for name, point in self.positions if name in data.index),
            grouping=self.grouping and self.grouping.within(data),
            crossing=self.crossing.within(data),
        )

    def _with_values_replaced(self, column: int, values: dict[str, str]) -> Self:
        def renamed(condition: Condition) -> Condition:
            variable = self.schema.variables[column]
            is_by_size = condition.is_comparison and variable.ranges and parse_number(condition.values[0]) is not None
            if condition.variable != variable.name or is_by_size:
                return condition
            return replace(condition, values=tuple(dict.fromkeys(values.get(v, v) for v in condition.values)))

        def in_costs(settings: Settings) -> Settings:
            if settings.costs and settings.class_column(self.schema) == column:
                return replace(settings, costs=settings.costs.renamed(values))
            return settings

        file = self.test_file and self.test_file.with_values_renamed(self.schema, column, values)
        study = replace(self, settings=in_costs(self.settings), runs=tuple(map(in_costs, self.runs)), test_file=file)
        grouping = self.grouping and self.grouping.with_values_replaced(self.schema.names[column], values)
        return replace(study, grouping=grouping)._with_events_rewritten(lambda query: query.rewritten(renamed))

    def _with_events_rewritten(self, change: Callable[[Query], Query]) -> Self:
        """With a change to every query, to an assignment's questions, and to the filter."""
        return replace(
            self,
            query=change(self.query),
            kept=tuple(map(change, self.kept)),
            where=change(Query(given=self.where)).given,
            assignment=self.assignment and self.assignment.rewritten(change),
        )


def way_of_learning(run: Settings) -> Settings:
    """What tells one run from another. What the program chose does not, as each fold chooses for itself."""
    way = run.forgetting_what_was_learned().apart_from_bins_and_folds()
    return replace(way, alpha=Fraction(0)) if "alpha" in run.tuned else way


def _distinct(runs: Iterable[Settings]) -> tuple[Settings, ...]:
    first: dict[Settings, Settings] = {}
    for run in runs:
        first.setdefault(way_of_learning(run), run)
    return tuple(first.values())


def _surviving(condition: Condition, schema: Schema) -> Condition | None:
    """What is left of a condition after an edit, if anything."""
    if condition.variable not in schema.index:
        return None
    variable = schema.variable(condition.variable)
    if condition.is_comparison or is_a_number(condition, schema):
        try:
            sides_of(condition, schema)
        except QueryError:
            return None
        return condition
    values = tuple(value for value in condition.values if value in variable.codes)
    return replace(condition, values=values) if values else None


def remarks(before: Study, after: Study) -> str:
    """Sentences on what an edit did that is easy to miss: new values, a changed query, and groups that are gone."""
    old = dict(zip(before.table.names, before.table.variables, strict=True))
    fresh = [
        labels.assignment(variable.name, value)
        for column, variable in enumerate(after.table.variables)
        if old.get(variable.name, variable) is not variable and column not in after.table.measured
        for value in variable.values
        if value not in old[variable.name].codes
    ]
    sentences = []
    if fresh:
        sentences.append(f"{'New value' if len(fresh) == 1 else 'New values'}: {labels.listing(fresh)}.")
    if after.query != before.query:
        sentences.append(f"The query was {before.query}, and has changed to match the table.")
    if before.grouping and not after.grouping:
        sentences.append("The comparison of groups is gone, with the value that it was about.")
    elif before.grouping and after.grouping and before.grouping.within(after.schema) != before.grouping:
        sentences.append("The comparison of groups has changed to match the table.")
    return " ".join(sentences)


def target_of(study: Study) -> tuple[str, str | None]:
    """The variable that the query is about, the class for preference, and its value if the query names one."""
    asked = replace(study.query, given=(), by=()).variables
    name = study.class_name if study.class_name in asked or not asked else asked[0]
    named = next((c.values for c in conditions_in(study.query.event) if (c.variable, c.relation) == (name, "in")), ())
    return name, named[0] if len(named) == 1 else None
