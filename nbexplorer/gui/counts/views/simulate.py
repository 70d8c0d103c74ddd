"""The Simulate view."""

import math
from functools import partial

import numpy as np

from nbexplorer.core.analysis.simulation import Simulation, most_samples, simulate
from nbexplorer.core.basics import labels, limits
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.plots.bars import ComparisonPlot
from nbexplorer.gui.plots.lines import Chart, Curve, LinePlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.bars import bars_sheet, sample_sheet, simulation_caption
from nbexplorer.present.default_variables import worth_plotting
from nbexplorer.present.histogram import curve_note
from nbexplorer.present.ticks import log_ticks

_ONLY_BINS = "a bin is drawn by its area under the curve, and no number"
_PLOT_HEIGHT = 125  # the least, under its title and legend


class SimulateView(View):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._size = 0
        self.simulation: Simulation | None = None
        self._live = Live(self, document, self._request, self._draw, self._blank, slow=True)
        draws = [
            widgets.button(text, partial(self._draw_more, size), tip=f"Draw {labels.counted(size, 'more case')}")
            for text, size in (("Draw 1", 1), ("100", 100), ("1,000,000", 1_000_000))
        ]
        self.given = widgets.toggle("Given the evidence", self._live.refresh)
        self.seed = widgets.spin("Seed", 0, limits.SETTING, 0, self._live.refresh)
        self.use = widgets.button("Use as counts", self._use, "link", "Replace the count table with this sample")
        self.bars = ComparisonPlot()
        self.tracks = LinePlot("Frequencies as the sample grows")
        body = widgets.column(self.bars, self.tracks)
        body.setStretch(0, 4)
        body.setStretch(1, 3)
        reset = widgets.button("Reset", self._reset)
        self.lay_out([*draws, reset, None, self.given, self.seed], widgets.ScrollsDown(body), self.use)
        document.opened.connect(self._reset)

    def _draw_more(self, size: int) -> None:
        most = most_samples(self._document.study.table)
        if self._size + size > most:
            self._document.said.emit(f"A sample of this table is limited to {most:,} cases.")
        self._size = min(self._size + size, most)
        self._live.refresh()

    def _reset(self) -> None:
        self._size = 0
        self._live.refresh()

    def _use(self) -> None:
        if simulation := self.simulation:
            self._size = 0
            self._document.edit("use the sample as counts", lambda _: simulation.counts())
            self._live.refresh()

    def _request(self, study: Study) -> partial[Simulation]:
        self.given.setEnabled(bool(study.query.given))
        self.given.setChecked(self.given.isChecked() and self.given.isEnabled())
        given = study.query.given if self.given.isChecked() else ()
        return partial(simulate, study.models, study.model, worth_plotting(study), given, self._size, self.seed.value())

    def _draw(self, found: Simulation) -> None:
        self.bars.show_comparison(found.bars, log=False)
        self.simulation = found if len(found.drawn) else None
        self.use.setEnabled(self.simulation is not None)
        if self.simulation is None:
            self.tracks.show_message("No cases yet. Press Draw 1, 100 or 1,000,000.")
            self.offer("simulation", simulation_caption(found))
            return
        x = np.log10(found.sizes)
        ends = np.array([0, max(2, math.ceil(x[-1]))])
        curves = [Curve(track.values, place, x, track.frequencies) for place, track in enumerate(found.tracks)]
        curves += [
            Curve("", place, ends, np.full(2, track.probability), dashed=True)
            for place, track in enumerate(found.tracks)
        ]
        spots = [
            (x[at], "\n".join([f"After {size:,}", *(f"{t.name}: {t.frequencies[at]:.4g}" for t in found.tracks)]))
            for at, size in enumerate(found.sizes)
        ]
        top = max((max(track.probability, *track.frequencies) for track in found.tracks), default=1)
        chart = Chart(
            f"Frequency so far of {', '.join(variable.name for variable in found.bars.variables)}",
            "Cases drawn (dashed: the probability)",
            curves,
            (0, ends[1]),
            log_ticks,
            (0, top),
            spots,
        )
        if curves:
            self.tracks.show_chart(chart)
        else:
            self.tracks.show_message("This model gives probability 0 to every bar above.")
        for plot in (self.bars, self.tracks):
            plot.setMinimumHeight(plot.heading.height + _PLOT_HEIGHT)
        self.offer(
            "simulation",
            f"{simulation_caption(found)} {curve_note(self._document.study.chosen_model, _ONLY_BINS)}".strip(),
            TableExport("Sample", partial(sample_sheet, found)),
            TableExport("Frequencies", partial(bars_sheet, found.bars)),
            PlotExport("Frequency Plot", self.bars),
            PlotExport("Convergence Plot", self.tracks),
        )

    def _blank(self, reason: str) -> None:
        self.simulation = None
        self.use.setEnabled(False)
        self.bars.show_message(reason)
        self.tracks.show_message(" ")
        self.offer("simulation", "")
