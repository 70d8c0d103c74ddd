"""The probability of an event, worked out from the counts by the rules of probability."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby

import numpy as np

from nbexplorer.core.basics import limits, progress
from nbexplorer.core.basics.ratios import Ratios
from nbexplorer.core.data.schema import Box
from nbexplorer.core.explain import sums
from nbexplorer.core.explain.elimination import WorkedElimination
from nbexplorer.core.explain.exact_method import ExactMethod, Inference
from nbexplorer.core.explain.solution import (
    NEVER_FOLDED,
    Equation,
    Number,
    Sign,
    Step,
    Symbol,
    Token,
    WorkedFraction,
    equation,
    joined,
)
from nbexplorer.core.explain.worked_fractions import box_events, formula, fraction, from_the_curve
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.entries import Enumeration, LongSum, Product, Split, Sum
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.core.query.answers import share
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.syntax import (
    And,
    Condition,
    Events,
    Not,
    Or,
    combined,
    conditions_in,
    events_text,
    flattened,
)

_CURVES = "Read each measurement off its normal curve"
_UNION = "Add the parts and take away their overlap (union)"
_COMPLEMENT = "Take away the opposite (complement)"
_CASES = "Add up parts that don't overlap (union)"
_IMPOSSIBLE = "No configuration satisfies this"

_TEXTBOOK_CONDITIONS = 4  # with more under "or" and "not", inclusion and exclusion outgrows the list of parts
_MOST_TERMS = 50  # of a sum; the rest are added in one lump
_MOST_FACTORS = 20_000  # in all, after which results are stated without their working
_MOST_ELIMINATIONS = 2  # that are written out: one for the evidence, and one with the event
_NAMED = 6  # conditions spelled out inside one P(…)


@dataclass(frozen=True)
class Worked:
    term: Number | WorkedFraction  # how later equations quote it
    depth: int  # how many steps lead to it
    spelled: Equation = ()  # its entries, if it is a product or a sum of products

    @property
    def value(self) -> Fraction:
        return self.term.value


@dataclass
class _DerivedLine:
    depth: int
    rule: str
    name: Symbol
    sides: list[list[Token]]
    value: Fraction
    scored_on: frozenset[tuple[int, frozenset[int]]] | None = None  # the evidence, where this is a class's score


class Derivation:
    """Collects the equations behind the events that it is asked for. Each is worked out once."""

    def __init__(self, model: Model, evidence: Events, asked: Collection[int], method: ExactMethod) -> None:
        self._model, self._schema = model, model.schema
        self._evidence, self._asked, self._method = evidence, asked, method
        self.eliminations: list[list[Step]] = []
        self.is_split_by_asked = False  # whether the evidence was summed over the asked variable, as in Bayes' rule
        self._lines: list[_DerivedLine] = []
        self._known: dict[object, Worked] = {}
        self._curves: dict[Symbol, Equation] = {}
        self._factors = 0

    def steps(self) -> list[Step]:
        """The equations so far, grouped by rule, each after those that it uses."""
        one_scoring = len({line.scored_on for line in self._lines} - {None}) == 1
        groups: dict[tuple[int, str], list[Equation]] = {}
        for line in sorted(self._lines, key=lambda line: line.depth):
            name = [] if line.scored_on and one_scoring else [line.name]  # the formula says it all
            group = groups.setdefault((line.depth, line.rule), [])
            group += [equation(name, *line.sides, result=line.value, decimal=True)]
        runs = groupby(groups.items(), key=lambda group: group[0][1])
        steps = [Step(rule, tuple(each for _, equations in run for each in equations)) for rule, run in runs]
        steps = [*(step for own in self.eliminations for step in own), *steps]
        return [Step(_CURVES, tuple(self._curves.values())), *steps] if self._curves else steps

    def symbol(self, events: Events, given: Events = ()) -> Symbol:
        return Symbol(f"P({self._text(events)} | {self._text(given)})" if given else f"P({self._text(events)})")

    def probability(self, events: Events) -> Worked:
        events = tuple(dict.fromkeys(flattened(And, events)))
        if not events:
            return Worked(Number(Fraction(1)), 0)
        if (key := frozenset(events)) not in self._known:
            self._known[key] = self._work_out(events)
        return self._known[key]

    def _work_out(self, events: Events) -> Worked:
        # Beside anything else, "not A=x" is just the other values of A.
        plain = len(events) > 1 or bool(self._evidence)
        compounds = [e for e in events if not isinstance(e.part if plain and isinstance(e, Not) else e, Condition)]
        name = self.symbol(events)
        is_long = len(list(conditions_in(compounds))) > _TEXTBOOK_CONDITIONS
        if not compounds or is_long or not self._model.is_exact:  # subtracting floats would lose a small result
            boxes = boxes_of(events, self._schema)
            if len(boxes) == 1:
                return self._box(boxes[0], name)
            return self._split(_CASES, name, boxes) if boxes else self._add(0, _IMPOSSIBLE, name, [], Fraction(0))
        first = compounds[0]
        rest = tuple(event for event in events if event is not first)
        if isinstance(first, Not):
            return self._combine(_COMPLEMENT, name, [rest], (first.part, *rest))
        assert isinstance(first, Or)
        one, others = first.parts[0], combined(Or, first.parts[1:])
        return self._combine(_UNION, name, [(one, *rest), (others, *rest)], (one, others, *rest))

    def _combine(self, rule: str, name: Symbol, added: Sequence[Events], removed: Events) -> Worked:
        *plus, minus = worked = [self.probability(events) for events in (*added, removed)]
        symbols = joined(Sign.PLUS, (self.symbol(events) if events else Number(Fraction(1)) for events in added))
        sides: list[list[Token]] = [
            [*symbols, Sign.MINUS, self.symbol(flattened(And, [removed[0]]) + removed[1:])],
            [*joined(Sign.PLUS, (each.term for each in plus)), Sign.MINUS, minus.term],
        ]
        value = sum((each.value for each in plus), -minus.value)
        return self._add(1 + max(each.depth for each in worked), rule, name, sides, value)

    def _box(self, box: Box, name: Symbol | None = None) -> Worked:
        if (key := frozenset(box.items())) not in self._known:
            self._known[key] = self._work_out_box(box, name or self.symbol(box_events(self._schema, box)))
        return self._known[key]

    def _work_out_box(self, box: Box, name: Symbol) -> Worked:
        progress.report()
        recipe = self._model.derive(box, self._asked)
        if isinstance(recipe, LongSum) and self._method.inference is Inference.ENUMERATION:
            limits.check(recipe.entries, limits.FACTORS, "entries for an enumeration", "Choose elimination.")
            recipe = recipe.enumerated()
        is_chosen = self._method.inference is Inference.ELIMINATION and not isinstance(recipe, Product)
        if is_chosen or isinstance(recipe, LongSum):
            return self._elimination(box, name)
        if isinstance(recipe, Split):
            self.is_split_by_asked |= {recipe.variable} == set(self._asked)
            return self._split(recipe.rule, name, self._largest_first(box, recipe), recipe.variable)
        if isinstance(recipe, Enumeration):
            return self._enumeration(recipe, name)
        if isinstance(recipe, Sum):
            return self._sum(recipe, name)
        return self._product(recipe, name)

    def _largest_first(self, box: Box, split: Split) -> Sequence[Box]:
        """The parts of the box. If some may be folded away or lumped together, those are the least probable."""
        if len(split.boxes) <= NEVER_FOLDED:
            return split.boxes
        codes = np.array([min(part[split.variable]) for part in split.boxes])
        terms = self._model.restrict([box]).probabilities([split.variable], [codes])
        return [split.boxes[at] for at in np.argsort(-terms.numerators, kind="stable")]

    def _product(self, product: Product, name: Symbol) -> Worked:
        self._factors += len(product.factors)
        counts = [fraction(self._schema, entry) for entry in product.factors]
        for entry in product.factors:
            if entry.normal:
                self._curves[formula(self._schema, entry)] = from_the_curve(self._schema, entry, entry.normal)
        if len(counts) == 1:
            self._add(0, product.rule, name, [[counts[0]]], counts[0].value)
            return Worked(counts[0], 0)
        # Reduced once at the end: thousands of Fractions multiplied in turn would each look for a common factor.
        value = Fraction(math.prod(c.value.numerator for c in counts), math.prod(c.value.denominator for c in counts))
        formulas = [formula(self._schema, entry) for entry in product.factors]
        worked = self._add(0, product.rule, name, [joined(Sign.TIMES, formulas), joined(Sign.TIMES, counts)], value)
        if product.scored_on is not None:
            self._lines[-1].scored_on = frozenset(product.scored_on.items())
        return replace(worked, spelled=tuple(joined(Sign.TIMES, counts)))

    def _sum(self, total: Sum, name: Symbol) -> Worked:
        terms = joined(Sign.PLUS, (fraction(self._schema, entry) for entry in total.terms))
        whole = fraction(self._schema, total.whole)
        self._add(0, total.rule, name, [terms, [whole]], whole.value)
        return Worked(whole, 0)

    def _enumeration(self, recipe: Enumeration, name: Symbol) -> Worked:
        sides = [sums.nested_formula(self._schema, recipe.factors), sums.nested_numbers(self._schema, recipe.factors)]
        self._factors += len(sides[1])
        return self._add(0, recipe.rule, name, sides, sums.nested_value(recipe.factors))

    def _elimination(self, box: Box, name: Symbol) -> Worked:
        """One probability on its own, for a question whose variables are too many to keep until the end."""
        assert isinstance(self._model, ProductOfTables)
        if len(self.eliminations) == _MOST_ELIMINATIONS:
            value = share(self._model, Ratios.of([self._model.restrict([box]).total]), Fraction(1))[0]
            return self._add(0, "Eliminate in the same way", name, [], value)
        elimination = WorkedElimination(self._model, self._method, box)
        last, value = elimination.multiplied(name)
        self.eliminations.append([*elimination.summing_out(name), last])
        return Worked(Number(value), 0)

    def _split(self, rule: str, name: Symbol, boxes: Sequence[Box], variable: int | None = None) -> Worked:
        """The sum over the boxes. If they differ in only one `variable`, those that are not shown make one box."""
        worked: list[Worked] = []
        while len(worked) < min(len(boxes), _MOST_TERMS) and self._factors < _MOST_FACTORS:
            worked.append(self._box(boxes[len(worked)]))
        if rest := boxes[len(worked) :]:
            lump = Symbol(f"the other {len(rest):,} terms of {name.text}, worked the same way")
            if variable is not None:
                rest = [{**rest[0], variable: frozenset().union(*(box[variable] for box in rest))}]
            worked.append(self._add(1, "Add up the rest", lump, [], self._model.restrict(rest).total))
        terms = joined(Sign.PLUS, (each.term for each in worked))
        value = sum((each.value for each in worked), Fraction(0))
        total = self._add(1 + max(each.depth for each in worked), rule, name, [terms], value)
        if not all(each.spelled for each in worked):
            return total
        spelled = [token for each in worked for token in (Sign.PLUS, *each.spelled)][1:]
        return replace(total, spelled=(Sign.OPEN, *spelled, Sign.CLOSE))

    def _add(self, depth: int, rule: str, name: Symbol, sides: list[list[Token]], value: Fraction) -> Worked:
        self._lines.append(_DerivedLine(depth, rule, name, sides, value))
        return Worked(Number(value), depth)

    def _text(self, events: Events) -> str:
        """The events as text. Long evidence is called “the evidence”, and any other long list is cut short."""
        evidence, words = set(self._evidence), []
        if len(evidence) >= _NAMED and evidence <= set(events):
            events, words = tuple(event for event in events if event not in evidence), ["the evidence"]
        if len(events) > _NAMED:
            events, words = events[: _NAMED - 2], [f"{len(events) - _NAMED + 2:,} more", *words]
        return ", ".join(filter(None, [events_text(events), *words]))
