"""Score a File, in either workspace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui import widgets
from nbexplorer.gui.state.worker import Worker
from nbexplorer.gui.widgets import dialogs
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.encoding import report_or_retry
from nbexplorer.gui.workspace.exporting import Exporter, TableExport
from nbexplorer.present.sheet import Sheet

_NOTICES = 6
Score = Callable[[Path, str | None], tuple[Sheet, list[str]]]  # a file in an encoding; also gives notices


@dataclass(frozen=True)
class Scoring:
    """Asks for a file, shows it scored, and offers to save that."""

    parent: QWidget
    worker: Worker
    exporter: Exporter
    score: Score
    describe: Callable[[int], str]  # a heading for that many rows
    score_with_reasons: Score | None = None

    def start(self, endings: Sequence[str], encoding: str | None) -> None:
        if path := dialogs.choose_to_open(self.parent, "Score a file", list(endings)):
            self._read(path, encoding)

    def _read(self, path: Path, encoding: str | None) -> None:
        work = partial(self.score, path, encoding)
        done = partial(self._show, path, encoding)
        failed = partial(report_or_retry, self.parent, f"Can't score {path.name}", partial(self._read, path))
        self.worker.start(path, f"Scoring {path.name}…", work, done, failed, urgent=True)

    def _show(self, path: Path, encoding: str | None, result: tuple[Sheet, list[str]]) -> None:
        sheet, notices = result
        view = SheetView("Scores", compact=True)
        view.keeps_headings_whole = True
        view.show_sheet(sheet)
        view.setMinimumHeight(240)
        heading = widgets.label(f"{self.describe(len(sheet))} {sheet.note}", "strong", wrap=True)
        if len(notices) > _NOTICES:
            notices = [*notices[:_NOTICES], f"… and {len(notices) - _NOTICES} more."]
        notes = widgets.label("\n".join(notices) or "Nothing was skipped.", "muted", wrap=True)
        form = dialogs.Form(self.parent, f"Scores for {path.name}", "Save…", lambda: None, heading, view, notes)
        form.resize(min(1100, self.parent.width() - 60), 480)
        view.horizontalScrollBar().rangeChanged.connect(lambda _, end: view.horizontalScrollBar().setValue(end))
        if self.score_with_reasons:
            form.put_beside_buttons(self._reasons_box(form, view, partial(self.score_with_reasons, path, encoding)))
        if dialogs.run(form):
            self.exporter.save(TableExport.of("Scores", view.sheet or sheet), ".csv", "CSV", source=path)

    def _reasons_box(self, form: dialogs.Form, view: SheetView, work: Callable[[], tuple[Sheet, object]]) -> QCheckBox:
        box, plain = widgets.check("&Reasons", False), view.sheet
        box.setToolTip(widgets.tooltip("Add the values that count most for each prediction, and their weight in bits."))

        def follow(is_wanted: bool) -> None:
            form.problem.hide()
            try:
                view.show_sheet(
                    dialogs.wait_for(form, self.worker, "Finding reasons…", work)[0] if is_wanted else plain
                )
            except InputError as error:
                box.setChecked(False)
                widgets.show_text(form.problem, str(error))

        box.clicked.connect(follow)
        return box
