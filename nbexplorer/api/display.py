"""What a notebook shows: text that is typeset there, pictures, and the summary of a fit."""

import math
from typing import Any, Self

from nbexplorer.core.analysis.class_profiles import class_profiles
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import number_text, size_text
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.models import Model, Models
from nbexplorer.core.models.declarations import phrases
from nbexplorer.io.export import html, solutions
from nbexplorer.present.class_profiles import classes_described, measurements_text
from nbexplorer.present.hidden_classes import remarks
from nbexplorer.present.weights import cases_text

_MOST_NAMES = 12


class SolutionText(str):
    """A worked solution as plain text. Jupyter typesets it."""

    _html = ""

    @classmethod
    def of(cls, solution: Solution) -> Self:
        text = cls(solutions.as_text(solution))
        text._html = html.solution_html(solution)
        return text

    def _repr_html_(self) -> str:
        return self._html


class SvgText(str):
    """The text of an SVG file. Jupyter shows the picture."""

    def _repr_svg_(self) -> str:
        return str(self[self.index("<svg") :])

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        """Or the notebook would keep all of the text a second time."""
        printer.text("<SVG plot>")


def summary_html(models: Models) -> str:
    data, target = models.data, models.schema.variables[models.class_column]
    cases = cases_text(data)
    if data.table.filter:
        cases += f" with {data.table.filter.text}"
    size = f"{cases if data.has_sample_size else 'Probabilities'}, in {labels.counted(len(data.names), 'variable')}"
    settings = "; ".join(phrases(models.settings, without=["arcs"]))
    rows = [(model.title, model.key, model.assumption, _parameters(model)) for model in models.values()]
    return html.block(
        [
            html.paragraph(f": {labels.listing(data.names, most=_MOST_NAMES)}.", opening=size),
            html.paragraph(f"The class is {target.name}: {labels.listing(target.values, 'or', most=_MOST_NAMES)}."),
            html.paragraph(settings and f"Settings: {settings}."),
            html.table(("Model", "Key", "Assumes", "Parameters"), rows, (False, False, False, True)),
            *(_hidden_html(models, models.schema.names[column]) for column in sorted(models.schema.hidden)),
        ]
    )


def _hidden_html(models: Models, name: str) -> str:
    try:
        profiles = class_profiles(models, name)
    except InputError as error:  # as when nothing depends on it
        return html.paragraph(str(error))
    fit, sheet = profiles.fit, classes_described(profiles)
    bic = "" if math.isnan(fit.bic) else f"Its BIC is {number_text(fit.bic)}."
    sentences = filter(None, [*remarks(fit), bic, measurements_text(profiles)])
    rows = [[column.text(row) for column in sheet.columns] for row in range(len(sheet))]
    table = html.table([column.heading for column in sheet.columns], rows, (False, True, False))
    return html.paragraph(" ".join(sentences), opening=f"{name} is hidden. ") + table


def _parameters(model: Model) -> str:
    try:
        return size_text(model.free_parameters)
    except InputError as error:  # as when its arcs can't be learned
        return str(error)
