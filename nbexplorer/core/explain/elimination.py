"""Variable elimination as it is taught: a labelled table for each factor, and one division at the end."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Self

import numpy as np

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.formats import size_text, subscript
from nbexplorer.core.basics.ratios import Ratios
from nbexplorer.core.data.schema import Box, only
from nbexplorer.core.explain.exact_method import ExactMethod, fits_one_table, kept_in
from nbexplorer.core.explain.factors import Codes, Factors, NamedFactor, SummingOut
from nbexplorer.core.explain.results import MarkedResult, Slip
from nbexplorer.core.explain.solution import (
    Cell,
    Equation,
    Number,
    Sign,
    Step,
    Symbol,
    Term,
    Token,
    WorkedFraction,
    WorkedLine,
    WorkedTable,
    chain,
    equation,
    joined,
    parts,
)
from nbexplorer.core.explain.sums import sigma, table_symbol
from nbexplorer.core.explain.worked_fractions import fraction
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.core.query.answers import share
from nbexplorer.core.query.boxes import boxes_of, enclosing_box
from nbexplorer.core.query.syntax import Query, quoted

_MOST_ENTRIES = 36  # of a factor that is listed
_MOST_ROWS = 64  # of the last factor; of more, the most probable are listed
_MOST_STEPS = 30
_SPELLED_ENTRIES, _SPELLED_TERMS = 12, 12  # a factor's arithmetic is shown up to so many entries, of so many numbers
_ACROSS = 4  # values of a factor's last variable that can head a column each
_NAMED = 8  # variables or factors in a row


class WorkedElimination:
    """Writes the steps. Start with `summing_out`, and end with `multiplied` or `normalised`."""

    def __init__(self, model: ProductOfTables, method: ExactMethod, box: Box, kept: Sequence[int] = ()) -> None:
        self._model, self._schema = model, model.schema
        first = [model.schema.index[name] for name in method.order if name in model.schema.index]
        self._factors = Factors(model.engine, box, kept, first)

    @classmethod
    def for_query(cls, model: ProductOfTables, method: ExactMethod, query: Query) -> Self:
        """The one that answers the query or, if that would leave too large a table, the one for its evidence."""
        kept = kept_in(model.schema, query) if fits_one_table(model.schema, query) else ()
        return cls(model, method, enclosing_box(boxes_of(query.given, model.schema)), kept)

    @property
    def order(self) -> list[str]:
        return [self._schema.names[step.variable] for step in self._factors.steps]

    @property
    def largest_size(self) -> int:
        return self._factors.size(self._factors.largest) if self._factors.largest else 0

    def largest_factor(self) -> str:
        """A sentence on what the order costs."""
        if (largest := self._factors.largest) is None:
            return "There is nothing to sum out."
        size = self.largest_size
        entries = f"{size_text(size)} {'entry' if size == 1 else 'entries'}"
        return f"The largest factor that this order makes is {self._symbol(largest).text}, with {entries}."

    def summing_out(self, name: Symbol) -> list[Step]:
        """The factors of the probability that has this name, and a step for each variable that is summed out."""
        factors = self._factors
        sigmas = [sigma(self._schema, step.variable, factors.box) for step in reversed(factors.steps)]
        sums = sigmas if len(sigmas) <= _NAMED else [Symbol(f"the sum over {len(sigmas):,} variables of")]
        whole = chain([[name], [*sums, *self._symbols(factors.tables, most=2 * _NAMED)]])
        opening = Step(
            "Write down the factors (variable elimination)", (whole,), self._opening_note(), is_preamble=True
        )
        steps = [opening, *map(self._step, progress.track(factors.steps[:_MOST_STEPS]))]
        if rest := factors.steps[_MOST_STEPS:]:
            note = f"In the same way, sum out {labels.listing(self.order[_MOST_STEPS:])}."
            steps.append(Step("Sum out the rest", (self._definition(rest[-1]),), note))
        return steps

    def multiplied(self, name: Symbol) -> tuple[Step, Fraction]:
        """The last step and its result, where no variable is kept."""
        factors = self._factors
        exact = factors.value(factors.product, {})
        value = share(self._model, Ratios.of([exact]), Fraction(1))[0]  # rounded as the answer is
        line = equation([name], self._symbols(factors.left), self._left_at({}), result=value, decimal=True)
        marked = MarkedResult(name.text, value, f"Multiply {self._in_words(factors.left)}.")
        return Step("Multiply the factors that are left", (line,), results=[marked]), value

    def normalised(
        self, name: Symbol, evidence: Sequence[Box], events: Sequence[tuple[Symbol, Sequence[Box]]]
    ) -> list[Step]:
        """The last steps: a table of the kept variables, divided by its sum, and each event's share of it."""
        factors, rows = self._factors, self._factors.rows(self._factors.kept)
        rows = [rows[place] for place in self._inside(rows, evidence)]
        values = [factors.value(factors.product, row) for row in rows]
        total = sum(values, Fraction(0))
        shares = list(share(self._model, Ratios.of(values), total))
        shown = list(range(len(rows)))
        if len(rows) > _MOST_ROWS:
            shown = sorted(shown, key=lambda place: -values[place])[:_MOST_ROWS]
        note = f"The {len(shown)} most probable of {len(rows):,} rows are shown." if len(shown) < len(rows) else ""

        def table(heading: str, sides: Sequence[Sequence[Token]], results: Sequence[Fraction]) -> WorkedTable:
            listed = [rows[at] for at in shown]
            return self._table(factors.kept, heading, listed, sides, [results[at] for at in shown])

        products = table(name.text, [self._left_at(rows[at]) for at in shown], values)
        lines = (chain([[name], self._symbols(factors.left)]), products)
        steps = [Step("Multiply the factors that are left", lines, note, results=self._marked_products(rows, evidence))]
        if list(evidence) != [{}]:
            divisions: list[list[Token]] = [[Number(values[at]), Sign.OVER, Number(total)] for at in shown]
            summed = equation([Symbol("P(evidence)")], _added(values), result=total)
            quotients = table(f"P({self._names(factors.kept)} | evidence)", divisions, shares)
            marked = MarkedResult("P(evidence)", total, "Add up the entries of the last factor.")
            steps.append(Step("Normalise", (summed, quotients), results=[marked]))
        read: list[WorkedLine] = []
        for symbol, boxes in events:
            inside = self._inside(rows, boxes)
            p = share(self._model, Ratios.of([sum((values[at] for at in inside), Fraction(0))]), total)[0]
            read.append(equation([symbol], _added([shares[at] for at in inside]), result=p, decimal=True))
        return [*steps, Step("Read the answer from the table", tuple(read))] if read else steps

    def _opening_note(self) -> str:
        used = {factor.tables[0] for factor in self._factors.tables}
        others = [name for variable, name in enumerate(self._schema.names) if variable not in used]
        left_out = f"Nothing here depends on {labels.listing(others, 'or', most=5)}, which would sum to 1. "
        return (left_out if others else "") + self.largest_factor()

    def _step(self, step: SummingOut) -> Step:
        factors, result = self._factors, step.result
        rule, size = f"Sum out {self._schema.names[step.variable]}", factors.size(result)
        if size > _MOST_ENTRIES:
            return Step(rule, (self._definition(step),), f"It has {size_text(size)} entries, too many to list.")
        rows = factors.rows(result.variables)
        values = [factors.value(result, row) for row in rows]
        sums = [self._sum_at(step, row) if size <= _SPELLED_ENTRIES else [] for row in rows]
        marked = [self._marked_sum(step, row) for row in rows]
        if not result.variables:
            return Step(rule, (equation(self._definition(step), sums[0], result=values[0]),), results=marked)
        table = self._table(result.variables, _letter(result), rows, sums, values)
        return Step(rule, (self._definition(step), table), results=marked)

    def _marked_sum(self, step: SummingOut, row: Codes) -> MarkedResult:
        variable, name = self._schema.variables[step.variable], _letter(step.result)
        advice = f"For each value of {variable.name}, take {self._in_words(step.factors)}. Then add."
        slips, is_spelled = [], self._is_spelled(step) and self._factors.size(step.result) <= _SPELLED_ENTRIES
        for code in self._factors.codes(step.variable) if is_spelled else ():
            terms = self._product_at(step.factors, {**row, step.variable: code})
            numbers = [term for term in terms if isinstance(term, Number | WorkedFraction)]
            product = math.prod(term.value for term in numbers)
            finding = f"is only the term for {labels.assignment(variable.name, variable.values[code])}"
            slips.append(Slip(product, finding, f"Add the terms for all the values of {variable.name}."))
        name += f"({self._values(row)})" if row else ""
        return MarkedResult(name, self._factors.value(step.result, row), advice, slips)

    def _marked_products(self, rows: Sequence[Codes], evidence: Sequence[Box]) -> list[MarkedResult]:
        """The entries of the last factor, unless they are too many, or are just those of the one before."""
        factors, rest = self._factors, "" if list(evidence) == [{}] else ", evidence"
        if len(rows) > _MOST_ENTRIES or (len(factors.left) == 1 and factors.left[0].number):
            return []
        advice = f"Take {self._in_words(factors.left)} for these values."
        return [
            MarkedResult(f"P({self._values(row)}{rest})", factors.value(factors.product, row), advice) for row in rows
        ]

    def _values(self, row: Codes) -> str:
        return self._schema.box_text({variable: only(code) for variable, code in row.items()})

    def _in_words(self, factors: Sequence[NamedFactor]) -> str:
        return " ".join(parts(token)[0] for token in self._symbols(factors))

    def _is_spelled(self, step: SummingOut) -> bool:
        terms = len(self._factors.codes(step.variable)) * len(step.factors)
        return terms <= _SPELLED_TERMS and self._are_listed(step.factors)

    def _definition(self, step: SummingOut) -> Equation:
        """Such as f₁(B) = Σ_A P(A | B) · P(J=calls | A)."""
        summed = [sigma(self._schema, step.variable, self._factors.box), *self._symbols(step.factors)]
        return chain([[self._symbol(step.result)], summed])

    def _sum_at(self, step: SummingOut, row: Codes) -> list[Token]:
        """Such as 0.94 · 0.9 + 0.06 · 0.05, or nothing if that would be long."""
        if not self._is_spelled(step):
            return []
        codes = self._factors.codes(step.variable)
        products = [self._product_at(step.factors, {**row, step.variable: code}) for code in codes]
        return [token for product in products for token in (Sign.PLUS, *product)][1:]

    def _left_at(self, row: Codes) -> list[Token]:
        left = self._factors.left
        return self._product_at(left, row) if len(left) <= _SPELLED_TERMS and self._are_listed(left) else []

    def _are_listed(self, factors: Sequence[NamedFactor]) -> bool:
        return all(not factor.number or self._factors.size(factor) <= _MOST_ENTRIES for factor in factors)

    def _product_at(self, factors: Sequence[NamedFactor], row: Codes) -> list[Token]:
        def term(factor: NamedFactor) -> Term:
            if factor.number:
                return Number(self._factors.value(factor, row))
            table, codes = self._model.tables[factor.tables[0]], {**self._factors.fixed, **row}
            given = {parent: only(codes.get(parent, 0)) for parent in table.parents}  # one with one value has no axis
            return fraction(self._schema, table.entry(only(codes[table.variable]), given))

        return joined(Sign.TIMES, map(term, factors))

    def _table(
        self,
        variables: Sequence[int],
        heading: str,
        rows: Sequence[Codes],
        sides: Sequence[Sequence[Token]],
        values: Sequence[Fraction],
    ) -> WorkedTable:
        """A row for each entry, with its arithmetic. In brief it has just the results."""
        names = [self._schema.names[variable] for variable in variables]
        keys = [[self._schema.variables[variable].values[row[variable]] for variable in variables] for row in rows]
        brief = WorkedTable.of([*names, heading], [[*key, value] for key, value in zip(keys, values, strict=True)])
        across = len(self._factors.codes(variables[-1]))
        if len(variables) > 1 and across <= _ACROSS and list(rows) == self._factors.rows(variables):
            headings = [*names[:-1], *(labels.assignment(names[-1], key[-1]) for key in keys[:across])]
            starts = range(0, len(rows), across)
            brief = WorkedTable.of(headings, [[*keys[at][:-1], *values[at : at + across]] for at in starts])
        if all(len(side) <= 1 for side in sides):
            return brief
        cells = [equation(side, result=value) for side, value in zip(sides, values, strict=True)]
        worked: list[list[Cell]] = [[*key, cell] for key, cell in zip(keys, cells, strict=True)]
        return replace(WorkedTable.of([*names, heading], worked), brief=brief)

    def _inside(self, rows: Sequence[Codes], boxes: Sequence[Box]) -> list[int]:
        columns = {variable: np.array([row[variable] for row in rows]) for variable in self._factors.kept}
        return [int(place) for place in np.flatnonzero(self._schema.inside(boxes, columns))]

    def _symbols(self, factors: Sequence[NamedFactor], most: int = _NAMED) -> list[Token]:
        terms: list[Term] = list(map(self._symbol, factors[:most]))
        return joined(Sign.TIMES, [*terms, Symbol(f"{len(factors) - most:,} more")] if factors[most:] else terms)

    def _symbol(self, factor: NamedFactor) -> Symbol:
        if not factor.number:
            table = self._model.tables[factor.tables[0]]
            known = {variable: only(code) for variable, code in self._factors.fixed.items()}
            return table_symbol(self._schema, [table.variable, *table.parents], known)
        return Symbol(f"{_letter(factor)}({self._names(factor.variables)})" if factor.variables else _letter(factor))

    def _names(self, variables: Sequence[int]) -> str:
        return labels.first_few([quoted(self._schema.names[variable]) for variable in variables], _NAMED)


def _letter(factor: NamedFactor) -> str:
    return f"f{subscript(factor.number)}"


def _added(values: Sequence[Fraction]) -> list[Token]:
    """The sum written out, if it has a few terms."""
    return joined(Sign.PLUS, map(Number, values)) if 1 < len(values) <= _SPELLED_TERMS else []
