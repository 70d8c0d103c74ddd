"""Saving and copying tables and plots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui import widgets
from nbexplorer.gui.state.store import CHOOSING, Store
from nbexplorer.gui.state.worker import Cancelled
from nbexplorer.gui.widgets import dialogs
from nbexplorer.gui.widgets.pictures import Picture
from nbexplorer.io import export
from nbexplorer.io.files import check_target, replacing
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.weights import filter_text, saying_filter

T = TypeVar("T")
_TABLE_FORMATS = {ending: export.FORMATS[ending] for ending in (".csv", ".xlsx", ".md", ".tex")}
_PLOT_FORMATS = {".png": "PNG", ".svg": "SVG"}


@dataclass(frozen=True)
class TableExport:
    name: str
    make: Callable[[], Sheet]  # called on the worker

    @classmethod
    def of(cls, name: str, sheet: Sheet) -> "TableExport":
        return cls(name, lambda: sheet)


class Drawn(Protocol):
    """A plot, or the graph of a network."""

    def to_picture(self) -> Picture: ...


@dataclass(frozen=True)
class PlotExport:
    name: str
    plot: Drawn


@dataclass(frozen=True)
class FileExport:
    """Something that has file formats of its own."""

    name: str
    formats: dict[str, str]  # their names, by ending
    write: Callable[[Path], Sequence[str]]  # called on the worker; it returns notices, such as of changed names


Export = TableExport | PlotExport | FileExport


def _formats_of(what: Export) -> dict[str, str]:
    if isinstance(what, FileExport):
        return what.formats
    return _TABLE_FORMATS if isinstance(what, TableExport) else _PLOT_FORMATS


class Exporter:
    def __init__(self, parent: QWidget, document: Store[Any]) -> None:
        self._parent, self._document = parent, document

    def fill(self, menu: QMenu, exports: Sequence[Export]) -> None:
        """Add a submenu for each table or plot, with each format that it can be saved or copied in."""
        is_outdated = self._document.is_choosing
        if is_outdated and menu.isEmpty():
            menu.addAction(CHOOSING).setEnabled(False)
        for each in exports:
            submenu = menu.addMenu(widgets.menu_text(each.name))
            submenu.setEnabled(not is_outdated)
            formats = _formats_of(each)
            for ending, name in formats.items():
                widgets.action(submenu, f"Save as {name}…", partial(self.save, each, ending, name))
            if isinstance(each, FileExport):
                continue
            submenu.addSeparator()
            if isinstance(each, PlotExport):
                widgets.action(submenu, "Copy Image", partial(self._copy_image, each))
            else:
                for ending, name in formats.items():
                    text = "Copy for Excel" if ending == ".xlsx" else f"Copy as {name}"
                    widgets.action(submenu, text, partial(self._copy_table, each, ending))
        if not exports:
            menu.addAction("Nothing to export here yet").setEnabled(False)

    def save(self, what: Export, ending: str, format_name: str, source: Path | None = None) -> None:
        """Ask for a file, offering this format first, and write it. `source` is a further file not to replace."""
        path = self.choose(what.name, {ending: format_name, **_formats_of(what)}, source)
        if path is None:
            return
        if isinstance(what, TableExport):
            self.write(path, lambda: export.save(self._sheet(what), path))
        elif isinstance(what, FileExport):
            self.prepare(partial(what.write, path), partial(self._report, path), f"Writing {path.name}…")
        else:
            self.write_bytes(path, self._picture(what).to_bytes(path.suffix.lower()))

    def choose(self, name: str, formats: dict[str, str], source: Path | None = None) -> Path | None:
        """Ask where to export. Return None if the user cancels, or picks `source` or a file that is open."""
        filtered = "" if self._document.filtered_cases is None else " filtered"  # a CSV file has no title to say so
        stem = f"{Path(self._document.title).stem} {name}{filtered}".lower()
        path = dialogs.choose_to_save(self._parent, f"Export {name}", stem, formats)
        try:
            check_target(path, source, *self._document.open_files())
        except InputError as error:
            self._fail(error)
            return None
        return path

    def write(self, path: Path, work: Callable[[], object]) -> None:
        self.prepare(work, lambda _result: self._report(path), f"Writing {path.name}…")

    def prepare(self, work: Callable[[], T], then: Callable[[T], object], title: str = "Preparing the export…") -> None:
        """Pass the result of `work` to `then`. The window waits, so that quitting can't cut an export short."""
        try:
            result = dialogs.wait_for(self._parent, self._document.worker, title, work)
        except InputError as error:
            self._fail(error)
        else:
            then(result)

    def write_bytes(self, path: Path, data: bytes) -> None:
        def work() -> None:
            with replacing(path) as stream:
                stream.write(data)

        self.write(path, work)

    def copy_text(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._document.said.emit("Copied.")

    def _sheet(self, table: TableExport) -> Sheet:
        cases = self._document.filtered_cases
        return table.make() if cases is None else saying_filter(table.make(), cases)

    def _picture(self, plot: PlotExport) -> Picture:
        cases = self._document.filtered_cases
        return plot.plot.to_picture().with_footnote("" if cases is None else filter_text(cases))

    def _report(self, path: Path, notices: Sequence[str] = ()) -> None:
        self._document.said.emit(f"Exported {path}")
        if notices:
            dialogs.ask(self._parent, "Export", "\n\n".join([f"Exported {path.name}.", *notices]))

    def _copy_table(self, table: TableExport, ending: str) -> None:
        self.prepare(lambda: export.as_text(self._sheet(table), ending), self.copy_text)

    def _copy_image(self, plot: PlotExport) -> None:
        QGuiApplication.clipboard().setImage(self._picture(plot).to_image())
        self._document.said.emit("Copied.")

    def _fail(self, error: InputError) -> None:
        if isinstance(error, Cancelled):
            self._document.said.emit("Export cancelled.")
        else:
            dialogs.ask(self._parent, "Export", str(error))
