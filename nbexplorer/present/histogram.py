"""What is said about a measurement: its histogram, its bins and its normal curves."""

import numpy as np

from nbexplorer.core.analysis.histogram import Histogram
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.data import bins
from nbexplorer.core.models import Model
from nbexplorer.core.models.gaussian import FLOOR
from nbexplorer.present.sheet import Column, Kind, Sheet, from_rows


def bar_text(histogram: Histogram, number: float) -> str:
    """The counts in the bar that holds a number."""
    bar = int(np.searchsorted(histogram.bounds[1:-1], number, side="right"))
    low, high = map(bins.float_text, histogram.bounds[bar : bar + 2].tolist())
    counts = [f"{layer.name}: {number_text(layer.counts[bar])}" for layer in histogram.layers]
    return "\n".join([f"{histogram.name} from {low} to <{high}", *counts])


def brief_note(histogram: Histogram, number: float | None = None) -> str:
    """What the card must say even when it is small, given any number that is evidence."""
    if histogram.curves is not None:
        return f"The joint and any network still count its bins. {_floor_note(histogram)}".strip()
    if number is None:
        return ""
    return (
        f"{bins.float_text(number)} stands for its whole bin: {bins.holding(number, bins.labels_for(histogram.edges))}."
    )


def histogram_caption(histogram: Histogram) -> str:
    sentences = [f"Every model counts its {labels.counted(len(histogram.edges) + 1, 'bin')}."]
    if histogram.curves is not None:
        sentences = [
            "Naive Bayes uses these curves, and the independent model one curve for all the cases.",
            brief_note(histogram),
        ]
    if histogram.is_cut_by_class:
        sentences.append(cut_note(histogram))
    return " ".join(sentences)


def cut_note(histogram: Histogram) -> str:
    if not histogram.edges:
        return f"No cut of {histogram.name} tells enough about the class to pay for itself, so it has one bin."
    edges = labels.listing(list(map(bins.float_text, histogram.edges)))
    return f"The class cut {histogram.name} at {edges}. The cuts follow the cases, until you move one."


def histogram_sheet(histogram: Histogram) -> Sheet:
    bounds = histogram.bounds.tolist()
    ranges = [Column("From", bounds[:-1], Kind.MEASUREMENT), Column("Below", bounds[1:], Kind.MEASUREMENT)]
    counts = [Column(layer.name, layer.counts.tolist(), Kind.AMOUNT) for layer in histogram.layers]
    return Sheet(histogram.title, [*ranges, *counts])


def curves_sheet(histogram: Histogram) -> Sheet:
    layout = [
        (histogram.class_name, "class", Kind.TEXT),
        ("Cases", "cases", Kind.AMOUNT),
        ("Mean", "mean", Kind.NUMBER),
        ("Variance", "variance", Kind.NUMBER),
        ("Standard deviation", "standard_deviation", Kind.NUMBER),
    ]
    rows = []
    if (curves := histogram.curves) is not None:
        numbers = np.transpose([curves.cases, curves.means, curves.variances, np.sqrt(curves.variances)])
        rows = [[name, *own] for name, own in zip(histogram.classes, numbers.tolist(), strict=True)]
    return from_rows(f"Normal curves of {histogram.name}", layout, rows, _floor_note(histogram))


def _floor_note(histogram: Histogram) -> str:
    if histogram.curves is None or not histogram.curves.floored.any():
        return ""
    codes = np.flatnonzero(histogram.curves.floored).tolist()
    where = labels.listing([labels.assignment(histogram.class_name, histogram.classes[code]) for code in codes], most=3)
    floor = number_text(histogram.curves.variances[codes[0]])
    return f"With {where} the variance is 0, so it gets a floor of {floor} ({FLOOR:g} of the whole variance)."


def curve_note(model: Model, consequence: str) -> str:
    """A sentence on what follows in some view for the model's measurements that have curves. Empty if none has."""
    if not model.curves:
        return ""
    names = [model.schema.names[column] for column in sorted(model.curves)]
    return f"For {labels.listing(names, most=3)}, {consequence}."
