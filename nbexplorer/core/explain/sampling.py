"""A simulation's working: each random number, the intervals that it falls among, the weights and the estimate."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.formats import probability_text, working_text
from nbexplorer.core.basics.numbers import exp
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import only
from nbexplorer.core.explain import sampling_results as marked
from nbexplorer.core.explain.results import MarkedResult
from nbexplorer.core.explain.sampling_results import has_events, product_of
from nbexplorer.core.explain.solution import (
    Cell,
    Equation,
    Number,
    Sign,
    Solution,
    Step,
    Symbol,
    Token,
    WorkedLine,
    WorkedTable,
    chain,
    equation,
    joined,
)
from nbexplorer.core.explain.sums import table_symbol
from nbexplorer.core.explain.worked_fractions import formula, fraction
from nbexplorer.core.models.entries import Entry
from nbexplorer.core.query.syntax import events_text, quoted, variables_in
from nbexplorer.core.sampling.forward import ByRow, ByVariable
from nbexplorer.core.sampling.plan import RandomNumbers, Sampler
from nbexplorer.core.sampling.samples import Samples

_RULES = {
    Sampler.FORWARD: "Forward sampling: draw each variable from its table, after its parents.",
    Sampler.REJECTION: "Rejection sampling: draw a whole sample, and keep it only if it has the evidence.",
    Sampler.WEIGHTING: "Likelihood weighting: fix the evidence, draw the rest, and weigh by the evidence's entries.",
    Sampler.GIBBS: "Gibbs sampling: fix the evidence, and draw each other variable in turn, given all the rest.",
}
_BY_ROW = "The joint takes one random number for a whole row."
_SHOWN, _SHOWN_IF_TYPED = 5, 50  # samples
_MOST_VARIABLES = 40  # in one sample's table
_MOST_VALUES = 6  # of a variable that has more, only the interval that is picked is listed
_MOST_ROWS = 40  # of the joint
_TYPED_PLACES = 8  # a seed's numbers have 12
_MOST_TERMS = 12  # in a product or a sum that is written out


def worked_samples(samples: Samples) -> Solution:
    sampler, source = samples.sampling.sampler, samples.source
    typed = len(samples.sampling.numbers) // max(1, source.numbers_each)
    shown = min(len(samples), max(_SHOWN, min(typed, _SHOWN_IF_TYPED)))
    numbers = RandomNumbers(samples.sampling).take(shown + samples.sampling.draws_a_start, source.numbers_each).tolist()
    if isinstance(source, ByRow):
        rule, steps = _BY_ROW, _by_row(samples, source, numbers[:shown])
    elif sampler is Sampler.GIBBS:
        rule, steps = _RULES[sampler], _Draws(samples, source).sweeps(numbers)
    else:
        rule, steps = _RULES[sampler], _Draws(samples, source).one_by_one(numbers[:shown])
    if others := len(samples) - shown:
        steps.append(Step(f"Draw {labels.counted(others, 'more sample')} in the same way", ()))
    if samples.query.is_blank:
        steps += [Step("Note", (), " ".join(samples.remarks))] if samples.remarks else []
        return Solution(sampler.full_name, samples.model.title, tuple(steps), rule=rule)
    steps.append(_estimate(samples, shown))
    return Solution(str(samples.query), samples.model.title, tuple(steps), rule=rule, verdict=_exact(samples))


def _weight_of(samples: Samples, place: int) -> list[Entry]:
    """The entries whose product is a sample's weight, unless it is rejected."""
    source = samples.source
    if samples.sampling.sampler is not Sampler.WEIGHTING or not isinstance(source, ByVariable):
        return []
    state = _state(samples, place)
    return [_entry(source, each, source.box[each], state) for each in source.order if each in source.box]


def sample_text(samples: Samples, state: Sequence[int]) -> str:
    known = [(each, code) for each, code in zip(samples.model.schema.variables, state, strict=True) if code != ABSENT]
    return labels.first_few([labels.assignment(each.name, each.values[code]) for each, code in known], _MOST_TERMS)


class _Draws:
    """The steps for samples that are drawn a variable at a time."""

    def __init__(self, samples: Samples, source: ByVariable) -> None:
        self._samples, self._source, self._schema = samples, source, samples.model.schema

    def one_by_one(self, numbers: Sequence[Sequence[int]]) -> list[Step]:
        steps = []
        for place, own in enumerate(progress.track(numbers)):
            state = _state(self._samples, place)
            table, results = self._forward(state, own)
            lines: list[WorkedLine] = [table]
            if entries := _weight_of(self._samples, place):
                lines.append(self._weight(entries))
                free = [each for each in self._source.drawn if each not in self._source.box]
                drawn = [_entry(self._source, each, only(state[each]), state) for each in free]
                results.append(marked.weight(self._schema, entries, drawn))
            steps.append(Step(f"Sample {place + 1}", tuple(lines), _fate(self._samples, place), results=results))
        return steps

    def sweeps(self, numbers: Sequence[Sequence[int]]) -> list[Step]:
        samples, drawn = self._samples, self._source.drawn
        state = list(samples.start)
        start = Step("Start from the given state", (), sample_text(samples, state))
        if samples.sampling.draws_a_start:
            first, *numbers = numbers
            if np.isfinite(self._source.sample(np.array([first], dtype=np.int64))[1][0]):
                table, results = self._forward(state, first)
                start = Step("Start from one sample, with the evidence fixed", (table,), results=results)
            else:
                start = replace(start, rule="Start from a state that the evidence allows")
        scores = tuple(map(self._score_formula, drawn[:_MOST_VARIABLES]))
        steps = [start, Step("Score a value by its own entry, times those of its children", scores)]
        for place, own in enumerate(progress.track(numbers)):
            rows, results, after = list[Sequence[Cell | Fraction]](), [], _state(samples, place)
            for variable, number in list(zip(drawn, own, strict=True))[:_MOST_VARIABLES]:
                state[variable] = after[variable]
                own_rows, own_results = self._redrawn(variable, state, number)
                rows += own_rows
                results += own_results
            table = WorkedTable.of(["Value", "Score", "Share", "Interval", "Number"], self._with_rest(rows, drawn, 5))
            state, note = after, f"The state is now {sample_text(samples, after)}. {_fate(samples, place)}"
            steps.append(Step(f"Sample {place + 1}", (table,), note.strip(), results=results))
        return steps

    def _forward(self, state: Sequence[int], numbers: Sequence[int]) -> tuple[WorkedTable, list[MarkedResult]]:
        source, rows, results = self._source, list[Sequence[Cell | Fraction]](), []
        number_of = dict(zip(source.drawn, numbers, strict=True))
        for variable in source.order[:_MOST_VARIABLES]:
            table, values = source.tables[variable], self._schema.variables[variable].values
            picked = values[state[variable]]
            if variable not in number_of:
                rows.append([f"{self._schema.names[variable]} (given)", "", "", picked])
                continue
            given = {parent: only(state[parent]) for parent in table.parents}
            codes = sorted(self._schema.allowed(source.box, variable))
            spans = dict(zip(codes, _intervals(table.numerators[table.row_of(given), codes]), strict=True))
            listed = codes if len(codes) <= _MOST_VALUES else [state[variable]]
            intervals = ", ".join(f"{values[code]} {_interval_text(spans[code])}" for code in listed)
            symbol = table_symbol(self._schema, [variable, *table.parents], given).text
            number = _number(number_of[variable], spans[state[variable]])
            rows.append([symbol, intervals, number, picked])
            results.append(marked.picked(self._schema, variable, state[variable], number, given))
        headings = ["Draw from", "Intervals", "Number", "Value"]
        return WorkedTable.of(headings, self._with_rest(rows, source.order, 4)), results

    def _weight(self, entries: Sequence[Entry]) -> Equation:
        sides: list[list[Token]] = []
        if len(entries) <= _MOST_TERMS:
            sides = [joined(Sign.TIMES, (write(self._schema, e) for e in entries)) for write in (formula, fraction)]
        return equation([Symbol("weight")], *sides, result=product_of(entries), decimal=True)

    def _score_formula(self, variable: int) -> Equation:
        """Such as score(Rain) = P(Rain | Sky) · P(Grass=wet | Sprinkler=on, Rain)."""
        source = self._source
        known = {each: codes for each, codes in source.box.items() if len(codes) == 1}
        tables = [source.tables[each] for each in (variable, *self._source.children[variable])]
        symbols = (table_symbol(self._schema, [table.variable, *table.parents], known) for table in tables)
        return chain([[Symbol(f"score({quoted(self._schema.names[variable])})")], joined(Sign.TIMES, symbols)])

    def _redrawn(
        self, variable: int, state: Sequence[int], number: int
    ) -> tuple[list[Sequence[Cell | Fraction]], list[MarkedResult]]:
        """A row for each value. The random number stands in the row that it picks."""
        own, codes = self._schema.variables[variable], sorted(self._schema.allowed(self._source.box, variable))
        products = []
        for code in codes:
            tried = [*state[:variable], code, *state[variable + 1 :]]
            family = (variable, *self._source.children[variable])
            products.append([_entry(self._source, each, only(tried[each]), tried) for each in family])
        rows: list[Sequence[Cell | Fraction]] = []
        spans, results = dict(zip(codes, _intervals(list(map(product_of, products))), strict=True)), []
        written = _number(number, spans[state[variable]])
        for (code, span), entries in zip(spans.items(), products, strict=True):
            is_picked = code == state[variable]
            if is_picked or len(codes) <= _MOST_VALUES:
                is_written = len(entries) <= _MOST_TERMS and all(entry.is_defined for entry in entries)
                terms = joined(Sign.TIMES, (fraction(self._schema, entry) for entry in entries)) if is_written else []
                value, score = (
                    labels.assignment(own.name, own.values[code]),
                    equation(terms, result=product_of(entries)),
                )
                rows.append([value, score, span[1] - span[0], _interval_text(span), written if is_picked else ""])
                if code != codes[-1] and len(codes) <= _MOST_VALUES:  # the last share is what the others leave
                    results.append(marked.share(value, entries, span[1] - span[0]))
        return rows, [*results, marked.picked(self._schema, variable, state[variable], written)]

    def _with_rest(
        self, rows: list[Sequence[Cell | Fraction]], variables: Sequence[int], columns: int
    ) -> list[Sequence[Cell | Fraction]]:
        others = len(variables) - _MOST_VARIABLES
        return (
            [*rows, [f"and {labels.counted(others, 'more variable')}", *[""] * (columns - 1)]] if others > 0 else rows
        )


def _by_row(samples: Samples, source: ByRow, numbers: Sequence[Sequence[int]]) -> list[Step]:
    schema, probabilities = samples.model.schema, source.probabilities
    ends = np.cumsum(probabilities.numerators)

    def span(row: int) -> tuple[Fraction, Fraction]:
        if row == len(probabilities):
            return 1 - source.spread, Fraction(1)
        end = Fraction(ends[row], probabilities.denominator)
        return end - probabilities[row], end

    steps = []
    if len(probabilities) <= _MOST_ROWS and len(schema.variables) <= _MOST_TERMS:
        values = [variable.labels(column) for variable, column in zip(schema.variables, source.columns, strict=True)]
        rows = [
            [*own, p, _interval_text(span(row))]
            for row, (p, *own) in enumerate(zip(probabilities, *values, strict=True))
        ]
        steps.append(Step("Give each row its interval", (WorkedTable.of([*schema.names, "P", "Interval"], rows),)))
    drawn, results = [], []
    for place, row in enumerate(source.rows_picked(np.array(numbers, dtype=np.int64).reshape(-1, 1)).tolist()):
        number, picked = _number(numbers[place][0], span(row)), sample_text(samples, _state(samples, place))
        is_rejected = not np.isfinite(samples.log_weights[place])
        drawn.append(
            [str(place + 1), number, _interval_text(span(row)), f"{picked} (rejected)" if is_rejected else picked]
        )
        if row < len(probabilities):
            results += marked.picked_row(schema, _state(samples, place), number, place)[:_MOST_VARIABLES]
    note = "The last interval holds the smoothing, and gives any configuration alike." if source.spread else ""
    table = WorkedTable.of(["Sample", "Number", "Interval", "Row"], drawn)
    return [*steps, Step("Take the row in whose interval each number lies", (table,), note, results=results)]


def _fate(samples: Samples, place: int) -> str:
    """Whether the sample counts, where that is in doubt."""
    sampler = samples.sampling.sampler
    if not samples.query.given or product_of(_weight_of(samples, place)) == 0:
        return ""
    has_evidence = samples.counted[place] if sampler is Sampler.FORWARD else np.isfinite(samples.log_weights[place])
    if not has_evidence:
        fate = "Not counted" if sampler is Sampler.FORWARD else "Rejected"
        schema, state = samples.model.schema, _state(samples, place)
        unmet = [event for event in samples.query.given if not has_events(schema, state, (event,))]
        found = (f"{name} is {schema.variable(name).values[state[schema.index[name]]]}" for name in variables_in(unmet))
        return f"{fate}: {labels.listing(list(found), most=4)}."
    return "Kept: it has the evidence." if sampler is Sampler.REJECTION else ""


def _estimate(samples: Samples, shown: int) -> Step:
    remarks = " ".join(samples.remarks)
    if samples.estimates is None:
        note = f"No sample counts, since none fits the evidence. {remarks}".strip()
        return Step("No estimate yet", (), note, results=[marked.counted(samples)])
    targets, lines = samples.likeliest_targets(_MOST_TERMS), list[Equation]()
    names = [Symbol(f"Estimate of {samples.target(row)}") for row in targets]
    results = []
    if samples.sampling.sampler is not Sampler.WEIGHTING:
        kept = Fraction(int(samples.counted.sum()))
        if samples.query.given and not samples.sampling.sampler.fixes_evidence:
            results.append(marked.counted(samples))
        for row, name in zip(targets, names, strict=True):
            count = Fraction(int(samples.tallies[row]))
            division: list[Token] = [Number(count), Sign.OVER, Number(kept)]
            lines.append(equation([name], division, result=count / kept, decimal=True))
            results.append(marked.estimate(samples, row, count, kept))
        among = " with the evidence" if kept < len(samples) else ""
        rule = f"Count among the {labels.counted(int(kept), 'sample')}{among}"
        return Step(rule, tuple(lines), remarks, results=results)

    def added(name: str, is_in: Array) -> Fraction:
        """Exactly, if every weight has been shown."""
        terms = []
        if shown == len(samples):
            places = np.flatnonzero(is_in & np.isfinite(samples.log_weights)).tolist()
            terms = [product_of(_weight_of(samples, place)) for place in places]
            total = sum(terms, Fraction(0))
        else:
            total = Fraction(float(samples.counted[is_in].sum())) * Fraction(exp(samples.log_scale))
        written = joined(Sign.PLUS, map(Number, terms)) if len(terms) <= _MOST_TERMS else []
        lines.append(equation([Symbol(name)], written, result=total))
        results.append(marked.added(name, total))
        return total

    whole = added("All the weight", np.ones(len(samples), dtype=bool))
    for row, name in zip(targets, names, strict=True):
        part = added(f"The weight with {events_text(samples.target(row).event)}", samples.target_of == row)
        lines.append(equation([name], [Number(part), Sign.OVER, Number(whole)], result=part / whole, decimal=True))
        results.append(marked.estimate(samples, row, part, whole))
    rule = "Divide the weight of the samples that have the event by all the weight"
    return Step(rule, tuple(lines), remarks, results=results)


def _exact(samples: Samples) -> str:
    if samples.exact is None:
        return ""
    answers = []
    for row in samples.likeliest_targets(4):
        values = labels.assignments(samples.query.asked, samples.target_values(row))
        answers.append(probability_text(samples.exact[row]) + (f" for {values}" if values else ""))
    return f"The exact answer is {labels.listing(answers)}."


def _state(samples: Samples, place: int) -> list[int]:
    return [int(column[place]) for column in samples.columns]


def _entry(source: ByVariable, variable: int, codes: frozenset[int], state: Sequence[int]) -> Entry:
    table = source.tables[variable]
    return table.entry(codes, {parent: only(state[parent]) for parent in table.parents})


def _intervals(weights: Sequence[Fraction] | Array) -> list[tuple[Fraction, Fraction]]:
    """Values take their intervals from 0, in their order."""
    sums = list(accumulate(weights, initial=0))
    return list(pairwise(Fraction(each) / (sums[-1] or 1) for each in sums))


def _interval_text(span: tuple[Fraction, Fraction]) -> str:
    return f"[{working_text(span[0])}, {working_text(span[1])})" if span[0] < span[1] else "never"


def _number(ticks: int, span: tuple[Fraction, Fraction]) -> str:
    """A typed number in full. Any other to four places, or to as many more as show it to be inside its interval."""
    digits = f"{ticks:012}".rstrip("0") or "0"
    if len(digits) > _TYPED_PLACES:
        digits = next((digits[:n] for n in range(4, 12) if Fraction(f"0.{digits[:n]}") >= span[0]), digits)
    return f"0.{digits}"
