"""The Simulate view."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent

from nbexplorer.core.analysis.simulation import Simulation, simulate
from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.query.parser import parse_events
from nbexplorer.core.sampling.plan import Sampler, Sampling, read_numbers
from nbexplorer.core.sampling.samples import most_samples
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.plots.bars import ComparisonPlot
from nbexplorer.gui.plots.lines import Chart, Curve, LinePlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.bars import bars_sheet
from nbexplorer.present.default_variables import worth_plotting
from nbexplorer.present.histogram import curve_note
from nbexplorer.present.simulation import sample_sheet, summary
from nbexplorer.present.ticks import log_ticks

_ONLY_BINS = "a bin is drawn by its area under the curve, and no number"
_INVITATION = "Draw some samples or type the random numbers, and watch the estimate settle on the exact answer."
_PLOT_HEIGHT = 116  # the least, under its title and legend
_SAMPLERS = {sampler.full_name: sampler for sampler in Sampler}


class SimulateView(View):
    has_solution = True

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._sampling = Sampling(size=0)
        self.simulation: Simulation | None = None
        self._live = Live(self, document, self._request, self._draw, self._blank, slow=True)
        self.sampler = widgets.Choice("Sampling method", list(_SAMPLERS))
        self.sampler.setSizeAdjustPolicy(widgets.Choice.SizeAdjustPolicy.AdjustToContents)
        self.sampler.currentTextChanged.connect(self._choose_sampler)
        draws = [
            widgets.button(text, partial(self._draw_more, size), tip=f"Draw {labels.counted(size, 'more sample')}")
            for text, size in (("Draw 1", 1), ("100", 100), ("1,000,000", 1_000_000))
        ]
        self.numbers = widgets.Field("Random numbers", "Or type: 0.4, 0.6, …")
        self.numbers.editingFinished.connect(self._use_numbers)
        self.seed = widgets.spin("Seed", 0, limits.SETTING, 0, self._choose_seed)
        self.use = widgets.button("Use as counts", self._use, "link", "Replace the count table with this sample")
        self.bars = ComparisonPlot()
        self.tracks = LinePlot("The estimate as the sample grows")
        plots = widgets.row(self.tracks, self.bars)
        plots.setStretch(0, 1)
        plots.setStretch(1, 1)
        self.problem = widgets.label(role="error", wrap=True)
        self.problem.hide()
        self.start = widgets.Field("First state", "A=x, B=y. Left empty, the first numbers draw a state")
        self.start.editingFinished.connect(self._use_start)
        self._start_row = widgets.holding(widgets.row(widgets.label("First state"), self.start))
        self._start_row.hide()
        body = widgets.column(self._start_row, self.problem, plots)
        body.setStretchFactor(plots, 1)
        reset = widgets.button("Reset", self._reset, "link")
        self.lay_out([self.sampler, *draws, self.numbers], widgets.ScrollsDown(body), self.seed, reset, self.use)
        document.opened.connect(self._reset)

    def event(self, event: QEvent) -> bool:
        # These come with a change of tab, but not when Practice covers the whole workspace.
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._offer_working()
        return super().event(event)

    def progress(self) -> tuple[Sampling, str, str]:
        return self._sampling, self.numbers.text(), self.start.text()

    def resume(self, progress: tuple[Sampling, str, str]) -> None:
        sampling, numbers, start = progress
        self.sampler.setCurrentIndex(list(Sampler).index(sampling.sampler))
        self.seed.setValue(sampling.seed)
        self.numbers.setText(numbers)
        self.start.setText(start)
        self._sample(sampling)

    def _sample(self, sampling: Sampling) -> None:
        self._sampling = sampling
        self._live.refresh()
        self._offer_working()

    def _offer_working(self) -> None:
        has_samples = self._sampling.size != 0 and not self.isHidden()
        self._document.work_by_sampling(self._sampling if has_samples else None)

    def _choose_sampler(self, name: str) -> None:
        self._start_row.setVisible(_SAMPLERS[name] is Sampler.GIBBS)
        self._sample(replace(self._sampling, sampler=_SAMPLERS[name], start=()))
        if self.start.text():
            self._use_start()

    def _use_start(self) -> None:
        text = self.start.text().strip() if self._sampling.sampler is Sampler.GIBBS else ""
        try:
            start = parse_events(text, self._document.study.schema) if text else ()
        except InputError as error:
            widgets.show_text(self.problem, str(error))
            return
        self.problem.hide()
        if start != self._sampling.start:
            self._sample(replace(self._sampling, start=start))

    def _choose_seed(self) -> None:
        self._sample(replace(self._sampling, seed=self.seed.value()))

    def _draw_more(self, more: int) -> None:
        most, size = most_samples(self._document.study.schema), self._sampling.size
        if size is None:  # as many as the typed numbers made
            size = len(self.simulation.samples) if self.simulation else 0
        if size + more > most:
            self._document.said.emit(f"A sample of this table is limited to {most:,} cases.")
        self._sample(replace(self._sampling, size=min(size + more, most)))

    def _use_numbers(self) -> None:
        try:
            numbers = read_numbers(self.numbers.text())
        except InputError as error:
            widgets.show_text(self.problem, str(error))
            return
        self.problem.hide()
        if numbers != self._sampling.numbers:
            self._sample(replace(self._sampling, size=None if numbers else 0, numbers=numbers))

    def _reset(self) -> None:
        self.numbers.clear()
        self.start.clear()
        self.problem.hide()
        self._sample(replace(self._sampling, size=0, numbers=(), start=()))

    def _use(self) -> None:
        if simulation := self.simulation:
            self._reset()
            self._document.edit("use the sample as counts", lambda _: simulation.counts())

    def _request(self, study: Study) -> partial[Simulation]:
        return partial(simulate, study.models, study.model, worth_plotting(study), study.query, self._sampling)

    def _draw(self, found: Simulation) -> None:
        samples = found.samples
        self.bars.show_comparison(found.bars, log=False)
        self.bars.setMinimumHeight(self.bars.heading.height + _PLOT_HEIGHT)
        self.simulation = found if len(samples) else None
        self.use.setEnabled(found.has_cases)
        if self.simulation is None:
            self.tracks.show_message("No samples yet.")
            self.offer("simulation", _INVITATION)
            return
        self.tracks.show_chart(convergence_chart(found))
        self.tracks.setMinimumHeight(self.tracks.heading.height + _PLOT_HEIGHT)
        notes = [*summary(samples), *samples.remarks, found.bars.selection, curve_note(samples.model, _ONLY_BINS)]
        self.offer(
            "simulation",
            " ".join(filter(None, notes)),
            TableExport("Sample", partial(sample_sheet, samples)),
            TableExport("Frequencies", partial(bars_sheet, found.bars)),
            PlotExport("Frequency Plot", self.bars),
            PlotExport("Convergence Plot", self.tracks),
        )

    def _blank(self, reason: str) -> None:
        self.simulation = None
        self.use.setEnabled(False)
        self.tracks.show_message(reason)
        self.bars.show_message(" ")
        self.offer("simulation", "")


def convergence_chart(found: Simulation) -> Chart:
    x, tracks = np.log10(found.sizes), found.tracks
    ends = np.array([0, max(1, math.ceil(x[-1]))])
    curves = [Curve(track.name, place, x, track.estimates) for place, track in enumerate(tracks)]
    curves += [Curve("", place, ends, np.full(2, track.exact), dashed=True) for place, track in enumerate(tracks)]
    spots = []
    for at, size in enumerate(found.sizes):
        known = (f"{track.name}: {track.estimates[at]:.4g}" for track in tracks if not np.isnan(track.estimates[at]))
        spots.append((x[at], "\n".join([f"After {size:,}", *known])))
    top = max((y for curve in curves for y in curve.y if y > 0), default=1)
    title = f"Estimate of {found.samples.query}"
    return Chart(title, "Samples (dashed: the exact answer)", curves, (0, ends[1]), log_ticks, (0, top), spots)
