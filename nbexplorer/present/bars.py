"""What Compare draws: the models' distributions or a query's groups, with whiskers if they are wanted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbexplorer.core.analysis.comparison import SHOW_ALL, Comparison, Order, Series, compare, ranking_scores
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.formats import UNDEFINED, probability_text
from nbexplorer.core.data import configurations
from nbexplorer.core.models import Models
from nbexplorer.core.query.answers import Answers, Distribution, Undefined, answers
from nbexplorer.core.query.syntax import Events, Query
from nbexplorer.present.answers import interval_note, intervals_or_reason, with_intervals
from nbexplorer.present.sheet import Column, Kind, Sheet, value_columns


def distributions(
    models: Models, names: Sequence[str], evidence: Events, given: bool, order: Order, level: float | None
) -> Comparison:
    """P(names) under each model or, if `given`, P(names | evidence)."""
    found = compare(models, names, evidence, given, order)
    results: Answers = {key: Distribution(tuple(found.variables), found.columns, p) for key, p in found.defined.items()}
    return _with_whiskers(found, models, Query(tuple(names), given=evidence if given else ()), results, level)


def groups(models: Models, query: Query, level: float | None) -> Comparison:
    """The answer in each group. A group is left out if some model gives it probability 0, and so has no answer."""
    results = answers(models, query)
    listed = {key: each for key, each in results.items() if isinstance(each, Distribution)}
    if not listed:
        raise UndefinedError(next(each.reason for each in results.values() if isinstance(each, Undefined)))
    rows_of = {key: {each.values(row): row for row in range(len(each))} for key, each in listed.items()}
    everything = max(rows_of.values(), key=len)
    shared = [values for values in everything if all(values in own for own in rows_of.values())]
    shown, which = shared[:SHOW_ALL], f"first {SHOW_ALL}"
    if query.asked and len(shared) > SHOW_ALL:
        highest = {
            values: max(each.probabilities[rows_of[key][values]] for key, each in listed.items()) for values in shared
        }
        best = set(sorted(shared, key=lambda values: -highest[values])[:SHOW_ALL])
        shown, which = [values for values in shared if values in best], f"{SHOW_ALL} most probable"
    for key, each in listed.items():
        rows = np.array([rows_of[key][values] for values in shown], dtype=int)
        columns = configurations.take(each.columns, rows)
        results[key] = first = replace(each, columns=columns, probabilities=each.probabilities.take(rows))

    sentences = []
    if len(shown) < len(shared):
        sentences.append(f"Showing the {which} of {len(shared):,} rows.")
    if left_out := len(everything) - len(shared):
        sentences.append(f"Left out: {labels.counted(left_out, 'row')} for which some model has no answer.")
    series = {}
    for key, answer in results.items():
        if isinstance(answer, Distribution):
            series[key] = Series(models[key].title, models[key].hue, answer.probabilities)
        elif isinstance(answer, Undefined):
            series[key] = Series(models[key].title, models[key].hue, answer)
    no_matches = np.zeros(len(shown), dtype=bool)
    found = Comparison(str(query), first.variables, first.columns, series, no_matches, " ".join(sentences))
    return replace(_with_whiskers(found, models, query, results, level), is_by_group=True)


def _with_whiskers(
    found: Comparison, models: Models, query: Query, results: Answers, level: float | None
) -> Comparison:
    if level is None:
        return found
    whiskers, problem = intervals_or_reason(models, query, results, level)
    return replace(found, whiskers=whiskers, note=problem or interval_note(level))


def bars_sheet(bars: Comparison) -> Sheet:
    columns, undefined = value_columns(bars.variables, bars.columns), [UNDEFINED] * len(bars)
    for key, series in bars.series.items():
        columns.append(Column(series.title, bars.defined.get(key, undefined), Kind.PROBABILITY, key))
    return with_intervals(Sheet(bars.title, columns, bars.selection), bars.whiskers, bars.note)


def bars_caption(bars: Comparison) -> str:
    """One line on what the bars show."""
    sentences = [bars.selection]
    if undefined := [series.title for key, series in bars.series.items() if key not in bars.defined]:
        sentences.append(f"Undefined: {labels.listing(undefined)}.")
    if len(bars.defined) > 1:
        sentences.append(_widest_gap(bars))
    elif bars.defined and len(bars):
        sentences.append(_tallest(bars))
    return " ".join(filter(None, [*sentences, bars.note]))


def _tallest(bars: Comparison) -> str:
    (estimate,) = bars.defined.values()
    row = int(np.argmax(estimate.numerators))
    return f"The tallest bar is {probability_text(estimate[row])}, for {bars.name(row, 4)}."


def _widest_gap(bars: Comparison) -> str:
    gaps = ranking_scores(list(bars.defined.values()), Order.DISPUTED)
    row = int(np.argmax(gaps))
    if not gaps[row]:
        return "The models agree exactly here."
    opinions = [(estimate[row], bars.series[key].title) for key, estimate in bars.defined.items()]
    (low, low_title), (high, high_title) = min(opinions), max(opinions)
    return (
        f"Widest gap: {bars.name(row, 4)}, where {high_title} says {probability_text(high)} "
        f"and {low_title} {probability_text(low)}."
    )
