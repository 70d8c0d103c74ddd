"""Score a File."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nbexplorer.core import labels
from nbexplorer.core.errors import InputError
from nbexplorer.core.sheet import Sheet
from nbexplorer.gui import dialogs, widgets
from nbexplorer.gui.document import Document
from nbexplorer.gui.exporting import Exporter, TableExport
from nbexplorer.gui.files.import_dialog import ENCODINGS, reason
from nbexplorer.gui.tables import SheetView
from nbexplorer.gui.worker import Cancelled
from nbexplorer.io import scoring
from nbexplorer.io.reading import SUFFIXES, ReadError, ReadOptions


def score_file(parent: QWidget, document: Document, exporter: Exporter, options: ReadOptions) -> None:
    """Ask for a file of new records, show them scored, and offer to save that."""
    if path := dialogs.choose_to_open(parent, "Score a file of new records", list(SUFFIXES)):
        _score(parent, document, exporter, path, scoring.spelling(options))


def _score(parent: QWidget, document: Document, exporter: Exporter, path: Path, options: ReadOptions) -> None:
    models = document.study.models

    def show(result: tuple[Sheet, list[str]]) -> None:
        sheet, notices = result
        view = SheetView("Scored records", compact=True)
        view.show_sheet(sheet)
        view.setMinimumHeight(240)
        about = f"{labels.counted(len(sheet), 'record')}, with each model's prediction of {document.study.class_name}."
        more = [f"… and {len(notices) - 6} more; the Skipped column has them all."] * (len(notices) > 6)
        notes = widgets.label("\n".join([*notices[:6], *more]) or "No value was skipped.", "muted", wrap=True)
        form = dialogs.Form(
            parent, f"Scores for {path.name}", "Save…", lambda: None, widgets.label(about, "strong", True), view, notes
        )
        form.resize(min(1100, parent.width() - 60), 480)
        view.horizontalScrollBar().rangeChanged.connect(lambda _, end: view.horizontalScrollBar().setValue(end))
        if dialogs.run(form):
            exporter.save(TableExport.of("Scores", sheet), ".csv", "CSV")

    def fail(error: InputError) -> None:
        if isinstance(error, ReadError) and error.flag.startswith("--encoding"):
            choice = widgets.Choice("Encoding", list(ENCODINGS))
            if dialogs.run(
                dialogs.Form(
                    parent, "Encoding", "Try again", lambda: None, widgets.label(error.text, wrap=True), choice
                )
            ):
                _score(parent, document, exporter, path, replace(options, encoding=ENCODINGS[choice.currentText()]))
        elif not isinstance(error, Cancelled):
            dialogs.ask(parent, f"Can't score {path.name}", reason(error))

    document.worker.start(
        path, f"Scoring {path.name}…", lambda: scoring.score(models, path, options), show, fail, urgent=True
    )
