"""The methods of `Fit` that ask its models: queries, their working, beliefs and samples."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import pandas as pd

from nbexplorer.api.answers import answers_frame
from nbexplorer.api.arguments import (
    choose,
    names_in,
    true_or_false,
    warn,
    wrong_type,
)
from nbexplorer.api.display import SolutionText
from nbexplorer.api.fitted import Fitted
from nbexplorer.api.reading import Names
from nbexplorer.core import models
from nbexplorer.core.analysis.simulation import draw_sample
from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.explain.exact_method import ExactMethod, names_in_order
from nbexplorer.core.explain.notation import NOTATIONS
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.query import answers
from nbexplorer.core.query.names import value_named
from nbexplorer.core.query.parser import parse_events
from nbexplorer.core.query.syntax import Condition, Events, Query
from nbexplorer.core.sampling.plan import Sampler, Sampling, read_numbers
from nbexplorer.core.sampling.samples import draw, model_to_sample
from nbexplorer.io import export
from nbexplorer.io.export.simulation import estimate_record
from nbexplorer.present.sheet import Sheet, value_columns
from nbexplorer.present.simulation import sample_sheet

Evidence = str | Mapping[str, object]


class Asking(Fitted):
    def query(self, text: str | Sequence[str], *, interval: float | None = None, exact: bool = True) -> pd.DataFrame:
        """The answers, indexed by model; for several queries, by query and model.

        The columns are any variables asked without a value, then `probability`, its `log10` (which never
        underflows), the exact `fraction`, and `undefined`, which holds the reason where a model has no answer.
        Where cells are missing, `cases` is the number that the joint answers from.
        An `interval` such as 0.95 adds `low` and `high`. With thousands of classes, `exact=False` is much quicker:
        with over 100, Naive Bayes' `fraction` is then only as exact as a float. From normal curves or a large network
        it always is. A question of independence has the columns `independent` and `reason`.
        """
        learned = self._exact_models if true_or_false("exact", exact) else self._models
        if not isinstance(text, list | tuple | pd.Series):
            return answers_frame(learned, self._parsed(text), interval)
        if not len(text):
            raise InputError("There are no queries in the list.")
        frames = [answers_frame(learned, self._parsed(each), interval) for each in text]
        return pd.concat(frames, keys=list(text), names=["query"])

    def explain(
        self,
        text: str,
        *,
        model: str | None = None,
        notation: str | None = None,
        method: str | None = None,
        order: Names = (),
    ) -> str:
        """The worked solution of a query, as plain text, in "fractions", "decimals" or "both".

        The model defaults to Naive Bayes or, where the data is probabilities, to the joint or the network. A `method`,
        "enumeration" or "elimination", or an `order` of elimination, asks for the network's.
        """
        written = None if notation is None else choose(notation, NOTATIONS, "notation")
        query, schema = self._parsed(text), self._models.schema
        names = names_in_order(order, schema) if isinstance(order, str) else names_in("order", order)
        if method is None and not names:
            saved = self._loaded.study.method if self._loaded.study else None
            return SolutionText.of(solve(self._model(model), query, written, saved))
        if model not in (None, Network.key):
            raise InputError("Only the network has a choice of method and of order.")
        stated = ExactMethod.stated(method, names, schema, query)
        return SolutionText.of(solve(network_of(self._models), query, written, stated))

    def simulate(
        self,
        query: str | None = None,
        *,
        model: str | None = None,
        method: str = "forward",
        size: int | None = None,
        seed: int = 0,
        numbers: str | Iterable[float | Fraction] = (),
        start: Evidence = "",
        explain: bool = False,
    ) -> dict[str, Any]:
        """`samples`, a DataFrame with a `weight` for each, and for a query its `estimate` and the `exact` answer.

        `method` is "forward", "rejection", "weighting" or "gibbs", and `numbers` are random numbers to use. The model
        defaults to the network if there is one, or else to Naive Bayes. `explain` adds the `explanation`.
        `start` is the state that Gibbs starts from, written as evidence is.
        """
        sampler = choose(method, {str(each): each for each in Sampler}, "method")
        sampling = Sampling(
            sampler, size, seed, read_numbers(names_in("numbers", numbers)), self._evidence(start, "start")
        )
        chosen, asked = model_to_sample(self._models, model), Query() if query is None else self._parsed(query)
        samples = draw(chosen, asked, sampling)
        warn(samples.remarks, depth=1)
        found = {"samples": export.to_frame(sample_sheet(samples, always_weighted=True)), **estimate_record(samples)}
        if true_or_false("explain", explain):
            found["explanation"] = SolutionText.of(solve(chosen, asked, method=sampling))
        return found

    def beliefs(self, evidence: Evidence = "", *, model: str | None = None) -> pd.DataFrame:
        """The `probability` of each `value` of each `variable`, given evidence such as "Free=Y" or {"Free": "Y"}.

        The model defaults to the network if there is one, and otherwise as in `explain`.
        """
        if model is None and Network.key in self._models:
            model = Network.key
        probabilities = answers.beliefs(self._model(model), self._evidence(evidence))
        return pd.DataFrame({**self._every_value, "probability": probabilities})

    def sample(self, size: int, *, model: str | None = None, given: Evidence = "", seed: int = 0) -> pd.DataFrame:
        """Cases drawn from a model, one per row. `given` is evidence: "Free=Y, Caps=N" or {"Free": "Y"}."""
        limits.check_range("size", size, 0, limits.ROWS, whole=True)
        limits.check_range("seed", seed, 0, limits.SETTING, whole=True)
        drawn = draw_sample(self._model(model), size, seed, self._evidence(given))
        return export.to_frame(Sheet("Sample", value_columns(drawn.variables, drawn.columns)))

    @cached_property
    def _every_value(self) -> dict[str, Any]:
        variables = self._models.schema.variables
        names = [variable.name for variable in variables for _ in variable.values]
        values = [value for variable in variables for value in variable.values]
        return {"variable": pd.Series(names).array, "value": pd.Series(values).array}

    @cached_property
    def _exact_models(self) -> models.Models:
        return self._models.without_rounding()

    def _evidence(self, given: object, keyword: str = "given") -> Events:
        if isinstance(given, Mapping | pd.Series):
            return tuple(_condition(self._models.schema, name, values) for name, values in given.items())
        if given is not None and not isinstance(given, str):
            raise wrong_type(keyword, given, 'text such as "Free=Y, Caps=N", or a dict')
        return parse_events(given, self._models.schema) if given else ()


def _condition(schema: Schema, name: object, values: object) -> Condition:
    """A list of values means any of them."""
    listed = values if isinstance(values, list | tuple | set | frozenset) else [values]
    variable = schema.variables[schema.find(str(name))]
    return Condition(variable.name, "in", tuple(value_named(str(value), variable) for value in listed))
