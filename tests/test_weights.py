"""Survey weights, from the file to the intervals. And copies of a document, which leak across folds likewise."""

import json
import struct
import warnings
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import statsmodels.api as sm
from sklearn.naive_bayes import CategoricalNB
from statsmodels.stats.proportion import proportion_confint

import nbexplorer
from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.analysis.groups import compare_groups
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import edits
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.query.answers import Probability
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.text import validation as text_validation
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.split import TrainTestSplit
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.validation import tuning
from nbexplorer.core.validation.cross_validation import cross_validate, validate_on
from nbexplorer.core.validation.learning_curve import learning_curve
from nbexplorer.io import export, scoring
from nbexplorer.io.export import printing
from nbexplorer.io.project import table as saved_table
from nbexplorer.io.project import text as saved_text
from nbexplorer.io.project.upgrades import upgraded_text
from nbexplorer.io.tables import ColumnRole, Pasted, ReadOptions, read
from nbexplorer.io.tables.builder import gathering
from tests.io.test_reading_rules import fired, reading

WEIGHTED = ReadOptions(weight="w")
VOTES_BY_SEX = Grouping(("votes", "yes"), ("sex", "f"), None)


def survey(size=300, seed=0):
    random = np.random.default_rng(seed)
    values = {"sex": ["f", "m"], "town": ["a", "b", "c"], "votes": ["no", "yes"]}
    frame = pd.DataFrame({name: random.choice(own, size) for name, own in values.items()})
    frame.insert(2, "w", (random.lognormal(6, 0.7, size) * np.where(frame.sex == "f", 3, 1)).round(1))
    return frame


def weighted(frame):
    return read(frame, WEIGHTED).table


def kish(weights):
    return np.sum(weights) ** 2 / np.sum(np.square(weights))


def listed(table):
    return [float(table.listed(row)) for row in range(len(table))]


# Reading

PEOPLE = "a,x,1.5 / a,x,2 / a,x,1 / b,y,3 / b,y,0.5"


@pytest.mark.parametrize(
    ("text", "flags", "weight"),
    [
        (f"A,B,w / {PEOPLE}", "--weight w", "w"),
        (f"A,B,w / {PEOPLE}", "--count w", None),
        ("A,B,w" + f" / {PEOPLE}" * 8, "--count w", "w"),
        (f"A,B,Count / {PEOPLE}", "", "Count"),
        (f"A,B,Sampling Weight / {PEOPLE}", "", "Sampling Weight"),
        (f"A,B,survey_weight / {PEOPLE}", "--records", "survey_weight"),
        ("A,survey_weight / a,100 / b,300", "--count survey_weight", "survey_weight"),
        ("id,A,Count / 17,a,1.5 / 4,a,2 / 9,b,1 / 30,b,2", "", "Count"),
        ("A;B;w / a;x;1,5 / b;y;2,5", "--weight w", "w"),
        (f"A,B,survey_weight / {PEOPLE}", "--variable survey_weight", None),
        (f"A,B,weight / {PEOPLE}", "", None),
        (f"A,B,Count (as typed) / {PEOPLE}", "", None),
        (f"A,B,Count / {PEOPLE.replace('.5', '')}", "", None),
        ("A,B,Count / a,x,1.5 / a,y,2 / b,x,1 / b,y,3", "", None),
        ("A,B,Count / a,u,1.5 / a,v,2 / a,x,1 / a,y,3 / b,y,1", "--leave-out B", None),
        ("A,Probability / a,0.2 / a,0.2 / a,0.2 / a,0.1 / b,0.3", "--count Probability", None),
    ],
)
def test_which_column_holds_weights(text, flags, weight):
    result = reading(text, flags)
    assert (result.table.weighting and result.table.weighting.column) == weight
    assert [column.name for column in result.columns if column.role is ColumnRole.WEIGHT] == [weight] * bool(weight)
    assert reading(text, **vars(result.options)).table.same_as(result.table)


@pytest.mark.parametrize(("fraction", "is_printed"), [("5789/124550", True), ("1784847231/5401240429", False)])
def test_a_fraction_that_nobody_would_write_is_given_only_in_json(fraction, is_printed):
    answers = {"joint": Probability(Fraction(fraction))}
    assert (fraction in printing.answers_text(Query(), answers, {})) == is_printed
    assert printing.answer_records(answers, {}, {})["joint"]["fraction"] == fraction


def test_stated_counts_stay_counts_where_the_rows_could_be_a_table_of_them():
    rows = "".join(f" / {','.join(f'{number * 13:09b}')},{number % 4}.5" for number in range(35))
    text = f"A,B,C,D,E,F,G,H,I,Count{rows}"
    guessed, stated = reading(text), reading(text, "--count Count")
    assert (guessed.table.respondents, stated.table.weighting, stated.table.total) == (35, None, 68.5)
    assert guessed.table.weighting
    flags = [notice.flag for each in (guessed, stated) for notice in each.notices if notice.rule == "Weights"]
    assert flags == ["--count Count", "--weight Count"]


def test_a_bare_weight_gets_a_notice():
    (notice,) = [each for each in reading(f"A,B,weight / {PEOPLE}").notices if each.rule == "Weights"]
    assert notice.flag == "--weight weight"
    assert "Weights" not in fired(reading(f"A,B,weight / {PEOPLE}", "--variable weight"))


def test_a_surveys_design_is_no_feature():
    text = "stratum,psu,A,B,weight / 1,1,a,x,1.5 / 1,2,a,y,2 / 2,1,b,x,3 / 2,2,b,y,1 / 2,2,b,y,4"
    assert reading(text, "--weight weight").table.names == ("A", "B")
    assert reading(text, "--weight weight --variable stratum").table.names == ("stratum", "A", "B")
    assert "--leave-out stratum" in [notice.flag for notice in reading(text).notices]


def test_an_arff_test_file_counts_by_its_weights(tmp_path):
    path = tmp_path / "pets.arff"
    path.write_text("@relation r\n@attribute A {a,b}\n@attribute B {x,y}\n@data\na,x,{3}\nb,y\nb,x,{2}\n")
    cases, _ = scoring.read_test_cases(fit(read(path).table, Settings("B")), path, ReadOptions())
    assert (listed(cases), cases.weighting) == ([3, 1, 2], None)


def test_of_several_weights_one_is_used():
    table = reading("A,design_weight,raking_weight / a,1,2 / b,3,5").table
    assert (table.names, listed(table)) == (("A",), [1, 3])


@pytest.mark.parametrize("options", [WEIGHTED, ReadOptions(count="w")])
def test_ids_and_measurements_are_recognised(options):
    frame = survey().assign(id=np.arange(300) * 7 + 1000, height=np.linspace(150, 200, 300).round(1))
    roles = {column.name: column.role for column in read(frame, options).columns}
    assert (roles["id"], roles["height"], roles["w"]) == (ColumnRole.LEFT_OUT, ColumnRole.BINNED, ColumnRole.WEIGHT)


def test_a_missing_weight_is_missing_however_the_number_is_spelled():
    table = reading("A,w,B / a,1.5,x / b,999.0,y / b,2.5,y", "--weight w --missing 999").table
    assert listed(table) == [1.5, 2.5]
    test_file = Pasted("A,w,B\na,1.5,x\nb,999.0,y\nb,2.5,y")
    cases, _ = scoring.read_test_cases(fit(table, Settings("B")), test_file, ReadOptions(missing=("999",)))
    assert listed(cases) == [1.5, 0, 2.5]


def test_a_respondent_with_no_weight_is_left_out():
    result = reading("A,w / a,2 / c, / b,NA / b,0 / b,6", "--weight w")
    assert (listed(result.table), result.table.respondents) == ([2, 0, 6], 2)
    assert "Left out 2 respondents with no weight" in " ".join(notice.text for notice in result.notices)


@pytest.mark.parametrize("heading", ["n", "Frequency"])
def test_counts_beside_a_column_named_like_weights_stay_counts(heading):
    rows = "f,y,100,2.5 / m,n,50,0.5 / f,n,20,2.5 / m,y,70,0.5"
    table = reading(f"Sex,Vote,{heading},sampling_weight / {rows}").table
    assert (table.weighting, table.total) == (None, 240)


def test_respondents_stay_weighted_beside_a_variable_named_n():
    assert read(survey().rename(columns={"w": "survey_weight"}).assign(n=np.arange(300) % 4)).table.weighting


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("A,w / a,2 / b,-1", "", "line 3.*weight can't be negative"),
        ("A,w / a,2 / b,heavy", "", "not a number"),
        ("A,w / a, / b,NA", "", "holds no weights"),
        ("A,w,n / a,2,3 / b,1,4", "--count n", "can't be counts too"),
        ("A,w / a,2 / b,1", "--count w", "can't be counts too"),
    ],
)
def test_bad_weights_are_refused(text, flags, message):
    with pytest.raises(InputError, match=message):
        reading(text, f"--weight w {flags}")


def test_equal_respondents_in_a_long_file_stay_apart(monkeypatch):
    monkeypatch.setattr(gathering, "MERGE_EVERY", 2)
    table = reading("A,w" + " / a,2 / b,6" * 5, "--weight w").table
    assert sorted(listed(table)) == [2] * 5 + [6] * 5


def spss(path, frame, record):
    pyreadstat.write_sav(frame, path, column_labels={"sex": "A label"}, missing_ranges={"age": [{"lo": 98, "hi": 99}]})
    content = bytearray(path.read_bytes())
    struct.pack_into("<i", content, 76, record)
    path.write_bytes(content)
    return read(path).table


@pytest.mark.slow
def test_an_spss_files_own_weighting(tmp_path):
    frame = pd.DataFrame({"sex": ["a text of three records", "m"], "age": [1, 2], "w": [1.5, 4], "votes": [0, 1]})
    assert listed(spss(tmp_path / "a.sav", frame, record=5)) == [1.5, 4]
    assert "w" in spss(tmp_path / "b.sav", frame, record=0).names
    counts = spss(tmp_path / "c.sav", frame.assign(w=[30, 12]), record=5)
    assert (counts.weighting, counts.total) == (None, 42)


# The table


def test_the_counts_add_up_to_the_effective_size():
    frame = survey()
    table = weighted(frame)
    assert (table.respondents, listed(table)) == (300, list(frame.w))
    assert float(table.total) == pytest.approx(kish(frame.w), rel=1e-7)
    assert weighted(frame.assign(w=7.3)).total == 300
    assert not weighted(frame.assign(w=frame.w / frame.w.sum())).holds_probabilities


EDITS = [
    lambda table: edits.set_cells(table, [0], {3: ["12345.678901"]}),
    lambda table: edits.zero_counts(table, np.arange(50)),
    lambda table: edits.remove_rows(table, np.arange(50)),
    lambda table: edits.remove_value(table, 1, "a"),
    lambda table: edits.remove_variable(table, 1),
    lambda table: edits.merge_values(table, 1, ["a", "b"], "ab"),
    lambda table: edits.add_variable(table, Variable("pet", ("cat", "dog")), 0),
    lambda table: edits.sort_rows(table, 3, descending=True),
]


@pytest.mark.parametrize("edit", EDITS)
def test_the_weighting_survives_an_edit_then_saving_or_exporting(edit, tmp_path):
    table = edit(weighted(survey()))
    assert table.respondents > 150
    assert float(table.total) == pytest.approx(kish(listed(table)), rel=1e-7)
    members = {name: b"".join(pieces) for name, pieces in saved_table.to_members(table).items()}
    opened = saved_table.from_record(through_json(saved_table.to_record(table)), members)
    assert (opened.same_as(table), opened.total, opened.weighting) == (True, table.total, table.weighting)
    export.save(export.counts_sheet(table), tmp_path / "counts.csv")
    again = read(tmp_path / "counts.csv").table
    assert (listed(again), float(again.total)) == (listed(table), pytest.approx(float(table.total), rel=1e-7))


def test_exported_weights_read_back_whatever_the_names(tmp_path):
    table = weighted(pd.DataFrame({"a;b;c;d": ["p;q;r;s", "t;u;v;w"], "w": [1, 3]}))
    export.save(export.counts_sheet(table), tmp_path / "counts.csv")
    assert read(tmp_path / "counts.csv").table.same_as(table)


def through_json(record):
    return json.loads(json.dumps(record))


def test_smoothing_rests_on_the_effective_size():
    frame = survey()
    codes = frame[["sex", "town"]].apply(lambda column: pd.factorize(column, sort=True)[0])
    reference = CategoricalNB(alpha=5).fit(codes.to_numpy(), frame.votes, frame.w * kish(frame.w) / frame.w.sum())
    with warnings.catch_warnings(action="ignore"):
        fits = [
            nbexplorer.fit(frame, weight="w", alpha=5),
            nbexplorer.fit(frame.assign(w=frame.w * 1000), weight="w", alpha=5),
            nbexplorer.fit(nbexplorer.read_counts(frame, weight="w"), alpha=5),
        ]
    for each in fits:
        answer = each.query("P(votes=yes | sex=f, town=a)").probability["naive_bayes"]
        assert answer == pytest.approx(reference.predict_proba([[0, 0]])[0, 1], rel=1e-8)


# Groups


def test_with_many_respondents_the_odds_ratio_has_the_sandwich_interval():
    frame = survey(3000)
    design = sm.add_constant((frame.sex == "f").astype(float))
    model = sm.GLM((frame.votes == "yes").astype(float), design, sm.families.Binomial(), var_weights=frame.w)
    with warnings.catch_warnings(action="ignore"):
        reference = model.fit(cov_type="HC0")
    pooled = compare_groups(weighted(frame), VOTES_BY_SEX).pooled
    expected = np.exp([reference.params["sex"], *reference.conf_int().loc["sex"]])
    assert [pooled.odds_ratio.value, pooled.odds_ratio.low, pooled.odds_ratio.high] == pytest.approx(expected, rel=1e-3)
    assert pooled.cases == 3000


def test_equal_weights_compare_groups_as_no_weights_do():
    frame, grouping = survey(40), replace(VOTES_BY_SEX, stratifier="town")
    frame.loc[(frame.town == "a") & (frame.sex == "f"), "votes"] = "no"
    plain, equal = (
        compare_groups(t, grouping) for t in (read(frame.drop(columns="w")).table, weighted(frame.assign(w=50)))
    )
    for own, other in zip(plain.contrasts, equal.contrasts, strict=True):
        for name in ("first", "second", "difference", "odds_ratio"):
            if effect := getattr(own, name):
                assert vars(getattr(other, name)) == pytest.approx(vars(effect))


@pytest.mark.slow
def test_intervals_cover_the_truth_with_few_respondents_whose_weights_go_with_the_outcome():
    """Half of everyone votes, but voters, and town b, are easier to reach."""
    random, grouping = np.random.default_rng(1), replace(VOTES_BY_SEX, stratifier="town")
    variables = (Variable("sex", ("f", "m")), Variable("town", ("a", "b")), Variable("votes", ("no", "yes")))
    covered = []
    for _ in range(800):
        sex, town, votes = (random.random((3, 80)) < [[0.5], [0.75], [0.75]]).astype(int)
        weights = 1000 * random.lognormal(0, 0.6, 80) * (3 - 2 * town) * (3 - 2 * votes)
        found = compare_groups(CountTable(variables, (sex, town, votes), weights.astype(int)).as_weights("w"), grouping)
        effects = found.pooled.first, found.pooled.difference, found.pooled.odds_ratio, found.adjusted.odds_ratio
        covered.append([each.low < truth < each.high for each, truth in zip(effects, (0.5, 0, 1, 1), strict=True)])
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 4, abs=0.035)
    assert np.mean(covered) > 0.93


# Validation


def noise():
    """Every respondent answered differently, so a model that has seen one knows the class."""
    frame = survey(128)
    return frame.assign(**{f"q{bit}": np.where(np.arange(128) >> bit & 1, "y", "n") for bit in range(7)})


def test_a_respondent_is_in_one_fold():
    table, settings = weighted(noise()), Settings(class_variable="votes")
    models = fit(table, settings)
    found = cross_validate(models)
    assert sorted(found.rows) == list(range(128))
    assert found.predictions["joint"].accuracy == 0
    assert learning_curve(models).accuracies["joint"].max() == 0
    for learned, tested in tuning.folds_of(table, settings, 5):
        assert learned.respondents + tested.respondents == 128


def test_folds_depend_neither_on_the_unit_of_the_weights_nor_on_the_order_of_the_rows():
    frame, settings = survey(), Settings(alpha=Fraction(1), tuned=frozenset({"alpha"}), folds=3)
    scores = [
        cross_validate(fit(weighted(each), settings)).scores("naive_bayes", None, 0.95)
        for each in (frame, frame.assign(w=frame.w / 1000)[::-1])
    ]
    assert scores[0] == pytest.approx(scores[1])


@pytest.mark.parametrize("heading", ["w", "survey_weight"])
def test_a_test_files_weights_give_the_accuracy_and_its_interval(heading):
    models, test = fit(weighted(survey()), Settings()), survey(seed=1)
    cases, _ = scoring.read_test_cases(models, test.rename(columns={"w": heading}), ReadOptions())
    scores = validate_on(models, cases).scores("independent", None, 0.95)
    commonest = survey().groupby("votes").w.sum().idxmax()
    accuracy, size = np.average(test.votes == commonest, weights=test.w), kish(test.w)
    expected = [accuracy, *proportion_confint(accuracy * size, size, method="jeffreys")]
    assert [scores["accuracy"], scores["low"], scores["high"]] == pytest.approx(expected)


def test_a_test_file_without_the_weights_gets_a_notice():
    _, notices = scoring.read_test_cases(
        fit(weighted(survey()), Settings()), Pasted("sex,town,votes\nf,a,no"), ReadOptions()
    )
    assert "not weighted" in notices[-1]


# Copies of a document


def copies():
    texts = [text for n in range(20) for text in (f"word{n} more{n}", f"Word{n}  more{n} ", f"word{n} more{n}")]
    return TextStudy(Corpus(tuple("ab"[at // 3 % 2] for at in range(60)), tuple(texts)))


def held_out(study):
    return text_validation.cross_validate(study.corpus, study.words, study.learner("multinomial"), study.trial)


def test_copies_of_a_document_stay_together():
    study = copies()
    found = held_out(study)
    assert (found.fold_of[np.argsort(found.rows)].reshape(20, 3).std(axis=1) == 0).all()
    assert found.only.accuracy == pytest.approx(0.5)
    split = TrainTestSplit(study.corpus, study.words, study.trial)
    assert (len(split.held_y), split.held_x.nnz) == (12, 0)


def test_nothing_but_copies_cannot_be_validated():
    with pytest.raises(InputError, match="that differ"):
        held_out(TextStudy(Corpus(("a", "b"), ("same", "same"))))


def test_a_project_keeps_the_folds_that_it_was_saved_with():
    record = through_json(saved_text.to_record(saved_text.TextPart(copies())))
    assert held_out(saved_text.from_record(record).study).only.accuracy == pytest.approx(0.5)
    del record["trial"]["splits_copies"]
    assert held_out(upgraded_text(saved_text.from_record(record)).study).only.accuracy > 0.9
