from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import nbexplorer
from nbexplorer.io.samples import samples


@pytest.mark.parametrize(
    ("name", "total"),
    {
        "spam": 100,
        "tennis": 14,
        "titanic": 2201,
        "berkeley": 4526,
        "hair_eye": 592,
        "die": 6,
        "coins": 80,
        "xor": 100,
    }.items(),
)
def test_samples_have_their_published_totals(name, total):
    counts = nbexplorer.load_sample(name)
    assert counts["Count"].sum() == total
    assert counts.columns[-2] == samples()[name].class_variable


def test_answers_are_a_frame_indexed_by_model():
    titanic = nbexplorer.fit(nbexplorer.load_sample("titanic"))
    answers = titanic.query("P(Survived | Class=Crew, Age=Child)")
    assert list(answers.columns) == ["Survived", "probability", "log10", "fraction", "undefined"]
    assert answers.loc["independent", "fraction"].tolist() == [Fraction(1490, 2201), Fraction(711, 2201)]
    assert answers.loc["joint", "probability"] is pd.NA
    assert "no case" in answers.loc["joint", "undefined"]


def test_records_are_tallied_with_a_warning_and_can_be_scored():
    records = pd.DataFrame({"Age": [20, 30, 50, 60], 1: ["n", "n", "y", "y"]})
    with pytest.warns(nbexplorer.ReadingNotice):
        counts = nbexplorer.read_counts(records, bins={"Age": np.int64(2)})
    model = nbexplorer.fit(counts, class_variable=1, alpha=0.1)
    assert model.score(pd.DataFrame({"Age": [99]}))["naive_bayes:y"][0] == pytest.approx(2.1 / 2.2)


def test_our_own_frames_read_back_unchanged():
    genotypes = pd.DataFrame({"joint": ["AA", "Aa", "aa"], "Count": [1, 2.5, 3]})
    model = nbexplorer.fit(nbexplorer.fit(nbexplorer.read_counts(genotypes, keep_case=True)).table("counts"))
    assert model.table("distribution")["joint"].tolist() == pytest.approx([1 / 6.5, 2.5 / 6.5, 3 / 6.5])


def test_samples_are_seeded_and_respect_the_evidence():
    model = nbexplorer.fit(nbexplorer.load_sample("spam"))
    drawn = model.sample(50, model="independent", given="Free=Y", seed=4)
    assert drawn.equals(model.sample(50, model="independent", given="Free=Y", seed=4))
    assert (len(drawn), set(drawn["Free"])) == (50, {"Y"})


def test_bad_input_raises_our_own_error():
    with pytest.raises(nbexplorer.InputError, match="Did you mean “titanic”"):
        nbexplorer.load_sample("titanik")
    with pytest.raises(nbexplorer.InputError, match="negative"):
        nbexplorer.fit(nbexplorer.load_sample("die"), alpha=-1)
    with pytest.raises(TypeError, match="not list"):
        nbexplorer.fit([1, 2])


def test_scores_line_up_with_the_frame():
    records = pd.DataFrame({"Free": ["Y", None, "N"], "Caps": ["Y", None, "N"], "id": [1, 2, 3]}, index=[*"abb"])
    scored = nbexplorer.fit(nbexplorer.load_sample("spam")).score(records)
    assert (scored.index.tolist(), scored["naive_bayes"].tolist()) == ([*"abb"], ["Y", "N", "N"])
    assert scored.iloc[:, :3].equals(records)


def test_columns_may_be_numbers_and_separators_names(tmp_path):
    frame = pd.DataFrame([["a", "x", 1], ["b", "y", 2]])
    assert list(nbexplorer.read_counts(frame, leave_out=[0], count=2)) == ["1", "Count"]
    (path := tmp_path / "a.txt").write_text("A\tCount\nx\t2\n")
    assert nbexplorer.read_counts(path, separator="tab")["Count"].tolist() == [2]


def test_cross_validation_is_indexed_by_model():
    models = nbexplorer.fit(nbexplorer.load_sample("xor"))
    accuracy = models.cross_validate(4, seed=1)["accuracy"]
    assert accuracy["joint"] == 1 > 0.75 > accuracy["naive_bayes"]
    with pytest.raises(nbexplorer.InputError, match="folds"):
        models.cross_validate(1)


def test_what_is_natural_is_accepted():
    model = nbexplorer.fit(nbexplorer.load_sample("spam"))
    assert model.sample(50, given={"Free": "Y", "Caps": ["Y", "N"]}).equals(
        model.sample(50, given="Free=Y, Caps in {Y, N}")
    )
    several = model.query(["P(Spam=Y)", "P(Free=Y)"])
    assert several.loc[("P(Free=Y)", "joint"), "probability"] == 0.26


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.query(None),
        lambda model: model.query([]),
        lambda model: model.query([3]),
        lambda model: model.explain(None),
        lambda model: model.table(["counts"]),
        lambda model: model.sample(3, given=5),
        lambda model: model.sample(3, given={"Free": "maybe"}),
        lambda model: model.score(None),
        lambda model: nbexplorer.fit([1, 2]),
        lambda model: nbexplorer.fit(model.table("counts"), smooth_prior="no"),
        lambda model: nbexplorer.fit(model.table("counts"), alfa=1),
    ],
)
def test_the_rest_is_refused_with_our_own_error(call):
    with pytest.raises(nbexplorer.InputError):
        call(nbexplorer.fit(nbexplorer.load_sample("spam")))


def test_beliefs_of_a_network_and_of_its_file(tmp_path):
    counts = nbexplorer.load_sample("spam")
    model = nbexplorer.fit(counts, arcs=[("Spam", "Free"), ("Spam", "Caps"), ("Free", "Caps")])
    found = model.beliefs({"Caps": "Y"})
    assert found[["variable", "value"]].to_numpy().tolist()[:2] == [["Free", "Y"], ["Free", "N"]]
    assert found["probability"].tolist() == pytest.approx([21 / 44, 23 / 44, 1, 0, 40 / 44, 4 / 44])
    assert model.beliefs("Caps=Y", model="independent")["probability"][0] == 0.26
    model.save_network(tmp_path / "spam.net")
    again = nbexplorer.fit(tmp_path / "spam.net").beliefs("Caps=Y").set_index(["variable", "value"])
    assert again.loc[("Free", "Y"), "probability"] == pytest.approx(21 / 44)
    with pytest.raises(nbexplorer.InputError, match="probability 0"):
        model.beliefs("Free=Y, Caps=N, Spam=N")
    assert nbexplorer.fit(counts, arcs=model.table("arcs")).table("arcs").equals(model.table("arcs"))
