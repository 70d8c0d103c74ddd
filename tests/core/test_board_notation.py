"""The rule, the verdict, sums of logs and short names, against the numbers that the textbooks print."""

import math
from fractions import Fraction

import pytest

from nbexplorer import fit_text
from nbexplorer.cli import main
from nbexplorer.core.explain.notation import with_short_names
from nbexplorer.core.explain.solve import solve as solve_query
from nbexplorer.core.text.classifier import fit
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.settings import BERNOULLI, LINEAR, MULTINOMIAL
from nbexplorer.core.text.solution import solve
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io.export.solutions import as_text
from nbexplorer.io.samples import samples, text_samples

# Manning, Raghavan and Schütze, example 13.1
CHINA = Corpus(
    ("yes", "yes", "yes", "no"),
    ("Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao", "Tokyo Japan Chinese"),
)
MESSAGE = "Chinese Chinese Chinese Tokyo Japan"
YES, NO = 3 / 4 * (3 / 7) ** 3 / 14**2, 1 / 4 * (2 / 9) ** 5


def worked(model=MULTINOMIAL, message=MESSAGE, logs=False, corpus=CHINA, alpha=1):
    study = TextStudy(corpus, alpha=Fraction(alpha))
    return solve(fit(corpus, study.words, study.learner(model)), message, logs)


@pytest.mark.slow
def test_each_score_has_its_decimal_and_the_verdict_compares_them():
    lines = as_text(worked()).splitlines()
    assert lines[1] == "P(class | message) = P(class) · P(message | class) ÷ P(message)"
    assert lines[3].endswith(f"≈ {YES:.4g}")
    assert lines[-1] == f"{YES:.4g} > {NO:.4g}, so predict yes."
    assert worked(BERNOULLI).verdict == f"{16 / 729:.4g} > 0.005184, so predict no."
    assert worked(LINEAR, "Tokyo Japan").verdict.endswith("so predict no.")


def test_the_log_form_adds_the_logs_of_the_same_fractions():
    text = as_text(worked(logs=True))
    assert "= log (3/4) + log ((5 + 1)/(8 + 1 × 6)) +" in text
    assert f"≈ −0.2877 − 0.8473 − 0.8473 − 0.8473 − 2.639 − 2.639 ≈ −{-math.log(YES):.4g}" in text
    assert f"P(yes | message) ≈ {YES / (YES + NO):.4g}" in text
    assert text.endswith(f"−{-math.log(YES):.4g} > −{-math.log(NO):.4g}, so predict yes.\n")


def test_logs_cope_with_zeros_and_with_scores_too_small_for_a_float():
    assert worked(message="Tokyo", logs=True, alpha=0).verdict == "−2.485 > −∞, so predict no."
    assert worked(message="Tokyo Macao", logs=True, alpha=0).verdict == ""
    no, yes = math.log(1 / 4) + 600 * math.log(2 / 9), math.log(3 / 4) + 600 * math.log(1 / 14)
    assert worked(message="Tokyo " * 600, logs=True).verdict == f"−{-no:.4g} > −{-yes:.4g}, so predict no."


@pytest.mark.parametrize("logs", [False, True])
def test_a_tie_is_called_one(logs):
    assert worked(message="a b", logs=logs, corpus=Corpus(("x", "y"), ("a", "b"))).verdict.endswith("so it is a tie.")


def test_a_value_stands_alone_only_if_no_other_variable_has_it():
    def short(name):
        study = samples()[name].study
        return as_text(with_short_names(solve_query(study.chosen_model, study.query), study.schema))

    assert "P(no) · P(sunny | no) · P(cool | no) · P(high | no) · P(strong | no) =" in short("tennis")
    assert "P(Spam=Y) · P(Free=Y | Spam=Y)" in short("spam")


def test_the_command_and_the_api_print_the_same_logs(capsys):
    path = str(text_samples()["subject_lines"].path)
    working = fit_text(path).explain("free lunch", logs=True)
    spam = math.log(47 / 100 * 26 / 486 / 486)
    assert working.splitlines()[-1].startswith(f"−{-spam:.4g} > ")
    main(["classify", path, "free lunch", "--explain", "--logs"])
    assert working in capsys.readouterr().out
