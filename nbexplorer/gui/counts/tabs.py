"""Which views go with which kind of data. Each is imported only when it is made, so that the window opens sooner."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from nbexplorer.core.study.first_look import DataKind
from nbexplorer.core.study.state import Study
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.workspace.exporting import Exporter
from nbexplorer.gui.workspace.view import View
from nbexplorer.io.project import Origin
from nbexplorer.io.tables import ReadOptions

if TYPE_CHECKING:
    from nbexplorer.gui.counts.views.classes.view import ClassesView
    from nbexplorer.gui.counts.views.cross_tab.view import CrossTabView

CLASSES, NETWORK, CROSS_TAB = "Classes", "Network", "Cross-tab"

# From left to right. Of those that a study has, the first four are in sight, and the rest are under More.
ORDER = {
    DataKind.COUNTS: (NETWORK, "Compare", "Tables", CROSS_TAB, "Evidence", "Fit", "Simulate", "Validate"),
    DataKind.RECORDS: (NETWORK, CROSS_TAB, "Validate", "Evidence", "Compare", "Tables", "Fit", "Simulate"),
    DataKind.NETWORK: (NETWORK, "Tables", "Simulate", "Evidence", "Compare", "Fit", CROSS_TAB),
}
_ONLY_IF: dict[str, Callable[[Study], bool]] = {
    CLASSES: lambda study: bool(study.schema.hidden),
    NETWORK: lambda study: study.has_network,
    "Validate": lambda study: study.data.has_whole_cases,
}


def titles(kind: DataKind, study: Study) -> list[str]:
    offered = [title for title in (CLASSES, *ORDER[kind]) if title not in _ONLY_IF or _ONLY_IF[title](study)]
    has_no_truth = study.schema.index[study.class_name] in study.schema.hidden  # so Validate can only say that
    return sorted(offered, key=lambda title: has_no_truth and title == "Validate")


def classes(document: Document, exporter: Exporter, origin: Callable[[], Origin | None]) -> "ClassesView":
    from nbexplorer.gui.counts.views.classes.view import ClassesView

    return ClassesView(document, exporter, origin)


def network(document: Document) -> View:
    from nbexplorer.gui.counts.views.network.view import NetworkView

    return NetworkView(document)


def tables(document: Document) -> View:
    from nbexplorer.gui.counts.views.tables import TablesView

    return TablesView(document)


def cross_tab(document: Document, exporter: Exporter) -> "CrossTabView":
    from nbexplorer.gui.counts.views.cross_tab.view import CrossTabView

    return CrossTabView(document, exporter)


def fit(document: Document, show_cross_tab: Callable[[str, str, str | None], object]) -> View:
    from nbexplorer.gui.counts.views.fit.view import FitView

    return FitView(document, show_cross_tab)


def evidence(document: Document) -> View:
    from nbexplorer.gui.counts.views.evidence import EvidenceView

    return EvidenceView(document)


def simulate(document: Document) -> View:
    from nbexplorer.gui.counts.views.simulate import SimulateView

    return SimulateView(document)


def validate(document: Document, read_options: Callable[[], ReadOptions], show_evidence: Callable[[], None]) -> View:
    from nbexplorer.gui.counts.views.validate.validator import validate_view

    return validate_view(document, read_options, show_evidence)
