"""Keeping a study's automatic choices up to date. Choosing can take a while, so the window does it on the worker."""

from dataclasses import replace

from nbexplorer.core.data import bins, gaps, graph, measurements
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings
from nbexplorer.core.models.network import Network
from nbexplorer.core.query.syntax import Condition
from nbexplorer.core.study.automatic import Grounds, chosen
from nbexplorer.core.study.state import Study


def grounds_of(study: Study) -> Grounds | None:
    return Grounds.of(study.data, study.where, study.settings)


def is_outdated(study: Study) -> bool:
    return grounds_of(study) not in (None, study.chosen_on)


def taken_as_chosen(study: Study) -> Study:
    """With its choices standing as they are, until their grounds change."""
    return replace(study, chosen_on=grounds_of(study))


def up_to_date(study: Study) -> Study:
    """With each choice made again whose grounds have changed."""
    if not is_outdated(study):
        return study
    cases, settings = chosen(study.data, study.where, study.settings, study.chosen_on)
    if settings.learn and settings.arcs is None:
        parents = map(Network(cases, settings).parents, range(len(cases.variables)))
        settings = replace(settings, arcs=graph.arcs_of(list(parents), cases))
    return _with_choices(study, settings, measurements.binned_like(study.table, cases.table))


def chosen_afresh(study: Study) -> Study:
    """With every choice made again, even one that a project was saved with."""
    return up_to_date(replace(study, chosen_on=None))


def with_choices_of(study: Study, other: Study) -> Study:
    """With the choices that were made for another study on the same grounds. All else stays this one's."""
    found = other.settings
    settings = replace(study.settings, cut_by_class=found.cut_by_class, tuned=found.tuned)
    if found.tuned:
        settings = replace(settings, alpha=found.alpha, m_estimate=found.m_estimate, features=found.features)
    if found.learn:
        settings = replace(settings, arcs=found.arcs)
    return _with_choices(study, settings, other.table)


def with_tuned(study: Study, what: str) -> Study:
    """With the "features" or "alpha" left to cross-validation, which for a new choice never goes by accuracy."""
    settings = replace(study.settings, tuned=study.settings.tuned | {what}, tuned_by_accuracy=False)
    gaps.check_has_truth(study.data.counts(), settings.class_column(study.data))
    return chosen_afresh(replace(study, settings=settings))


def _with_choices(study: Study, settings: Settings, table: CountTable) -> Study:
    """The query goes over to the nearest bins, so that it has an answer. A kept one keeps its meaning instead."""

    def in_new_bins(condition: Condition) -> Condition:
        if condition.is_comparison or condition.variable not in settings.cut_by_class:
            return condition
        values = table.variable(condition.variable).values
        nearest = (each for value in condition.values for each in bins.nearest(value, values))
        return replace(condition, values=tuple(dict.fromkeys(nearest)))

    study = replace(study, settings=settings, query=study.query.rewritten(in_new_bins))
    return taken_as_chosen(study.with_table(table))
