"""Folds that come from subtracting counts, beside folds that are counted afresh."""

import tracemalloc
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from nbexplorer.core.basics import budget
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.core.data import measurements
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.tallies import Tallies
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation import differences
from nbexplorer.core.validation.cross_validation import cross_validate
from nbexplorer.core.validation.folds import WeightedCases, pick
from nbexplorer.core.validation.posteriors import predictions_for, weight_right
from nbexplorer.core.validation.splits import Splits
from nbexplorer.io.project import upgrades
from nbexplorer.io.tables import Pasted, read
from nbexplorer.present.validation.counts import TableSheets
from nbexplorer.present.validation.predictions import predictions
from tests.tables import random_table, sample, table_of


def awkward_table():
    """It has a measurement, gaps, repeated rows and fractional counts."""
    random = np.random.default_rng(1)
    label = random.integers(0, 3, 150)
    rows = zip(random.normal(label, 1).round(2), *random.integers(0, 3, (2, 150)), label, strict=True)
    table = read(Pasted("Size,A,B,Label\n" + "".join(f"{size},a{a},b{b},c{c}\n" for size, a, b, c in rows))).table
    size, a, b, label = table.columns
    with_gaps = np.where(random.random(len(table)) < 0.1, ABSENT, a)
    return replace(table, columns=(size, with_gaps, b, label), units=random.integers(0, 9, len(table)), scale=2)


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings(alpha=Fraction(1), joint_alpha=Fraction(1, 2), learn="tan"),
        Settings(learn="search"),
        Settings(gaussian=frozenset({"Size"})),
        Settings(cut_by_class=frozenset({"Size"}), tuned=frozenset({"alpha", "features"})),
    ],
)
def test_subtracting_a_fold_is_the_same_as_counting_the_others(settings):
    models = fit(awkward_table(), replace(settings, folds=4, seed=3))
    found, splits = cross_validate(models), Splits(models)
    cases = splits.cases
    assert cases.fractional_share
    for fold, held in enumerate(cases.stratified_folds(models.class_column, 4, np.random.default_rng(3))):
        learned = splits.learn(cases.table_of(cases.counts - held))
        afresh = predictions_for(learned, measurements.binned_like(cases.table_of(held), learned.table))
        for key, each in found.predictions.items():
            own = each.take(found.fold_of == fold)
            np.testing.assert_allclose(own.logs, afresh[key].logs, atol=1e-12)
            np.testing.assert_array_equal(own.weights, afresh[key].weights)


def test_the_learning_curve_counts_ties_and_undefined_cases_as_accuracy_does():
    models = fit(table_of("AC", [("xp", 1), ("xq", 1), ("yp", 2), ("zq", 0)]), Settings())
    cases = replace(models.table, units=np.array([1, 2, 4, 8]), scale=2)
    found = predictions_for(models, cases)
    assert weight_right(models["joint"], 1, cases) == (1 / 2 + 2 / 2 + 4) / 2
    for key, model in models.items():
        assert weight_right(model, models.class_column, cases) == pytest.approx(found[key].accuracy * cases.total)


def test_each_row_is_counted_twice_however_many_folds_there_are(monkeypatch):
    table, counted, count = random_table(variables=12, rows=500).merged(), [], Tallies._count

    def counting(self, variables):
        if tuple(variables) == (11, 0):
            counted.append(int(self._units.array.sum()))
        return count(self, variables)

    monkeypatch.setattr(Tallies, "_count", counting)
    cross_validate(fit(table, Settings(folds=20)))
    assert sum(counted) == 2 * table.total  # once in the whole, and once in its fold


def test_cases_are_in_the_order_of_their_values_even_where_a_key_would_overflow():
    table = random_table(variables=60, rows=200)
    table = table.take(np.tile(np.arange(len(table)), 2))
    ordered = WeightedCases.of(table, 0).table
    last_name_first = sorted(range(60), key=table.names.__getitem__, reverse=True)
    rows = [tuple(ordered.value(row, column) for column in last_name_first) for row in range(len(ordered))]
    assert rows == sorted(set(rows))
    assert ordered.total == table.total


def test_small_blocks_give_the_same_scores(monkeypatch):
    def scores():
        models = fit(awkward_table(), Settings(alpha=Fraction(1), costs=Costs("c0").with_cost("c0", "c1", 3)))
        found = cross_validate(models)
        first, *_, last = found.predictions.values()
        gap = differences.difference(first, last, 0.95)
        cases = TableSheets(found).in_cell("naive_bayes", 0, 1)[1].columns[-1].cells
        return [last.log_loss, *last.confusion.flat, *np.ravel(last.calibration(0)), gap.low, gap.p_value, *cases]

    whole = scores()
    monkeypatch.setattr("nbexplorer.core.basics.blocks._CELLS", 21)
    assert scores() == pytest.approx(whole)


def many_classes():
    return table_of(["A", "B", "C"], [((f"a{n % 13}", f"b{n % 11}", f"c{n % 100}"), 1) for n in range(8_000)])


@pytest.mark.parametrize("work", [cross_validate, lambda models: predictions(models, models.table.columns)])
def test_little_memory_is_needed_beyond_the_probabilities(work, monkeypatch):
    monkeypatch.setattr("nbexplorer.core.basics.blocks._CELLS", 20_000)
    monkeypatch.setattr("nbexplorer.core.basics.factorize._HASH_BITS", 16)
    models = fit(many_classes(), Settings())
    work(models)  # which imports what it needs
    tracemalloc.start()
    work(models)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.25 * 8 * 8_000 * 100 * len(models)


@pytest.mark.parametrize("work", [cross_validate, lambda models: predictions(models, models.table.columns)])
def test_a_fourth_model_counts_toward_the_memory(work, monkeypatch):
    monkeypatch.setattr(budget, "MEMORY", 27_000_000)
    work(fit(many_classes(), Settings()))
    with pytest.raises(LimitError, match="GB of memory"):
        work(fit(many_classes(), Settings(arcs=())))


def test_too_many_predictions_to_rank_still_have_their_scores(monkeypatch):
    found = cross_validate(fit(table_of("AC", [("xp", 9), ("yq", 9)]), Settings()))
    monkeypatch.setattr(budget, "MEMORY", 1_000)
    assert found.roc_curves(0).areas["joint"] == 1
    for ranked in (found.cost_curves, lambda: found.mistakes("joint"), lambda: TableSheets(found).roc(0)):
        with pytest.raises(LimitError, match="predictions in order"):
            ranked()


@pytest.mark.parametrize("many", [0, 100])
def test_every_case_is_as_likely_to_be_picked(many, monkeypatch):
    monkeypatch.setattr("nbexplorer.core.validation.folds.MANY_GROUPS", many)
    counts, random = np.array([1, 0, 6, 3], dtype=np.int8), np.random.default_rng(0)
    picks = np.array([pick(counts, 4, random) for _ in range(2_000)])
    assert (picks.sum(axis=1) == 4).all()
    assert (picks <= counts).all()
    assert picks.mean(axis=0) == pytest.approx(0.4 * counts, abs=0.06)


def test_a_seed_gives_the_folds_of_the_first_release():
    found = cross_validate(fit(sample("titanic"), Settings("Survived", folds=7, seed=5)))
    assert found.predictions["naive_bayes"].log_loss == pytest.approx(0.5201628458090284, rel=1e-12)


def test_a_large_table_is_dealt_as_evenly_and_an_old_project_keeps_its_folds(monkeypatch):
    study = Study(sample("titanic"), Settings("Survived", folds=7, seed=5))
    released = cross_validate(study.models).predictions["naive_bayes"].log_loss
    monkeypatch.setattr("nbexplorer.core.validation.folds.MANY_GROUPS", 0)
    monkeypatch.setattr(upgrades, "MANY_GROUPS", 0)
    assert cross_validate(upgrades.upgraded_study(study).models).predictions["naive_bayes"].log_loss == released

    found = cross_validate(study.models)
    each = found.predictions["naive_bayes"]
    assert each.log_loss != released
    for code, cases in enumerate(study.table.tally(study.models.class_column)[0]):
        sizes = np.bincount(found.fold_of, each.weights * (each.actual == code))
        assert (sizes.sum(), np.ptp(sizes) <= 1) == (cases, True)
