"""Sentences say which cases their numbers count, where there are gaps, weights or zero counts."""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from nbexplorer.core.analysis.cross_tab import cross_tab
from nbexplorer.core.analysis.goodness_of_fit import goodness
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.parser import parse
from nbexplorer.core.validation.cross_validation import cross_validate
from nbexplorer.io.export import cell_values
from nbexplorer.present import answers, listings
from nbexplorer.present.cross_tab.table import Shown, cross_tab_sheet
from nbexplorer.present.fit import fit_caption
from nbexplorer.present.report import report
from nbexplorer.present.validation.counts import TableSheets
from tests.core.test_report import cases, rows, sections, table_from

WEIGHTS = np.random.default_rng(0).integers(1, 900, 600)


def models_of(columns, weighted=False, **settings):
    table = table_from(columns)
    return fit(replace(table, units=WEIGHTS).as_weights("w") if weighted else table, Settings(**settings))


def with_gaps():
    """The first 200 of the 600 cases lack Strong."""
    columns = cases(0)
    return {**columns, "Strong": np.where(np.arange(600) < 200, -1, columns["Strong"])}


def with_unique_values():
    """240 of the 600 cases have a value that no other has."""
    return {"Code": np.maximum(np.arange(600) - 359, 0), **cases(0)}


@pytest.mark.parametrize(("weighted", "noun"), [(False, "cases"), (True, "respondents")])
def test_the_summary_blames_zero_counts_and_not_the_model(weighted, noun):
    summary = report(models_of(with_unique_values(), weighted)).summary
    assert f"no answer for 240 of the 600 held-out {noun}" in summary
    assert "Smoothing (α" in summary
    assert "Smoothing (β" in report(models_of(with_unique_values(), weighted), "joint").summary
    assert "than guessing" not in summary
    assert "no answer" not in report(models_of(with_unique_values(), weighted, alpha=Fraction(1))).summary


@pytest.mark.parametrize(("weighted", "noun"), [(False, "cases"), (True, "respondents")])
def test_a_driver_is_compared_with_those_in_which_it_is_known(weighted, noun):
    columns, weights = with_gaps(), WEIGHTS if weighted else np.ones(600)
    having, known = columns["Strong"] == 1, columns["Strong"] >= 0
    rate, usual = (np.average(columns["Class"], weights=weights * among) for among in (having, known))
    section = sections(report(models_of(columns, weighted)))["The main drivers"]
    assert rows(section.figure)[0][2] == (
        f"Of {having.sum()} {noun} with Strong=v1, {rate:.1%} have Class=v1, "
        f"against {usual:.1%} of the 400 in which Strong is known"
    )
    assert "all the cases" not in section.note
    assert ("weighted" in section.note) == weighted


def test_only_a_weighted_report_warns_of_clusters():
    for weighted in (False, True):
        assert any("clusters and strata" in each for each in report(models_of(cases(0), weighted)).caveats) == weighted


def test_fit_says_that_a_value_is_lacking_only_among_complete_cases():
    columns = {"Early": (np.arange(600) < 7).astype(int), **with_gaps()}
    caption = fit_caption(goodness(models_of(columns)))
    assert "200 cases with a blank are left out of KL and the tests" in caption
    assert "No complete case has Early=v1," in caption
    assert "No case has Even=v1," in fit_caption(goodness(models_of({"Even": np.arange(600) % 2 * 2, **cases(0)})))


def test_fit_counts_the_respondents_that_it_leaves_out():
    assert "200 respondents with a blank are left out" in fit_caption(goodness(models_of(with_gaps(), weighted=True)))


def test_weighted_counts_are_rounded_on_screen_and_exported_in_full():
    columns = cases(0)
    models = models_of(columns, weighted=True)
    crossed = cross_tab_sheet(cross_tab(models.table, "Weak", "Class"), Shown.COUNTS).columns[1]
    count = WEIGHTS[(columns["Weak"] == 0) & (columns["Class"] == 0)].sum() * WEIGHTS.sum() / (WEIGHTS**2).sum()
    assert crossed.text(0) == f"{count:.4g}"
    assert float(next(iter(cell_values.values(crossed)))) == pytest.approx(count, rel=1e-8)
    for sheet in (listings.observed(models), listings.probability_tables(models["joint"])):
        texts = [column.text(0) for column in sheet.columns if column.key in ("count", "total")]
        assert texts
        assert all(re.fullmatch(r"[\d.]{1,5}", text) for text in texts)


def test_typed_fractional_counts_stay_exact():
    table = replace(
        table_from({"A": np.array([0, 1]), "Class": np.array([0, 1])}), units=np.array([3756875, 1]), scale=10_000
    )
    assert cross_tab_sheet(cross_tab(table, "A", "Class"), Shown.COUNTS).columns[1].text(0) == "375.6875"


def test_the_tile_gives_no_count_that_could_pass_for_the_denominator():
    models = models_of(with_gaps(), weighted=True)
    summary = answers.report(models, parse("P(Class=v1 | Strong=v1)", models.schema), "joint").summaries["joint"]
    assert summary.cases.split() == ["33%", "blank"]
    assert "400 of 600 respondents in which Strong is known, of which only those that match" in summary.in_full


def test_validate_says_on_what_share_each_model_is_undefined():
    caption = TableSheets(cross_validate(models_of(with_unique_values()))).caption()
    assert "Joint undefined on 40.0% of cases" in caption
    assert "Naive Bayes on 40.0%. Those count as wrong, and AUC and log loss leave them out." in caption
