"""Fit, dependence, evidence and simulation, against SciPy, scikit-learn, R and brute force."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import mutual_info_score

from nbexplorer.core.analysis import evidence
from nbexplorer.core.analysis.dependence import by_relevance, dependence
from nbexplorer.core.analysis.evidence import Stage, Waterfall
from nbexplorer.core.analysis.goodness_of_fit import goodness
from nbexplorer.core.analysis.simulation import draw_sample, simulate
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.sampling.plan import Sampling
from nbexplorer.core.validation.learning_curve import LearningCurve
from nbexplorer.io.export import to_frame
from nbexplorer.present.evidence import waterfall_caption
from nbexplorer.present.fit import fit_caption, fit_sheet
from nbexplorer.present.validation.counts import learning_caption
from tests.networks import BURGLARY
from tests.tables import ask, cases, random_table, rows_of, sample, table_of

COUNTS = st.sampled_from([0, 1, 2, 7, 40, Fraction(5, 2)]).map(Fraction)


@pytest.mark.slow
@given(cases(COUNTS).filter(lambda case: any(count for _, count in case.rows)))
def test_fit_statistics_equal_scipys_over_every_cell(case):
    for result, distribution in zip(goodness(case.models), case.expected, strict=True):
        p = np.array([float(each) for each in distribution.values() if each])
        observed = np.array(
            [float(sum(c for row, c in case.rows if row == x)) for x in distribution if distribution[x]]
        )
        expected = p * observed.sum()
        assert result.pearson == pytest.approx(((observed - expected) ** 2 / expected).sum(), abs=1e-9)
        assert result.kl_bits == pytest.approx(stats.entropy(observed, p, base=2), abs=1e-9)
        assert result.g_squared == pytest.approx(2 * observed.sum() * stats.entropy(observed, p), abs=1e-9)
        assert result.log_likelihood == pytest.approx(observed @ np.log(p), abs=1e-9)
        assert result.p_value == (
            pytest.approx(stats.chi2.sf(result.g_squared, result.df))
            if result.df and not result.model.is_smoothed
            else None
        )


def test_fit_of_hair_and_eye_as_rs_loglin_gives_it():
    _, independent, naive_bayes = goodness(fit(sample("hair_eye"), Settings()))
    assert (independent.g_squared, independent.pearson, independent.df) == pytest.approx((166.3001395, 164.9247174, 24))
    assert (naive_bayes.g_squared, naive_bayes.pearson, naive_bayes.df) == pytest.approx((156.6778899, 147.9440226, 18))
    assert naive_bayes.bic == pytest.approx(-2 * naive_bayes.log_likelihood + 13 * math.log(592))


def test_a_perfect_fit_is_exactly_zero_and_small_counts_are_flagged():
    assert {
        (each.g_squared, each.pearson, each.small_counts) for each in goodness(fit(sample("coins"), Settings()))
    } == {(0, 0, False)}
    assert goodness(fit(sample("tennis"), Settings()))[2].small_counts
    assert not goodness(fit(sample("xor"), Settings()))[2].small_counts


def test_dependence_equals_scikit_learns_mutual_information():
    table = sample("titanic")
    a, b, _, label = (np.repeat(column, table.units) for column in table.columns)
    found = dependence(table, 3)
    within = sum((label == c).mean() * mutual_info_score(a[label == c], b[label == c]) for c in (0, 1))
    assert found.overall[0, 1] == pytest.approx(mutual_info_score(a, b) / math.log(2))
    assert found.within_class[0, 1] == pytest.approx(within / math.log(2))


def test_xor_is_related_only_within_the_class():
    found = dependence(sample("xor"), 2)
    assert (found.overall[0, 1], found.within_class[0, 1]) == (0, 1)


def test_the_waterfall_ends_at_the_posterior_for_any_number_of_classes():
    table = sample("titanic")
    model = fit(table, Settings("Class"))["naive_bayes"]
    found = evidence.waterfall(model, "Class", "3rd", parse_events("Sex=Female, Survived=No", table))
    posterior = ask(table, "P(Class=3rd | Sex=Female, Survived=No)", class_variable="Class")[2].value
    assert found.stages[0].log_odds + sum(found.steps) == pytest.approx(math.log2(posterior / (1 - posterior)))


def test_infinite_and_undefined_steps():
    table = sample("tennis")
    given = parse_events("Outlook=overcast, Wind=weak, Play=no", table)
    found = evidence.waterfall(fit(table, Settings())["naive_bayes"], "Play", "no", given)
    assert found.steps[:2] == [-math.inf, 0]
    assert found.stages[-1].belief is None


def test_the_most_telling_variable_is_the_textbooks_first_split():
    found = evidence.information_gain(fit(sample("tennis"), Settings())["joint"], "Play", ())
    gains = [("Outlook", 0.247), ("Humidity", 0.152), ("Wind", 0.048), ("Temperature", 0.029)]
    assert [(name, round(bits, 3)) for name, bits in found.bits] == gains


def test_the_smoothing_curve_passes_through_the_known_answers():
    table = sample("spam")
    curve = evidence.smoothing_curve(fit(table, Settings()), "naive_bayes", parse("P(Spam | Free=Y, Caps=N)", table))
    at_one = curve.pseudo_counts.index(1)
    assert (curve.answers["naive_bayes"][0], curve.answers["joint"][at_one]) == (Fraction(1325, 1654), Fraction(6, 7))


def test_a_larger_sample_continues_a_smaller_one():
    model = fit(random_table(variables=23, rows=300), Settings())["naive_bayes"]
    assert rows_of(draw_sample(model, 1500, seed=3))[:101] == rows_of(draw_sample(model, 101, seed=3))


def test_frequencies_converge_and_a_sample_keeps_unseen_values():
    models = fit(table_of("AB", [("xp", 1), ("yq", 3), ("zq", 0)]), Settings())
    small, large = (simulate(models, "joint", "AB", Query(), Sampling(size=size)) for size in (10, 100_000))
    gaps = [abs(each.tracks[1].estimates[-1] - 0.75) for each in (large, small)]
    assert gaps[0] < 0.005 < gaps[1]
    assert large.tracks[1].estimates[-1] == float(max(large.bars.defined["frequency"]))
    assert [row for row, count in rows_of(large.counts()) if not count] == [("z", "p")]


GAPPY = CountTable(
    (Variable("A", ("x", "y")), Variable("B", ("x", "y", "z"))),
    ([0, 0, 1, 1, -1, -1], [0, 1, 0, 1, 0, 2]),
    np.array([25, 25, 25, 25, 200, 1]),
)


def test_skipped_blanks_make_no_false_dependence():
    results = goodness(fit(GAPPY, Settings()))
    assert results[1].g_squared == 0
    assert "201 cases with a blank" in fit_caption(results)


def test_a_class_with_only_blanks_is_undefined_and_no_crash():
    models = fit(GAPPY, Settings())
    with pytest.raises(UndefinedError, match="missing"):
        simulate(models, "naive_bayes", "AB", Query(), Sampling(size=0))
    assert solve(models["naive_bayes"], parse("P(B=x | A=x, not A=x)", GAPPY)).undefined


def test_bic_reports_a_tie():
    assert "BIC is equal for Joint, Independent and Naive Bayes" in fit_caption(
        goodness(fit(sample("die"), Settings()))
    )


@pytest.mark.parametrize(("name", "best"), [("coins", "Independent"), ("xor", "Joint"), ("spam", "Naive Bayes")])
def test_bic_prefers_the_model_that_made_the_data(name, best):
    assert fit_caption(goodness(fit(sample(name), Settings()))).startswith(f"BIC prefers {best}.")


def test_the_share_of_dependence_captured_follows_from_rs_statistics():
    assert "Naive Bayes captures 6% of" in fit_caption(
        goodness(fit(sample("hair_eye"), Settings()))
    )  # 156.68 of 166.30


def test_what_to_observe_next_follows_the_evidence():
    table = sample("tennis")
    found = evidence.information_gain(fit(table, Settings())["joint"], "Play", parse_events("Outlook=sunny", table))
    assert [(name, round(bits, 3)) for name, bits in found.bits] == [
        ("Humidity", 0.971),  # the textbook's second split
        ("Temperature", 0.571),
        ("Wind", 0.02),
    ]


def test_variables_are_ranked_by_what_they_say_about_the_class():
    table = sample("tennis")
    ranked = [table.names[column] for column in by_relevance(table, table.index["Play"])]
    assert ranked == ["Play", "Outlook", "Humidity", "Wind", "Temperature"]
    assert dependence(table, table.index["Play"], most=3).names == ["Outlook", "Humidity", "Play"]


def test_settings_survive_learning_again():
    settings = Settings("Spam", Fraction(2), Fraction(3), smooth_prior=True)
    models = fit(sample("spam"), settings).learned_from(sample("spam").take(slice(4)))
    assert models.settings == settings
    assert models["naive_bayes"].restrict([{2: frozenset({0})}]).total == Fraction(25 + 2, 26 + 4)


@pytest.mark.parametrize(
    ("counts", "too_small"),
    [([5, 5, 5, 5, 1], False), ([5, 5, 5, 4, 4], True), ([9, 9, 9, 9, Fraction(1, 2)], True)],
)
def test_cochrans_rule_allows_a_fifth_of_the_expected_counts_under_five_and_none_under_one(counts, too_small):
    table = table_of("A", list(zip("vwxyz", counts, strict=True)))
    assert [each.small_counts for each in goodness(fit(table, Settings()))] == [too_small] * 3


def test_the_evidence_that_weighs_most_may_weigh_against():
    stages = [Stage("Prior", Fraction(1, 2)), Stage("A=x", Fraction(2, 3)), Stage("B=y", Fraction(1, 5))]
    assert waterfall_caption(Waterfall("C=z", "z", stages)) == "C=z goes from 0.5 to 0.2; B=y weighs most (−3 bits)."


@pytest.mark.parametrize(
    ("joint", "caption"),
    [
        ([0.5, 0.6, 0.8, 0.8], "Joint trails Naive Bayes at first, and catches up by 40 cases."),
        ([0.5, 0.6, 0.7, 0.7], "Even with 80 cases to learn from, Joint trails Naive Bayes."),
        ([0.8, 0.8, 0.8, 0.9], "Joint pulls ahead of Naive Bayes."),
        ([0.8, 0.8, 0.8, 0.802], "No size sets Joint clearly apart from Naive Bayes."),
    ],
)
def test_a_learning_curves_caption(joint, caption):
    accuracies = {"joint": np.array(joint), "independent": np.full(4, 0.5), "naive_bayes": np.full(4, 0.8)}
    assert learning_caption(LearningCurve(np.array([10, 20, 40, 80]), accuracies, 10_000, "joint")) == caption


def test_probabilities_have_a_divergence_but_no_likelihood():
    shown = to_frame(fit_sheet(goodness(fit(BURGLARY, Settings())))).set_index("model").loc["independent"]
    assert shown[["log_likelihood", "g_squared"]].isna().all()
    assert shown["kl_bits"] > 0
