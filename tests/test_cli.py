import json
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

from nbexplorer.cli import main
from nbexplorer.core.models import Settings
from nbexplorer.io import project
from nbexplorer.io.export.catalog import NAMES
from nbexplorer.io.samples import samples

SPAM = str(Path(__file__).parents[1] / "sample_datasets" / "spam.csv")
QUERY = "P(Spam=Y | Free=Y, Caps=N)"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        try:
            code = main(list(map(str, arguments)))
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


def test_json_answers(run):
    _, out, err = run("query", SPAM, QUERY, "--json", "argmax P(Free, Caps | Spam=Y)", "P(Spam=Y | Free=Y, Free=N)")
    conditional, completion, impossible = json.loads(out)
    assert (conditional["naive_bayes"], err) == ({"probability": 1325 / 1654, "fraction": "1325/1654"}, "")
    assert [row["values"] for row in completion["joint"]["rows"]] == [
        {"Free": "N", "Caps": "Y"},
        {"Free": "Y", "Caps": "Y"},
    ]
    assert list(impossible["independent"]) == ["undefined"]


def test_text_answers_and_explanations(run):
    assert run("query", SPAM, QUERY)[1].splitlines()[3] == "  Naive Bayes  0.801088    1325/1654"
    assert "47/100 · (25 + 1)/(47 + 1 × 2)" in run("query", SPAM, QUERY, "--explain", "--alpha", "1")[1]


@pytest.mark.slow
def test_a_tiny_probability_is_not_zero(run, tmp_path):
    names = [f"F{i}" for i in range(1200)]
    (path := tmp_path / "wide.csv").write_text(f"{','.join(names)},Count\n{'a,' * 1200}1\n{'b,' * 1200}1\n")
    out = run("query", path, f"P({', '.join(f'{name}=a' for name in names)})", "--json")[1]
    assert json.loads(out, parse_float=Decimal)[0]["independent"]["probability"] == Decimal("5.8077137562175032e-362")


@pytest.mark.parametrize(
    ("arguments", "code", "says"),
    [
        (["query", SPAM, "P(Spma=Y)"], 1, "P(Spma=Y)\n    ^^^^"),
        (["query", SPAM, QUERY, "--class", "Colour"], 1, "no variable “Colour”"),
        (["query", "no such.csv", QUERY], 1, "no such.csv"),
        (["export", SPAM, "counts", "-o", "out.doc"], 1, ".xlsx"),
        (["export", SPAM, "counts", "-o", SPAM], 1, "being read"),
        (["query", SPAM, QUERY, "--alpha", "-1"], 2, "negative"),
        (["export", SPAM, "nonsense"], 2, "distribution"),
        (["query", SPAM], 2, "QUERY"),
    ],
)
def test_errors(run, arguments, code, says):
    exit_code, out, err = run(*arguments)
    assert (exit_code, out) == (code, "")
    assert says in err


@pytest.mark.slow
@pytest.mark.parametrize("table", [name for name in NAMES if name != "curves"])
def test_every_table_exports(run, table, tmp_path):
    run = partial(
        run,
        "export",
        SPAM,
        table,
        *(["--hidden", "Type=2"] if table in ("classes", "profiles") else ["--learn", "tan"]),
    )
    rows = json.loads(run("--json")[1])
    assert len(run()[1].splitlines()) == len(rows) + 1 > 1
    for ending in (".xlsx", ".md", ".tex"):
        assert run("-o", tmp_path / f"out{ending}")[0] == 0
        assert (tmp_path / f"out{ending}").stat().st_size > 50


def test_a_project_brings_its_settings_and_flags_override_them(run, tmp_path):
    study = replace(samples()["spam"].study, settings=Settings("Spam", Fraction(1)))
    project.save(project.Project(study), path := tmp_path / "work.nbx")
    assert "0.699149" in run("query", path, QUERY)[1]
    assert "0.801088" in run("query", path, QUERY, "--alpha", "0")[1]


def test_scoring_skips_and_reports_unseen_values(run, tmp_path):
    (path := tmp_path / "new.csv").write_text("Id;caps;Free\n007;n;Y\n=1+1;X;Y\n3;;\n")
    _, out, err = run("score", SPAM, path, "--json")
    rows = json.loads(out)
    assert [row["naive_bayes:Y"] for row in rows] == pytest.approx([1325 / 1654, 25 / 26, 0.47])
    assert [(row["Id"], row["joint"], row["skipped"]) for row in rows] == [
        ("007", "Y", ""),
        ("=1+1", "Y", "Caps=X"),
        ("3", "N", ""),
    ]
    assert "Skipped Caps in 1 record" in err
    path.write_text("Colour,Size\nred,big\n")
    assert run("score", SPAM, path)[0] == 1


@pytest.mark.slow
def test_the_commands_load_neither_qt_nor_pandas():
    command = f"nbexplorer.cli.main(['export', {SPAM!r}, 'fit'])"
    loaded = "{'PySide6', 'pandas'} & set(sys.modules)"
    script = f"import sys, nbexplorer.cli.practice; sys.exit({command} or bool({loaded}))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120).returncode == 0


def test_a_plain_query_loads_only_what_it_needs():
    query = f"nbexplorer.cli.main(['query', {SPAM!r}, 'P(Spam)'])"
    script = f"import sys, nbexplorer.cli; {query}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120).split())
    assert "nbexplorer.core.models" in loaded
    assert not loaded & {
        "pandas",
        "scipy",
        *(f"nbexplorer.core.{name}" for name in ("analysis", "validation", "practice", "text")),
    }


def test_scoring_remembers_renames_and_merges(run, tmp_path):
    study = samples()["titanic"].study.with_values_merged(0, ["1st", "2nd"], "upper")
    study = study.with_value_renamed(0, "upper", "cabin").with_variable_renamed(0, "Deck")
    project.save(project.Project(study), tmp_path / "work.nbx")
    (tmp_path / "new.csv").write_text("Class,Sex,Age\n2nd,Male,Child\n")
    (row,) = json.loads(run("score", tmp_path / "work.nbx", tmp_path / "new.csv", "--json")[1])
    assert (row["skipped"], row["joint:Yes"]) == ("", 1)


def test_new_records_lack_a_header_if_the_table_was_found_to(run, tmp_path):
    (tmp_path / "old.csv").write_text("sun,hot,no\nrain,cool,yes\nsun,cool,no\nrain,hot,yes\n")
    (tmp_path / "new.csv").write_text("rain,hot\n")
    out = run("score", tmp_path / "old.csv", tmp_path / "new.csv", "--json")[1]
    assert [row["naive_bayes"] for row in json.loads(out)] == ["yes"]


def test_records_without_a_header_may_lack_the_class(run, tmp_path):
    (tmp_path / "old.csv").write_text("p,a,x\np,a,x\nq,x,a\nq,x,a\n")
    (tmp_path / "new.csv").write_text("a,x\nx,a\n")
    out = run("score", tmp_path / "old.csv", tmp_path / "new.csv", "--no-header", "--class", "V1", "--json")[1]
    assert [row["joint"] for row in json.loads(out)] == ["p", "q"]


def test_scores_are_not_written_over_the_records(run, tmp_path):
    (path := tmp_path / "new.csv").write_text("Free,Caps\nY,N\n")
    assert run("score", SPAM, path, "-o", path)[0] == 1
    assert path.read_text() == "Free,Caps\nY,N\n"


def test_scoring_says_how_many_were_right(run, tmp_path):
    (path := tmp_path / "new.csv").write_text("Free,Caps,Spam\nY,N,y\nN,N,N\nY,Y,\n")
    right = "Joint gets 2 right, Independent gets 1 right and Naive Bayes gets 2 right"
    assert f"Of 2 records with a known class, {right}." in run("score", SPAM, path)[2]


def test_a_value_without_its_variable_gets_a_suggestion(run):
    assert "name its variable: Outlook=sunny" in run("query", samples()["tennis"].path, "P(Play | sunny=1)")[2]


def test_a_network_goes_to_a_file_and_answers_the_same_from_there(run, tmp_path):
    arcs, question = ("--arcs", "Spam->Free->Caps", "--alpha", "1"), "P(Spam=Y | Caps=N)"
    assert run("export", SPAM, "network", *arcs, "-o", tmp_path / "spam.bif")[0] == 0
    (counted,), (given,) = (
        json.loads(run("query", *source, question, "--json")[1]) for source in ([SPAM, *arcs], [tmp_path / "spam.bif"])
    )
    no_caps = {"Y": 26 / 49 * 6 / 28 + 23 / 49 * 52 / 76, "N": 2 / 55 * 6 / 28 + 53 / 55 * 52 / 76}
    expected = 0.47 * no_caps["Y"] / (0.47 * no_caps["Y"] + 0.53 * no_caps["N"])
    assert [each["network"]["probability"] for each in (counted, given)] == pytest.approx([expected] * 2)
    assert "smoothing does not apply" in run("query", tmp_path / "spam.bif", question, "--alpha", "1")[2]
    assert run("export", tmp_path / "spam.bif", "arcs")[1].splitlines() == ["From,To", "Spam,Free", "Free,Caps"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["export", SPAM, "arcs"], "no network yet"),
        (["export", SPAM, "network", "--learn", "tree"], "with -o"),
        (["query", SPAM, "P(Spam)", "--arcs", "Spam->Fre"], "Did you mean “Free”"),
        (["query", SPAM, "P(Spam)", "--arcs", "Spam"], "not an arc"),
        (["query", SPAM, "P(Spam)", "--alpha", "1", "--m-estimate", "2"], "not both"),
    ],
)
def test_what_a_network_cannot_do_is_refused(run, arguments, words):
    status, _, error = run(*arguments)
    assert (status, words in error) == (1, True)


def test_smoothing_a_table_of_probabilities_still_applies_with_a_notice(run, tmp_path):
    (tmp_path / "p.csv").write_text("A,Count\nx,0.2\ny,0.8\n")
    _, printed, notice = run("query", tmp_path / "p.csv", "P(A=x)", "--alpha", "1", "--json")
    assert json.loads(printed)[0]["independent"]["fraction"] == "2/5"
    assert "probabilities, not counts" in notice


def test_an_unknown_command_is_called_that(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["validate", SPAM])
    assert "no command “validate”" in capsys.readouterr().err


def test_missing_cells_count_as_a_value_in_the_variables_that_are_named(run, tmp_path):
    (path := tmp_path / "gaps.csv").write_text("A,B,C\ny,y,u\nn,n,v\n,,u\n,,v\n")

    def shares(*flags):
        out = run("query", *flags, path, "P(A=y)", "P(B=y)", "--json")[1]
        return [each["independent"]["fraction"] for each in json.loads(out)]

    assert shares("--missing-as-value-in", "a") == ["1/4", "1/2"]
    assert shares("--missing-as-value") == shares("--missing-as-value-in=A", "--missing-as-value-in=B") == ["1/4"] * 2
    assert "--missing-as-value-in A" in run("query", path, "P(A=y)")[2]


@pytest.mark.parametrize("arguments", [("groups", SPAM, "Spam=Y", "Free=Y"), ("crosstab", SPAM, "Spam", "Free")])
def test_a_command_that_only_counts_lists_no_flags_of_models_but_takes_them(run, arguments):
    shown = run(arguments[0], "--help")[1]
    assert [flag for flag in ("--alpha", "--arcs", "--costs", "--class", "--where") if flag in shown] == [
        "--class",
        "--where",
    ]
    assert run(*arguments, "--alpha", "1", "--learn", "tan") == run(*arguments)
