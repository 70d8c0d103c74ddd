"""An exercise on one step of gradient descent: find a weight's new value, by way of the scores, loss and gradient."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.practice.attempt import read_attempt
from nbexplorer.core.practice.feedback import Feedback, Outcome, quote
from nbexplorer.core.practice.question import Deed, Hint, Source
from nbexplorer.core.practice.steps import Blank, PracticeStep
from nbexplorer.core.text.descent import NOISE
from nbexplorer.core.text.step_solution import (
    TrainingStep,
    is_shown_rounded,
    penalty_rule,
    shown,
    solve_step,
    training_steps,
)
from nbexplorer.core.text.study import TextStudy

_THREE_DIGITS = 0.005  # as a share of the answer
_FROM_FOUR_DIGITS = 0.0005  # how far a number that is printed with four may be off, as a share of it


class StepQuestion:
    """It asks for the weight that moves furthest: of a word rather than the bias, and of the true class in a tie."""

    best = ()  # it is no completion

    def __init__(self, step: TrainingStep) -> None:
        update, self.step = step.update, step
        self.label = int(update.y[0])
        self.row = int(np.abs(update.gradient[:-1, self.label]).argmax()) if len(update.words) else -1
        self.weight = f"({step.words[self.row].strip('()')}, {step.label(0)})"
        self.short_text = f"After {step.examples}, what is Θ{self.weight}?"
        self.method = f"Step {update.number:,} of SGD, {step.training.loss} loss, η = {shown(update.rate)}"

    def solution(self) -> Solution:
        return solve_step(self.step)


class StepExercise:
    """It offers Practice what an `Exercise` does."""

    def __init__(self, study: TextStudy, number: int) -> None:
        """The study's training takes one example at a time."""
        self._study, self.number = study, number
        (self._step,) = training_steps(study, number, number)
        self.question = StepQuestion(self._step)
        self._at = self.question.row, self.question.label
        update = self._step.update
        rounded = np.vectorize(is_shown_rounded)(update.before)
        # A student starts from the weights as they are printed.
        self._slack = _FROM_FOUR_DIGITS * float((self._step.inputs @ np.abs(update.before * rounded)).sum())

    def check(self, text: str) -> Feedback:
        update, rate = self._step.update, self._step.rates[self.question.row]
        before, g, x = update.before[self._at], update.gradient[self._at], self._step.inputs[0, self.question.row]
        slips = [
            (before + rate * g, Deed("added η·g", "The gradient points uphill, so subtract it.")),
            (before - g, Deed("left out the learning rate", f"Multiply g by η = {shown(rate)}.")),
            (before - rate * g / x, Deed("left out x", f"The gradient has the factor x = {shown(x)}.")),
            (-rate * g, Hint("is only the change", f"Add it to the weight so far, {shown(before)}.")),
            (before, Hint("is the weight so far", "The loss is above 0, so the weight moves.")),
        ]
        if not g:
            slips = [(before, Hint("is the weight so far", f"{penalty_rule(self._step)}."))]
        return self._judged(update.after[self._at], slips, "Not yet. Go step by step.", text)

    @cached_property
    def steps(self) -> tuple[PracticeStep, ...]:
        step, update, classes = self._step, self._step.update, self._step.split.classes
        label, weight = self.question.label, self.question.weight
        scores = [
            self._blank(f"s({name})", score, f"Multiply each weight of {name} by its x, and add.")
            for name, score in zip(classes, update.scores[0], strict=True)
        ]
        if step.training.loss == "hinge":
            losses = [self._blank("loss", update.losses[0], f"max(0, 1 + the best wrong score − s({classes[label]})).")]
            slope = "For the true class it is −x if the loss is above 0, and otherwise 0."
        else:
            p, softmax = f"P({classes[label]})", "Divide exp of its score by the sum of exp of all the scores."
            losses = [
                self._blank(p, update.slopes[0, label] + 1, softmax),
                self._blank("loss", update.losses[0], f"−ln {p}."),
            ]
            slope = f"For the true class it is ({p} − 1)·x."
        gradient = self._blank(f"g{weight}", update.gradient[self._at], slope)
        new, advice = (
            update.after[self._at],
            ". ".join(filter(None, ["Subtract η·g from the weight", penalty_rule(step)])),
        )
        answer = Blank(f"Θ{weight}", Fraction(new), shown(new), Source(f"{advice}."), self.check)
        parts = {
            "Score each class": scores,
            "Find the loss": losses,
            "Find the gradient": [gradient],
            "Update": [answer],
        }
        return tuple(PracticeStep(title, tuple(blanks)) for title, blanks in parts.items())

    def another(self, seed: int, seen: Collection[str] = ()) -> "StepExercise":
        """The next step, which chance has no part in."""
        try:
            return StepExercise(self._study, self.number + 1)
        except InputError:
            raise InputError("That was the last step of training.") from None

    def _blank(self, label: str, value: float, advice: str) -> Blank:
        return Blank(label, Fraction(value), shown(value), Source(advice), partial(self._judged, value, (), advice))

    def _judged(self, truth: float, slips: Sequence[tuple[float, Hint]], advice: str, text: str) -> Feedback:
        attempt = read_attempt(text)
        if abs(attempt.value) > 10**100:  # too large for a float
            return Feedback(Outcome.WRONG, advice)

        def distance(number: float) -> float:
            return abs(float(attempt.value) - number)

        def fits(number: float) -> bool:
            unsigned = replace(attempt, value=-attempt.value) if number < 0 else attempt
            is_near = distance(number) <= _THREE_DIGITS * abs(number) + self._slack + NOISE
            return is_near or unsigned.matches(Fraction(abs(number)))

        # Late in training a step is so small that a slip fits the answer too. Then the nearer one is meant.
        rounding = float(attempt.last_place) / 2 + _FROM_FOUR_DIGITS * abs(truth)
        if fits(truth) and not any(distance(number) + rounding < distance(truth) for number, _ in slips):
            return Feedback(Outcome.RIGHT, "Right.")
        if fitting := [slip for slip in slips if fits(slip[0])]:
            _, hint = min(fitting, key=lambda slip: distance(slip[0]))
            return Feedback(Outcome.SLIP, f"Not yet. {hint.about(quote(attempt))}")
        return Feedback(Outcome.WRONG, advice)
