"""Two variables against each other: their cross-tab, and how it departs from independence."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from nbexplorer.core.analysis.dependence import mutual_information, shares
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.counting import KnownCases
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.core.models.data import marginal

_MOST_VALUES = 40
_IMAGINED_CASES = 1_000  # a residual grows with the sample, so probabilities need one to be shaded at all


@dataclass(frozen=True, eq=False)
class CrossTab:
    first: Variable
    second: Variable
    units: Array  # Python integers: the first variable's values down, the second's across
    scale: int
    within: str  # the class that the rows were restricted to, such as "Sex=Male"
    has_sample_size: bool = True
    cases: KnownCases | None = None  # if some lack either variable
    is_weighted: bool = False

    @property
    def title(self) -> str:
        return f"{self.first.name} and {self.second.name}" + (f", where {self.within}" if self.within else "")

    @property
    def shares(self) -> Array:
        return shares(self.units)

    @property
    def expected(self) -> Array:
        """The counts that independence would give."""
        return np.outer(self.shares.sum(axis=1), self.shares.sum(axis=0) * (self.units.sum() / self.scale))

    @property
    def residuals(self) -> Array:
        """Pearson's residuals: (observed − expected) / √expected, and 0 where nothing is expected."""
        expected, observed = self.expected, np.asarray(self.units / self.scale, dtype=float)
        residuals = np.divide(observed - expected, np.sqrt(expected), out=np.zeros_like(expected), where=expected > 0)
        if not self.has_sample_size:
            residuals *= np.sqrt(_IMAGINED_CASES)
        return np.asarray(residuals.round(10))

    @property
    def residual_name(self) -> str:
        return "Pearson residual" if self.has_sample_size else f"Pearson residual in {_IMAGINED_CASES:,} cases"

    @property
    def joint(self) -> Ratios:
        """P(A, B), row after row."""
        return Ratios(self.units.ravel(), self.units.sum())

    @property
    def product_of_marginals(self) -> Ratios:
        """P(A)·P(B), row after row."""
        return Ratios(np.outer(self.units.sum(axis=1), self.units.sum(axis=0)).ravel(), self.units.sum() ** 2)

    def counts(self, column: int) -> list[Fraction]:
        return [Fraction(units, self.scale) for units in self.units[:, column]]

    def percentages(self, column: int, of_rows: bool) -> list[float | None]:
        """Each cell of a column as a percentage of its row, or else of the column. None where that has no cases."""
        parts = self.units[:, column]
        wholes = self.units.sum(axis=1) if of_rows else [parts.sum()] * len(parts)
        return [100 * part / whole if whole else None for part, whole in zip(parts, wholes, strict=True)]


def cross_tab(data: Data, first: str, second: str, within: tuple[str, str | None] | None = None) -> CrossTab:
    """The pair over all rows, or `within` one value of a third variable: by default, where they are most related."""
    if first == second or (within and within[0] in (first, second)):
        raise InputError("Choose two different variables.")
    names = [first, second, within[0]] if within else [first, second]
    rows = marginal(data, [data.index[name] for name in names])
    table, scope = rows.merged(), ""
    if within:
        classes = table.variables[2]
        code = _most_related(table) if within[1] is None else classes.codes[within[1]]
        table, scope = table.take(table.columns[2] == code), labels.assignment(classes.name, classes.values[code])
        rows = rows.take(rows.columns[2] == code) if table.with_gaps else table
    (a, row_of), (b, column_of) = (_lumped(table, table.index[name]) for name in (first, second))
    two = CountTable((a, b), (row_of, column_of), table.units, table.scale)
    units = two.tally(1, 0).astype(object)
    if not units.any():
        raise UndefinedError("There are no cases here.")
    cases = KnownCases.of(rows, [0, 1]) if table.with_gaps & {0, 1} else None
    return CrossTab(a, b, units, table.scale, scope, data.has_sample_size, cases, data.table.weighting is not None)


def _most_related(trio: CountTable) -> int:
    """The value of the third variable that adds most to the first two's conditional mutual information."""
    weights = shares(trio.tally(2)[0])

    def contribution(code: int) -> float:
        part = trio.take(trio.columns[2] == code)
        (a, rows), (b, columns) = _lumped(part, 0), _lumped(part, 1)
        return float(
            weights[code] * mutual_information(shares(CountTable((a, b), (rows, columns), part.units).tally(1, 0)))
        )

    return max(map(int, np.argsort(-weights, kind="stable")[:_MOST_VALUES]), key=contribution)


def _lumped(table: CountTable, column: int) -> tuple[Variable, Array]:
    """The variable and its codes, with its rarest values made one where it has too many to show."""
    variable, codes = table.variables[column], table.columns[column]
    if len(variable) <= _MOST_VALUES:
        return variable, codes
    common = np.sort(np.argsort(-table.tally(column)[0], kind="stable")[: _MOST_VALUES - 1])
    recode = np.full(len(variable) + 1, len(common))
    recode[common], recode[-1] = np.arange(len(common)), ABSENT
    values = (*variable.labels(common), f"({len(variable) - len(common):,} others)")
    return Variable(variable.name, values), recode[codes]
