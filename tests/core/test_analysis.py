"""Chosen features, costs, intervals and groups, against scikit-learn, statsmodels and simulation."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.naive_bayes import CategoricalNB
from statsmodels.stats.contingency_tables import StratifiedTable, Table2x2, mcnemar
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import nbexplorer
from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.analysis.groups import compare_groups
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models import Settings
from nbexplorer.core.models import fit as fit_models
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.query import intervals
from nbexplorer.core.query.answers import answers
from nbexplorer.core.query.parser import parse
from nbexplorer.core.validation import differences
from nbexplorer.core.validation.costs import choices, decided
from nbexplorer.core.validation.metrics import Predictions
from nbexplorer.present.groups import groups_caption
from nbexplorer.present.validation.sheets import on_noise
from tests.core.test_measurements import fit
from tests.tables import sample, table_of

BERKELEY = nbexplorer.load_sample("berkeley")
pytestmark = pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")


def records(rows=600, seed=0):
    """Two features tell the class, one better than the other. Three more copy the worse one, and one is noise."""
    random = np.random.default_rng(seed)
    label = random.random(rows) < 0.3
    good, fair = (label ^ (random.random(rows) < slip) for slip in (0.1, 0.3))
    columns = {
        "fair": fair,
        "copy1": fair,
        "copy2": fair,
        "copy3": fair,
        "good": good,
        "noise": random.random(rows) < 0.5,
    }
    return pd.DataFrame({name: np.where(own, "y", "n") for name, own in {**columns, "c": label}.items()})


def peer(data, columns):
    return CategoricalNB(alpha=1).fit(data[columns].eq("y").to_numpy(), data["c"])


def test_chosen_features_are_all_that_naive_bayes_uses():
    data = records()
    model, expected = fit(data, features=["GOOD", "fair"], alpha=1), peer(data, ["good", "fair"])
    p = expected.predict_proba(data[["good", "fair"]].eq("y").to_numpy())[:, 1]
    assert model.score(data)["naive_bayes:y"].to_numpy() == pytest.approx(p)
    found = model.query("P(c=y | good=y, fair=n, copy1=y, noise=y)").loc["naive_bayes", "probability"]
    assert found == pytest.approx(expected.predict_proba([[1, 0]])[0, 1])
    assert model.table("fit")["parameters"][2] == 1 + 2 * 2 + 4


def test_forward_selection_finds_the_feature_that_the_copies_drown():
    data = records()
    every, chosen = (fit(data, alpha=1, features=each).cross_validate()["accuracy"] for each in (None, "auto"))
    assert chosen["naive_bayes"] > every["naive_bayes"] + 0.05
    steps = fit(data, alpha=1).table("selection")
    assert (steps["added"][0], steps["accuracy"][0]) == ("good", pytest.approx((data["good"] == data["c"]).mean()))
    worth = fit(data, alpha=1).table("features").set_index("feature")
    assert worth.index[0] == worth["accuracy_change"].idxmin() == "good"
    assert worth["bits"]["good"] == pytest.approx(metrics.mutual_info_score(data["good"], data["c"]) / math.log(2))


@pytest.mark.slow
@pytest.mark.parametrize("choice", [{"features": "auto", "alpha": 1}, {"features": "auto", "alpha": "auto"}])
def test_on_pure_noise_no_choice_lifts_accuracy_above_chance(choice):
    noise = pd.DataFrame(np.random.default_rng(1).choice(["y", "n"], (100, 200))).assign(c=list("pq") * 50)
    with pytest.warns(nbexplorer.ReadingNotice) as notices:
        model = nbexplorer.fit(noise, **choice)
    assert any("Chose the features" in str(notice.message) for notice in notices)
    assert (model.score(noise)["naive_bayes"] == noise["c"]).mean() > 0.65  # which is the trap
    assert model.cross_validate(5).loc["naive_bayes", "accuracy"] < 0.5 + 2 * math.sqrt(0.25 / 100)


def test_the_chosen_alpha_is_the_best_of_those_tried():
    sparse = (
        pd.DataFrame(np.random.default_rng(2).integers(0, 9, (60, 8)).astype(str)).add("v").assign(c=list("pq") * 30)
    )
    tried = fit(sparse).table("smoothing").sort_values("log_loss")
    assert set(fit(sparse, alpha="auto").table("parameters")["pseudo_count"]) == {0, tried["alpha"].iloc[0]}


def test_costs_move_the_predictions_to_the_textbook_threshold():
    data, test = records(), records(seed=1)
    features = list(data.columns[:-1])
    p, actual = peer(data, features).predict_proba(test[features].eq("y").to_numpy())[:, 1], test["c"] == "y"
    model = fit(data, alpha=1, positive="y", costs=(5, 1))
    said = p > 1 / 6
    assert (model.score(test)["naive_bayes"] == "y").tolist() == said.tolist()
    found = model.table("validation", test=test).iloc[2]
    assert found["cost"] == 5 * (actual & ~said).sum() + (~actual & said).sum()
    assert [found["precision"], found["recall"]] == pytest.approx(
        [metrics.precision_score(actual, said), metrics.recall_score(actual, said)]
    )
    curve = model.table("costs", test=test)
    assert curve["naive_bayes"].tolist() == [
        5 * (actual & (p < t)).sum() + (~actual & (p > t)).sum() for t in curve["threshold"]
    ]
    assert curve["naive_bayes"].min() == min(5 * (actual & (p < t)).sum() + (~actual & (p >= t)).sum() for t in p)

    roc = model.table("roc", test=test).query("model == 'naive_bayes'")
    false, true, thresholds = metrics.roc_curve(actual, p.round(12), drop_intermediate=False)
    assert roc.iloc[:, 1:].to_numpy() == pytest.approx(np.column_stack([thresholds, false, true]))
    mistakes = fit(data, alpha=1).table("mistakes", test=test)
    assert mistakes["cases"].sum() == (actual != (p > 0.5)).sum()
    assert mistakes["probability"][0] == pytest.approx(abs(p - actual).max())


def test_a_matrix_of_costs_picks_the_least_expected_cost():
    costs = Costs("a", (("a", "b", 1), ("c", "b", 1), ("a", "c", 9), ("b", "c", 9), ("b", "a", 9), ("c", "a", 9)))
    chosen = choices(np.log([[0.6, 0.1, 0.3], [0.95, 0.04, 0.01]]), "abc", costs)
    assert chosen.argmax(axis=1).tolist() == [1, 0]


def test_a_learned_threshold_gains_nothing_on_noise():
    random, lifts = np.random.default_rng(0), []
    for _ in range(30):
        noise = Predictions(random.integers(0, 2, 60), np.ones(60), np.log(random.dirichlet([1, 1], 60)))
        lifts.append(decided(noise, "pq", Costs("q", is_threshold_learned=True), np.arange(60) % 5).accuracy)
    assert np.mean(lifts) < 0.53  # chosen on the same cases, it would be about 0.58


def test_the_joints_interval_is_jeffreys():
    found = fit(BERKELEY).query("P(Admitted=Yes | Gender)", interval=0.9).loc["joint"]
    assert found["Gender"].tolist() == ["Male", "Female"]
    expected = [proportion_confint(*counts, alpha=0.1, method="jeffreys") for counts in ((1198, 2691), (557, 1835))]
    assert found[["low", "high"]].to_numpy(dtype=float) == pytest.approx(np.array(expected))


def test_an_entrys_drawn_interval_is_its_beta():
    found = fit(nbexplorer.load_sample("spam"), alpha=1).query("P(Free=Y | Spam=Y)", interval=0.95).loc["naive_bayes"]
    assert [found["low"], found["high"]] == pytest.approx(stats.beta(26, 23).interval(0.95), abs=0.01)


@pytest.mark.slow
def test_intervals_cover_the_truth_at_about_their_rate():
    rows = [
        (a + b + c, (0.8 if a == c else 0.2) * (0.6 if b == c else 0.4) / 2) for a in "pq" for b in "pq" for c in "pq"
    ]
    truth, random = 0.8 * 0.4 / (0.8 * 0.4 + 0.2 * 0.6), np.random.default_rng(0)
    hits = {"joint": 0, "naive_bayes": 0, "network": 0}
    for _ in range(150):
        counts = random.multinomial(120, [p for _, p in rows]).tolist()
        table = table_of("ABC", [(x, count) for (x, _), count in zip(rows, counts, strict=True)])
        models = fit_models(table, Settings(arcs=(("C", "A"), ("C", "B"), ("A", "B"))), without=["independent"])
        query = parse("P(C=p | A=p, B=q)", table)
        for key, bounds in intervals.of_answers(models, query, answers(models, query), 0.8).items():
            hits[key] += bool(bounds.low[0] <= truth <= bounds.high[0])
    assert hits == dict.fromkeys(hits, pytest.approx(120, abs=13))


def test_a_difference_in_accuracy_is_tested_as_mcnemar_does():
    def predictions(right):
        return Predictions(
            np.zeros(4, int), np.array([50.0, 14, 5, 31]), np.log([[0.9, 0.1] if r else [0.1, 0.9] for r in right])
        )

    first, second = predictions([1, 1, 0, 0]), predictions([1, 0, 1, 0])
    found = differences.difference(first, second, 0.95)
    assert (found.size, found.p_value) == pytest.approx((0.09, mcnemar([[50, 14], [5, 31]]).pvalue))
    assert "could be noise" in on_noise({"A": first, "B": second}, 0.95)
    assert "A is ahead of B by more than noise" in on_noise({"B": second, "A": first}, 0.9)
    assert differences.accuracy_interval(first, 0.95) == pytest.approx(proportion_confint(64, 100, method="jeffreys"))


def test_berkeley_equals_statsmodels():
    found = fit(BERKELEY).compare_groups("Admitted=Yes", "Gender=Male", within="Department")
    cells = BERKELEY.pivot_table("Count", ["Department", "Gender"], "Admitted", observed=True)
    tables = [cells.loc[each].loc[["Male", "Female"], ["Yes", "No"]].to_numpy() for each in "ABCDEF"]
    odds = found.filter(like="odds_ratio")
    for name, table in [("pooled", sum(tables)), ("Department=A", tables[0])]:
        assert odds.loc[name].tolist() == pytest.approx(
            [Table2x2(table).oddsratio, *Table2x2(table).oddsratio_confint()]
        )
        gap = confint_proportions_2indep(table[0, 0], table[0].sum(), table[1, 0], table[1].sum(), method="newcomb")
        assert found.loc[name, ["difference_low", "difference_high"]].tolist() == pytest.approx(gap)
    pooled = StratifiedTable(tables)
    assert odds.iloc[-1].tolist() == pytest.approx([pooled.oddsratio_pooled, *pooled.oddsratio_pooled_confint()])


def test_only_a_real_reversal_is_called_one():
    berkeley = Grouping(("Admitted", "Yes"), ("Gender", "Male"), "Department")
    assert "reverses" in groups_caption(compare_groups(sample("berkeley"), berkeley))
    titanic = Grouping(("Survived", "Yes"), ("Sex", "Male"), "Class")
    assert "reverses" not in groups_caption(compare_groups(sample("titanic"), titanic))


def test_a_query_by_groups_has_a_row_for_each_group_that_occurs():
    table = sample("titanic")
    found = answers(fit_models(table, Settings()), parse("P(Survived=Yes | Class, Age, Sex=Male)", table))
    rows = {found["joint"].values(row): p for row, p in enumerate(found["joint"].probabilities)}
    assert (len(rows), len(found["naive_bayes"])) == (7, 8)  # the crew had no children
    assert rows["3rd", "Child"] == Fraction(13, 48)


def test_a_data_frame_of_costs_is_read_by_its_labels():
    def cost(costs):
        return fit(BERKELEY, class_variable="Admitted", positive="Yes", costs=costs).cross_validate()["cost"].tolist()

    labelled = pd.DataFrame({"Yes": {"Yes": 0, "No": 1}, "No": {"Yes": 5, "No": 0}})
    for rows, columns in product([["Yes", "No"], ["No", "Yes"]], repeat=2):
        assert cost(labelled.loc[rows, columns]) == cost((5, 1)) != cost((1, 5))
    with pytest.raises(InputError, match="each of Yes and No, but are labelled Yes and Maybe"):
        cost(labelled.rename(index={"No": "Maybe"}))
