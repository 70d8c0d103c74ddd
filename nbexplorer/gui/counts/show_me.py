"""Help › Show Me: each of the lecture's words leads to the place where the window does it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QMenu

from nbexplorer.core.study import lecture_tasks
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.workspace.views_panel import ViewsPanel


@dataclass(frozen=True)
class _Word:
    name: str
    meaning: str
    view: str = ""  # by default, one that has the worked solution under it
    ask: Callable[[Study], Study] | None = None


_WORDS = (
    _Word("Learning", "estimates a model's probabilities from the counts. These tables are the result.", "Tables"),
    _Word("Evaluation", "gives the probability of a value for every variable.", ask=lecture_tasks.evaluation),
    _Word("Simulation", "draws random cases from the model.", "Simulate"),
    _Word("Marginalization", "sums over the variables that a query leaves out.", ask=lecture_tasks.marginalization),
    _Word("Conditioning", "divides by the probability of the evidence.", ask=lecture_tasks.conditioning),
    _Word("Completion", "finds the most probable values of what is not given.", ask=lecture_tasks.completion),
)


def fill(menu: QMenu, document: Document, views: ViewsPanel) -> None:
    for word in _WORDS:
        widgets.action(menu, word.name, partial(_show, word, document, views))


def _show(word: _Word, document: Document, views: ViewsPanel) -> None:
    if word.ask:
        document.apply(f"show {word.name.lower()}", word.ask(document.study))
    if word.view or not views.current.has_solution:
        views.turn_to(word.view or "Tables")
    document.said.emit(f"{word.name} {word.meaning}")
