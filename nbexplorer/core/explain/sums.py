"""A network's sums written out: nested, as in enumeration, or a variable at a time, as in elimination."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.data.schema import Box, Schema
from nbexplorer.core.explain.solution import Equation, Number, Sigma, Sign, Symbol, Token, chain, is_rounded, joined
from nbexplorer.core.explain.worked_fractions import box_events, fraction
from nbexplorer.core.models.entries import Eliminated, Entry, NamedFactor, Summed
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
            tokens.append(_table_symbol(schema, list(cell), known))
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


def elimination_lines(schema: Schema, recipe: Eliminated) -> list[Equation]:
    """Such as f1(B) = Σ_A P(A | B) · P(J=calls | A) = [0.849, 0.0513]."""
    lines = []
    for variable, factors, result in recipe.steps:
        product = joined(Sign.TIMES, (factor_symbol(schema, factor, recipe.box) for factor in factors))
        sides: list[list[Token]] = [
            [factor_symbol(schema, result, recipe.box)],
            [_sigma(schema, variable, recipe.box), *product],
        ]
        if result.values:
            listed = ", ".join(probability_text(value) for value in result.values)
            rounded = any(is_rounded(Number(value, as_decimal=True)) for value in result.values)
            sides.append([Symbol(f"[{listed}]" if result.variables else listed, is_rounded=rounded)])
        lines.append(chain(sides))
    return lines


def factor_symbol(schema: Schema, factor: NamedFactor, box: Box) -> Symbol:
    if not factor.number:
        return _table_symbol(schema, factor.variables, {v: codes for v, codes in box.items() if len(codes) == 1})
    names = ", ".join(quoted(schema.names[variable]) for variable in factor.variables)
    return Symbol(f"f{factor.number}({names})" if names else f"f{factor.number}")


def _sigma(schema: Schema, variable: int, box: Box) -> Sigma:
    """The sum over a variable, or over those of its values that the box allows."""
    if variable not in box:
        return Sigma.over(schema.names[variable])
    (allowed,) = box_events(schema, {variable: box[variable]})
    return Sigma(f"Σ_({allowed})", str(allowed))


def _table_symbol(schema: Schema, family: Sequence[int], known: Box) -> Symbol:
    """P(first variable | the others), with the values of those that are known."""
    own, *parents = (
        str(box_events(schema, {variable: known[variable]})[0]) if variable in known else quoted(schema.names[variable])
        for variable in family
    )
    return Symbol(f"P({own} | {', '.join(parents)})" if parents else f"P({own})")
