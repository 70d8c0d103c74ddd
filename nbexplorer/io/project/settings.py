"""The settings that models are learned with, as JSON."""

import math
from dataclasses import asdict
from fractions import Fraction

from nbexplorer.core import graph, learning, limits
from nbexplorer.core.costs import Costs
from nbexplorer.core.models import Settings
from nbexplorer.core.numbers import exact_text
from nbexplorer.core.schema import Schema
from nbexplorer.io.project.records import Record, check, optional, required

_TUNABLE = {"features", "alpha"}


def to_record(settings: Settings, schema: Schema) -> Record:
    return {
        "class": schema.names[settings.class_column(schema)],
        "alpha": exact_text(settings.alpha),
        "joint_alpha": exact_text(settings.joint_alpha),
        "smooth_prior": settings.smooth_prior,
        "m_estimate": None if settings.m_estimate is None else exact_text(settings.m_estimate),
        "arcs": settings.arcs,
        "learn": settings.learn,
        "features": settings.features,
        "gaussian": settings.gaussian,
        "sample_variance": settings.sample_variance,
        "cut_by_class": settings.cut_by_class,
        "cut_by_hand": settings.cut_by_hand,
        "tuned": sorted(settings.tuned),
        "costs": settings.costs and asdict(settings.costs),
        "folds": settings.folds,
        "seed": settings.seed,
    }


def from_record(record: Record, schema: Schema) -> Settings:
    settings = Settings(
        class_variable=required(record, "class", str),
        alpha=required(record, "alpha", Fraction),
        joint_alpha=required(record, "joint_alpha", Fraction),
        smooth_prior=required(record, "smooth_prior", bool),
        m_estimate=optional(record, "m_estimate", Fraction),
        arcs=optional(record, "arcs", tuple[graph.Arc, ...]),
        learn=optional(record, "learn", str),
        features=optional(record, "features", tuple[str, ...]),
        gaussian=optional(record, "gaussian", tuple[str, ...]) or (),
        sample_variance=bool(optional(record, "sample_variance", bool)),
        cut_by_class=optional(record, "cut_by_class", tuple[str, ...]) or (),
        cut_by_hand=optional(record, "cut_by_hand", tuple[str, ...]) or (),
        tuned=frozenset(optional(record, "tuned", tuple[str, ...]) or ()),
        costs=costs_from(record),
        folds=optional(record, "folds", int) or Settings.folds,
        seed=optional(record, "seed", int) or Settings.seed,
    )
    check(settings.class_variable in schema.index, "class")
    known = settings.within(schema)
    for key in ("arcs", "features", "gaussian", "cut_by_class", "cut_by_hand"):
        check(getattr(settings, key) == getattr(known, key), key)
    graph.parents_from(settings.arcs or (), schema)  # refuses a cycle
    check(settings.learn in (None, *learning.METHODS), "learn")
    check(settings.tuned <= _TUNABLE, "tuned")
    check(2 <= settings.folds <= limits.FOLDS, "folds")
    check(0 <= settings.seed <= limits.SETTING, "seed")
    return settings


def costs_from(record: Record) -> Costs | None:
    costs = optional(record, "costs", Costs)
    if costs:
        check(all(0 <= cost < math.inf for _, _, cost in costs.mistakes), "mistakes")
        check(costs.threshold is None or 0 <= costs.threshold <= 1, "threshold")
    return costs
