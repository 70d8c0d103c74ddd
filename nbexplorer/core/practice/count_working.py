"""A model's recipes for one probability, as the calculation that a student does."""

from collections.abc import Sequence

from nbexplorer.core.basics import limits
from nbexplorer.core.data.schema import Box, only
from nbexplorer.core.explain.solve import relevant_evidence
from nbexplorer.core.models import Model
from nbexplorer.core.models.entries import Entry, LongSum, Recipe, Split, Sum, Summed
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.core.practice.calculation import Calculation, Multiplicand, Term, WorkedScore
from nbexplorer.core.practice.wording import in_symbols
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.syntax import Events, Query, events_text, variables_in


def calculation_of(model: Model, query: Query) -> Calculation:
    """The calculation for a query that has one probability as its answer."""
    return _Working(model, query).calculation()


def comparison_of(model: Model, candidates: Sequence[Query], best: Query) -> Calculation:
    """The calculation for a completion: a score for each candidate. The candidates share their evidence."""
    working = _Working(model, best)
    return Calculation(tuple(working.score(each.event, is_wanted=each == best) for each in candidates))


class _Working:
    def __init__(self, model: Model, query: Query) -> None:
        self._model, self._schema, self._query = model, model.schema, query
        self._asked = {self._schema.index[name] for name in variables_in(query.event)}
        self._classes = {*self._asked, model.settings.class_column(self._schema)}
        self._size = 0

    def calculation(self) -> Calculation:
        schema, given = self._schema, relevant_evidence(self._model, self._query)
        event, evidence = boxes_of(self._query.event, schema), boxes_of(given, schema)
        entry = self._model.look_up(event[0], evidence[0]) if given and len(event) == len(evidence) == 1 else None
        if entry and entry.is_defined:
            return Calculation(
                (WorkedScore(f"{events_text(self._query.event)} | {events_text(given)}", (self._term([entry]),)),)
            )
        both = boxes_of(self._query.event + given, schema)
        if given and (rivals := self._rivals(event, evidence)):
            return Calculation(rivals)
        top = [WorkedScore(self._name(box), self._terms(box)) for box in both]
        bottom = [WorkedScore(self._name(box), self._terms(box), False, True) for box in evidence if given]
        return Calculation((*top, *bottom))

    def score(self, event: Events, is_wanted: bool) -> WorkedScore:
        """P(event, evidence), as one of several rivals."""
        boxes = boxes_of(event + self._query.given, self._schema)
        terms = tuple(term for box in boxes for term in self._terms(box))
        return WorkedScore(events_text(event), terms, is_wanted, in_denominator=True)

    def _rivals(self, event: Sequence[Box], evidence: Sequence[Box]) -> tuple[WorkedScore, ...]:
        """A score for each value of the asked variable, if the model sums the evidence over it as in Bayes' rule."""
        recipes = [self._model.derive(box, self._asked) for box in evidence]
        splits = [each for each in recipes if isinstance(each, Split) and {each.variable} == self._asked]
        if len(splits) < len(recipes):
            return ()
        variable = min(self._asked)
        terms: dict[int, tuple[Term, ...]] = {}
        for box in (box for split in splits for box in split.boxes):
            terms[min(box[variable])] = terms.get(min(box[variable]), ()) + self._terms(box)
        wanted = {code for box in event for code in box[variable]}
        return tuple(
            WorkedScore(self._name({variable: only(code)}), terms[code], code in wanted, True) for code in terms
        )

    def _name(self, box: Box) -> str:
        return self._schema.box_text(box, most=6)

    def _terms(self, box: Box) -> tuple[Term, ...]:
        recipe: Recipe = self._model.derive(box, self._asked)
        if isinstance(recipe, Split):
            return tuple(term for part in recipe.boxes for term in self._terms(part))
        if isinstance(recipe, LongSum):
            return ((Multiplicand(f"P({self._name(box)})", Estimate(self._model.restrict([box]).total)),),)
        if isinstance(recipe, Sum):
            return (self._term([recipe.whole]),)
        return tuple(map(self._term, _multiplied_out(recipe.factors)))

    def _term(self, entries: Sequence[Entry]) -> Term:
        self._size += len(entries)
        limits.check(self._size, limits.FACTORS, "factors for an exercise", "Ask a shorter question.")
        classes = self._classes & {parent for entry in entries for parent in entry.given}
        return tuple(self._factor(entry, not entry.given and entry.event.keys() <= classes) for entry in entries)

    def _factor(self, entry: Entry, is_prior: bool) -> Multiplicand:
        sides = [in_symbols(self._schema, box) for box in (entry.event, entry.given) if box]
        return Multiplicand(f"P({' | '.join(sides)})", entry, is_prior, source=entry)


def _multiplied_out(factors: Sequence[Entry | Summed]) -> list[list[Entry]]:
    """Nested sums as one sum of products."""
    products: list[list[Entry]] = [[]]
    for factor in factors:
        if isinstance(factor, Summed):
            endings = [ending for branch in factor.branches for ending in _multiplied_out(branch)]
            products = [start + ending for start in products for ending in endings]
        else:
            for product in products:
                product.append(factor)
    return products
