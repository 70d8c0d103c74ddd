"""The three answers to a query, in words and as sheets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from nbexplorer.core import limits
from nbexplorer.core.models import KINDS
from nbexplorer.core.numbers import count_text, fraction_text, probability_in_full, probability_text
from nbexplorer.core.query.answers import Answer, Distribution, Probability, Undefined
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.sheet import UNDEFINED, Column, Kind, Sheet, from_rows, value_columns

MORE_TIES = f"More tie with the last; only {limits.TIES} ties are listed."


@dataclass(frozen=True)
class Summary:
    """An answer in brief."""

    headline: str
    detail: str
    in_full: str


def summary(query: Query, answer: Answer) -> Summary:
    if isinstance(answer, Undefined):
        return Summary(UNDEFINED, "0/0", answer.reason)
    if isinstance(answer, Probability):
        fraction = "/".join(map(count_text, answer.counts)) if answer.counts else fraction_text(answer.value) or ""
        return Summary(probability_text(answer.value), fraction, probability_in_full(answer.value))
    best = answer.best()
    names = [", ".join(answer.values(row)) for row in best[:8]]
    p = probability_text(answer.probabilities[best[0]])
    ties = f"{len(best):,}{'+' * answer.more_ties} tie at " if len(best) > 1 else ""
    in_full = f"Most probable {', '.join(query.asked)}: {' or '.join(names)}{' …' * (len(best) > 8)} ({ties}{p})"
    return Summary(" or ".join(names), ties + p, in_full)


def side_by_side(query: Query, answers: Sequence[Answer], lead: int = 0) -> Sheet:
    """A column for each model. Ranked configurations come in the order of the `lead` model's."""
    listed = [answer for answer in (answers[lead], *answers) if isinstance(answer, Distribution)]
    cells: list[Any]
    if not listed:
        columns = [Column("Query", [str(query)], key="query")]
        cells = [[answer.value if isinstance(answer, Probability) else UNDEFINED] for answer in answers]
    elif query.top is None:
        columns = value_columns(listed[0].variables, listed[0].columns)
        cells = [a.probabilities if isinstance(a, Distribution) else [UNDEFINED] * len(listed[0]) for a in answers]
    else:
        rows = list(dict.fromkeys(answer.values(row) for answer in listed for row in range(len(answer))))
        columns = [Column(name, [row[i] for row in rows]) for i, name in enumerate(query.asked)]
        cells = [_probabilities_of(rows, answer) for answer in answers]
    columns += [Column(kind.title, c, Kind.PROBABILITY, kind.key) for kind, c in zip(KINDS, cells, strict=True)]
    return Sheet(str(query), columns, MORE_TIES if any(answer.more_ties for answer in listed) else "")


def kept_sheet(results: Sequence[tuple[Query, Sequence[Answer] | str]]) -> Sheet:
    """A row for each query, given its answers or the reason that it has none."""

    def cell(query: Query, answer: Answer) -> Any:
        if isinstance(answer, Distribution):
            brief = summary(query, answer)
            return f"{brief.headline} ({brief.detail})"
        return answer.value if isinstance(answer, Probability) else UNDEFINED

    layout = [("Query", "query", Kind.TEXT), *((kind.title, kind.key, Kind.PROBABILITY) for kind in KINDS)]
    rows = [
        [str(query), *([result] * len(KINDS) if isinstance(result, str) else (cell(query, a) for a in result))]
        for query, result in results
    ]
    return from_rows("Kept queries", layout, rows)


def _probabilities_of(rows: Sequence[tuple[str, ...]], answer: Answer) -> list[Any]:
    """Blank where a configuration is not among this model's best."""
    if not isinstance(answer, Distribution):
        return [UNDEFINED] * len(rows)
    own = {answer.values(row): answer.probabilities[row] for row in range(len(answer))}
    return [own.get(row, "") for row in rows]
