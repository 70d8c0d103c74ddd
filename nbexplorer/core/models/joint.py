"""The joint model: one probability per configuration, stored only for the rows that are listed."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import Self

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array, Ratios, ln
from nbexplorer.core.basics.uncertainty import jeffreys
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.counting import Cases, KnownCases, units_agreeing, where_known
from nbexplorer.core.data.given import BY_CLASS
from nbexplorer.core.data.schema import Box, only, point
from nbexplorer.core.data.table import NO_NUMBERS, CountTable, Data, Numbers
from nbexplorer.core.models.base import NO_DATA, Model
from nbexplorer.core.models.entries import Basis, Entry, Product, Recipe, Sum
from nbexplorer.core.models.independent import Independent
from nbexplorer.core.models.network import AsGiven
from nbexplorer.core.models.restriction import Restriction, Shares, draw
from nbexplorer.core.models.settings import BETA, Settings

_LIST_EVERY_CELL = 1_000  # with more configurations, a listing has only those that occur
_SORTED_CELLS = 5_000_000  # at once
_EVERY_TERM = 8  # with more, a sum leaves out its zeros
_MOST_TERMS = 16  # with more, a sum is stated as one count


class Joint(Model):
    """P(x) = (c + β) / (N + βM): c of the N cases are x, and there are M configurations.

    The cases are those in which a question's variables are known. Until `about` names them, that is every variable.
    """

    key = "joint"
    title = short_title = "Joint"
    assumption = "no assumption"
    formula = "P(event) = the cases in the event ÷ all the cases"
    hue = "blue"
    smoothing = BETA
    why_unlearned = "the joint only counts what was seen."

    def __init__(self, data: Data, settings: Settings, known: frozenset[int] | None = None) -> None:
        super().__init__(data, settings)
        self.table = data.table
        self.beta = settings.joint_alpha
        self._gappy = self.table.with_gaps - self.table.hidden
        self.known = self._gappy if known is None else known  # of the variables that have missing cells
        self._others: dict[frozenset[int], Self] = {}

    @classmethod
    def learn(cls, data: Data, settings: Settings) -> Model:
        if data.has_whole_cases:
            return cls(data, settings)
        if data.is_network:
            return _GivenJoint(data, settings)
        return _UnknownJoint(data, replace(settings, joint_alpha=Fraction(0)))

    def about(self, variables: Iterable[int]) -> Self:
        if not self.unlearned.isdisjoint(variables := list(variables)):
            return super().about(variables)
        if not self._gappy or self.settings.complete_cases:
            return self
        if (known := self._gappy.intersection(variables)) == self.known:
            return self
        if known not in self._others:
            self._others[known] = type(self)(self.data, self.settings, known)
        return self._others[known]

    def cases(self, boxes: Sequence[Box]) -> Cases:
        return _cases(self.table, tuple(tuple(box.items()) for box in boxes), self.known)

    @cached_property
    def known_cases(self) -> KnownCases | None:
        return KnownCases.of(self.table, self.known) if self._gappy else None

    @cached_property
    def sample_size(self) -> Fraction:
        """N."""
        return self.cases([{}]).count if self.known else self.table.total

    @property
    def free_parameters(self) -> int:
        return self.schema.observable_configurations - 1

    @property
    def entry_count(self) -> int:
        return len(self.table)

    @property
    def pseudo_total(self) -> Fraction:
        """βM."""
        return self.beta * self.schema.observable_configurations

    @property
    def denominator(self) -> Fraction:
        """N + βM."""
        return self.sample_size + self.pseudo_total

    @cached_property
    def uniform(self) -> Model:
        """The distribution of the pseudo-counts. They are spread evenly, which is what smoothing makes of no data."""
        return Independent(self.table.take(slice(0)), Settings(alpha=Fraction(1)))

    def parents(self, variable: int) -> Sequence[int]:
        if self.unlearned:
            return [] if variable in self.unlearned else [other for other in self.schema.observable if other < variable]
        return range(variable)

    def restrict(self, boxes: Sequence[Box]) -> Restriction:
        self.check_can_answer()
        if not self.denominator:
            if not self.table.total:
                raise UndefinedError(NO_DATA)
            raise UndefinedError(f"There is no case {self._where_known}. {BETA.remedy}.")
        return _JointWithin(self, boxes)

    def log_scores(self, target: int, columns: Sequence[Array], numbers: Numbers = NO_NUMBERS) -> Array:
        features = [column for column in self.schema.observable if column != target]
        table = self.table.complete if self.settings.complete_cases else self.table
        has_gap = np.min([np.zeros_like(columns[0]), *(columns[feature] for feature in features)], axis=0) == ABSENT
        if not has_gap.any():
            return _logs(table.units_of(columns, target, features), self.beta * table.scale)
        scores = np.empty((len(has_gap), table.sizes[target]))
        scores[has_gap] = self._summing_out_gaps(table, target, features, configurations.take(columns, has_gap))
        if not has_gap.all():
            scores[~has_gap] = self.log_scores(target, configurations.take(columns, ~has_gap))
        return scores

    def log_fitted(self, seen: CountTable) -> Array:
        log_total = math.log(self.denominator.numerator) - math.log(self.denominator.denominator)
        return np.asarray(np.log(seen.weights + float(self.beta)) - log_total)

    def why_zero(self, box: Box) -> str:
        if self.known <= box.keys():
            return self.never(self.schema.box_text(box))
        return f"no case {self._where_known} has {self.schema.box_text(box)}"

    def entries(self) -> Iterator[Entry]:
        """In a large table, one entry with no event stands for each configuration that is not listed."""
        seen = self.table.complete.merged()
        variables = self.schema.observable
        if self.lists_every_cell:
            yield from self._cells(Cases(seen, [{}]), configurations.every([seen.sizes[at] for at in variables]))
            return
        if len(seen) < self.schema.observable_configurations:
            yield self.entry_counting(Fraction(0))
        for row, values in enumerate(zip(*(map(only, seen.columns[at].tolist()) for at in variables), strict=True)):
            yield self._entry(dict(zip(variables, values, strict=True)), seen.count(row), cells=1)

    @property
    def lists_every_cell(self) -> bool:
        return self.schema.observable_configurations <= _LIST_EVERY_CELL

    def entry_counting(self, cases: Fraction) -> Entry:
        """The numbers of any one configuration that has so many cases."""
        return self._entry({}, cases, cells=1)

    def derive(self, box: Box, asked: Collection[int]) -> Recipe:
        cases = self.cases([box])
        cells = math.prod(len(box[at]) if at in box else self.schema.sizes[at] for at in self.schema.observable)
        whole = self._entry(box, cases.count, cells)
        terms = self._terms(box, cases, cells)
        if len(terms) > 1:
            return Sum("Add the matching rows (the joint assumes nothing)", terms, whole)
        return Product("Count the matching rows (the joint assumes nothing)", [whole])

    def interval(self, shares: Shares, level: float) -> tuple[Array, Array]:
        """Jeffreys' interval, from the counts as they are. It is a smoothing of its own, so β plays no part."""

        def counts(boxes: Sequence[Box], listed: int) -> Array:
            cases = self.cases(boxes)
            if not listed:
                return np.array([float(cases.count)])
            return cases.counts(shares.variables[:listed], shares.columns[:listed]).floats()

        return jeffreys(counts(shares.both, len(shares.variables)), counts(shares.given, shares.groups), level)

    def count_of(self, probability: Fraction) -> Fraction | None:
        return None if self.beta or self.table.holds_probabilities else probability * self.denominator

    @property
    def _where_known(self) -> str:
        return where_known([self.schema.names[variable] for variable in sorted(self.known)])

    def _terms(self, box: Box, cases: Cases, cells: int) -> list[Entry]:
        """The configurations within the box, if they are few enough to list, and each case is one of them."""
        if self.known != self._gappy:
            return []
        if cells <= (_MOST_TERMS if self.beta else _EVERY_TERM):
            allowed = [sorted(self.schema.allowed(box, column)) for column in self.schema.observable]
            return list(self._cells(cases, list(np.array(list(product(*allowed))).T)))
        if self.beta or np.count_nonzero(cases.units) > _MOST_TERMS:
            return []
        seen = cases.table.take(cases.rows).take(cases.units > 0).merged()
        return list(self._cells(cases, [seen.columns[at] for at in self.schema.observable]))

    def _cells(self, cases: Cases, columns: Sequence[Array]) -> Iterator[Entry]:
        variables = self.schema.observable
        for count, *codes in zip(cases.counts(variables, columns), *columns, strict=True):
            yield self._entry(point(variables, codes), count, cells=1)

    def _entry(self, box: Box, count: Fraction, cells: int) -> Entry:
        origin = Basis.WEIGHED if self.table.holds_probabilities else Basis.COUNTED
        numbers = count, self.sample_size, self.beta, cells, self.schema.observable_configurations
        return Entry(*numbers, event=box, given={}, origin=origin, known=self.known)

    def _summing_out_gaps(
        self, table: CountTable, target: int, features: Sequence[int], columns: Sequence[Array]
    ) -> Array:
        """A record gets the counts and the pseudo-counts of every configuration that its missing cells could be."""
        logs = _logs(units_agreeing(table, target, features, columns), Fraction(0))
        if not self.beta:
            return logs
        pseudo = np.full(len(logs), math.log(self.beta.numerator * table.scale) - math.log(self.beta.denominator))
        for feature in features:
            pseudo[columns[feature] == ABSENT] += math.log(table.sizes[feature])
        return np.asarray(np.logaddexp(logs, pseudo[:, None]))


def _logs(units: Array, pseudo: Fraction) -> Array:
    """ln(units + pseudo), up to a constant."""
    distinct = np.unique(np.append(0, units[units > 0]))  # with many classes, most are 0
    logs = ln(distinct.astype(object) * pseudo.denominator + pseudo.numerator)
    return np.asarray(logs[np.searchsorted(distinct, units)])


class _UnknownJoint(Joint):
    """Counts by class say nothing of how the features go together."""

    def restrict(self, boxes: Sequence[Box]) -> Restriction:
        raise UndefinedError(f"{BY_CLASS}, which doesn't settle the joint.")

    def entries(self) -> Iterator[Entry]:
        return iter(())


class _GivenJoint(AsGiven):
    """Given probabilities define the joint, so it answers as their network does, and lists every configuration."""

    key, title, short_title = Joint.key, Joint.title, Joint.short_title
    assumption, hue, smoothing = Joint.assumption, Joint.hue, Joint.smoothing

    @cached_property
    def free_parameters(self) -> int:
        return self.schema.configuration_count - 1

    def parents(self, variable: int) -> Sequence[int]:
        return range(variable)

    def entries(self) -> Iterator[Entry]:
        variables, whole = range(len(self.schema.variables)), self.restrict([{}])
        every = product(*map(range, self.schema.sizes))
        while some := list(islice(every, _LIST_EVERY_CELL)):
            for codes, p in zip(some, whole.probabilities(variables, list(np.array(some).T)), strict=True):
                yield Entry.stated(point(variables, codes), {}, p, Basis.PROJECTED)


@lru_cache(maxsize=1)  # a query's answer and its cards ask for the same rows
def _cases(
    table: CountTable, boxes: tuple[tuple[tuple[int, frozenset[int]], ...], ...], known: frozenset[int]
) -> Cases:
    return Cases(table, [dict(box) for box in boxes], known)


class _JointWithin(Restriction):
    """The cases within an event, plus the event's share of the pseudo-counts."""

    def __init__(self, joint: Joint, boxes: Sequence[Box]) -> None:
        self._joint, self.schema = joint, joint.schema
        self._boxes = boxes
        self._cases = joint.cases(boxes)

    @cached_property
    def total(self) -> Fraction:
        pseudo_count = self._joint.pseudo_total * self._uniform.total if self._joint.beta else 0
        return (self._cases.count + pseudo_count) / self._joint.denominator

    def probabilities(self, variables: Sequence[int], columns: Sequence[Array]) -> Ratios:
        counts = self._cases.counts(variables, columns)
        if self._joint.beta:
            counts += self._uniform.probabilities(variables, columns) * self._joint.pseudo_total
        return counts / self._joint.denominator

    def marginals(self, variables: Sequence[int]) -> list[Ratios]:
        counts, total = self._cases.counts_of_each(variables), self.total * self._joint.denominator
        if self._joint.beta:
            spread = self._joint.pseudo_total * self._uniform.total
            counts = [
                own + uniform * spread for own, uniform in zip(counts, self._uniform.marginals(variables), strict=True)
            ]
        return [own / total for own in counts]

    def pairs(self, target: int, variables: Sequence[int]) -> list[Array]:
        """Each pair is counted in the cases that have it, and is all 0 if none does."""
        tables = []
        for variable in progress.track(variables):
            joint, sizes = self._joint.about([*self._joint.known, variable]), self.schema.sizes
            own = self if joint is self._joint else _JointWithin(joint, self._boxes)
            if variable not in joint.unlearned and joint.denominator and own.total:
                tables += Restriction.pairs(own, target, [variable])
            else:
                tables.append(np.zeros((sizes[target], sizes[variable])))
        return tables

    def candidates(self, variables: Sequence[int], count: int, ties: int) -> list[Array]:
        seen = self._cases.table.select(variables).take(self._cases.rows).merged()
        if self._joint.beta and len(self._boxes) > 1:  # pseudo-counts differ between configurations
            seen = seen.take(seen.units > 0)
            seen = replace(seen, units=self.probabilities(variables, seen.columns).numerators)
        best = _most_frequent(seen, count + ties)
        if not self._joint.beta and len(best) >= count:
            return configurations.take(seen.columns, best)
        # An unlisted configuration has pseudo-counts alone, so it can rank only if it does so by those.
        unlisted = self._uniform.candidates(variables, count, ties)
        return configurations.join(configurations.take(seen.columns, best), unlisted)

    def sample(self, size: int, random: np.random.Generator) -> list[Array]:
        cases, table = self._cases, self._cases.table
        listed = int(random.binomial(size, float(cases.count / self._joint.denominator / self.total)))
        parts = [configurations.take(table.columns, slice(0))]
        if listed:
            rows = np.arange(len(table))[cases.rows]
            parts.append(configurations.take(table.columns, rows[draw(cases.units, listed, random)]))
        if listed < size:
            parts.append(self._uniform.sample(size - listed, random))
        return configurations.take(configurations.join(*parts), random.permutation(size))

    @cached_property
    def _uniform(self) -> Restriction:
        return self._joint.uniform.restrict(self._boxes)


def _most_frequent(table: CountTable, most: int) -> Array:
    """The `most` rows with the highest counts above 0, in alphabetical order among equals."""
    least = np.partition(table.units, -most)[-most] if len(table) > most else 0
    rows, best = np.flatnonzero(table.units >= max(1, least)), np.arange(0)
    block = _SORTED_CELLS // len(table.variables)
    for start in range(0, len(rows), block):
        progress.report()
        best = np.concatenate([best, rows[start : start + block]])
        ranks = [variable.ranks[column[best]] for variable, column in zip(table.variables, table.columns, strict=True)]
        best = best[np.lexsort([*reversed(ranks), -table.units[best]])[:most]]
    return best
