"""Declared settings as JSON. Each has the key that its declaration gives it, as a rule its name.

For a study they are the fields of `Settings`, such as:

    alpha, joint_alpha, m_estimate    exact numbers
    smooth_prior, sample_variance     booleans
    features                          the names of those in use, or null for all
    former_features                   [class, names] for each former class; null names where they are automatic
    gaussian, cut_by_class,           the names of the measurements that have a normal curve, that are cut by the
    cut_by_hand                       class, and whose edges were moved
    arcs, learn                       [from, to] names; the method that found them
    tuned                             which of "features" and "alpha" are chosen from the data
    folds, seed                       of cross-validation
    folds_by_group                    true where a large table keeps the folds of format 1 or 2
    costs                             {"positive", "mistakes": [[actual, predicted, cost]], "threshold",
                                      "is_threshold_learned"}
"""

import math
from dataclasses import replace
from typing import Any, get_type_hints

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import graph
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.models import Settings, declarations
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.models.declarations import declared
from nbexplorer.io.project.records import DamageError, Record, as_json, check, optional, required


def declared_to_record(group: Any) -> Record:
    return {each.key: as_json(getattr(group, name)) for name, each in declared(group.__class__).items()}


def declared_from_record(record: Record, group: type) -> dict[str, Any]:
    """Return the values by name. An absent one keeps its default, so a project from before it existed still opens."""
    values, annotations = {}, get_type_hints(group)
    for name, each in declared(group).items():
        if each.key in record:
            values[name] = required(record, each.key, annotations[name])
            try:
                each.check(values[name])
            except InputError:
                raise DamageError(each.key) from None
    return values


def to_record(settings: Settings, schema: Schema) -> Record:
    return declared_to_record(replace(settings, class_variable=schema.names[settings.class_column(schema)]))


def from_record(record: Record, schema: Schema) -> Settings:
    settings = replace(Settings(**declared_from_record(record, Settings)), costs=costs_from(record))
    check(settings.class_variable, "class")
    known = declarations.within(settings, schema)
    for name, each in declared(Settings).items():
        check(getattr(settings, name) == getattr(known, name), each.key)
    graph.parents_from(settings.arcs or (), schema)  # refuses a cycle
    check(settings.tuned <= {"features", "alpha"}, "tuned")
    return settings


def costs_from(record: Record) -> Costs | None:
    costs = optional(record, "costs", Costs)
    if costs:
        check(all(0 <= cost < math.inf for _, _, cost in costs.mistakes), "mistakes")
        check(costs.threshold is None or 0 <= costs.threshold <= 1, "threshold")
    return costs
