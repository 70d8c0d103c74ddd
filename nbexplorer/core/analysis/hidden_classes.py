"""A hidden variable: how many values to give it, and how the cases are shared among those. Any of this may run EM."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.analysis.dependence import MOST_SHOWN, Dependence, dependence
from nbexplorer.core.basics import limits, progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations, gaps
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import NOT_COUNTS, CountTable, Data
from nbexplorer.core.models import Models
from nbexplorer.core.models.expected import Em
from nbexplorer.core.models.learning.em import cases_known, scale_for, to_whole_units
from nbexplorer.core.models.learning.em_fit import EmFit
from nbexplorer.core.models.learning.expectation import Expectation
from nbexplorer.core.models.learning.parameters import EntryLayout
from nbexplorer.core.models.learning.score import bic_of
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.product_of_tables import ProductOfTables

_PAST_THE_BEST = 2  # numbers of classes that are tried after the one with the lowest BIC
MOST_TRIED = 12
_NO_SHARE = 1e-6
_MOST_STEPS, _SETTLED = 1_000, 1e-7  # of EM for variables that were left out; the gain in nats per case that ends it
_RANKED_CONFIGURATIONS = 512  # with more, the parameters are only counted against them


@dataclass(frozen=True, eq=False)
class ClassFit:
    """The fit with one number of classes, over the variables that take part in it."""

    model: ProductOfTables
    variable: int
    em: EmFit
    parameters: int
    identifiable: int  # how many of the parameters such a table can settle
    cases: float  # NaN for probabilities

    @property
    def classes(self) -> int:
        return self.model.schema.sizes[self.variable]

    @property
    def name(self) -> str:
        return self.model.schema.names[self.variable]

    @property
    def is_identifiable(self) -> bool:
        return self.identifiable >= self.parameters

    @property
    def empty(self) -> list[int]:
        """The classes that no case is in."""
        assert self.model.em
        cases = self.em.counts[self.model.em.variables.index(self.variable)].sum(axis=0)
        return np.flatnonzero(cases < _NO_SHARE * cases.sum()).tolist()

    @property
    def bic(self) -> float:
        return bic_of(self.em.log_likelihood, self.parameters, self.cases)

    @property
    def aic(self) -> float:
        return math.nan if math.isnan(self.cases) else 2 * self.parameters - 2 * self.em.log_likelihood


def hidden_column(models: Models, name: str | None = None) -> int:
    """The hidden variable of this name. By default it is the class, if that is hidden, or else the first."""
    hidden = models.schema.hidden
    if name is not None and (column := models.schema.find(name)) in hidden:
        return column
    if name is not None or not hidden:
        raise UndefinedError("There is no hidden class. Add one first, as in --hidden Type=auto.")
    return models.class_column if models.class_column in hidden else min(hidden)


def learner(models: Models, column: int) -> ProductOfTables:
    """The model that speaks for a hidden variable: a network that was drawn to learn it, or else Naive Bayes."""
    table, settings = models.table, models.settings
    candidates: list[ProductOfTables] = [NaiveBayes(table, settings)]
    if settings.arcs:
        candidates.insert(1 if settings.learn else 0, Network(table, settings))
    for model in candidates:
        if column not in model.unlearned:
            model.check_has_data()
            return model
    raise UndefinedError(
        f"No known variable depends on “{table.names[column]}”. Make it the class, or add arcs from it."
    )


def class_fit(models: Models, name: str | None = None) -> ClassFit:
    """The fit with the number of classes that there is now."""
    column = hidden_column(models, name)
    model = learner(models, column)
    in_use = type(model)(models.on_values_in_use().table, model.settings).em  # only to count the parameters of
    assert model.em
    assert in_use
    cases = in_use.cases.select(in_use.variables)
    size = cases_known(cases) if cases.has_sample_size else math.nan
    # A class for each distinct row fits as well as anything can, so any more have nothing to settle them.
    settled = in_use.free_parameters * len(_distinct(cases)) // cases.sizes[in_use.variables.index(column)]
    identifiable = min(_identifiable(in_use), settled)
    return ClassFit(model, column, model.em.fit(), in_use.free_parameters, identifiable, size)


def class_fits(models: Models, name: str | None = None) -> list[ClassFit]:
    """The fit with 1 class, 2 classes and so on until BIC has stopped falling, and with the present number.

    Too many classes are the slow case, since the likelihood is then almost flat. On 100,000 rows of 20 variables, the
    right number takes about a second, and this search about ten.
    """
    column = hidden_column(models, name)
    name, present = models.schema.names[column], models.schema.sizes[column]
    fits: list[ClassFit] = []
    while len(fits) < min(present, MOST_TRIED) or _is_worth_another(fits):
        with progress.portion(len(fits), len(fits) + 1 + _PAST_THE_BEST):
            fits.append(class_fit(models.learned_from(gaps.with_hidden(models.table, name, len(fits) + 1)), name))
    return [*fits, class_fit(models, name)] if present > MOST_TRIED else fits


def _is_worth_another(fits: Sequence[ClassFit]) -> bool:
    if math.isnan(fits[-1].bic) or not fits[-1].is_identifiable:
        return False
    # A fit that is no better and did not converge has found the likelihood flat. Another would be as slow, for nothing.
    past_the_best = _PAST_THE_BEST if fits[-1].em.has_converged else 1
    return len(fits) < min(best_of(fits).classes + past_the_best, MOST_TRIED)


def best_of(fits: Sequence[ClassFit]) -> ClassFit:
    """The one with the lowest BIC, of those that the table can identify."""
    if math.isnan(fits[0].bic):
        raise UndefinedError(f"BIC needs a sample size. {NOT_COUNTS}, or too few: give the number of classes.")
    return min([fit for fit in fits if fit.is_identifiable] or fits[:1], key=lambda fit: fit.bic)


def entropy(fit: ClassFit) -> float:
    """How sharply the cases are sorted: 1 if each is sure of its class, and 0 if any class is as likely as another."""
    if fit.classes == 1:
        return math.nan
    cases = _distinct(fit.model.data.table)
    p = memberships(fit.model, fit.variable, cases)
    nats = -(p * np.log(np.where(p > 0, p, 1))).sum(axis=1)
    return float(1 - np.average(nats, weights=cases.weights) / math.log(fit.classes))


def memberships(model: ProductOfTables, column: int, cases: CountTable) -> Array:
    """P(class | a row's known cells), with rows down and classes across. No row may be impossible."""
    logs = model.log_scores(column, cases.columns, cases.numbers)
    p = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(p / p.sum(axis=1, keepdims=True))


def filled_in(models: Models, names: Collection[str] | None = None) -> Data:
    """The data, with each row split among the values of any hidden variable in `names` by its expected counts.

    So the classes can be cross-tabulated like any variable, even against one in `names` that was left out of the fit.
    """
    wanted = [at for at in sorted(models.schema.hidden) if names is None or models.schema.names[at] in names]
    if not wanted:
        return models.data
    cases, scale = _distinct(models.table), scale_for(models.table)
    for column in wanted:
        classes = cases.sizes[column]
        limits.check(len(cases) * classes, limits.ROWS, "rows times hidden classes")
        model = learner(models, column)
        counts = cases.weights[:, None] * memberships(model, column, cases)
        if others := [at for at in left_out(model) if models.schema.names[at] in (names or ())]:
            groups, _ = configurations.group([cases.columns[at] for at in others], [cases.sizes[at] for at in others])
            counts = _allowing_for(groups, counts)
        codes = np.tile(np.arange(classes), len(cases))
        split = cases.take(np.repeat(np.arange(len(cases)), classes))
        split = replace(split, units=to_whole_units(counts.ravel(), scale), scale=scale)
        cases = split.with_variable(column, cases.variables[column], codes)
        cases = cases.take(cases.units > 0)
    return cases


def against_the_class(models: Models, columns: Collection[int]) -> Iterator[tuple[int, CountTable]]:
    """Each of these variables, with the cases shared among the hidden classes as in its cross-tab with them."""
    names, outside = models.schema.names, left_out(learner(models, models.class_column))
    if inside := [column for column in columns if column not in outside]:
        table = filled_in(models, [models.class_name]).table
        yield from ((column, table) for column in inside)
    for column in progress.track([column for column in columns if column in outside]):
        yield column, filled_in(models, [models.class_name, names[column]]).table


def dependence_with_hidden(models: Models, most: int = MOST_SHOWN) -> Dependence:
    """A variable that was left out of the fit is set against the class, and those in the fit, as in a cross-tab."""
    schema, target = models.schema, models.class_column
    found = dependence(filled_in(models), target, most)
    if target not in schema.hidden:
        return found
    place = {schema.index[name]: at for at, name in enumerate(found.names)}
    outside = [column for column in left_out(learner(models, target)) if column in place]
    inside = [column for column in place if column not in outside and column not in schema.hidden]
    others = [place[column] for column in (*inside, target)]
    for column, table in against_the_class(models, outside):
        own = dependence(table.select([column, *inside, target]), len(others), most)
        for bits, own_bits in ((found.overall, own.overall), (found.within_class, own.within_class)):
            bits[place[column], others] = bits[others, place[column]] = own_bits[0, 1:]
    return found


def left_out(model: ProductOfTables) -> list[int]:
    """The known variables that had no part in the fit."""
    assert model.em
    fitted = set(model.em.variables)
    return [column for column in model.schema.observable if column not in fitted]


def _allowing_for(groups: Array, counts: Array) -> Array:
    """Each row's expected counts in the classes, once its group is evidence too (Bakk and Kuha's two steps).

    Adding up memberships that ignore the group would blur the classes together, and so understate their link with it.
    So EM learns P(group | class), while the classes themselves stay as they were fitted.
    """
    weights = counts.sum(axis=1)
    belief, now, before = (counts / weights[:, None]).T.copy(), counts.T, -math.inf
    for _ in range(_MOST_STEPS):
        progress.report()
        by_group = np.array([np.bincount(groups, each) for each in now])
        in_class = by_group.sum(axis=1, keepdims=True)
        scores = belief * (by_group / np.where(in_class > 0, in_class, 1))[:, groups]
        evidence = scores.sum(axis=0)
        now, height = scores * (weights / evidence), np.average(np.log(evidence), weights=weights)
        if height - before < _SETTLED:
            break
        before = height
    return now.T


def _distinct(table: CountTable) -> CountTable:
    return replace(table.take(table.units > 0), weighting=None).merged(keep_numbers=True)


def _identifiable(em: Em) -> int:
    """In how many directions the parameters can move the distribution of the known variables (Goodman's test).

    That is the rank of the derivatives of each configuration's log probability, which an E step gives.
    """
    cases = em.cases.select(em.variables)
    if em.curves:
        return em.free_parameters
    most = cases.observable_configurations
    if most > _RANKED_CONFIGURATIONS or most <= em.free_parameters:
        return min(em.free_parameters, most - 1)
    every = dict(zip(cases.observable, configurations.every([cases.sizes[at] for at in cases.observable]), strict=True))
    layout = EntryLayout(cases.sizes, tuple(map(tuple, em.parents)))
    expectation = Expectation(layout, [every.get(at, np.full(most, ABSENT)) for at in range(len(cases.sizes))])
    anywhere = layout.m_step(np.random.default_rng(0).exponential(size=(layout.entries, 1)) + 0.1)
    counts, _ = expectation.e_step(anywhere.repeat(most, axis=1), expectation.weighted(np.eye(most)))
    return int(np.linalg.matrix_rank(counts - np.exp(anywhere) * layout.row_totals(counts), tol=1e-11))
