"""A measurement's histogram with its controls: small on its card, or enlarged in a window of its own."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from nbexplorer.core.analysis.histogram import Histogram, histograms
from nbexplorer.core.data import bins, measurements
from nbexplorer.core.study import clicks, measurement_edits
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.plots.histogram import HOW_TO, HistogramPlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets import dialogs
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.exporting import Export, Exporter, PlotExport, TableExport
from nbexplorer.present.histogram import brief_note, curves_sheet, cut_note, histogram_caption, histogram_sheet

_BINS, _CURVE = "Bins", "Curve"
_BY_N, _BY_N_LESS_1 = "n", "n − 1"
_SMALL_HEIGHT = 92


class Measurement(QWidget):
    """What both sizes have. It knows its variable by name, as the columns may change before a new result comes."""

    def __init__(self, document: Document, is_large: bool) -> None:
        super().__init__()
        self._document = document
        self.plot = HistogramPlot(has_scale=is_large)
        self.number = widgets.Field("Number", "number")
        self.number.setClearButtonEnabled(True)
        self.kind = widgets.Segments("Model", (_BINS, _CURVE))
        self.kind.buttons[_BINS].setToolTip("Every model counts the cases in each bin")
        self.kind.buttons[_CURVE].setToolTip("Naive Bayes fits a normal curve in each class")

        # Qt merges no step into one that is marked clean, so each drag is a step of its own.
        self.plot.gesture_bounded.connect(document.history.setClean)
        self.plot.number_set.connect(self._set_number)
        self.plot.ruled_out.connect(self._rule_out)
        self.plot.edge_moved.connect(partial(self._set_edges, "move an edge of", True))
        self.plot.edges_set.connect(partial(self._set_edges, "change the edges of", False))
        self.number.editingFinished.connect(self._take_typed_number)
        self.number.textEdited.connect(self._take_back_if_empty)
        self.kind.chosen.connect(self._choose_kind)

    def show_histogram(self, histogram: Histogram) -> None:
        study = self._document.study
        number = clicks.number_of(study, study.schema.index[histogram.name])
        self.plot.show_histogram(histogram, number)
        if not (self.number.hasFocus() and self.number.isModified()):  # a late result must not undo typing
            self.number.setText("" if number is None else bins.float_text(number))
        self.number.setAccessibleName(f"{histogram.name}: number")
        self.kind.rename(histogram.name)
        self.kind.choose(_BINS if histogram.curves is None else _CURVE)
        self.kind.setEnabled(bool(histogram.class_name))

    def cut_by_class(self) -> None:
        self._change("cut", lambda study, column: self._cut(study, [column]))

    def _cut(self, study: Study, columns: list[int]) -> Study:
        work = partial(measurement_edits.cut_by_class, study, columns)
        cut = dialogs.wait_for(self, self._document.worker, "Cutting by the class…", work)
        if len(columns) == 1:
            self._document.said.emit(cut_note(histograms(cut.table, cut.settings, tuple(columns))[columns[0]]))
        return cut

    def _change(self, action: str, change: Callable[[Study, int], Study], merge: bool = False) -> None:
        """Apply a change to this measurement, or say in the status bar why it can't be made."""
        document, name = self._document, self.plot.histogram.name
        column = document.study.schema.index.get(name)
        if column is not None and column in document.study.schema.measured:
            document.attempt(lambda: document.apply(f"{action} {name}", change(document.study, column), merge))

    def _set_number(self, number: float | None) -> None:
        if number is None:
            self._change("clear", partial(clicks.set_number, number=None))
        else:
            self._change("move the marker of", partial(clicks.set_number, number=number), merge=True)

    def _rule_out(self, number: float) -> None:
        def change(study: Study, column: int) -> Study:
            variable = study.schema.variables[column]
            value = bins.holding(number, variable.values)
            return study if value is None else clicks.click(study, column, variable.codes[value], rule_out=True)

        self._change("rule out a bin of", change)

    def _set_edges(self, action: str, merge: bool, edges: list[float]) -> None:
        self._change(action, partial(measurement_edits.with_edges, edges=edges), merge)

    def _take_typed_number(self) -> None:
        if self.number.isModified():
            self.number.setModified(False)
            self._change("type a number for", partial(clicks.set_typed, text=self.number.text()))

    def _take_back_if_empty(self, text: str) -> None:
        if not text:
            self.number.setModified(False)
            self._set_number(None)

    def _choose_kind(self, kind: str) -> None:
        wanted = kind == _CURVE
        self._change("change the model of", lambda study, at: measurement_edits.with_curves(study, [at], wanted))

    def _divide_by_n_less_1(self, wanted: bool) -> None:
        self._document.apply(
            "change the variance", measurement_edits.with_sample_variance(self._document.study, wanted)
        )


class SmallMeasurement(Measurement):
    enlarged = Signal(object)  # the histogram

    def __init__(self, document: Document) -> None:
        super().__init__(document, is_large=False)
        self.plot.setFixedHeight(_SMALL_HEIGHT)
        self.number.setMinimumWidth(60)
        self.enlarge = widgets.button("Enlarge", lambda: self.enlarged.emit(self.plot.histogram), "link")
        self.more = widgets.menu_button("•••", self._fill_menu, role="more")
        self.note = widgets.Paragraph("note", most_lines=4, most_lines_if_short=4)
        controls = widgets.row(self.number, self.kind, self.enlarge, self.more, spacing=4, margins=(6, 0, 0, 0))
        note = widgets.row(self.note, margins=(6, 0, 0, 0))
        self.setLayout(widgets.column(self.plot, controls, note, spacing=2, margins=(0, 0, 0, 2)))

    @property
    def tab_stops(self) -> list[QWidget]:
        return [self.plot, self.number, *self.kind.buttons.values(), self.enlarge, self.more]

    def show_histogram(self, histogram: Histogram) -> None:
        super().show_histogram(histogram)
        self.enlarge.setAccessibleName(f"Enlarge {histogram.name}")
        self.more.setAccessibleName(f"More for {histogram.name}")
        widgets.show_text(self.note, brief_note(histogram, self.plot.number))

    def _fill_menu(self, menu: QMenu) -> None:
        histogram = self.plot.histogram
        widgets.action(menu, "&Cut by Class", self.cut_by_class).setEnabled(bool(histogram.class_name))
        widgets.action(menu, "&Add an Edge", self.plot.add_edge)
        removal = menu.addMenu("&Remove an Edge")
        removal.setEnabled(bool(histogram.edges))
        for index, edge in enumerate(histogram.edges[:30]):
            widgets.action(removal, bins.float_text(edge), partial(self.plot.remove_edge, index))
        menu.addSeparator()
        divide = partial(self._divide_by_n_less_1, not histogram.is_sample_variance)
        divisor = widgets.action(menu, "&Divide Variances by n − 1", divide)
        divisor.setCheckable(True)
        divisor.setChecked(histogram.is_sample_variance)
        menu.addSeparator()
        for text, action, change in (
            ("Cur&ves for All Measurements", "fit curves", partial(measurement_edits.with_curves, wanted=True)),
            ("&Bins for All Measurements", "count bins", partial(measurement_edits.with_curves, wanted=False)),
            ("Cut A&ll by Class", "cut all by class", self._cut),
        ):
            widgets.action(menu, text, partial(self._change_all, action, change))

    def _change_all(self, action: str, change: Callable[[Study, list[int]], Study]) -> None:
        document, study = self._document, self._document.study
        document.attempt(lambda: document.apply(action, change(study, measurements.numeric_columns(study.table))))


class LargeMeasurement(Measurement):
    def __init__(self, document: Document) -> None:
        super().__init__(document, is_large=True)
        self._exporter = Exporter(self, document)
        self.plot.setMinimumHeight(150)
        self.number.setFixedWidth(110)
        self.divisor = widgets.Segments("Variance divides by", (_BY_N, _BY_N_LESS_1))
        self._variance = widgets.holding(widgets.row(widgets.label("Variance ÷", "muted"), self.divisor))
        self.edges = widgets.Field("Edges", "none: one bin")
        self.cut = widgets.button("Cut by class", self.cut_by_class, tip="Fayyad and Irani's MDL method")
        self.curves = SheetView("Normal curves", compact=True)
        self.caption = widgets.Paragraph("muted", most_lines=4, most_lines_if_short=4)
        how_to = widgets.Paragraph("note", most_lines=3, most_lines_if_short=3)
        how_to.setText(HOW_TO)
        export = widgets.menu_button("Export", lambda menu: self._exporter.fill(menu, self.exports()))
        layout = widgets.column(
            widgets.row(self.number, self.kind, self._variance, None, export),
            self.plot,
            widgets.row(widgets.label("Edges", "muted"), self.edges, self.cut),
            self.curves,
            self.caption,
            how_to,
            margins=(12, 10, 12, 10),
        )
        layout.setStretchFactor(self.plot, 1)
        self.setLayout(layout)
        self.divisor.chosen.connect(lambda divisor: self._divide_by_n_less_1(divisor == _BY_N_LESS_1))
        self.edges.editingFinished.connect(self._take_typed_edges)

    def show_histogram(self, histogram: Histogram) -> None:
        super().show_histogram(histogram)
        self.edges.setText(", ".join(map(bins.float_text, histogram.edges)))
        self.cut.setEnabled(bool(histogram.class_name))
        self.divisor.choose(_BY_N_LESS_1 if histogram.is_sample_variance else _BY_N)
        self.caption.setText(histogram_caption(histogram))
        for part in (self._variance, self.curves):
            part.setVisible(histogram.curves is not None)
        if histogram.curves is not None:
            self.curves.show_sheet(curves_sheet(histogram))
            self.curves.setFixedHeight((1 + min(4, len(histogram.classes))) * self.curves.row_height + 4)

    def exports(self) -> list[Export]:
        histogram = self.plot.histogram
        exports: list[Export] = [
            PlotExport("Histogram", self.plot),
            TableExport("Histogram Table", partial(histogram_sheet, histogram)),
        ]
        if histogram.curves is not None:
            exports.append(TableExport("Normal Curves", partial(curves_sheet, histogram)))
        return exports

    def _take_typed_edges(self) -> None:
        if self.edges.isModified():
            self.edges.setModified(False)
            self._change("type the edges of", partial(measurement_edits.with_typed_edges, text=self.edges.text()))


class MeasurementWindow(QDialog):
    """It floats over the main window, whose answers follow it and whose shortcuts still work."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, Qt.WindowType.Tool)
        self._name = ""
        self.measurement = LargeMeasurement(document)
        self.setLayout(widgets.column(self.measurement))
        self.resize(620, 470)
        self._live = Live(self, document, self._request, self._draw, self._blank)
        document.opened.connect(self.close)

    def enlarge(self, histogram: Histogram) -> None:
        self._name = histogram.name
        self.setWindowTitle(histogram.title)
        self.measurement.show_histogram(histogram)
        self.show()
        self._live.redraw()
        self.activateWindow()
        self.measurement.plot.setFocus()

    def _request(self, study: Study) -> partial[Histogram | None]:
        return partial(_histogram_named, study, self._name)

    def _draw(self, histogram: Histogram | None) -> None:
        if histogram is None:
            self.close()
        else:
            self.setWindowTitle(histogram.title)
            self.measurement.show_histogram(histogram)

    def _blank(self, reason: str) -> None:
        self.measurement.caption.setText(reason)


def _histogram_named(study: Study, name: str) -> Histogram | None:
    """Return None if an edit has renamed or removed the measurement."""
    columns = tuple(column for column in study.schema.measured if study.schema.names[column] == name)
    return next(iter(histograms(study.cases.table, study.settings, columns).values()), None)
