"""The Start from menu, which replaces all of a counted network's arcs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models import learning
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.widgets import dialogs


def fill_start_menu(parent: QWidget, document: Document, menu: QMenu) -> None:
    def start(action: str, change: Callable[[Study], Study]) -> None:
        try:
            study = dialogs.wait_for(parent, document.worker, "Finding the arcs…", partial(change, document.study))
        except InputError as error:
            dialogs.report(parent, "Start from", error)
        else:
            document.apply(action, arc_edits.arranged_afresh(study))

    for title, arcs in (("No Arcs", ()), ("Naive Bayes", arc_edits.naive_bayes_arcs(document.study))):
        widgets.action(menu, title, partial(start, "replace the arcs", partial(arc_edits.with_arcs, arcs=arcs)))
    menu.addSeparator()
    for method, title in learning.METHODS.items():
        learn = partial(arc_edits.with_learned_arcs, method=method)
        widgets.action(menu, title, partial(start, "learn the arcs", learn))
