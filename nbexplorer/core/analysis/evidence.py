"""What the evidence does to a belief, what more evidence could do, and what smoothing does."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from nbexplorer.core.analysis.dependence import mutual_information
from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.data.table import NOT_COUNTS
from nbexplorer.core.models import Models
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.core.query.answers import Answer, Distribution, Probability, Undefined, answer, answers, condition
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.independence import Independence
from nbexplorer.core.query.syntax import Condition, Events, Query, events_text, variables_in

_MOST_STEPS = 24
_PSEUDO_COUNTS = [
    Fraction(0),
    *(Fraction(digit * 10**power, 1000) for power in range(1, 5) for digit in (1, 2, 3, 5, 7)),
    Fraction(100),
]
_FEW_PSEUDO_COUNTS = [Fraction(text) for text in ("0", "0.1", "1", "10", "100")]  # where each takes a run of EM


@dataclass(frozen=True)
class Stage:
    """The belief after one more piece of evidence; None once the evidence has become impossible."""

    label: str
    belief: Fraction | None

    @property
    def log_odds(self) -> float:
        """The log odds in bits: ±∞ for a certainty, NaN where undefined."""
        if self.belief is None:
            return math.nan
        if self.belief in (0, 1):
            return math.inf if self.belief else -math.inf
        odds = self.belief / (1 - self.belief)
        return math.log2(odds.numerator) - math.log2(odds.denominator)


@dataclass(frozen=True)
class Waterfall:
    target: str
    value: str
    stages: Sequence[Stage]  # the prior first

    @property
    def steps(self) -> list[float]:
        """The bits that each piece of evidence adds. Once certain, a belief can't move."""
        return [0.0 if a.belief == b.belief is not None else b.log_odds - a.log_odds for a, b in pairwise(self.stages)]


@dataclass(frozen=True)
class InformationGain:
    """For each unobserved variable, the bits that it is expected to tell about the target; the best first."""

    target: str
    bits: Sequence[tuple[str, float]]


@dataclass(frozen=True)
class SmoothingCurve:
    question: str
    pseudo_counts: Sequence[Fraction]
    answers: Mapping[str, Sequence[Fraction | None]]  # by model key; None where undefined
    current: Mapping[str, int]  # where on its curve each model now is
    lead: str  # the model that the caption is about


def waterfall(model: Model, name: str, value: str | None, given: Events) -> Waterfall:
    """From the prior of one value, by default the most probable, to its posterior, a piece of evidence at a time."""
    if value is None:
        (value,) = _most_probable(model, Query((name,), given=given))
    target = Condition(name, "in", (value,))

    def belief(pieces: int) -> Answer:
        return answer(model, Query(event=(target,), given=given[:pieces]))

    if isinstance(prior := belief(0), Undefined):
        raise UndefinedError(prior.reason)
    stages = [Stage("Prior", _number(prior))]
    ends = list(range(len(given) + 1)) if len(given) <= _MOST_STEPS else [*range(_MOST_STEPS), len(given)]
    for start, end in progress.track(list(pairwise(ends))):
        label = events_text(given[start:end]) if end - start == 1 else f"{end - start:,} more"
        stages.append(Stage(label, _number(belief(end))))
    return Waterfall(str(target), value, stages)


def information_gain(model: Model, name: str, given: Events) -> InformationGain:
    """I(target; X | evidence) under the model, for each variable X that the evidence doesn't fix."""
    schema, target = model.schema, model.schema.index[name]
    boxes = boxes_of(given, schema)
    mentioned = {schema.index[each] for each in variables_in(given)}
    model = model.about([target, *mentioned])
    evidence = condition(model, boxes)
    fixed = {column for column in mentioned if len(set().union(*(schema.allowed(box, column) for box in boxes))) == 1}
    columns = [column for column in range(len(schema.variables)) if column != target and column not in fixed]
    tables = evidence.pairs(target, columns)
    bits = [(schema.names[column], mutual_information(p)) for column, p in zip(columns, tables, strict=True)]
    return InformationGain(name, sorted(bits, key=lambda each: -each[1]))


def smoothing_curve(models: Models, lead: str, query: Query) -> SmoothingCurve:
    """The answer as every model's smoothing varies. Of a list of answers, that which `lead` finds most probable."""
    if not models.data.has_sample_size:
        raise UndefinedError(f"{NOT_COUNTS}, so there is nothing to smooth.")
    query = replace(query, by=(), independent_of=())
    if query.asked:
        values = _most_probable(models[lead], query)
        picked = tuple(Condition(name, "in", (value,)) for name, value in zip(query.asked, values, strict=True))
        query = Query(event=picked + query.event, given=query.given)
    now = {key: model.smoothing.amount(models.settings) for key, model in models.items()}
    is_slow = any(isinstance(model, ProductOfTables) and model.em for model in models.values())
    pseudo_counts = sorted({*(_FEW_PSEUDO_COUNTS if is_slow else _PSEUDO_COUNTS), *now.values()})
    curves: dict[str, list[Fraction | None]] = {key: [] for key in models}
    for amount in progress.track(pseudo_counts):
        settings = models.settings
        for model in models.values():
            settings = model.smoothing.set_to(settings, amount)
        for key, result in answers(models.with_settings(settings), query).items():
            curves[key].append(_number(result))
    current = {key: pseudo_counts.index(amount) for key, amount in now.items()}
    return SmoothingCurve(str(query), pseudo_counts, curves, current, lead)


def _most_probable(model: Model, query: Query) -> Sequence[str]:
    """The most probable values of the asked variables or, where that is undefined, their first values."""
    best = answer(model, replace(query, top=1))
    if isinstance(best, Distribution):
        return best.values(0)
    return [model.schema.variable(name).values[0] for name in query.asked]


def _number(result: Answer | Independence) -> Fraction | None:
    return result.value if isinstance(result, Probability) else None
