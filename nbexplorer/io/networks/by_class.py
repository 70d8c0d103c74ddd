"""A table of counts by class: a row for each class, a column for each yes/no feature, and the class's size."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.numbers import exact_text
from nbexplorer.core.data.given import ClassSummary, Rows
from nbexplorer.core.data.schema import Variable
from nbexplorer.io.cells import words
from nbexplorer.io.networks.class_table import ClassColumn, ClassTable, read_class_table
from nbexplorer.io.networks.description import quoted
from nbexplorer.io.networks.formats import NetworkFile
from nbexplorer.io.networks.tables import TOLERANCE
from nbexplorer.io.tables import ReadError, ReadOptions, Source

_YES = re.compile(r"(.+?)\s*[ =:(_]\s*(?:yes|true)\)?", re.IGNORECASE)
_NO = re.compile(r"(?:(?:not?|non|without)[ _-]+|[¬~!]\s*)(.+)|(.+?)\s*[ =:(_]\s*(?:no|false)\)?", re.IGNORECASE)
_PRIOR = re.compile(r"(class[ _])?(priors?|size|share|probability)( probability)?|p ?\(class\)", re.IGNORECASE)


def read(source: Source, options: ReadOptions) -> NetworkFile:
    table = read_class_table(source, options)
    opposites = _take_opposites(table)
    sizes = _take_sizes(table, opposites, options)
    if not table.columns:
        raise ReadError(f"A table by class needs a column for at least one feature, besides {quoted(sizes.name)}.")
    has_total = not options.keep_totals and _has_total_row(table, sizes)
    are_shares = _are_shares(table, sizes, opposites, has_total)
    if has_total:
        _drop_total_row(table, sizes, [*opposites.values()], are_shares)
    _check_sizes(table, sizes)
    if are_shares:
        table.note("Took each feature's numbers for shares of the class, not for counts.")
    names = labels.distinct([table.class_name, *(column.name for column in table.columns)])
    features = [Variable(name, ("yes", "no")) for name in names[1:]]
    likelihoods = [_likelihoods(table, each, opposites.get(each.name), sizes, are_shares) for each in table.columns]
    _note_complements(table, likelihoods)
    cases = sum(sizes.numbers, Fraction(0))
    prior = tuple(size / cases for size in sizes.numbers)
    summary = ClassSummary(
        variables=(*features, Variable(names[0], table.checked_classes())),
        parents=(*[(len(features),) for _ in features], ()),
        tables=(*likelihoods, (prior,)),
        cases=Fraction(1) if _are_priors(sizes) else cases,
    )
    return NetworkFile(summary, {}, tuple(table.notices))


def _take_opposites(table: ClassTable) -> dict[str, ClassColumn]:
    """Remove each column such as “Not Long” that goes with a column “Long”. Returns them by the feature's name."""
    by_feature = {_feature_name(column).casefold(): column for column in table.columns}
    opposites = {}
    for column in list(table.columns):
        negation = _NO.fullmatch(column.name)
        feature = by_feature.get((negation[1] or negation[2]).casefold()) if negation else None
        if feature and feature in table.columns and feature.name not in opposites:
            feature.name = _feature_name(feature)
            opposites[feature.name] = column
            table.columns.remove(column)
    return opposites


def _feature_name(column: ClassColumn) -> str:
    """“Long”, from “Long” or “Long=yes”."""
    affirmed = _YES.fullmatch(column.name)
    return affirmed[1] if affirmed else column.name


def _take_sizes(table: ClassTable, opposites: dict[str, ClassColumn], options: ReadOptions) -> ClassColumn:
    """Remove and return the classes' sizes: named so, or the sum of a pair of opposites, or the largest column."""
    unpaired = [column for column in table.columns if column.name not in opposites]
    sizes = table.find(options.count) if options.count else _named_like_sizes(unpaired)
    if sizes is None and opposites:
        name, opposite = next(iter(opposites.items()))
        sums = [yes + no for yes, no in zip(table.find(name).numbers, opposite.numbers, strict=True)]
        sizes = next((column for column in unpaired if column.numbers == sums), None)
        if sizes is None and max(sums) > 1 + TOLERANCE:
            return ClassColumn(f"{name} + {opposite.name}", sums, percentages=False)
    if sizes is None:
        sizes = _largest_at_an_edge(table)
        table.note(f"Took {quoted(sizes.name)} for the size of each class.", "--count COLUMN")
    table.columns.remove(sizes)
    return sizes


def _named_like_sizes(columns: Sequence[ClassColumn]) -> ClassColumn | None:
    for pattern in (words.MARGIN, words.COUNT, _PRIOR, words.ANY_COUNT):
        if named := [column for column in columns if pattern.fullmatch(column.name)]:
            return max(named, key=lambda column: sum(column.numbers))
    return None


def _largest_at_an_edge(table: ClassTable) -> ClassColumn:
    """The last or first column, if no class has a larger number elsewhere."""
    largest = [max(row) for row in zip(*(column.numbers for column in table.columns), strict=True)]
    for column in (table.columns[-1], table.columns[0]):
        if column.numbers == largest and max(largest) > 1:
            return column
    raise ReadError("A table by class needs a column with the size of each class. Head it “Total”.", "--count COLUMN")


def _has_total_row(table: ClassTable, sizes: ClassColumn) -> bool:
    """Whether the last row is named like a total, or is the sum of two or more rows above it."""
    if len(table.classes) > 1 and words.MARGIN.fullmatch(table.classes[-1]):
        return True
    if len(table.classes) < 3 or not _adds_up(sizes):
        return False
    return all(_adds_up(column) or _averages_out(column, sizes) for column in table.columns)


def _adds_up(column: ClassColumn) -> bool:
    return sum(column.numbers[:-1]) == column.numbers[-1]


def _averages_out(shares: ClassColumn, sizes: ClassColumn) -> bool:
    """Whether the last share is that of all the classes above it together."""
    counts = [share * size for share, size in zip(shares.numbers, sizes.numbers, strict=True)]
    return max(shares.numbers) <= 1 and abs(sum(counts[:-1]) - counts[-1]) <= TOLERANCE * sizes.numbers[-1]


def _are_shares(table: ClassTable, sizes: ClassColumn, opposites: dict[str, ClassColumn], has_total: bool) -> bool:
    """Whether the features' numbers are shares of their class. If not, they are in the same unit as the sizes."""
    numbers = [number for column in table.columns for number in column.numbers]
    if all(column.percentages for column in table.columns) and not sizes.percentages and max(sizes.numbers) > 1:
        return True
    if max(numbers) > 1 or all(number.denominator == 1 for number in [*numbers, *sizes.numbers]):
        return False
    if max(sizes.numbers) > 1:
        return True
    # The sizes are shares too, so the features' may be shares of all the cases.
    for name, opposite in opposites.items():
        return abs(table.find(name).numbers[0] + opposite.numbers[0] - 1) <= TOLERANCE
    return not (has_total and all(map(_adds_up, table.columns)))


def _drop_total_row(table: ClassTable, sizes: ClassColumn, opposites: Sequence[ClassColumn], are_shares: bool) -> None:
    columns = [*table.columns, *opposites]
    counted = [sizes] if are_shares else [sizes, *(column for column in columns if not column.percentages)]
    wrong = [quoted(column.name) for column in counted if not _adds_up(column)]
    left_out = f"Left out the last row, {quoted(table.classes.pop())}, as a total."
    if wrong:
        table.note(f"{left_out} It is not the sum of the others in {labels.listing(wrong)}.", "--keep-totals")
    else:
        table.note(left_out, "--keep-totals", routine=True)
    for column in [sizes, *columns]:
        column.numbers.pop()


def _are_priors(sizes: ClassColumn) -> bool:
    """Whether the sizes are shares of all the cases, whose number is then unknown."""
    return sizes.percentages or max(sizes.numbers) < 1


def _check_sizes(table: ClassTable, sizes: ClassColumn) -> None:
    for name, size in zip(table.classes, sizes.numbers, strict=True):
        if size == 0:
            raise ReadError(f"The class {quoted(name)} has no cases, so nothing is known about it. Remove its row.")
    total = sum(sizes.numbers, Fraction(0))
    if _are_priors(sizes) and total != 1:
        if abs(total - 1) > TOLERANCE:
            raise ReadError(f"The classes' shares in {quoted(sizes.name)} add up to {exact_text(total)}, not 1.")
        table.note(f"Rescaled the classes' shares in {quoted(sizes.name)}, which add up to {exact_text(total)}.")


def _likelihoods(
    table: ClassTable, feature: ClassColumn, opposite: ClassColumn | None, sizes: ClassColumn, are_shares: bool
) -> Rows:
    """P(yes | class) and P(no | class), for each class."""
    is_share = are_shares or (feature.percentages and not _are_priors(sizes))
    rows = []
    for at, name in enumerate(table.classes):
        yes = feature.numbers[at]
        whole = Fraction(1) if is_share else sizes.numbers[at]
        limit = "1, or 100%" if is_share else f"the class's size, {exact_text(whole)}"
        if yes > whole:
            fault = f"{quoted(feature.name)} is {exact_text(yes)}, which is more than {limit}"
            raise ReadError(f"For the class {quoted(name)}, {fault}.")
        if opposite and abs(yes + opposite.numbers[at] - whole) > (TOLERANCE if is_share else 0):
            fault = (
                f"{quoted(feature.name)} and {quoted(opposite.name)} add up to {exact_text(yes + opposite.numbers[at])}"
            )
            raise ReadError(f"For the class {quoted(name)}, {fault}, and not to {limit}.")
        rows.append((yes / whole, 1 - yes / whole))
    return tuple(rows)


def _note_complements(table: ClassTable, likelihoods: Sequence[Rows]) -> None:
    """Warn of neighbours such as “Long” and “Short”, which Naive Bayes would count as two pieces of evidence."""
    for (left, left_rows), (right, right_rows) in pairwise(zip(table.columns, likelihoods, strict=True)):
        if all(one == other[::-1] for one, other in zip(left_rows, right_rows, strict=True)):
            table.note(
                f"{quoted(left.name)} and {quoted(right.name)} add up to the whole of every class, and are read as "
                f"two features. If they are one, head the second {quoted(f'Not {left.name}')}."
            )
