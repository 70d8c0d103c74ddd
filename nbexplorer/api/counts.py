"""The public API for count tables."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from nbexplorer.api.answers import answers_frame, checked
from nbexplorer.api.arguments import (
    Data,
    beside,
    choose,
    name_of,
    names_in,
    optional_string,
    path_of,
    source_of,
    true_or_false,
    warn,
    wrong_type,
)
from nbexplorer.api.kinds import class_examples, in_type_of, with_kinds
from nbexplorer.api.papers import (
    check_report_path,
    count_or_roster,
    drawn,
    marked,
    marks_outputs,
    plan_as_stated,
    printing_as_stated,
    report_of,
    save_assignment,
    save_report,
)
from nbexplorer.api.reading import Names, counted_as_value, counts_frame
from nbexplorer.api.settings import CostMatrix, Keywords, hidden_variables
from nbexplorer.core import models
from nbexplorer.core.analysis.cross_tab import cross_tab_of
from nbexplorer.core.analysis.grouping import grouping_named, optional_grouping
from nbexplorer.core.analysis.groups import compare_groups
from nbexplorer.core.analysis.simulation import draw_sample
from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.explain.exact_method import ExactMethod, names_in_order
from nbexplorer.core.explain.notation import NOTATIONS
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models.declarations import Auto, with_stated
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.practice.exercise import count_exercise
from nbexplorer.core.query import answers, intervals
from nbexplorer.core.query.names import value_named
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.core.query.syntax import Condition, Events, Query
from nbexplorer.core.sampling.plan import Sampler, Sampling, read_numbers
from nbexplorer.core.sampling.samples import draw, model_to_sample
from nbexplorer.core.study.options import fit_with_options
from nbexplorer.core.validation import cross_validation
from nbexplorer.io import export, loading, networks, scoring
from nbexplorer.io.assignments.contents import Assignment
from nbexplorer.io.assignments.outputs import outputs_by_path
from nbexplorer.io.export import catalog, solutions
from nbexplorer.io.export.practice import worksheet_record
from nbexplorer.io.export.simulation import estimate_record
from nbexplorer.io.tables import Notice, ReadOptions
from nbexplorer.present.cross_tab import cross_tab_record
from nbexplorer.present.fit_notices import fit_notices
from nbexplorer.present.groups import groups_sheet
from nbexplorer.present.sheet import Sheet, value_columns
from nbexplorer.present.simulation import sample_sheet
from nbexplorer.present.validation.counts import TableSheets
from nbexplorer.present.validation.sheets import HELD_OUT_TABLES

Evidence = str | Mapping[str, object]
Queries = str | Sequence[str]


_KEYWORDS = Keywords(models.Settings)


@_KEYWORDS.shown_in
def fit(
    data: Data,
    *,
    where: str | None = None,
    hidden: Mapping[str, int | Auto] | None = None,
    weight: str | None = None,
    missing_as_value: bool | Names = False,
    ignore_missing: bool = True,
    by_class: bool = False,
    dates: Mapping[str, Names] | None = None,
    day_first: bool | None = None,
    split: Names = (),
    ordered: Mapping[str, Sequence[object]] | None = None,
    nominal: Names = (),
    positive: str | None = None,
    costs: CostMatrix | None = None,
    threshold: float | Auto | None = None,
    **settings: Any,
) -> "Fit":
    """Learn the models from a count table, from one row per case, a network file or a project.

    A project brings its own settings, which the keywords override. Only known cells are counted, but for the variables
    in `missing_as_value`, or all if it is True. `costs` are those of missing the `positive` class and of a false alarm,
    or a matrix with the actual classes down; a DataFrame is read by its labels. `alpha`, `features` and `threshold` may
    be "auto", and `gaussian` and `cut_by_class` may be "all". `weight` names a column of survey weights.
    `where` is a filter, such as "Sex=female, Age < 18". `hidden` adds a hidden class, as in {"Type": 3} or, for BIC to
    choose the number of classes, {"Type": "auto"}.
    """
    stated = _KEYWORDS.options(settings, positive, costs, threshold)
    stated = replace(stated, where=optional_string("where", where), hidden=hidden_variables(hidden))
    source, options = source_of(data), ReadOptions(missing_as_value=counted_as_value(missing_as_value, ignore_missing))
    options = with_kinds(options, dates, day_first, split, ordered, nominal)
    reading = replace(options, weight=name_of(weight), class_variable=stated.class_in_file)
    for_table = replace(reading, class_variable=None, day_first=None)  # the order of dates is for new records too
    loading.check_options_apply(source, for_table, by_class, scores_records=not ignore_missing)
    reading = loading.keeping_numbers(reading, stated.numbers_needed)
    loaded = loading.load(source, reading, true_or_false("by_class", by_class))
    learned = fit_with_options(loaded.data, loaded.settings, stated, loaded.study.where if loaded.study else ())
    warn(map(_notice_text, loaded.notices_about(learned, fit_notices(learned, stated))), depth=1)
    return Fit(learned, options.for_new_records(), loaded, class_examples(source, learned.class_name))


class Fit:
    """The models of one table. Get one from `fit`."""

    def __init__(
        self, learned: models.Models, options: ReadOptions, loaded: loading.Loaded, classes: "pd.Series[Any] | None"
    ) -> None:
        self._classes = classes  # as the DataFrame had them
        self._models, self._options, self._loaded = learned, options, loaded

    def __repr__(self) -> str:
        return f"<Fit of {labels.listing(self._models.schema.names)}; class {self._models.class_name}>"

    def query(self, text: str | Sequence[str], *, interval: float | None = None, exact: bool = True) -> pd.DataFrame:
        """The answers, indexed by model; for several queries, by query and model.

        The columns are any variables asked without a value, then `probability`, its `log10` (which never
        underflows), the exact `fraction`, and `undefined`, which holds the reason where a model has no answer.
        Where cells are missing, `cases` is the number that the joint answers from.
        An `interval` such as 0.95 adds `low` and `high`. With thousands of classes, `exact=False` is much quicker:
        with over 100, Naive Bayes' `fraction` is then as exact as a float.
        """
        learned = self._exact_models if true_or_false("exact", exact) else self._models
        if not isinstance(text, list | tuple | pd.Series):
            return answers_frame(learned, self._parsed(text), interval)
        if not len(text):
            raise InputError("There are no queries in the list.")
        frames = [answers_frame(learned, self._parsed(each), interval) for each in text]
        return pd.concat(frames, keys=list(text), names=["query"])

    def explain(
        self,
        text: str,
        *,
        model: str | None = None,
        notation: str | None = None,
        method: str | None = None,
        order: Names = (),
    ) -> str:
        """The worked solution of a query, as plain text, in "fractions", "decimals" or "both".

        The model defaults to Naive Bayes or, where the data is probabilities, to the joint or the network. A `method`,
        "enumeration" or "elimination", or an `order` of elimination, asks for the network's.
        """
        written = None if notation is None else choose(notation, NOTATIONS, "notation")
        query, schema = self._parsed(text), self._models.schema
        names = names_in_order(order, schema) if isinstance(order, str) else names_in("order", order)
        if method is None and not names:
            return solutions.as_text(solve(self._model(model), query, written))
        if model not in (None, Network.key):
            raise InputError("Only the network has a choice of method and of order.")
        stated = ExactMethod.stated(method, names, schema, query)
        return solutions.as_text(solve(network_of(self._models), query, written, stated))

    def simulate(
        self,
        query: str | None = None,
        *,
        model: str | None = None,
        method: str = "forward",
        size: int | None = None,
        seed: int = 0,
        numbers: str | Iterable[float | Fraction] = (),
        explain: bool = False,
    ) -> dict[str, Any]:
        """`samples`, a DataFrame with a `weight` for each, and for a query its `estimate` and the `exact` answer.

        `method` is "forward", "rejection", "weighting" or "gibbs", and `numbers` are random numbers to use. The model
        defaults to the network if there is one, or else to Naive Bayes. `explain` adds the `explanation`.
        """
        sampler = choose(method, {str(each): each for each in Sampler}, "method")
        sampling = Sampling(sampler, size, seed, read_numbers(names_in("numbers", numbers)))
        chosen, asked = model_to_sample(self._models, model), Query() if query is None else self._parsed(query)
        samples = draw(chosen, asked, sampling)
        warn(samples.remarks, depth=1)
        found = {"samples": export.to_frame(sample_sheet(samples, always_weighted=True)), **estimate_record(samples)}
        if true_or_false("explain", explain):
            found["explanation"] = solutions.as_text(solve(chosen, asked, method=sampling))
        return found

    def check(self, query: str, answer: str | float | Fraction, *, model: str | None = None) -> dict[str, Any]:
        """Whether an answer is `correct`, a `message`, and the `mistakes` behind it, each a `kind` and a `hint`.

        Pass the answer as text to keep its last zeros: "0.80" has two significant digits, and 0.8 only one.
        """
        return checked(
            count_exercise(self._models, model or models.first_model(self._models.data), self._parsed(query)), answer
        )

    def exercises(
        self,
        queries: Queries | None = None,
        *,
        students: int | None = None,
        seed: int | None = None,
        model: str | None = None,
    ) -> list[dict[str, Any]]:
        """For each student, other `counts` and the `questions` with their answers, solutions and distractors."""
        contents = self._assignment(queries, students=students, seed=seed, model=model)
        return list(map(worksheet_record, contents.worksheets))

    def save_exercises(
        self,
        path: str | os.PathLike[str],
        queries: Queries | None = None,
        *,
        students: int | Iterable[str] | None = None,
        seed: int | None = None,
        model: str | None = None,
        title: str | None = None,
        story: str | None = None,
        key: str | os.PathLike[str] | None = None,
        multiple_choice: bool | None = None,
        tolerance: str | float | None = None,
        paper: str | None = None,
        separate: bool | None = None,
    ) -> None:
        """Write the `exercises` by the path's ending: .pdf questions, .csv answers, .xml for Moodle, .zip for Canvas.

        `students` is their number or their names, and `key` a path for a PDF of the working. Whatever is not given
        comes from a project's own assignment.
        """
        outputs = outputs_by_path([path_of("path", path)], None if key is None else path_of("key", key))
        contents = self._assignment(
            queries,
            **count_or_roster(students),
            seed=seed,
            model=model,
            title=optional_string("title", title),
            story=optional_string("story", story),
            multiple_choice=None if multiple_choice is None else true_or_false("multiple_choice", multiple_choice),
            tolerance=None if tolerance is None else str(tolerance),
            **printing_as_stated(paper, separate),
        )
        save_assignment(contents, outputs)

    def mark(
        self,
        answers: Data,
        queries: Queries | None = None,
        *,
        students: int | Iterable[str] | None = None,
        seed: int | None = None,
        model: str | None = None,
        multiple_choice: bool | None = None,
        save: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] = (),
        title: str | None = None,
        paper: str | None = None,
        separate: bool | None = None,
    ) -> list[dict[str, Any]]:
        """Mark the answers to the sheets of `save_exercises`: a record for each student and question.

        Each path in `save` is written by its ending: .xlsx or .csv gradebook, .pdf feedback, .png or .svg slips.
        """
        contents = self._assignment(
            queries,
            **count_or_roster(students),
            seed=seed,
            model=model,
            title=optional_string("title", title),
            multiple_choice=None if multiple_choice is None else true_or_false("multiple_choice", multiple_choice),
            **printing_as_stated(paper, separate),
        )
        marks = marked(contents, source_of(answers), marks_outputs(save))
        warn(marks.problems, depth=1)
        return marks.records()

    def beliefs(self, evidence: Evidence = "", *, model: str | None = None) -> pd.DataFrame:
        """The `probability` of each `value` of each `variable`, given evidence such as "Free=Y" or {"Free": "Y"}.

        The model defaults to the network if there is one, and otherwise as in `explain`.
        """
        if model is None and Network.key in self._models:
            model = Network.key
        probabilities = answers.beliefs(self._model(model), self._evidence(evidence))
        return pd.DataFrame({**self._every_value, "probability": probabilities})

    def save_network(self, path: str | os.PathLike[str]) -> None:
        """Write the network as BIF, XMLBIF, XDSL or NET, by the path's ending."""
        target = path_of("path", path)
        warn(
            networks.write_network(network_of(self._models).as_probabilities(), target, self._loaded.positions), depth=1
        )

    def table(self, name: str, *, interval: float | None = None, test: Data | None = None) -> pd.DataFrame:
        """One of the tables that `nbexplorer export` writes, with its JSON keys as the columns."""
        if name == "counts":  # headed so that it reads back unchanged
            return counts_frame(self._models.table)
        labels.check_choice("table", name, catalog.NAMES)
        cases = self._test_cases(test) if test is not None or name in HELD_OUT_TABLES else None
        return export.to_frame(catalog.table_named(name, self._models, interval, cases))

    def crosstab(self, rows: str, columns: str, *, within: str | None = None) -> dict[str, Any]:
        """Two variables against each other, and whether they are independent, as `nbexplorer crosstab --json` has it.

        It has `cases`, `chi_squared`, `df`, `p_value`, `cramers_v`, `fisher_p` for 2 × 2, and `cells`, a list that
        `pandas.DataFrame` takes. A variable to stay `within` adds `strata`, and their joint test under `within`.
        """
        return cross_tab_record(cross_tab_of(self._models, str(rows), str(columns), name_of(within)))

    def compare_groups(
        self, outcome: str, group: str, *, within: str | None = None, interval: float = USUAL_LEVEL
    ) -> pd.DataFrame:
        """Rates, differences and odds ratios of an `outcome` such as "Admit=Admitted", for a `group` against the rest.

        There is a row for all the cases and, `within` a variable, one for each stratum and one by Mantel–Haenszel.
        """
        grouping = grouping_named(self._models.table, str(outcome), str(group), name_of(within))
        return export.to_frame(groups_sheet(compare_groups(self._models.table, grouping, interval))).set_index(
            "stratum"
        )

    def save_report(
        self,
        path: str | os.PathLike[str],
        *,
        title: str | None = None,
        model: str | None = None,
        outcome: str | None = None,
        group: str | None = None,
        within: str | None = None,
        interval: float | None = None,
        test: Data | None = None,
    ) -> None:
        """Write a PDF of at most two pages on how well a model predicts: by default the network, or else Naive Bayes.

        An `outcome` and a `group` add what `compare_groups` finds. Any `test` cases take the place of folds.
        """
        target = path_of("path", path)
        check_report_path(target)
        heading = optional_string("title", title) or f"Predicting {self._models.class_name}"
        named = optional_string("outcome", outcome), optional_string("group", group), name_of(within)
        grouping = optional_grouping(self._models.schema, *named)
        report = report_of(self._models, self._loaded.study, model, grouping, interval, self._test_cases(test))
        save_report(report, heading, target)

    def score(self, records: Data) -> pd.DataFrame:
        """New records with each model's prediction and probabilities. Unseen values are skipped, with a warning."""
        source = source_of(records)
        sheet, notices = scoring.score(self._models, _rows_of(source), self._options)
        warn(notices, depth=1)
        if isinstance(source, Path):
            return export.to_frame(sheet)
        ours = replace(sheet, columns=[column for column in sheet.columns if column.key])
        scored, variable = export.to_frame(ours), self._models.schema.variable(self._models.class_name)
        examples = class_examples(source, variable.name)
        for key in self._models.keys() & set(scored.columns):
            scored[key] = in_type_of(self._classes if examples is None else examples, scored[key], variable)
        return beside(pd.DataFrame(source), scored)

    def cross_validate(
        self, folds: int | None = None, *, seed: int | None = None, interval: float | None = None
    ) -> pd.DataFrame:
        """Indexed by model: held-out `accuracy`, `log_loss`, the share left `undefined`, and `auc`."""
        stated = {name: value for name, value in (("folds", folds), ("seed", seed)) if value is not None}
        settings = with_stated(self._models.settings, stated)
        if interval is not None:
            intervals.check_level(interval)
        found = cross_validation.cross_validate(self._models.with_settings(settings))
        return export.to_frame(TableSheets(found).scores(interval)).set_index("model")

    def sample(self, size: int, *, model: str | None = None, given: Evidence = "", seed: int = 0) -> pd.DataFrame:
        """Cases drawn from a model, one per row. `given` is evidence: "Free=Y, Caps=N" or {"Free": "Y"}."""
        limits.check_range("size", size, 0, limits.ROWS, whole=True)
        limits.check_range("seed", seed, 0, limits.SETTING, whole=True)
        drawn = draw_sample(self._model(model), size, seed, self._evidence(given))
        return export.to_frame(Sheet("Sample", value_columns(drawn.variables, drawn.columns)))

    @cached_property
    def _every_value(self) -> dict[str, Any]:
        variables = self._models.schema.variables
        names = [variable.name for variable in variables for _ in variable.values]
        values = [value for variable in variables for value in variable.values]
        return {"variable": pd.Series(names).array, "value": pd.Series(values).array}

    def _model(self, key: str | None) -> models.Model:
        return choose(models.first_model(self._models.data) if key is None else key, self._models, "model")

    def _assignment(self, queries: Queries | None, **stated: Any) -> Assignment:
        texts = queries if isinstance(queries, list | tuple | pd.Series) else [queries]
        questions = None if queries is None else tuple(map(self._parsed, texts))
        return drawn(self._models, plan_as_stated(self._loaded.study, questions=questions, **stated))

    def _test_cases(self, records: Data | None) -> CountTable | None:
        if records is None:
            cases, notices = self._loaded.test_cases(self._models)
        else:
            cases, notices = scoring.read_test_cases(self._models, _rows_of(source_of(records)), self._options)
        warn(notices, depth=2)
        return cases

    @cached_property
    def _exact_models(self) -> models.Models:
        return self._models.without_rounding()

    def _parsed(self, text: object) -> Query:
        if not isinstance(text, str):
            raise wrong_type("query", text, 'text such as "P(Spam=Y | Free=Y)"')
        return parse(text, self._models.schema)

    def _evidence(self, given: object) -> Events:
        if isinstance(given, Mapping | pd.Series):
            return tuple(_condition(self._models.schema, name, values) for name, values in given.items())
        if given is not None and not isinstance(given, str):
            raise wrong_type("given", given, 'text such as "Free=Y, Caps=N", or a dict')
        return parse_events(given, self._models.schema) if given else ()


def _rows_of(source: pd.DataFrame | Path) -> pd.DataFrame | Path:
    """An index is no column of the records, unless it has a name."""
    return source if isinstance(source, Path) or any(source.index.names) else source.reset_index(drop=True)


def _notice_text(notice: Notice) -> str:
    """A notice without the command line's flag."""
    return f"{notice.text} To choose another, pass `class_variable`." if "--class" in notice.flag else notice.text


def _condition(schema: Schema, name: object, values: object) -> Condition:
    """A list of values means any of them."""
    listed = values if isinstance(values, list | tuple | set | frozenset) else [values]
    variable = schema.variables[schema.find(str(name))]
    return Condition(variable.name, "in", tuple(value_named(str(value), variable) for value in listed))
