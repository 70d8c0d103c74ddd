"""Running a simulation: the samples with their weights, and what they say of the query."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from nbexplorer.core.basics import budget, labels, limits, progress
from nbexplorer.core.basics.blocks import rows_per_block
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Box, Schema, only
from nbexplorer.core.data.spans import Span
from nbexplorer.core.models import DEFAULT, Model, Models
from nbexplorer.core.models.joint import Joint
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.query import answers
from nbexplorer.core.query.boxes import all_in_bins, boxes_of, check_names, enclosing_box
from nbexplorer.core.query.syntax import Condition, Events, Query
from nbexplorer.core.sampling import gibbs
from nbexplorer.core.sampling.forward import LISTED_ROWS, ByRow, ByVariable, logs_within
from nbexplorer.core.sampling.plan import USUAL_SIZE, RandomNumbers, Sampler, Sampling

MOST_TARGETS = 10_000  # configurations of the asked variables
_BYTES_PER_CELL = 6  # of a sample, while its blocks are joined
_BLOCK = 30_000  # samples; more would not stay in the processor's cache


def most_samples(schema: Schema) -> int:
    return min(limits.ROWS, budget.MEMORY // (len(schema.variables) * _BYTES_PER_CELL))


def model_to_sample(models: Models, key: str | None) -> Model:
    """By default the network if there is one, or else Naive Bayes."""
    if key == Network.key or (key is None and Network.key in models):
        return network_of(models)
    labels.check_choice("model", key or DEFAULT, models)
    return models[key or DEFAULT]


@dataclass(frozen=True, eq=False)
class Samples:
    model: Model
    query: Query  # blank, if nothing is estimated
    sampling: Sampling
    source: ByVariable | ByRow
    columns: Sequence[Array]
    log_weights: Array  # −∞ for a sample that is rejected
    start: Sequence[int] = ()  # the first state of a Gibbs chain
    trap: str = ""  # on zeros that can trap that chain

    def __len__(self) -> int:
        return len(self.log_weights)

    @cached_property
    def weights(self) -> Array:
        """In proportion to the largest, so that they can't all underflow."""
        return np.asarray(np.exp(self.log_weights - self.log_scale))

    @cached_property
    def log_scale(self) -> float:
        largest = float(self.log_weights.max(initial=-math.inf))
        return largest if math.isfinite(largest) else 0.0

    @cached_property
    def counted(self) -> Array:
        """What each sample counts for in an estimate: its weight, if it has the evidence."""
        return np.asarray(self.weights * self._has(self.query.given))

    @cached_property
    def target_of(self) -> Array:
        """The row of the answer that each sample counts toward. Past the last, if it lacks the event."""
        schema, rows = self.model.schema, np.zeros(len(self), dtype=np.intp)
        for name in self.query.asked:
            rows = rows * len(schema.variable(name)) + self.columns[schema.index[name]]
        return np.where(self._has(self.query.event), rows, self.target_count)

    @property
    def target_count(self) -> int:
        return math.prod(len(self.model.schema.variable(name)) for name in self.query.asked)

    def target_values(self, row: int) -> list[str]:
        variables = [self.model.schema.variable(name) for name in self.query.asked]
        codes = np.unravel_index(row, list(map(len, variables))) if variables else ()
        return [variable.values[code] for variable, code in zip(variables, codes, strict=True)]

    def target(self, row: int) -> Query:
        """The query for one row of the answer."""
        values = zip(self.query.asked, self.target_values(row), strict=True)
        conditions = (Condition(name, "in", (value,)) for name, value in values)
        return Query(event=(*conditions, *self.query.event), given=self.query.given)

    @cached_property
    def tallies(self) -> Array:
        """The weight that counts toward each row of the answer."""
        return np.bincount(self.target_of, self.counted, self.target_count + 1)[:-1]

    @property
    def estimates(self) -> Array | None:
        """For each row of the answer. None while no sample has the evidence."""
        total = self.counted.sum()
        return np.minimum(self.tallies / total, 1) if total else None

    @cached_property
    def exact(self) -> Ratios | None:
        """For each row of the answer. None for a network too dense for that, which only samples can answer."""
        try:
            found = answers.answer(self.model, self.query)
        except LimitError:
            return None
        if isinstance(found, answers.Undefined):
            return None
        return Ratios.of([found.value]) if isinstance(found, answers.Probability) else found.probabilities

    def likeliest_targets(self, most: int) -> list[int]:
        """The rows of the answer in their order or, if there are more than `most`, the most probable."""
        if self.target_count <= most:
            return list(range(self.target_count))
        ranking = self.tallies if self.exact is None else self.exact.floats()
        return [int(row) for row in np.argsort(-ranking, kind="stable")[:most]]

    @property
    def kept(self) -> int:
        return int(np.isfinite(self.log_weights).sum())

    @property
    def remarks(self) -> list[str]:
        """Sentences on typed numbers that were too many or too few, and on a trap."""
        typed = len(self.sampling.numbers)
        used = (len(self) + self.sampling.draws_a_start) * self.source.numbers_each
        remark = ""
        if typed > used:
            remark = f"The samples use {used:,} of the {labels.counted(typed, 'given number')}."
        elif 0 < typed < used:
            remark = f"After the {labels.counted(typed, 'given number')}, the rest come from seed {self.sampling.seed}."
        return list(filter(None, [remark, self.trap]))

    def _has(self, events: Events) -> Array:
        return self.model.schema.inside(boxes_of(events, self.model.schema), dict(enumerate(self.columns)))


@lru_cache(maxsize=1)  # the plots and the working are of the same samples
def draw(model: Model, query: Query, sampling: Sampling) -> Samples:
    """With the same seed, more samples continue fewer. The joint's may lack cells outside the query."""
    query = _in_whole_bins(query, model.schema)
    model, sampler = answers.about(model, query.variables), sampling.sampler
    evidence = boxes_of(query.given, model.schema)
    _check_possible(model, evidence)
    source = _source(model, sampling, enclosing_box(evidence))
    size, numbers = _size(sampling, source.numbers_each), RandomNumbers(sampling)
    limits.check(size, most_samples(model.schema), "cases in a sample of this table")
    drawer: ByVariable | ByRow | gibbs.Chain = source
    start, trap = list[int](), ""
    if sampler is Sampler.GIBBS and isinstance(source, ByVariable):
        if sampling.start:
            start = _stated_state(model.schema, source, sampling.start)
        else:
            start = _first_state(model, source, numbers, sampling)
        drawer, trap = gibbs.Chain(source, start), gibbs.trap(source, start)
        drawer.check_time(size)
    block = min(_BLOCK, rows_per_block(len(model.schema.variables)))
    sizes = [min(block, size - first) for first in range(0, max(size, 1), block)]
    parts = [drawer.sample(numbers.take(each, source.numbers_each)) for each in progress.track(sizes)]
    columns = configurations.join(*(own for own, _ in parts))
    log_weights = np.concatenate([own for _, own in parts])
    if sampler is not Sampler.FORWARD:  # an “or” across variables can't be fixed, so every other sampler rejects on it
        log_weights[~model.schema.inside(evidence, dict(enumerate(columns)))] = -math.inf
    return Samples(model, query, sampling, source, columns, log_weights, start, trap)


def _in_whole_bins(query: Query, schema: Schema) -> Query:
    """The query as samples can answer it. They hold bins and no numbers, and estimate a ranking's distribution."""
    check_names(query, schema)
    answers.check_asks_probability(query)
    if query.by:
        raise InputError(f"Samples estimate one group at a time. Give {labels.listing(query.by)} a value.")
    targets = math.prod(len(schema.variable(name)) for name in query.asked)
    limits.check(targets, MOST_TARGETS, "configurations to estimate", "Ask about fewer variables.")
    query = replace(all_in_bins(query, schema), top=None)
    for box in (*boxes_of(query.event, schema), *boxes_of(query.given, schema)):
        for column, codes in box.items():
            if isinstance(codes, Span):
                cut = codes.text(schema.names[column])
                raise InputError(f"{cut} cuts through a bin, and samples hold only bins. Use < or >= with an edge.")
    return query


def _check_possible(model: Model, evidence: Sequence[Box]) -> None:
    """Raises UndefinedError, with the reason, for evidence that no sample could have."""
    with suppress(LimitError):  # a network too dense to tell can still be sampled
        answers.condition(model, evidence)


def _source(model: Model, sampling: Sampling, box: Box) -> ByVariable | ByRow:
    fixes_evidence = sampling.sampler.fixes_evidence
    if isinstance(model, ProductOfTables):  # as the joint of a given network is
        by_row = model.key == Joint.key and not fixes_evidence and model.schema.configuration_count <= LISTED_ROWS
        return ByRow(model, sampling.seed) if by_row else ByVariable(model, box if fixes_evidence else {})
    if fixes_evidence:
        raise InputError(
            f"{sampling.sampler.full_name} needs a table for each variable, and the joint has only whole rows. "
            "Use rejection sampling, or another model."
        )
    return ByRow(model, sampling.seed)


def _size(sampling: Sampling, numbers_each: int) -> int:
    if sampling.size is not None:
        return sampling.size
    if not sampling.numbers:
        return USUAL_SIZE
    for_start = numbers_each if sampling.draws_a_start else 0
    if (given := len(sampling.numbers)) < for_start + numbers_each:
        start = f"The first state takes {for_start:,}, and a" if for_start else "A"
        takes = f"{start} sample takes {labels.counted(numbers_each, 'random number')}"
        raise InputError(f"{takes}, but there {'is' if given == 1 else 'are'} only {given:,}.")
    return (len(sampling.numbers) - for_start) // numbers_each if numbers_each else 1


def _stated_state(schema: Schema, source: ByVariable, start: Events) -> list[int]:
    """The state with these values and the evidence's."""
    boxes = boxes_of(_in_whole_bins(Query(given=start), schema).given, schema)
    if len(boxes) != 1 or any(len(codes) != 1 for codes in boxes[0].values()):
        raise InputError("A starting state gives each variable one value, with commas between.")
    known = {variable: min(codes) for variable, codes in {**source.box, **boxes[0]}.items() if len(codes) == 1}
    if lacking := [schema.names[variable] for variable in source.order if variable not in known]:
        raise InputError(f"The starting state needs a value for {labels.listing(lacking, most=6)}.")
    for variable in source.order:
        table, value = source.tables[variable], schema.box_text({variable: only(known[variable])})
        if known[variable] not in schema.allowed(source.box, variable):
            raise InputError(f"The starting state has {value}, which the evidence rules out.")
        parents = {parent: only(known[parent]) for parent in table.parents}
        if not np.isfinite(logs_within(table, source.box)[table.row_of(parents), known[variable]]):
            given = f" | {schema.box_text(parents)}" if parents else ""
            raise InputError(f"The starting state is impossible, since P({value}{given}) is 0.")
    return [known[variable] if variable in source.order else ABSENT for variable in range(len(schema.variables))]


def _first_state(model: Model, source: ByVariable, numbers: RandomNumbers, sampling: Sampling) -> list[int]:
    """One sample, drawn with the evidence fixed. If the seed's is impossible, a possible one takes its place."""
    columns, log_weights = source.sample(numbers.take(1, source.numbers_each))
    if not np.isfinite(log_weights[0]):
        if sampling.numbers:
            first = labels.counted(source.numbers_each, "number")
            raise InputError(f"The evidence rules out the first state, which comes from the first {first}. Change one.")
        columns = answers.condition(model, [source.box]).sample(1, np.random.default_rng(sampling.seed))
    return [int(column[0]) for column in columns]
