"""Keeping a study's automatic choices up to date. Choosing can take a while, so the window does it on the worker."""

from dataclasses import replace

from nbexplorer.core.data import gaps, graph, measurements
from nbexplorer.core.models.network import Network
from nbexplorer.core.study.automatic import Grounds, chosen
from nbexplorer.core.study.state import Study


def is_outdated(study: Study) -> bool:
    return Grounds.of(study.data, study.where, study.settings) not in (None, study.chosen_on)


def taken_as_chosen(study: Study) -> Study:
    """With its choices standing as they are, until their grounds change."""
    return replace(study, chosen_on=Grounds.of(study.data, study.where, study.settings))


def up_to_date(study: Study) -> Study:
    """With each choice made again whose grounds have changed."""
    if not is_outdated(study):
        return study
    cases, settings = chosen(study.data, study.where, study.settings, study.chosen_on)
    if settings.learn and settings.arcs is None:
        parents = map(Network(cases, settings).parents, range(len(cases.variables)))
        settings = replace(settings, arcs=graph.arcs_of(list(parents), cases))
    table = measurements.binned_like(study.table, cases.table)
    return taken_as_chosen(replace(study, settings=settings).with_table(table))


def chosen_afresh(study: Study) -> Study:
    """With every choice made again, even one that a project was saved with."""
    return up_to_date(replace(study, chosen_on=None))


def with_choices_of(study: Study, other: Study) -> Study:
    """With the bins and settings of a study that was brought up to date while this one went on to other questions."""
    return taken_as_chosen(replace(study, settings=other.settings).with_table(other.table))


def with_tuned(study: Study, what: str) -> Study:
    """With the "features" or "alpha" left to cross-validation, which for a new choice never goes by accuracy."""
    settings = replace(study.settings, tuned=study.settings.tuned | {what}, tuned_by_accuracy=False)
    gaps.check_has_truth(study.data.counts(), settings.class_column(study.data))
    return chosen_afresh(replace(study, settings=settings))
