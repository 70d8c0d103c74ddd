"""A step of gradient descent, against the lecture's algorithm done here in exact fractions."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import nbexplorer
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.explain.solution import parts, sides_of
from nbexplorer.core.practice.worked_exercise import WorkedExercise
from nbexplorer.core.text.classifier import fit
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.descent import BIAS
from nbexplorer.core.text.settings import Training
from nbexplorer.core.text.step_solution import solve_step, training_steps
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.validation import cross_validate
from nbexplorer.io.export import solutions
from nbexplorer.present.handout import Detail, ModelName
from nbexplorer.present.text_handout import text_handout

TEXTS = ("win cash now", "win win cash", "lunch now", "team lunch today", "team win today")
NOTES = Corpus(("spam", "spam", "ham", "ham", "ham"), TEXTS)
PLAIN = TextStudy(NOTES, training=Training().as_plain())


@pytest.mark.parametrize("seed", range(4))
def test_every_hinge_step_is_the_lectures_and_they_end_in_the_classifier(seed):
    """In floats, some of these margins would fall just short of 1."""
    training = replace(PLAIN.training, seed=seed, learning_rate=0.05, shuffle=seed > 0)
    study, theta = replace(PLAIN, training=training), defaultdict(Fraction)
    for step in training_steps(study, 1, 50):
        x, true = Counter([*step.text(0).split(), BIAS]), step.label(0)
        wrong = "ham" if true == "spam" else "spam"
        score = {name: sum(theta[word, name] * count for word, count in x.items()) for name in (true, wrong)}
        loss = max(0, 1 + score[wrong] - score[true])
        for word, count in x.items() if loss else ():
            theta[word, true] += Fraction(count, 20)
            theta[word, wrong] -= Fraction(count, 20)
        assert step.update.losses[0] == pytest.approx(float(loss))
        expected = [[float(theta[word, name]) for name in step.split.classes] for word in step.words]
        np.testing.assert_allclose(step.update.after, expected, atol=1e-12)
    learned = fit(NOTES, study.words, study.training)
    expected = [[float(theta[word, name]) for name in learned.data.classes] for word in learned.data.words]
    np.testing.assert_allclose(learned.model.weights, expected, atol=1e-12)


def value_of(side):
    """What a marker gets from the numbers as they are printed, or None for a side in symbols."""
    text = " ".join(parts(token)[0] for token in side).translate(str.maketrans("×−÷", "*-/"))
    text = re.sub(r"ln (\S+)", r"log(\1)", text)
    if re.search("[a-df-zP]", re.sub("max|exp|log", "", text)):
        return None
    return eval(text, {"exp": math.exp, "log": math.log})


@pytest.mark.parametrize("labels", [NOTES.labels, ("a", "b", "c", "a", "b")])
@pytest.mark.parametrize("loss", ["hinge", "logistic"])
@pytest.mark.parametrize("training", [PLAIN.training, Training(batch_size=2), Training(penalty="l1", strength=0.01)])
def test_every_line_of_the_working_adds_up(labels, loss, training):
    checked = 0
    for step in training_steps(TextStudy(Corpus(labels, TEXTS), training=replace(training, loss=loss)), 1, 6):
        for equation in (each for part in solve_step(step).steps for each in part.equations):
            values = [value for value in map(value_of, sides_of(equation)) if value is not None]
            assert values == pytest.approx(values[-1:] * len(values), rel=3e-3, abs=3e-3)
            checked += len(values) > 1
    assert checked > 30


def test_a_step_reaches_latex_and_handouts():
    (step,) = training_steps(PLAIN, 2, 2)
    latex = solutions.as_latex(solve_step(step))
    assert r"\leftarrow" in latex
    assert "XeLaTeX" not in latex
    printed = text_handout(PLAIN, "", "", [], {"linear": ModelName("Linear", "")}, Detail.WORKING, steps=2)
    assert printed.exercises[1].answers["linear"].solution == solve_step(step)
    with pytest.raises(InputError, match="training took 50"):
        training_steps(PLAIN, 51, 51)


def test_an_exercise_on_a_step_names_its_slips():
    (step,) = training_steps(replace(PLAIN, corpus=Corpus(("spam", "ham"), ("win win cash", "team team lunch"))), 1, 1)
    exercise = WorkedExercise(solve_step(step), "")
    assert all(exercise.check(answer).correct for answer in ("0.2", "1/5", "0 − 0.1 × (−2)"))
    for answer, hint in (("−0.2", "added η·g"), ("2", "left out the learning rate"), ("0.1", "left out x")):
        assert hint in exercise.check(answer).message
    blanks = [blank for step in exercise.steps for blank in step.blanks]
    assert all(blank.check(answer).correct for blank, answer in zip(blanks, ["0", "0", "1", "-2", "0.2"], strict=True))
    assert not any(blank.check("0.3").correct for blank in blanks)


def test_every_step_is_in_the_letters_that_pdflatex_has():
    for training in (Training(), Training(penalty="l1", loss="logistic")):
        (step,) = training_steps(TextStudy(NOTES, training=training), 2, 2)
        assert "XeLaTeX" not in solutions.as_latex(solve_step(step))


def weight_in(number, **training):
    """The exercise on a step, and its weight before and after."""
    study = replace(PLAIN, training=replace(PLAIN.training, shuffle=True, **training))
    (step,) = training_steps(study, number, number)
    exercise = WorkedExercise(solve_step(step), "")
    word, label = exercise.steps[-1].blanks[-1].label[2:-1].split(", ")
    at = step.words.index(word), step.split.classes.index(label)
    return exercise, step.update.before[at], step.update.after[at]


def test_a_small_step_must_still_be_taken_and_two_digits_will_do():
    exercise, before, after = weight_in(600, loss="logistic", epochs=200)
    assert 0 < after - before < 0.002 * before
    assert exercise.check(f"{after:.4f}").correct
    assert "the weight so far" in exercise.check(f"{before:.4f}").message
    assert "added η·g" in exercise.check(f"{2 * before - after:.4f}").message
    exercise, _, after = weight_in(3, loss="logistic")
    assert (f"{after:.4f}", exercise.check("0.11").correct, exercise.check("0.1").correct) == ("0.1084", True, False)


def test_with_no_loss_only_the_penalty_moves_a_weight():
    exercise, before, after = weight_in(8, learning_rate=1, penalty="l2", strength=0.02)
    assert [step.title for step in exercise.steps] == [step.title for step in weight_in(1)[0].steps]
    assert after == pytest.approx(before / 1.02)
    assert "L2 penalty" in exercise.check(f"{before:.4f}").message


def test_plain_sets_only_what_is_not_stated(tmp_path):
    (path := tmp_path / "notes.csv").write_text("label,text\n" + "\n".join(map("{},{}".format, NOTES.labels, TEXTS)))
    plain = nbexplorer.fit_text(path, model="linear", plain=True, learning_rate=1, epochs=1).predict("cash")
    stated = {"batch_size": 1, "constant_rate": True, "unit_length": False, "bias_rate": 1, "penalty": "none"}
    stated["shuffle"] = False
    assert plain.equals(nbexplorer.fit_text(path, model="linear", learning_rate=1, epochs=1, **stated).predict("cash"))
    assert not plain.equals(nbexplorer.fit_text(path, model="linear", learning_rate=1, epochs=1).predict("cash"))


def starting_at(weights, **training):
    return replace(PLAIN, training=replace(PLAIN.training, start_weights=weights, **training))


def test_plain_takes_the_files_order_in_every_epoch():
    assert [step.text(0) for step in training_steps(PLAIN, 1, 10)] == [*TEXTS, *TEXTS]


def test_training_starts_from_typed_weights():
    study = starting_at("Spam: Win=0.5, bias=−1; ham: cash=1/4, team=3", epochs=1)
    step, *_, last = training_steps(study, 1, 5)
    assert dict(zip(step.split.classes, step.update.scores[0], strict=True)) == {"spam": -0.5, "ham": 0.25}
    assert WorkedExercise(solve_step(step), "").steps[1].blanks[0].check("1.75").correct
    learned = fit(NOTES, study.words, study.training)
    team = learned.model.weights[learned.data.columns["team"]]
    assert team.max() == 3
    np.testing.assert_allclose(team, last.update.after[last.words.index("team")])


def test_folds_start_from_the_weights_of_the_words_that_they_have():
    study = starting_at("ham: win=50, cash=50; spam: lunch=50, team=200", epochs=1)
    assert cross_validate(NOTES, study.words, study.training, study.trial).predictions["linear"].accuracy == 0


def test_a_start_with_no_loss_does_not_count_as_diverging():
    study = starting_at("spam: cash=1; ham: lunch=1, team=1", penalty="l2", strength=0.01)
    assert fit(NOTES, study.words, study.training).model.weights.any()


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("win=1", "Write starting"), ("spam: win=1e99", "between"), ("spam: wim=1", "word “wim”"), ("x: win=1", "class")],
)
def test_starting_weights_that_make_no_sense_are_refused(typed, reason):
    with pytest.raises(InputError, match=reason):
        training_steps(starting_at(typed), 1, 1)
