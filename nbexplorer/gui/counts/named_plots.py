"""The window's plots by name, drawn by their own views with no window around them."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import shiboken6
from PySide6.QtWidgets import QApplication, QWidget

from nbexplorer.core.analysis.grouping import grouping_asked
from nbexplorer.core.analysis.hidden_classes import hidden_column
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts import tabs
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.classes.view import HOW_MANY, PROFILES, ClassesView
from nbexplorer.gui.counts.views.compare import CompareView
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.state.worker import Worker
from nbexplorer.gui.validation.view import ValidateView
from nbexplorer.gui.widgets.pictures import Picture
from nbexplorer.gui.workspace.exporting import Exporter, PlotExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.io.tables import ReadOptions

_SIZE = 800, 560


class _Place(NamedTuple):
    view: Callable[[Document], View]
    export: str  # as the view's Export menu calls it
    page: str = ""  # of the Validate or Classes view


def _fit(document: Document) -> View:
    return tabs.fit(document, lambda *_: None)


def _cross_tab(document: Document) -> View:
    return tabs.cross_tab(document, Exporter(QWidget(), document))


def _odds_ratios(document: Document) -> View:
    study = document.study
    if not (grouping := grouping_asked(study.schema, study.query)):
        raise InputError('A forest plot needs a query by groups, such as "P(Admitted | Gender, Department)".')
    document.open(replace(study, grouping=grouping), "")
    return _cross_tab(document)


def _validate(document: Document) -> View:
    return tabs.validate(document, ReadOptions, lambda: None)


def _costs(document: Document) -> View:
    study = document.study
    if (classes := len(study.schema.variable(study.class_name))) != 2:
        raise InputError(f"The cost plot is of a threshold between two classes, and {study.class_name} has {classes}.")
    return _validate(document)


def _network(document: Document) -> View:
    network_of(document.study.models)  # which says so if there is none
    return tabs.network(document)


def _classes(document: Document) -> View:
    hidden_column(document.study.models)  # which says so if there is none
    return tabs.classes(document, Exporter(QWidget(), document), lambda: None)


_PLOTS = {
    "compare": _Place(CompareView, "Comparison Plot"),
    "waterfall": _Place(tabs.evidence, "Waterfall"),
    "observe_next": _Place(tabs.evidence, "What to Observe Next"),
    "smoothing": _Place(tabs.evidence, "Smoothing Curve"),
    "dependence": _Place(_fit, "Heat Map"),
    "network": _Place(_network, "Graph"),
    "mosaic": _Place(_cross_tab, "Mosaic"),
    "forest": _Place(_odds_ratios, "Forest Plot"),
    "roc": _Place(_validate, "ROC Plot", "ROC and calibration"),
    "calibration": _Place(_validate, "Calibration Plot", "ROC and calibration"),
    "costs": _Place(_costs, "Cost Plot", "Costs"),
    "learning_curve": _Place(_validate, "Learning Curves", "Learning curves"),
    "profiles": _Place(_classes, "Profile Plot", PROFILES),
    "bic": _Place(_classes, "BIC Plot", HOW_MANY),
}


def svg_of(study: Study, name: str, footnote: str = "") -> str:
    """Raises InputError, with what the view says in its place, if there is no such plot for this study."""
    labels.check_choice("plot", name, _PLOTS)
    owner = QWidget()
    document = Document(owner, Worker(owner), study)
    try:
        view = _PLOTS[name].view(document)
        owner.setLayout(widgets.column(view))
        owner.resize(*_SIZE)
        owner.show()
        return _picture(view, document, name).with_footnote(footnote).to_bytes(".svg").decode()
    finally:
        document.worker.shut_down()
        shiboken6.delete(owner)  # or the garbage collector would take the view apart in any order


def _picture(view: View, document: Document, name: str) -> Picture:
    place = _PLOTS[name]
    if isinstance(view, ValidateView):
        view.pages.chosen.emit(place.page)
    elif isinstance(view, ClassesView):
        view.turn_to(place.page)
    QApplication.processEvents()
    while document.worker.jobs:
        time.sleep(0.005)
        QApplication.processEvents()
    for each in view.exports:
        if isinstance(each, PlotExport) and each.name == place.export:
            return each.plot.to_picture()
    reasons = [plot.message.strip() for plot in view.findChildren(Plot) if plot.isVisible()]
    raise InputError(next(filter(None, reasons), f"The window has no {name} plot for this data."))
