"""One step of gradient descent, as a worked solution. Its results are those of the step that training took."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.basics.formats import number_text, subscript
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.explain.results import MarkedResult, Slip, deed
from nbexplorer.core.explain.solution import Cell, Equation, Sign, Solution, Step, Symbol, Token, WorkedTable, chain
from nbexplorer.core.text.descent import BIAS, NOISE, Update
from nbexplorer.core.text.linear import LOSS
from nbexplorer.core.text.settings import HALVED_PENALTY, LINEAR, TITLES, Training
from nbexplorer.core.text.split import TrainTestSplit
from nbexplorer.core.text.study import TextStudy

RULE = "Θ ← Θ − η·g, where g is the gradient of the loss"
_MOST_CLASSES = 8  # that fit across a table
_FROM_FOUR_DIGITS = 0.0005  # how far a number that is printed with four may be off, as a share of it


@dataclass(frozen=True, eq=False)
class TrainingStep:
    """An update, with the names of what it is about."""

    update: Update
    split: TrainTestSplit
    training: Training

    @cached_property
    def words(self) -> list[str]:
        """The names of the rows of the weights."""
        return [*(self.split.words[word] for word in self.update.words.tolist()), BIAS]

    @cached_property
    def inputs(self) -> Array:
        """Each document's x, which ends with a 1 for the bias."""
        return np.column_stack([self.update.x.toarray(), np.ones(len(self.update.y))])

    @cached_property
    def rates(self) -> Array:
        """The learning rate of each row of the weights."""
        return np.append(np.full(len(self.words) - 1, self.update.rate), self.update.rate * self.training.bias_rate)

    @property
    def why_too_large(self) -> str:
        """Why the step can't be written out, if it can't."""
        update, classes = self.update, len(self.split.classes)
        if classes > _MOST_CLASSES:
            return f"A step is written out for at most {_MOST_CLASSES} classes."
        if (2 * update.x.nnz + len(update.y) + len(update.words)) * classes > limits.FACTORS:
            return f"This step has over {limits.FACTORS:,} terms to write out. Take fewer documents, or shorter ones."
        return ""

    def label(self, document: int) -> str:
        return self.split.classes[int(self.update.y[document])]

    def text(self, document: int) -> str:
        return labels.shortened(" ".join(self.split.texts[self.update.documents[document]].split()), 120)

    @property
    def examples(self) -> str:
        """Such as: “win cash now” (spam)."""
        first = [f"“{self.text(at)}” ({self.label(at)})" for at in range(min(3, len(self.update.y)))]
        more = len(self.update.y) - len(first)
        return labels.listing([*first, f"{more:,} more"] if more else first)

    def weights(self, heading: str, weights: Array, with_x: bool = False) -> WorkedTable:
        columns = {"x": self.inputs[0]} if with_x else {}
        columns |= {f"{heading}({name})": weights[:, at] for at, name in enumerate(self.split.classes)}
        numbers: list[Sequence[str | Symbol]] = [list(map(_number, column)) for column in columns.values()]
        return WorkedTable.of(["Word", *columns], zip(self.words, *numbers, strict=True))


def training_steps(study: TextStudy, first: int, last: int) -> list[TrainingStep]:
    """These steps of the run that the Train view shows, counted from 1. Raises InputError if it ends before them."""
    split = TrainTestSplit(study.corpus, study.words, study.trial)
    descent, steps = split.descent(study.training), []
    for number in progress.track(range(1, min(last, descent.planned_steps + 1) + 1)):
        if descent.ending:
            raise InputError(f"There is no step {last:,}: training took {descent.steps:,}. {descent.ending}")
        if number < first:
            descent.step()
        else:
            steps.append(TrainingStep(descent.watched_step(), split, study.training))
    return steps


def solve_step(step: TrainingStep) -> Solution:
    if step.why_too_large:
        raise LimitError(step.why_too_large)
    scores, losses = _scores(step), _hinge(step) if step.training.loss == "hinge" else _logistic(step)
    *moves, last = *_gradient_and_update(step), *_penalty(step)
    if len(step.update.y) == 1:  # nobody works a batch by hand
        scores, losses = replace(scores, results=_score_results(step)), replace(losses, results=_loss_results(step))
        last = replace(last, results=_weight_results(step))
    steps = [_start(step), scores, losses, *moves, last]
    title = f"Step {step.update.number:,} of gradient descent"
    return Solution(title, TITLES[LINEAR], tuple(steps), rule=RULE, verdict=_verdict(step))


def shown(number: float) -> str:
    return number_text(0.0 if abs(number) < NOISE else number)


def _is_shown_rounded(number: float) -> bool:
    return abs(float(f"{number:.4g}") - number) >= NOISE


def _number(number: float, form: str = "{}") -> Symbol:
    return Symbol(form.format(shown(number)), is_rounded=_is_shown_rounded(number))


def _operand(number: float) -> Symbol:
    """After a sign, a negative number stands in brackets."""
    return _number(number, "({})" if number <= -NOISE else "{}")


def _product(left: float, right: float) -> Symbol:
    """With ×, since from the back of a room 0·1 reads as 0.1."""
    first, second = _number(left), _operand(right)
    return Symbol(f"{first.text} × {second.text}", is_rounded=first.is_rounded or second.is_rounded)


def _sum_of_products(pairs: Iterator[tuple[float, float]]) -> list[Token]:
    tokens: list[Token] = []
    for left, right in pairs:
        sign = Sign.MINUS if left <= -NOISE else Sign.PLUS
        tokens += [sign, _product(abs(left), right)] if tokens else [_product(left, right)]
    return tokens


def _line(name: str, *sides: Sequence[Token]) -> Equation:
    """A name equals its formula even where the numbers that follow are rounded."""
    return (Symbol(name), Sign.EQUALS, *chain(sides))


def _of(step: TrainingStep, name: str, document: int) -> str:
    """In a batch, a name carries its document's number."""
    return name if len(step.update.y) == 1 else name + subscript(document + 1)


def _start(step: TrainingStep) -> Step:
    update = step.update
    what = "counts each word" + (", divided by the length of the counts" if step.training.unit_length else "")
    note = f"x {what}. The bias has x = 1."
    if len(update.y) == 1:
        return Step(f"Take {step.examples}, and the weights so far", (step.weights("Θ", update.before, True),), note)
    rows = ([str(at + 1), step.label(at), labels.shortened(step.text(at))] for at in range(len(update.y)))
    tables = WorkedTable.of(["", "Label", "Text"], rows), step.weights("Θ", update.before)
    return Step(f"Take a batch of {len(update.y):,} documents, and the weights so far", tables, note)


def _scores(step: TrainingStep) -> Step:
    update, lines = step.update, []
    for document, x in enumerate(step.inputs):
        for label, name in enumerate(step.split.classes):
            products = _sum_of_products((update.before[row, label], x[row]) for row in np.flatnonzero(x))
            lines.append(
                _line(f"{_of(step, 's', document)}({name})", products, [_number(update.scores[document, label])])
            )
    return Step("Score each class: s = Θ·x", tuple(lines))


def _hinge(step: TrainingStep) -> Step:
    update, classes, lines = step.update, step.split.classes, []
    for document, (scores, label) in enumerate(zip(update.scores, update.y, strict=True)):
        rival = int(np.where(np.arange(len(scores)) == label, -np.inf, scores).argmax())
        s, wrong, true = _of(step, "s", document), _operand(scores[rival]), _operand(scores[label])
        formula = Symbol(f"max(0, 1 + {s}({classes[rival]}) − {s}({classes[label]}))")
        numbers = Symbol(f"max(0, 1 + {wrong.text} − {true.text})", is_rounded=wrong.is_rounded or true.is_rounded)
        lines.append(_line(_of(step, "loss", document), [formula], [numbers], [_number(update.losses[document])]))
    tie = "Of wrong classes that tie, any will do." if len(classes) > 2 else ""
    return Step("Hinge loss: the true class should lead the best wrong one by 1", tuple(lines), tie)


def _logistic(step: TrainingStep) -> Step:
    update, classes, lines = step.update, step.split.classes, []
    for document, (scores, label) in enumerate(zip(update.scores, update.y, strict=True)):
        p, powers = _of(step, "P", document), [_number(score, "exp({})") for score in scores]
        total = [token for power in powers for token in (Sign.PLUS, power)][1:]
        probabilities = update.slopes[document] + (np.arange(len(classes)) == label)
        for name, power, probability in zip(classes, powers, probabilities, strict=True):
            lines.append(
                _line(f"{p}({name})", [power, Sign.OVER, Sign.OPEN, *total, Sign.CLOSE], [_number(probability)])
            )
        formula, numbers = Symbol(f"−ln {p}({classes[label]})"), _number(probabilities[label], "−ln {}")
        lines.append(_line(_of(step, "loss", document), [formula], [numbers], [_number(update.losses[document])]))
    return Step("Logistic loss: turn the scores into probabilities (softmax)", tuple(lines))


def _gradient_and_update(step: TrainingStep) -> list[Step]:
    update, size = step.update, len(step.update.y)
    if not update.slopes.any():
        return [Step("Gradient", (_line("g", [Symbol("0")]),), "The loss is 0, so Θ − η·g is Θ.")]
    rivals = "and 1·x for the wrong one"
    if len(step.split.classes) > 2:
        rivals = "1·x for the best wrong one, and 0 for any other"
    rule = f"Gradient: g = −1·x for the true class, {rivals}"
    if step.training.loss == "logistic":
        rule = "Gradient: g = (P − 1)·x for the true class, and P·x for any other"
    if size > 1:
        rule += ". Take the mean over the batch, in which a document with no loss gives 0"
    gradients: list[list[Cell]] = [[word] for word in step.words]
    updates: list[list[Cell]] = [[word] for word in step.words]
    moved = _moved(step)
    for row, label in product(range(len(step.words)), range(len(step.split.classes))):
        slopes, x, g = update.slopes[:, label], step.inputs[:, row], update.gradient[row, label]
        products = _sum_of_products((slopes[at], x[at]) for at in np.flatnonzero(slopes * x))
        if products and size > 1:
            products = [Sign.OPEN, *products, Sign.CLOSE, Sign.OVER, Symbol(f"{size:,}")]
        gradients[row].append(chain([products, [_number(g)]]))
        change = _product(step.rates[row], g)
        updates[row].append(
            chain([[_number(update.before[row, label]), Sign.MINUS, change], [_number(moved[row, label])]])
        )
    slow_bias = f"The bias has the rate {shown(step.rates[-1])}." if step.training.bias_rate != 1 else ""
    return [
        Step(rule, (_worked(step, "g", gradients, update.gradient),)),
        Step(f"Update: Θ ← Θ − η·g, with η = {shown(update.rate)}", (_worked(step, "Θ", updates, moved),), slow_bias),
    ]


def _moved(step: TrainingStep) -> Array:
    """The weights before the penalty shrinks them."""
    update = step.update
    return update.before - step.rates[:, None] * update.gradient if has_penalty(step.training) else update.after


def has_penalty(training: Training) -> bool:
    return training.penalty != "none" and training.strength > 0


def _worked(step: TrainingStep, heading: str, rows: list[list[Cell]], results: Array) -> WorkedTable:
    """The table with its arithmetic. A batch's would not fit across, so that has the results alone."""
    brief = step.weights(heading, results)
    is_wide = len(step.split.classes) > 3 or (heading == "g" and len(step.update.y) > 2)
    return brief if is_wide else WorkedTable.of(brief.headings, rows)


def _penalty_rule(step: TrainingStep) -> str:
    if not has_penalty(step.training):
        return ""
    rate, strength = step.update.rate, step.training.strength
    factors = f"{shown(rate)} × {shown(strength)}"
    if step.training.penalty == "l1":
        amount = f"η·λ = {factors} = {shown(rate * strength)}"
        return f"L1 penalty: move each word's weight towards 0 by {amount}, but not past it"
    return f"L2 penalty: divide each word's weight by 1 + η·λ = 1 + {factors} = {1 + rate * strength:.7g}"


def _penalty(step: TrainingStep) -> list[Step]:
    if not has_penalty(step.training):
        return []
    note = "The words that are not listed shrink too, and the bias doesn't."
    if step.training.penalty == "l2":
        note += f" {HALVED_PENALTY}"
    return [Step(_penalty_rule(step), (step.weights("Θ", step.update.after),), note)]


def _verdict(step: TrainingStep) -> str:
    """The loss before and after, which shows what the step was for."""
    update = step.update
    if not update.losses.any():
        return "The loss is already 0."
    after, _ = LOSS[step.training.loss](step.inputs @ update.after, update.y)
    whose = "This example's loss" if len(update.y) == 1 else "The batch's mean loss"
    return f"{whose} goes from {shown(update.losses.mean())} to {shown(after.mean())}."


def _result(step: TrainingStep, heading: str, name: str, value: float, advice: str) -> MarkedResult:
    """A student starts from the weights as they are printed."""
    before = step.update.before
    rounded = np.abs(before * np.vectorize(_is_shown_rounded)(before))
    slack = _FROM_FOUR_DIGITS * float((step.inputs @ rounded).sum()) + NOISE
    return MarkedResult(name, float(value), advice, heading=heading, slack=slack)


def _score_results(step: TrainingStep) -> list[MarkedResult]:
    return [
        _result(step, "Score each class", f"s({name})", score, f"Multiply each weight of {name} by its x, and add.")
        for name, score in zip(step.split.classes, step.update.scores[0], strict=True)
    ]


def _loss_results(step: TrainingStep) -> list[MarkedResult]:
    update, true, heading = step.update, step.label(0), "Find the loss"
    if step.training.loss == "hinge":
        return [_result(step, heading, "loss", update.losses[0], f"max(0, 1 + the best wrong score − s({true})).")]
    softmax = "Divide exp of its score by the sum of exp of all the scores."
    return [
        _result(step, heading, f"P({true})", update.slopes[0, update.y[0]] + 1, softmax),
        _result(step, heading, "loss", update.losses[0], f"−ln P({true})."),
    ]


def _weight_results(step: TrainingStep) -> list[MarkedResult]:
    """The gradient and new value of the weight that moves furthest: of a word if there is one, for the true class."""
    update, label = step.update, int(step.update.y[0])
    row = int(np.abs(update.gradient[:-1, label]).argmax()) if len(update.words) else -1
    before, g, x, rate = update.before[row, label], update.gradient[row, label], step.inputs[0, row], step.rates[row]
    weight, penalty = f"({step.words[row].strip('()')}, {step.label(0)})", _penalty_rule(step)
    slope = "−x if the loss is above 0, and otherwise 0"
    if step.training.loss == "logistic":
        slope = f"(P({step.label(0)}) − 1)·x"
    slips = [
        deed(before + rate * g, "added η·g", "The gradient points uphill, so subtract it."),
        deed(before - g, "left out the learning rate", f"Multiply g by η = {shown(rate)}."),
        deed(before - rate * g / x, "left out x", f"The gradient has the factor x = {shown(x)}."),
        Slip(-rate * g, "is only the change", f"Add it to the weight so far, {shown(before)}."),
        Slip(before, "is the weight so far", "The loss is above 0, so the weight moves."),
    ]
    if not g:
        slips = [Slip(before, "is the weight so far", f"{penalty}.")]
    advice = f"Subtract η·g from the weight.{f' {penalty}.' if penalty else ''}"
    new = _result(step, "Update", f"Θ{weight}", update.after[row, label], advice)
    return [
        _result(step, "Find the gradient", f"g{weight}", g, f"For the true class it is {slope}."),
        replace(new, slips=slips, question=f"After {step.examples}, what is Θ{weight}?"),
    ]
