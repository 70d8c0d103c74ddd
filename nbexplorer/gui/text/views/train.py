"""The Train view: gradient descent, a step at a time or as a run."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.plots.lines import Chart, LinePlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.colours import curves, spots
from nbexplorer.gui.text.controls import mislabel_control
from nbexplorer.gui.text.sheets import TextSheet
from nbexplorer.gui.workspace.controls import Controls
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.training import LastStep, Snapshot, TrainingRun

_NO_STEP = "Press Step to see one step worked out. For one example at a time, tick Plain SGD."
_FRAME = 30  # milliseconds between the strides of a run, so that a quick one can be watched


def _request(study: TextStudy) -> partial[TrainingRun]:
    return partial(TrainingRun, study.corpus, study.words, study.training, study.trial)


class TrainView(View):
    """Loss curves and the latest step. The run is not saved in the study: the settings and the seed decide it."""

    has_solution = True
    step_shown = Signal(object)  # the TrainingStep to work out, or why there is none; None once the view is left

    def __init__(self, store: Store[TextStudy]) -> None:
        super().__init__()
        self._store = store
        self._run: TrainingRun | None = None
        self.snapshot: Snapshot | None = None
        self._steps_to_retake = 0
        self.running = False
        self.step = widgets.button("Step", self._step, tip="Take one batch, and work out what it changes.")
        self.play = widgets.button("Run", lambda: self._set_running(not self.running))
        self.play.setMinimumWidth(62)
        self.reset = widgets.button("Reset", self._reset, tip="Go back to before the first step.")
        self.plot, self.step_title = LinePlot("Loss curves"), widgets.Line("section")
        self.batch, self.moved = TextSheet("The documents of the step"), TextSheet("The weights that moved")
        self._tables = tables = widgets.evenly(self.batch, self.moved, weights=(6, 7))
        body = widgets.column(self.plot, self.step_title, tables)
        for part, stretch, least_height in ((self.plot, 3, 140), (tables, 2, 100)):
            part.setMinimumHeight(least_height)
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            body.setStretchFactor(part, stretch)
        mislabel = mislabel_control(Controls(self, store, "trial"))
        self.lay_out([self.step, self.play, self.reset, None, mislabel], widgets.ScrollsDown(body))
        self._timer = QTimer(self, singleShot=True, interval=_FRAME)
        self._timer.timeout.connect(self._stride)
        self._live = Live(self, store, _request, self._begin, self._blank)

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_running(False)

    def showEvent(self, event: QShowEvent) -> None:
        self._offer_step()

    def progress(self) -> Snapshot | None:
        return self.snapshot

    def resume(self, progress: Snapshot) -> None:
        self.snapshot, self._steps_to_retake = progress, progress.steps

    def _offer_step(self) -> None:
        step = self.snapshot.step.numbers if self.snapshot and not self.running else None
        self.step_shown.emit((step or _NO_STEP) if self.isVisible() else None)

    def _begin(self, run: TrainingRun) -> None:
        self._blank("")
        self._run = run
        self._draw(run.first)
        steps, self._steps_to_retake = self._steps_to_retake, 0
        if steps:
            self._advance(steps)

    def _blank(self, reason: str) -> None:
        self._run = self.snapshot = None
        self._set_running(False)
        self._store.worker.drop(self)
        self.plot.show_message(reason)
        self._show_step(LastStep(), "")
        self.offer("run", "")
        self._enable(False)

    def _reset(self) -> None:
        self._live.redraw()

    def _step(self) -> None:
        self._set_running(False)
        self._advance(1)

    def _stride(self) -> None:
        if self._run:
            self._advance(self._run.stride)

    def _advance(self, steps: int) -> None:
        if self._run:
            work = partial(self._run.advance, steps)
            self._store.worker.start(self, "Training…", work, self._draw, self._interrupted)

    def _interrupted(self, error: InputError) -> None:
        self._set_running(False)
        self._store.said.emit(str(error))

    def _set_running(self, running: bool) -> None:
        self.running = running
        self.play.setText("Pause" if running else "Run")
        if running:
            self._timer.start()
        else:
            self._timer.stop()
        self._offer_step()

    def _enable(self, enabled: bool) -> None:
        if not enabled and (self.step.hasFocus() or self.play.hasFocus()):
            self.reset.setFocus()
        self.step.setEnabled(enabled)
        self.play.setEnabled(enabled)

    def _show_step(self, step: LastStep, hint: str) -> None:
        self.step_title.setText(step.title or hint)
        # They sum up a step that is too large for the worked solution.
        self._tables.setVisible(step.numbers is not None and bool(step.numbers.why_too_large))
        self.batch.show_sheet(step.batch)
        if step.moved is not None and not len(step.moved):
            self.moved.show_message("No weight moved: the loss and its gradient are 0.")
        else:
            self.moved.show_sheet(step.moved)
        exports = [TableExport.of(sheet.title, sheet) for sheet in (step.batch, step.moved) if sheet is not None]
        self.offer("step", "", *exports)

    def _draw(self, snapshot: Snapshot) -> None:
        self.snapshot, losses = snapshot, snapshot.losses
        epochs = np.array(losses.columns[0].cells)
        lines = curves(losses, epochs, dotted=len(epochs) < 25)
        # The axis grows with the run, or the first steps of a long one could not be told apart.
        last_epoch = snapshot.epochs if self.running or epochs[-1] == 0 else epochs[-1]
        highest = max(line.y.max() for line in lines)
        self.plot.show_chart(
            Chart(losses.title, "Epoch", lines, (0, last_epoch), y_range=(0, highest), spots=spots(losses, epochs))
        )
        self.offer("run", snapshot.caption, PlotExport("Loss Curves", self.plot), TableExport.of("Loss Table", losses))
        self._show_step(snapshot.step, "The Message panel always uses a fully trained classifier.")
        self._enable(not snapshot.finished)
        self._set_running(self.running and not snapshot.finished)
