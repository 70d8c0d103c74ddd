"""The two panels of settings: how words are counted, and how the classifiers learn."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models.declarations import declared
from nbexplorer.core.text.settings import HALVED_PENALTY, LINEAR, Algorithm
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.widgets.refusal import Refusal
from nbexplorer.gui.widgets.smoothing import SmoothingSlider
from nbexplorer.gui.workspace.controls import Controls
from nbexplorer.present.vocabulary import vocabulary_size


class VocabularyPanel(widgets.Panel):
    def __init__(self, store: Store[TextStudy]) -> None:
        super().__init__("Vocabulary")
        words = Controls(self, store, "words")
        self.total = widgets.label(role="muted")
        head = widgets.row(widgets.label("Vocabulary", "title"), None, self.total)
        self.setLayout(widgets.column(head, words.form(), margins=(11, 9, 11, 10)))
        self.first_stop = words.made["lowercase"]
        Live(
            self,
            store,
            lambda study: partial(vocabulary_size, study.corpus, study.words),
            lambda size: self.total.setText(labels.counted(size, "word")),
            self.total.setText,
        )


class LearningPanel(widgets.Panel):
    def __init__(self, store: Store[TextStudy]) -> None:
        super().__init__("Learning")
        self._store = store
        self.alpha = SmoothingSlider(self, declared(TextStudy)["alpha"])
        self.problem = Refusal(self)
        training = Controls(self, store, "training")
        plain = declared(Algorithm)["plain"]
        self.plain = widgets.check(plain.label, False)
        self.plain.setToolTip(widgets.tooltip(plain.about))
        self.plain.clicked.connect(self._choose_plain)
        self._halved = widgets.label(HALVED_PENALTY, "muted")
        head = widgets.row(widgets.label("Linear classifier", "title"), None, self.plain)
        self.start_weights = training.field("start_weights")
        self._start = widgets.holding(
            widgets.row(widgets.label(self.start_weights.accessibleName()), self.start_weights)
        )
        self.linear = widgets.holding(
            widgets.column(head, self._start, training.form(strength=self._halved), spacing=5)
        )
        self._is_training = False
        settings = widgets.column(
            widgets.label("Naive Bayes", "title"),
            widgets.row(self.alpha.label, self.alpha.slider, self.alpha.number, spacing=8),
            self.linear,
            spacing=5,
            margins=(11, 5, 11, 5),
        )
        self.setLayout(widgets.column(widgets.ScrollsDown(settings), margins=(0, 4, 0, 4)))
        self.first_stop = self.alpha.slider
        self._strength = training.made["strength"]
        self.alpha.changed.connect(self._smooth)
        for source in (self.alpha, training):
            source.refused.connect(self.problem.show_at_focus)
        store.changed.connect(self._refresh)
        self._refresh()

    def follow_view(self, is_training: bool) -> None:
        """The linear classifier's settings are shown while it is in use: chosen, or in the Train view."""
        self._is_training = is_training
        self._refresh()

    def _smooth(self, alpha: Fraction, merge: bool) -> None:
        try:
            self._store.apply("change α", replace(self._store.study, alpha=alpha), merge)
        except InputError as error:
            self.problem.show_at_focus(str(error))

    def _choose_plain(self, plain: bool) -> None:
        study = self._store.study
        self._store.apply("change the algorithm", replace(study, training=study.training.as_plain(plain)))

    def _refresh(self) -> None:
        training = self._store.study.training
        self.plain.setChecked(training.is_plain)
        self._start.setVisible(training.is_plain or bool(training.start_weights))
        self._halved.setVisible(training.penalty == "l2")
        self.alpha.show_value(self._store.study.alpha)
        self.linear.setVisible(self._is_training or self._store.study.model == LINEAR)
        self._strength.setEnabled(training.penalty != "none")
        self.problem.hide()
