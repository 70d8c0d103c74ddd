"""The arguments of `read_counts`, and the class that the command line and `fit` settle on."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nbexplorer
from nbexplorer import InputError, ReadingNotice, read_counts
from nbexplorer.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
TRIALS = pd.DataFrame({"Dose": ["low", "high"], "dead": [4, 18], "total": [20, 21]})


def test_counts_in_several_columns():
    assert read_counts(TRIALS, count="dead", out_of="total")["Count"].tolist() == [4, 16, 18, 3]
    unfolded = read_counts(TRIALS, names=["", "a", "b"], unfold={"Group": ["a", "b"]})
    assert unfolded.to_numpy().tolist() == [["low", "a", 4], ["low", "b", 20], ["high", "a", 18], ["high", "b", 21]]


def test_a_crosstab_of_several_levels(tmp_path):
    cases = pd.DataFrame(
        [(i % 2, "ab"[i % 3 % 2], "uv"[i % 5 % 2], "xy"[i % 7 % 2]) for i in range(99)], columns=[*"ABCD"]
    )
    expected = {(str(a), *rest): count for (a, *rest), count in cases.value_counts().items()}
    folded = pd.crosstab([cases.A, cases.B], [cases.C, cases.D], margins=True)
    folded.to_csv(tmp_path / "a.csv")
    folded.to_excel(tmp_path / "a.xlsx")
    for source, crosstab in [
        (folded, None),
        (tmp_path / "a.csv", ("A,B", "C,D")),
        (tmp_path / "a.xlsx", ([*"AB"], [*"CD"])),
    ]:
        counts = read_counts(source, crosstab=crosstab).set_index([*"ABCD"])["Count"]
        assert counts[counts > 0].to_dict() == expected


def test_one_number_of_bins_for_every_measurement():
    frame = pd.DataFrame({"a": [i * 1.5 for i in range(60)], "b": [i * 7 % 60 for i in range(60)], "c": [1, 2] * 30})
    assert read_counts(frame, bins=3).nunique().tolist()[:3] == [3, 3, 2]


@pytest.mark.parametrize(("header", "first"), [(0, "x"), (np.int64(0), "x"), (True, "x"), (False, "V1"), (None, "V1")])
def test_header_means_what_it_means_in_pandas(tmp_path, header, first):
    (tmp_path / "a.csv").write_text("x,y\nx,z\n")
    assert read_counts(tmp_path / "a.csv", header=header).columns[0] == first


@pytest.mark.parametrize(("header", "documents"), [(0, 2), (False, 3)])
def test_header_of_a_corpus(tmp_path, header, documents):
    (tmp_path / "a.csv").write_text("ham,lunch at noon\nspam,win a prize\nham,see you soon\n")
    assert len(nbexplorer.read_corpus(tmp_path / "a.csv", header=header)) == documents


@pytest.mark.parametrize("read", [read_counts, nbexplorer.read_corpus])
@pytest.mark.parametrize("header", [1, 2, -1])
def test_a_header_further_down_is_given_by_skip(read, header):
    with pytest.raises(InputError, match="`skip`"):
        read(TRIALS, header=header)


@pytest.mark.parametrize("kind", ["float32", "Float32"])
@pytest.mark.parametrize("edges", [[0.1, 2.8], np.float32([0.1, 2.8]), pd.Series([0.1, 2.8], dtype="float32")])
def test_32_bit_numbers_fall_in_the_bins_that_they_show(kind, edges):
    frame = pd.DataFrame({"x": [0, 0.1, 0.1, 2.8, 2.8, 2.8]}, dtype=kind)
    counts = read_counts(frame, bins={"x": edges})
    assert counts.to_numpy().tolist() == [["<0.1", 1], ["0.1 to <2.8", 2], ["≥2.8", 3]]


def test_32_bit_numbers_are_the_values_that_they_show():
    frame = pd.DataFrame({"x": np.float32([2.8, 1e6]), "y": ["a b", "c d"], "z": ["u", "v"]})
    for source in (
        frame,
        frame.value_counts(),
        pd.crosstab(frame.y, frame.x),
        pd.crosstab(frame.y, [frame.x, frame.z]),
    ):
        assert set(read_counts(source)["x"]) == {"2.8", "1000000"}
    assert set(nbexplorer.read_corpus(frame, label="x", text="y")["label"]) == {"2.8", "1000000"}


@pytest.mark.parametrize(
    "arguments",
    [
        *({name: "no"} for name in ("records", "header", "ignore_missing", "keep_case", "keep_totals")),
        *({name: 5} for name in ("separator", "decimal", "encoding", "crosstab", "unfold")),
        *({name: object()} for name in ("missing", "variables", "leave_out", "names", "bins", "skip")),
        *({"bins": bins} for bins in (1, 2.5, [1, 2], {"dead": "x"}, {"dead": ["x"]}, {"dead": None})),
        {"crosstab": ("A", "B", "C")},
        {"crosstab": "AB"},
    ],
)
def test_wrong_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        read_counts(TRIALS, **arguments)


def test_a_declared_class_is_used_and_another_that_is_not_last_is_pointed_out(tmp_path, capsys):
    (declared := tmp_path / "a.tab").write_text("Pet\tHome\nd\td\nclass\t\ncat\tin\ndog\tout\n")
    (named := tmp_path / "a.csv").write_text("label,Home\ncat,in\ndog,out\n?,in\n")
    assert "class Pet" in repr(nbexplorer.fit(declared))
    with pytest.warns(ReadingNotice, match="The class is “label”"):
        assert "class label" in repr(nbexplorer.fit(named))
    for flags, pointed_out in [([], True), (["--class", "label"], False)]:
        main(["query", str(named), "P(label=cat)", *flags])
        assert ("--class NAME" in capsys.readouterr().err) == pointed_out


@pytest.mark.parametrize("function", [nbexplorer.fit, nbexplorer.read_counts])
@pytest.mark.parametrize("keywords", [{"dates": {"Answer": "month"}}, {"weight": "w"}, {"missing_as_value": True}])
def test_a_project_refuses_keywords_for_reading(function, keywords):
    with pytest.raises(ValueError, match="has been read already"):
        function(Path(__file__).with_name("projects") / "gaps-ignored.nbx", **keywords)
