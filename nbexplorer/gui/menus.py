"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolButton

from nbexplorer.core.insight.handout import handout
from nbexplorer.core.query import reports
from nbexplorer.core.query.answers import answer_each
from nbexplorer.gui import help, theme, widgets
from nbexplorer.gui.exporting import TableExport
from nbexplorer.gui.files.scoring import score_file
from nbexplorer.gui.handout import to_pdf
from nbexplorer.gui.widgets import action
from nbexplorer.io.catalog import TABLES
from nbexplorer.io.reading import ReadOptions
from nbexplorer.io.samples import samples

if TYPE_CHECKING:
    from nbexplorer.gui.window import Window

_Key = QKeySequence.StandardKey
_TABLE_NAMES = {
    "counts": "Counts",
    "parameters": "Parameters of All Models",
    "distribution": "Full Distribution",
    "observed": "Observed Configurations",
}


def build(window: "Window") -> None:
    bar, files, history = window.menuBar(), window.files, window.document.history

    menu = bar.addMenu("&File")
    new = action(menu, "&New…", files.new, _Key.New)
    open_ = action(menu, "&Open…", files.choose_and_open, _Key.Open)
    widgets.live_menu(menu.addMenu("Open &Recent"), files.fill_recent)
    again = action(menu, "&Import Settings…", files.import_again)
    again.setEnabled(False)
    window.document.opened.connect(lambda: again.setEnabled(files.origin is not None))
    menu.addSeparator()
    save = action(menu, "&Save", files.save, _Key.Save)
    action(menu, "Save &As…", files.save_as, "Ctrl+Shift+S")
    menu.addSeparator()
    action(menu, "Score a &File…", partial(_score, window))
    menu.addSeparator()
    action(menu, "&Quit", window.close, "Ctrl+Q")

    menu = bar.addMenu("&Edit")
    undo, redo = history.createUndoAction(menu, "&Undo"), history.createRedoAction(menu, "&Redo")
    undo.setShortcuts(_Key.Undo)
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
    undo.setIconText("Undo")
    redo.setIconText("Redo")
    menu.addActions([undo, redo])
    menu.addSeparator()
    for text, method, key in (
        ("Cu&t", "cut", _Key.Cut),
        ("&Copy", "copy", _Key.Copy),
        ("&Paste", "paste", _Key.Paste),
        ("Select &All", "selectAll", _Key.SelectAll),
    ):
        action(menu, text, partial(_edit_focused, window, method), key, commits=False)
    menu.addSeparator()
    action(menu, "Paste as &New Table", files.paste_as_new, "Ctrl+Shift+V")

    bar.addMenu(window.counts.menu)
    bar.addMenu(window.query.menu)
    _add_view_menu(window, bar.addMenu("&View"))

    menu = bar.addMenu("&Samples")
    menu.setToolTipsVisible(True)
    for sample in samples().values():
        action(menu, sample.title, partial(files.open_sample, sample)).setToolTip(widgets.tooltip(sample.shows))

    widgets.live_menu(bar.addMenu("E&xport"), partial(_fill_export_menu, window))

    menu = bar.addMenu("&Help")
    action(menu, "nbexplorer &Help", partial(help.show_help, window), "F1")
    action(menu, "&About", partial(help.show_about, window))

    buttons = []
    for each in (new, open_, save, undo, redo):
        buttons.append(button := QToolButton())
        button.setDefaultAction(each)
    corner = widgets.holding(widgets.row(*buttons, spacing=2, margins=(0, 0, 4, 0)))
    corner.setParent(bar)
    bar.setCornerWidget(corner)


def _add_view_menu(window: "Window", menu: QMenu) -> None:
    for index, view in enumerate(window.views.views):
        action(menu, view.title, partial(window.views.tabs.setCurrentIndex, index), f"Ctrl+{index + 1}")
    menu.addSeparator()
    action(menu, "&Next Panel", partial(window.focus_panel, 1), "F6")
    action(menu, "&Previous Panel", partial(window.focus_panel, -1), "Shift+F6")
    menu.addSeparator()
    schemes, group = menu.addMenu("&Appearance"), QActionGroup(menu)
    for scheme in theme.SCHEMES:
        choice = group.addAction(action(schemes, scheme, partial(window.set_scheme, scheme)))
        choice.setCheckable(True)
        choice.setChecked(scheme == window.scheme)
    action(menu, "&Reset Layout", window.reset_layout)


def _fill_export_menu(window: "Window", menu: QMenu) -> None:
    study = window.document.study
    models, query = study.models, study.query
    if window.views.current.exports:
        window.exporter.fill(menu, window.views.current.exports)
        menu.addSeparator()
    shown = {each.name.casefold() for each in window.views.current.exports}
    exports = [
        TableExport(name, partial(TABLES[key], models))
        for key, name in _TABLE_NAMES.items()
        if name.casefold() not in shown
    ]
    if not query.is_blank:
        exports.append(TableExport("Answer", lambda: reports.report(models, query, study.model).sheet))
    if study.kept:
        exports.append(TableExport("Kept Queries", lambda: reports.kept_sheet(answer_each(models, study.kept))))
    window.exporter.fill(menu, exports)
    if window.solution.isVisible():
        window.solution.fill_menu(menu.addMenu("Worked Solution"))
    menu.addSeparator()
    action(menu, "&Handout as PDF…", partial(_export_handout, window))


def _score(window: "Window") -> None:
    origin = window.files.origin
    score_file(window, window.document, window.exporter, origin.options if origin else ReadOptions())


def _export_handout(window: "Window") -> None:
    document, exporter = window.document, window.exporter
    if path := exporter.choose("Handout", {".pdf": "PDF"}):
        contents = partial(
            handout, document.study, document.title, document.note, window.compare.request(document.study)
        )
        log = window.compare.log.isChecked()
        exporter.prepare(contents, lambda ready: exporter.write_bytes(path, to_pdf(ready, log)))


def _edit_focused(window: "Window", method: str) -> None:
    """Cut, copy, paste and select go to the focused widget, or to the count table where that takes no text."""
    focused = QApplication.focusWidget()
    target = focused if hasattr(focused, "copy") else window.counts.grid
    if command := getattr(target, method, None):
        command()
