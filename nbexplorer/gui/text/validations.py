"""The three classifiers' held-out predictions for the current study."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.text.deciding import learns_threshold
from nbexplorer.core.text.settings import TITLES
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.validation import Validation, hold_out
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.classifiers import Classifiers, or_reason


class Validations(QObject):
    """Each classifier is validated on its own, and the costs are applied afterwards: a new cost trains nothing."""

    changed = Signal()

    def __init__(self, widget: QWidget, store: Store[TextStudy], classifiers: Classifiers) -> None:
        super().__init__(widget)
        self.found: Sequence[Validation] = ()  # those that are ready, under the study's costs
        self._classifiers = classifiers
        self._results: dict[str, Validation | str] = dict.fromkeys(TITLES, WORKING)
        self._waiting = ""
        for key in TITLES:
            keep = partial(self._keep, key)
            Live(widget, store, partial(self._request, key), keep, keep, slow=True)
        self._deciding = classifiers.follow(widget, self._request_decisions, self._show, self._blank)

    @property
    def reasons(self) -> str:
        """Why some of the classifiers have no result."""
        reasons = [result for result in self._results.values() if isinstance(result, str)]
        return " ".join(dict.fromkeys(reasons)) or self._waiting

    def _request(self, key: str, study: TextStudy) -> partial[Validation | str]:
        return partial(or_reason, hold_out, study.corpus, study.words, study.learner(key), study.trial, study.test)

    def _keep(self, key: str, result: Validation | str) -> None:
        if isinstance(result, Validation):  # those of an earlier corpus are about to be replaced
            for old in self._ready():
                if old.corpus is not result.corpus or old.classes != result.classes:
                    self._results[old.key] = WORKING
        self._results[key] = result
        self._deciding.redraw()

    def _ready(self) -> list[Validation]:
        return [result for result in self._results.values() if isinstance(result, Validation)]

    def _request_decisions(self, study: TextStudy) -> partial[list[Validation]]:
        ready, thresholds = self._ready(), {}
        for each in ready:
            if study.test and learns_threshold(study, each.key):
                thresholds[each.key] = self._classifiers[each.key].learned_threshold
        return partial(_decided, ready, study.costs, thresholds)

    def _show(self, found: Sequence[Validation]) -> None:
        self.found, self._waiting = found, ""
        self.changed.emit()

    def _blank(self, reason: str) -> None:
        self.found, self._waiting = (), reason
        self.changed.emit()


def _decided(found: Sequence[Validation], costs: Costs | None, thresholds: dict[str, float | None]) -> list[Validation]:
    return [each.deciding(costs, thresholds.get(each.key)) for each in found]
