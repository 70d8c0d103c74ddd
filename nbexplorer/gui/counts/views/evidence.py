"""The Evidence view."""

import math
from functools import partial

import numpy as np

from nbexplorer.core.analysis import evidence
from nbexplorer.core.analysis.evidence import InformationGain, SmoothingCurve, Waterfall
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.basics.numbers import log10
from nbexplorer.core.models import REGISTRY, title_of
from nbexplorer.core.study.state import Study, target_of
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.plots.lines import Chart, Curve, LinePlot
from nbexplorer.gui.plots.ranking import RankingPlot
from nbexplorer.gui.plots.waterfall import WaterfallPlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.evidence import (
    curve_caption,
    curve_sheet,
    curve_text,
    gain_caption,
    gain_sheet,
    waterfall_caption,
    waterfall_sheet,
)
from nbexplorer.present.histogram import curve_note
from nbexplorer.present.ticks import Ticks, log_ticks


class EvidenceView(View):
    def __init__(self, document: Document) -> None:
        super().__init__("waterfall", "gain", "curve")
        self._document = document
        self._asked: tuple[str, str | None] | None = None
        self._values: tuple[str, ...] = ()
        self._value: str | None = None  # None: the most probable
        self.target = widgets.Choice("The value whose odds are shown", characters=14)
        self._model = widgets.label(role="muted")
        self.waterfall = WaterfallPlot()
        self.gain = RankingPlot("What to observe next")
        self.curve = LinePlot("The answer against smoothing")
        lower = widgets.evenly(self.gain, self.curve, weights=(4, 5))
        lower.setMinimumHeight(160)  # with two lines of legend
        self._body = widgets.column(self.waterfall, lower)
        self._body.setStretch(1, 10)
        self.lay_out([widgets.label("Odds of"), self.target, self._model, None], widgets.ScrollsDown(self._body))

        live = Live(
            self, document, self._request_waterfall, self._draw_waterfall, self.blank("waterfall", self.waterfall)
        )
        Live(self, document, self._request_gain, self._draw_gain, self.blank("gain", self.gain))
        Live(self, document, self._request_curve, self._draw_curve, self.blank("curve", self.curve))
        self.target.activated.connect(self._pick)
        self.target.activated.connect(live.refresh)

    def _pick(self, index: int) -> None:
        self._value = self._values[index]

    def _request_waterfall(self, study: Study) -> partial[Waterfall]:
        name, value = asked = target_of(study)
        self._values = study.schema.variable(name).values
        if asked != self._asked or self._value not in self._values:
            self._asked, self._value = asked, value
        self.target.offer([labels.assignment(name, each) for each in self._values])
        self._model.setText(f"by the {study.chosen_model.title} model")
        model = study.chosen_model
        return partial(evidence.waterfall, model, name, self._value, study.query.given)

    def _draw_waterfall(self, found: Waterfall) -> None:
        self.target.setCurrentIndex(self._values.index(found.value))
        self._body.setStretch(0, min(22, max(10, 4 + len(found.stages))))
        self.waterfall.show_waterfall(found, self._document.study.model)
        caption = waterfall_caption(found)
        if groups := self._document.study.query.by:
            caption += f" This view pools the groups of {labels.listing(groups)}."
        self.offer(
            "waterfall",
            caption,
            PlotExport("Waterfall", self.waterfall),
            TableExport("Waterfall Table", partial(waterfall_sheet, found)),
        )

    def _request_gain(self, study: Study) -> partial[InformationGain]:
        return partial(evidence.information_gain, study.chosen_model, target_of(study)[0], study.query.given)

    def _draw_gain(self, found: InformationGain) -> None:
        if not found.bits:
            self.blank("gain", self.gain)(
                "Every other variable is known. Remove some evidence to see what it would tell."
            )
            return
        if len(found.bits) > 1 and not any(bits for _, bits in found.bits):
            self.blank("gain", self.gain)(f"By this model, no other variable would tell more about {found.target}.")
            return
        self.gain.show_ranking(
            f"Information about {found.target}, in bits", found.bits, self._document.study.chosen_model.hue
        )
        exports = (
            PlotExport("What to Observe Next", self.gain),
            TableExport("What to Observe Next Table", partial(gain_sheet, found)),
        )
        model, note = self._document.study.chosen_model, ""
        if any(model.schema.index.get(name) in model.curves for name, _ in found.bits):
            note = curve_note(model, "the bits are those of learning only the bin")
        self.offer("gain", f"{gain_caption(found)} {note}".strip(), *exports)

    def _request_curve(self, study: Study) -> partial[SmoothingCurve]:
        return partial(evidence.smoothing_curve, study.models, study.model, study.query)

    def _draw_curve(self, found: SmoothingCurve) -> None:
        amounts = found.pseudo_counts
        logs = list(map(log10, amounts[1:]))
        zero = math.floor(logs[0]) - 0.7  # 0 has no logarithm, so it stands apart on the left
        x = np.array([zero, *logs])

        def ticks(low: float, high: float, most: int) -> Ticks:
            return [(zero, "0"), *log_ticks(logs[0], high, most + 1)]

        curves, dots = [], []
        for key, answers in found.answers.items():
            y, hue = np.array([math.nan if p is None else float(p) for p in answers]), REGISTRY[key].hue
            now = [found.current[key]]
            curves.append(Curve(title_of(key), hue, x, y))
            dots.append(Curve("", hue, x[now], y[now]))
        spots = []
        for place, amount in enumerate(amounts):
            numbers = [f"{title_of(key)}: {curve_text(found, key, place)}" for key in found.answers]
            spots.append((x[place], "\n".join([f"Smoothing {count_text(amount)}", *numbers])))
        x_label = "Smoothing (a dot marks the current setting)"
        self.curve.show_chart(Chart(found.question, x_label, [*curves, *dots], (x[0], x[-1]), ticks, spots=spots))
        self.offer(
            "curve",
            curve_caption(found),
            PlotExport("Smoothing Curve", self.curve),
            TableExport("Smoothing Table", partial(curve_sheet, found)),
        )
