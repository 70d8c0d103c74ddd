"""The "study" section of a project: the settings and queries of the Counts workspace.

The first five keys are required:

    class, model    a variable's name; "joint", "independent", "naive_bayes" or "network"
    task            "evaluate", "condition" or "complete"
    query, kept     a query, and a list of them (queries.py)
    alpha, …        the other settings of the models (settings.py)
    where           the filter, as a list of events. The table holds every case
    interval        the level of the intervals that are shown
    hidden          the models that the window does not show
    positions       [name, [x, y]] for each node that has been placed
    method          {"inference": "enumeration", "elimination" or null, "order": [names]}, for a network's working
    em_start        the tables that EM by hand starts from, as rows of strings
    grouping        the groups that are compared: {"outcome": [name, value], "group": [name, value], "stratifier"}
    crossing        the cross-tab's [rows, columns, stratifier], each a name or null
    runs            Validate's earlier runs, the latest first, each with the keys of settings.py
    test_file       the fields of `HeldOutFile`: its `name`, its `content` in Base64, and how it is read
    assignment      the fields of `AssignmentPlan`
"""

import math
from base64 import b64decode, b64encode
from dataclasses import asdict

from nbexplorer.core.analysis.grouping import Crossing, Grouping
from nbexplorer.core.basics import limits
from nbexplorer.core.data import spellings
from nbexplorer.core.data.schema import Schema, Variable
from nbexplorer.core.data.table import Data
from nbexplorer.core.explain.exact_method import ExactMethod
from nbexplorer.core.models import REGISTRY, Settings
from nbexplorer.core.models.learning.em_steps import start_from
from nbexplorer.core.query.boxes import check_names
from nbexplorer.core.study.filtering import check_still_applies
from nbexplorer.core.study.state import Point, Study, Task
from nbexplorer.core.validation.held_out_file import HeldOutFile, Naming
from nbexplorer.io.project import assignment, queries, settings
from nbexplorer.io.project.records import Record, check, optional, required


def _validation_record(study: Study) -> Record:
    record: Record = {"runs": [settings.to_record(run, study.schema) for run in study.runs]}
    if file := study.test_file:
        record["test_file"] = {**asdict(file), "content": b64encode(file.content).decode()}
    return record


def _runs_from(record: Record, schema: Schema) -> tuple[Settings, ...]:
    runs = optional(record, "runs", list) or []
    check(len(runs) <= limits.RUNS, "runs")
    return tuple(settings.from_record(run, schema) for run in runs)


def _held_out_file_from(record: Record, schema: Schema) -> HeldOutFile | None:
    file = optional(record, "test_file", dict)
    if file is None:
        return None
    name = required(file, "name", str)
    check(name and "\0" not in name, "name")
    namings = optional(file, "namings", tuple[Naming, ...])
    return HeldOutFile(
        name,
        b64decode(required(file, "content", str), validate=True),
        required(file, "header", bool),
        optional(file, "encoding", str),
        required(file, "missing", tuple[str, ...]),
        bool(optional(file, "missing_as_value", bool)),
        tuple(map(_naming_in_format_2, schema.variables)) if namings is None else namings,
        optional(file, "notices", tuple[str, ...]) or (),
        optional(file, "keep_case", bool) is not False,
        bool(optional(file, "may_be_weighted", bool)),
    )


def _naming_in_format_2(variable: Variable) -> Naming:
    """Formats 1 and 2 read a test file in the present names, and in the former ones where those found nothing."""
    values = spellings.preferring(spellings.present_values(variable), spellings.original_values(variable))
    return Naming(variable.name, tuple(filter(None, (variable.name, variable.former_name))), values)


_TASKS = {task.lower(): task for task in Task}


def to_record(study: Study) -> Record:
    return {
        **settings.to_record(study.settings, study.schema),
        **_validation_record(study),
        "interval": study.interval,
        "grouping": study.grouping and asdict(study.grouping),
        "crossing": study.crossing,
        "assignment": study.assignment and assignment.to_record(study.assignment),
        "positions": study.positions,
        "model": study.model,
        "hidden": sorted(study.unshown),
        "task": study.task.lower(),
        "method": asdict(study.method),
        "query": queries.to_record(study.query),
        "where": queries.events_to_record(study.where),
        "em_start": [[list(map(str, row)) for row in rows] for rows in study.em_start],
        "kept": [queries.to_record(query) for query in study.kept],
    }


def from_record(record: Record, data: Data) -> Study:
    interval = optional(record, "interval", float)
    check(interval is None or 0 < interval < 1, "interval")
    positions = optional(record, "positions", tuple[tuple[str, Point], ...]) or ()
    check(all(name in data.index and all(map(math.isfinite, point)) for name, point in positions), "positions")
    model = required(record, "model", str)
    check(model in REGISTRY, "model")
    unshown = frozenset(optional(record, "hidden", tuple[str, ...]) or ())
    check(unshown <= REGISTRY.keys(), "hidden")
    task = required(record, "task", str)
    check(task in _TASKS, "task")
    query = queries.from_record(required(record, "query", dict))
    check_names(query, data)  # only a kept query may name what is gone
    kept = tuple(queries.from_record(each) for each in required(record, "kept", list))
    where = queries.events_from(record, "where") if "where" in record else ()
    check_still_applies(where, data)
    plan = optional(record, "assignment", dict)
    return Study(
        data,
        settings.from_record(record, data),
        model=model,
        task=_TASKS[task],
        query=query,
        method=optional(record, "method", ExactMethod) or ExactMethod(),
        kept=kept,
        unshown=unshown,
        positions=positions,
        interval=interval,
        runs=_runs_from(record, data),
        test_file=_held_out_file_from(record, data),
        grouping=_grouping(record, data),
        assignment=None if plan is None else assignment.from_record(plan),
        where=where,
        em_start=start_from(optional(record, "em_start", tuple[tuple[tuple[str, ...], ...], ...]) or ()),
        crossing=Crossing(*optional(record, "crossing", tuple[str | None, str | None, str | None]) or ()),
    )


def _grouping(record: Record, data: Data) -> Grouping | None:
    if (own := optional(record, "grouping", dict)) is None:
        return None
    outcome, group = (required(own, key, tuple[str, str]) for key in ("outcome", "group"))
    grouping = Grouping(outcome, group, optional(own, "stratifier", str))
    check(grouping.within(data) == grouping and len({outcome[0], group[0], grouping.stratifier}) == 3, "grouping")
    return grouping
