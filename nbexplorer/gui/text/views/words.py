"""The Words view: the vocabulary, and the words that are the strongest evidence for a class."""

from functools import partial

from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.plots.ranking import RankingPlot
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.classifiers import Classifiers
from nbexplorer.gui.text.colours import HUES
from nbexplorer.gui.text.controls import ClassChoice
from nbexplorer.gui.text.sheets import TextSheet
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.vocabulary import WordRanking, rank_words


class WordsView(View):
    has_solution = True

    def __init__(self, store: Store[TextStudy], classifiers: Classifiers) -> None:
        super().__init__()
        self.search = widgets.Field("Search the words", "Search the words")
        self.towards = ClassChoice("The class that words are evidence for", store)
        self.table, self.plot = TextSheet("Words"), RankingPlot("The strongest words")
        body = widgets.evenly(self.table, self.plot, weights=(7, 4))
        self.lay_out([self.search, None, widgets.label("Evidence for", "muted"), self.towards], body)
        self.setMinimumHeight(215)  # room for the plot above a caption of three lines
        live = classifiers.follow(
            self,
            lambda study: partial(rank_words, classifiers[study.model], self.towards.label, self.search.text()),
            self._draw,
            self._blank,
        )
        self.search.textChanged.connect(live.refresh)
        self.towards.activated.connect(live.refresh)

    def _draw(self, found: WordRanking) -> None:
        self.table.show_sheet(found.sheet)
        self.table.scrollToTop()
        if found.ranking:
            self.plot.show_ranking(found.title, found.ranking, HUES[found.key])
        else:
            self.plot.show_message("There is no word to plot for this class.")
        self.offer(
            "words", found.caption, TableExport.of("Word Table", found.sheet), PlotExport("Telling Words", self.plot)
        )

    def _blank(self, reason: str) -> None:
        self.table.show_message(reason)
        self.plot.show_message(" ")
        self.offer("words", "")
