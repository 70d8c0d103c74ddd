"""The Fit view: the pairs of variables and, while the study has some, two groups compared."""

from dataclasses import replace

from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.fit.groups import GroupsPage
from nbexplorer.gui.counts.views.fit.pairs import PairsPage
from nbexplorer.gui.workspace.exporting import Export
from nbexplorer.gui.workspace.view import View

_PAIRS, _FOREST, _RATES = "Pairs", "Forest plot", "Rates"


class FitView(View):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._grouping = document, document.study.grouping
        self.pages = widgets.Segments("Page", [_PAIRS, _FOREST, _RATES])
        self.remove = widgets.button("Remove comparison", self._remove_groups, "link")
        # This comes before the pages' own connections, so that the groups are hidden once there are none to compare.
        document.changed.connect(self._follow_grouping)
        self.pairs, self.groups = PairsPage(document), GroupsPage(document)
        self.caption = self.pairs.caption
        self._switch = widgets.holding(widgets.row(self.pages, None, self.remove))
        self.setLayout(widgets.column(self._switch, self.pairs, self.groups, margins=(10, 8, 10, 8)))

        self.pages.chosen.connect(self._turn_to)
        self.pairs.groups_wanted.connect(self._start_on_groups)
        self._turn_to(_FOREST if self._grouping else _PAIRS)

    @property
    def exports(self) -> list[Export]:
        return self.pairs.exports if self.pages.current == _PAIRS else self.groups.exports

    def fit_height(self) -> None:
        self.pairs.fit_height()

    def _follow_grouping(self) -> None:
        """Turn to the groups when they change, as by Undo, and back to the pairs when they are gone."""
        before, self._grouping = self._grouping, self._document.study.grouping
        if self._grouping is None:
            self._turn_to(_PAIRS)
        elif self._grouping != before and self.pages.current == _PAIRS:
            self._turn_to(_FOREST)

    def _turn_to(self, page: str) -> None:
        self.pages.choose(page)
        self._switch.setVisible(self._grouping is not None)
        self.groups.show_table(page == _RATES)
        shown, hidden = (self.pairs, self.groups) if page == _PAIRS else (self.groups, self.pairs)
        hidden.hide()
        shown.show()

    def _start_on_groups(self) -> None:
        self._turn_to(_FOREST)
        self.groups.outcome.variable.setFocus()

    def _remove_groups(self) -> None:
        self._document.apply("remove the comparison of groups", replace(self._document.study, grouping=None))
