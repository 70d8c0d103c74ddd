"""Homework on a network, done in the window: a stated order of elimination, and given random numbers."""

import pytest

from nbexplorer.core.study.state import Study
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io.export import solutions
from tests.core.test_class_profiles import START, SWEETS, joints
from tests.core.test_descent_by_hand import NOTES
from tests.core.test_sampling import SPRINKLER
from tests.gui.test_handout import exported
from tests.gui.test_lecture import Room
from tests.gui.user import named


@pytest.fixture
def student(user):
    user.window.document.open(Study.of(SPRINKLER), "Sprinkler")
    user.wait()
    return user


def working(panel):
    return " ".join(solutions.as_text(panel.view.solution).split())


def type_numbers(user, sampler, numbers):
    user.tab("Simulate")
    view = user.counts.views.current
    view.sampler.setFocus()
    user.type(sampler[0])
    user.click(view.numbers)
    user.type(f"{numbers}\n")
    return view


def in_lecture(user):
    room = Room(user)
    user.press(*["Space"] * 3)
    text = room.working
    user.press("Escape")
    return text


def in_practice(user):
    user.press("Ctrl+Shift+P")
    user.press("Ctrl+Shift+G")
    return working(user.window.practice.work.solution)


@pytest.mark.slow
def test_an_order_of_elimination_reaches_the_panel_the_lecture_the_handout_and_practice(student, tmp_path):
    def state_order(form):
        student.type("S, W\n")
        assert "“W” is evidence" in form.problem.text()
        student.press("Ctrl+A")
        student.type("C")
        assert form.outcome.text().endswith("f₁(S, R), with 4 entries.")
        student.type("\n")

    student.ask("P(R | W=t)")
    panel = student.counts.solution
    assert panel.method_button.text() == "Enumeration"
    student.in_dialog(state_order)
    student.choose(panel.method_button, "Elimination in My Order")
    assert panel.method_button.text() == "Elimination: C, S"
    assert "S R=t R=f - ---- ---- t 0.09 0.21 f 0.41 0.29" in working(panel)
    student.click(panel.unfold)
    assert "t t 0.5 · 0.1 · 0.8 + 0.5 · 0.5 · 0.2 = 0.09" in working(panel)
    student.window.document.history.undo()
    student.wait()
    assert panel.method_button.text() == "Enumeration"
    student.window.document.history.redo()
    student.wait()
    assert "Sum out C" in in_lecture(student)
    assert "Sum out C" in "".join(exported(student, tmp_path))
    assert "1. Sum out C" in in_practice(student)


@pytest.mark.slow
def test_given_numbers_reach_the_panel_the_lecture_the_handout_and_practice(student, tmp_path):
    student.ask("P(R=t | S=t, W=t)")
    view = type_numbers(student, "Likelihood weighting", "0.3, 0.5, 0.8, 0.6")
    assert view.caption.text() == "2 samples. P(R=t | S=t, W=t) is estimated at 0.1803, and is exactly 0.3204."
    assert [curve.y[-1] for curve in view.tracks.chart.curves] == pytest.approx([0.099 / 0.549, 0.3204], abs=1e-4)
    assert not view.use.isEnabled()
    assert "0.1 · 0.99 = 0.099" in working(student.counts.solution)
    assert "0.1 · 0.99 = 0.099" in in_lecture(student)
    assert "[0, 0.8)" in "".join(exported(student, tmp_path))
    assert "0.1 · 0.99 = 0.099" in in_practice(student)
    assert "0.3, 0.5, 0.8, 0.6" in student.window.practice.place.text()
    assert student.window.practice.work.exercise.check("0.1803").correct


def test_samples_go_on_from_the_typed_numbers_and_leave_other_views_alone(student):
    view = type_numbers(student, "Forward", "0.3 0.6 0.5 2")
    assert "“2” is not" in view.problem.text()
    student.press("Backspace")
    student.type("0.95\n")
    student.click(named(view, "Draw 1"))
    assert not view.problem.isVisible()
    assert "t [0, 0.9), f [0.9, 1) 0.95 f 2. Sample 2" in working(student.counts.solution)
    student.tab("Tables")
    assert "Sample" not in working(student.counts.solution)


@pytest.mark.slow
def test_gibbs_from_a_stated_start_is_practised_number_by_number(student):
    student.ask("P(R=t | S=t, W=t)")
    view = type_numbers(student, "Gibbs", "0.44 0.8")
    student.click(view.start)
    student.type("C=f, R=t\n")
    assert "Start from the given state" in working(student.counts.solution)
    student.press("Ctrl+Shift+P")
    student.press("Ctrl+G")
    for answer in ("4/9", "t", "0.815", "t", "1"):
        assert not student.window.practice.work.is_solved
        student.type(f"{answer}\n")
    assert student.window.practice.work.is_solved


@pytest.mark.slow
def test_practice_asks_for_the_step_in_sight_from_the_typed_weights(user):
    user.switch_to("Text")
    text = user.window.text
    user.window.corpus.open(TextStudy(NOTES, message="win"), "Notes")
    user.tab("Train")
    assert not text.solution._model.text()
    text.learning.plain.setFocus()
    user.press("Space")
    user.click(text.learning.start_weights)
    user.type("spam: win=0.5, bias=-1\n")
    user.press("F7")
    user.press("F7")
    user.press("Ctrl+Shift+P")
    page = user.window.practice
    assert page.heading.text() == "After “win win cash” (spam), what is Θ(win, spam)?"
    user.type("0.8\n")
    assert page.work.is_solved
    user.type("\n")
    assert "lunch now" in page.heading.text()


@pytest.mark.slow
def test_a_step_of_em_is_practised_from_its_posteriors_to_its_new_entries(user):
    user.menu("Samples", "Two bags of sweets")
    user.press("Ctrl+Shift+P")
    page = user.window.practice
    assert "P(Flavour=mint | Bag=1) = 0.8" in page.data.facts.text()
    shares = {sweet: joints(*START, sweet)[0] / sum(joints(*START, sweet)) for sweet in SWEETS}
    counts = [sum(SWEETS[sweet] * p for sweet, p in shares.items() if sweet[0] >= mint) for mint in (0, 1)]
    user.press("Ctrl+G")
    user.type("0.168\n")
    assert "only the score" in page.work.steps.remark.text()
    for number in (*shares.values(), *counts, counts[0] / 100, counts[1] / counts[0]):
        assert not page.work.is_solved
        user.type(f"{float(number):.3g}\n")
    assert page.work.is_solved
    user.type("\n")
    assert page.heading.text() == "After step 2 of EM, what is P(Flavour=mint | Bag=1)?"
    assert "P(Bag=1) = 0.4990" in page.data.facts.text()
