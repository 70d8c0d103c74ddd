"""Export › Handout for a table or a network."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics import labels
from nbexplorer.core.models import title_of
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document, EmStep
from nbexplorer.gui.counts.views.compare import CompareView
from nbexplorer.gui.paper import pages
from nbexplorer.gui.paper.form import Ticks, refusal, section
from nbexplorer.gui.paper.handout import handout_pages
from nbexplorer.gui.paper.handout_form import NO_MODEL, HandoutForm
from nbexplorer.present.handout import Detail, Handout, handout


class CountsHandout(HandoutForm):
    """The plot is the one that the Compare view shows."""

    def __init__(self, parent: QWidget, document: Document, compare: CompareView) -> None:
        self._document, self._compare = document, compare
        self.queries = Ticks("Queries", most_rows=6)
        self.plot = widgets.check("The comparison plot", True)
        self.em = widgets.check("", True)
        super().__init__(parent, document, [section("Queries"), self.queries, self.em], self.plot, None)
        self.em.toggled.connect(self.live.refresh)
        self.queries.changed.connect(self.live.refresh)
        self.plot.toggled.connect(self.live.refresh)

    def run(self) -> None:
        study = self.store.study
        self.queries.offer([str(query) for query in study.queries_to_print])
        self.models.offer([title_of(key) for key in study.available], [title_of(key) for key in study.models])
        self.em.setVisible(self._em_steps is not None)
        if self._em_steps:
            self.em.setText(f"EM by hand: {labels.counted(self._em_steps.number, 'step')}")
        super().run()

    @property
    def _em_steps(self) -> EmStep | None:
        """Those up to the step in sight, and at least one."""
        step = self._document.em_step
        return step._replace(number=max(1, step.number)) if step else None

    def request(self, study: Study) -> partial[Handout]:
        if not self.models.ticked:
            return refusal(NO_MODEL)
        study = study.showing([study.available[row] for row in self.models.ticked])
        self.plot.setEnabled(self.detail is not Detail.QUESTIONS)  # its bars may be the answers
        comparison = self._compare.request(study) if self.plot.isEnabled() and self.plot.isChecked() else None
        ticked = [study.queries_to_print[row] for row in self.queries.ticked]
        title, note = self.title.text(), self.store.note
        steps = self._em_steps if self.em.isChecked() else None
        return partial(handout, study, title, note, comparison, ticked, self.detail, self._document.method, steps)

    def pages_of(self, handout: Handout) -> list[pages.Page]:
        return handout_pages(handout, self._compare.log.isChecked())
