"""What a notebook shows: text that is typeset there, pictures, and the summary of a fit."""

from typing import Any, Self

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import count_text, size_text
from nbexplorer.core.data.counting import cases_noun
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.models import Model, Models
from nbexplorer.core.models.declarations import phrases
from nbexplorer.io.export import html, solutions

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
    cases = f"{count_text(data.table.head_count if data.has_whole_cases else data.total)} {cases_noun(data.table)}"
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
        ]
    )


def _parameters(model: Model) -> str:
    try:
        return size_text(model.free_parameters)
    except InputError as error:  # as when its arcs can't be learned
        return str(error)
