"""A network's sums written out: nested as in enumeration, and the symbols that elimination shares."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from nbexplorer.core.data.schema import Box, Schema
from nbexplorer.core.explain.solution import Sigma, Sign, Symbol, Token
from nbexplorer.core.explain.worked_fractions import box_events, fraction
from nbexplorer.core.models.entries import Entry, Summed
from nbexplorer.core.query.syntax import quoted


def nested_formula(schema: Schema, factors: Sequence[Entry | Summed], summed: Collection[int] = ()) -> list[Token]:
    """Such as P(B=yes) · Σ_A P(A | B=yes) · P(J=calls | A)."""
    tokens: list[Token] = []
    for factor in factors:
        if tokens:
            tokens.append(Sign.TIMES)
        if isinstance(factor, Summed):
            tokens.append(Sigma.over(schema.names[factor.variable]))
            tokens += nested_formula(schema, factor.branches[0], {*summed, factor.variable})
        else:
            cell = factor.box
            known = {variable: codes for variable, codes in cell.items() if variable not in summed}
            tokens.append(table_symbol(schema, list(cell), known))
    return tokens


def nested_numbers(schema: Schema, factors: Sequence[Entry | Summed]) -> list[Token]:
    """Such as 0.001 · (0.94 · 0.9 + 0.06 · 0.05)."""
    tokens: list[Token] = []
    for factor in factors:
        if tokens:
            tokens.append(Sign.TIMES)
        if isinstance(factor, Entry):
            tokens.append(fraction(schema, factor))
            continue
        terms = [token for branch in factor.branches for token in (Sign.PLUS, *nested_numbers(schema, branch))][1:]
        tokens += [Sign.OPEN, *terms, Sign.CLOSE] if len(factors) > 1 else terms
    return tokens


def nested_value(factors: Sequence[Entry | Summed]) -> Fraction:
    value = Fraction(1)
    for factor in factors:
        if isinstance(factor, Summed):
            value *= sum(map(nested_value, factor.branches))
        else:
            value *= factor.value if factor.is_defined else 0
    return value


def sigma(schema: Schema, variable: int, box: Box) -> Sigma:
    """The sum over a variable, or over those of its values that the box allows."""
    if variable not in box:
        return Sigma.over(schema.names[variable])
    (allowed,) = box_events(schema, {variable: box[variable]})
    return Sigma(f"Σ_({allowed})", str(allowed))


def table_symbol(schema: Schema, family: Sequence[int], known: Box) -> Symbol:
    """P(first variable | the others), with the values of those that are known."""
    own, *parents = (
        str(box_events(schema, {variable: known[variable]})[0]) if variable in known else quoted(schema.names[variable])
        for variable in family
    )
    return Symbol(f"P({own} | {', '.join(parents)})" if parents else f"P({own})")
