"""What goes into a handout."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from nbexplorer.core import tables
from nbexplorer.core.compare import Comparison
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.numbers import count_text
from nbexplorer.core.query.answers import answer_each
from nbexplorer.core.query.reports import summaries
from nbexplorer.core.sheet import Sheet
from nbexplorer.core.study import Study

_MOST_CELLS = 1_200
_MOST_TOKENS = 2_000  # a longer solution is printed folded


@dataclass(frozen=True)
class Worked:
    question: str
    answers: Sequence[str]  # for each model
    solution: Solution | str  # or why there is none


@dataclass(frozen=True)
class Handout:
    title: str
    note: str
    settings: str
    counts: Sheet
    comparison: Comparison
    queries: Sequence[Worked]


def handout(study: Study, title: str, note: str, comparison: Callable[[], Comparison]) -> Handout:
    """The current query comes first, then the kept ones, each worked with the chosen model."""
    table, settings, model = study.table, study.settings, study.models.named(study.model)
    shown = table.take(slice(max(1, _MOST_CELLS // (len(table.variables) + 1))))
    rows = f" The first {len(shown):,} of {len(table):,} rows are shown." if len(shown) < len(table) else ""
    counts = replace(tables.listed_counts(shown), note=f"Total: {count_text(table.total)}.{rows}")

    queries = []
    for query, result in answer_each(
        study.models, [q for q in dict.fromkeys([study.query, *study.kept]) if not q.is_blank]
    ):
        if isinstance(result, str):
            queries.append(Worked(str(query), [], result))
        else:
            solution = solve(model, query)
            is_long = sum(len(each) for step in solution.steps for each in step.equations) > _MOST_TOKENS
            queries.append(
                Worked(
                    str(query),
                    [each.in_full for each in summaries(query, result)],
                    solution.folded() if is_long else solution,
                )
            )

    smoothing = f"α = {count_text(settings.alpha)}{', on the prior too' * settings.smooth_prior}"
    chosen = f"Class: {study.class_name}. Smoothing: {smoothing}; the joint's β = {count_text(settings.joint_alpha)}."
    return Handout(title, note, chosen, counts, comparison(), queries)
