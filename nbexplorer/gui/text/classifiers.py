"""The three classifiers of the current study: learned once, on the worker, and shared by every panel."""

from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.text.classifier import Classifier, fit
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.costs import cheapest_threshold, learns_threshold
from nbexplorer.core.text.settings import LINEAR, TITLES, Learner, WordOptions
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.verdicts import judge
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.state.store import Store

T = TypeVar("T")


def or_reason(work: Callable[..., T], *arguments: Any) -> T | str:
    """The result of the work, or the message of its InputError.

    A `Live` keeps a result until its arguments change, but would try work that failed again at each key.
    """
    try:
        return work(*arguments)
    except InputError as error:
        return str(error)


class Classifiers(QObject):
    """The classifiers by key. They don't depend on the message, so typing neither waits for them nor restarts them."""

    changed = Signal()

    def __init__(self, widget: QWidget, store: Store[TextStudy]) -> None:
        super().__init__(widget)
        self._store = store
        self._learned: dict[str, Classifier | str] = dict.fromkeys(TITLES, WORKING)
        self._thresholds: dict[str, float | str | None] = dict.fromkeys(TITLES)  # those that are learned
        self._deciding: dict[str, Classifier] = {}
        for key in TITLES:
            keep = partial(self._keep, key)
            Live(widget, store, partial(self._request, key), keep, keep, slow=key == LINEAR)
        for key in TITLES:
            keep_threshold = partial(self._keep_threshold, key)
            Live(widget, store, partial(self._request_threshold, key), keep_threshold, keep_threshold, key == LINEAR)

    def __getitem__(self, key: str) -> Classifier:
        """The classifier of the current study. Raises InputError, with the reason, while there is none."""
        learned, study = self._learned[key], self._store.study
        if isinstance(learned, str):
            raise InputError(learned)
        if (learned.data.corpus, learned.data.options) != (study.corpus, study.words):
            raise InputError(WORKING)
        threshold = self._thresholds[key]
        if not learns_threshold(study, key):
            threshold = None
        elif not isinstance(threshold, float):
            raise InputError(threshold or WORKING)
        # The same object is returned while nothing changes, because a Live tells by that whether to work again.
        last = self._deciding.get(key, learned)
        if last.model is not learned.model or (last.costs, last.learned_threshold) != (study.costs, threshold):
            last = self._deciding[key] = learned.deciding(study.costs, threshold)
        return last

    def follow(
        self,
        widget: QWidget,
        request: Callable[[TextStudy], partial[T]],
        draw: Callable[[T], object],
        blank: Callable[[str], object],
    ) -> Live:
        """A Live whose request may look up classifiers here."""

        def ask(study: TextStudy) -> partial[Any]:
            try:
                return request(study)
            except InputError as error:
                return partial(_refuse, str(error))

        live = Live(widget, self._store, ask, draw, blank)
        self.changed.connect(live.refresh)
        return live

    def _request(self, key: str, study: TextStudy) -> partial[Classifier | str]:
        return partial(or_reason, _ready, study.corpus, study.words, study.learner(key))

    def _keep(self, key: str, learned: Classifier | str) -> None:
        self._learned[key] = learned
        self.changed.emit()

    def _request_threshold(self, key: str, study: TextStudy) -> partial[float | str | None]:
        if not learns_threshold(study, key):
            return partial(_no_threshold)
        learner = study.learner(key)
        return partial(or_reason, cheapest_threshold, study.corpus, study.words, learner, study.trial, study.costs)

    def _keep_threshold(self, key: str, threshold: float | str | None) -> None:
        self._thresholds[key] = threshold
        self.changed.emit()


def _no_threshold() -> float | str | None:
    return None


def _ready(corpus: Corpus, options: WordOptions, learner: Learner) -> Classifier:
    """A classifier that has already judged a message, so that the first key need not wait for its look-up tables."""
    classifier = fit(corpus, options, learner)
    judge(classifier, [""])[0].contributions()
    return classifier


def _refuse(reason: str) -> NoReturn:
    raise InputError(reason)
