"""Making the views that the first screen doesn't show. Each is imported only then, so that the window opens sooner."""

from collections.abc import Callable

from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.workspace.view import View
from nbexplorer.io.tables import ReadOptions


def network(document: Document) -> View:
    from nbexplorer.gui.counts.views.network.view import NetworkView

    return NetworkView(document)


def tables(document: Document) -> View:
    from nbexplorer.gui.counts.views.tables import TablesView

    return TablesView(document)


def fit(document: Document) -> View:
    from nbexplorer.gui.counts.views.fit.view import FitView

    return FitView(document)


def evidence(document: Document) -> View:
    from nbexplorer.gui.counts.views.evidence import EvidenceView

    return EvidenceView(document)


def simulate(document: Document) -> View:
    from nbexplorer.gui.counts.views.simulate import SimulateView

    return SimulateView(document)


def validate(document: Document, read_options: Callable[[], ReadOptions], show_evidence: Callable[[], None]) -> View:
    from nbexplorer.gui.counts.views.validate.validator import validate_view

    return validate_view(document, read_options, show_evidence)
