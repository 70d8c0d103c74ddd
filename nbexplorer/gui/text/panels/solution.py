"""The worked solution of the message, or of the step that the Train view has just taken."""

from functools import partial

from PySide6.QtCore import QSettings

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.text.settings import LINEAR
from nbexplorer.core.text.solution import solve
from nbexplorer.core.text.step_solution import TrainingStep, solve_step
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.classifiers import Classifiers
from nbexplorer.gui.workspace.exporting import Exporter
from nbexplorer.gui.workspace.solution.panel import SolutionPanel

_LOGS = "Text/logs"


class MessageSolution(SolutionPanel):
    def __init__(self, store: Store[TextStudy], classifiers: Classifiers, exporter: Exporter) -> None:
        super().__init__(exporter, "Text")
        self._store, self.classifiers = store, classifiers
        self._step: TrainingStep | str | None = None
        self.logs = widgets.toggle("Logs", self._choose_logs, "Write each score as a sum of natural logarithms")
        self.logs.setChecked(bool(QSettings().value(_LOGS, False, bool)))
        self.head.insertWidget(self.head.indexOf(self.switch), self.logs)
        self._live = classifiers.follow(self, self._request, self.show_solution, self.show_message)
        store.changed.connect(self._offer_choices)
        self._offer_choices()

    def show_step(self, step: TrainingStep | str | None) -> None:
        """Work out a step of training, or say why there is none. With None, work out the message again."""
        self._step = step
        self._offer_choices()
        self._live.refresh()

    def _request(self, study: TextStudy) -> partial[Solution]:
        if isinstance(self._step, str):
            raise InputError(self._step)
        if self._step:
            return partial(solve_step, self._step)
        return partial(solve, self.classifiers[study.model], study.message, self.logs.isChecked())

    def _choose_logs(self) -> None:
        QSettings().setValue(_LOGS, self.logs.isChecked())
        self._live.refresh()

    def _offer_choices(self) -> None:
        """The linear classifier's working has neither fractions nor products."""
        for control in (self.logs, self.switch):
            control.setVisible(self._store.study.model != LINEAR and self._step is None)
