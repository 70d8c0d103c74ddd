"""The Compare view: Naive Bayes log odds against linear weights, word by word."""

from functools import partial

from nbexplorer.core.text.settings import LINEAR
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.plots.scatter import WordScatter
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.classifiers import Classifiers
from nbexplorer.gui.text.controls import ClassChoice
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.vocabulary import Agreement, agreement


class WordComparisonView(View):
    def __init__(self, store: Store[TextStudy], classifiers: Classifiers) -> None:
        super().__init__()
        self.towards = ClassChoice("The class that words are evidence for", store)
        self.plot = WordScatter("Log odds against weights")
        self.lay_out([None, widgets.label("Evidence for", "muted"), self.towards], self.plot)
        live = classifiers.follow(
            self,
            lambda study: partial(agreement, classifiers[study.generative], classifiers[LINEAR], self.towards.label),
            self._draw,
            self.blank("words", self.plot),
        )
        self.towards.activated.connect(live.refresh)

    def _draw(self, found: Agreement) -> None:
        self.plot.show_agreement(found)
        exports = PlotExport("Comparison Plot", self.plot), TableExport.of("Log Odds and Weights", found.sheet)
        self.offer("words", found.caption, *exports)
