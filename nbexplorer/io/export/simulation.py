"""A simulation as the command line prints it: for people, and as JSON."""

from typing import Any

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.explain.solution import WorkedTable
from nbexplorer.core.sampling.samples import Samples
from nbexplorer.io.export.solutions import text_table
from nbexplorer.present.simulation import sample_sheet, summary, weights_of

_LISTED = 20  # samples, and rows of the answer, for people


def samples_text(samples: Samples) -> str:
    whole = sample_sheet(samples)
    sheet = whole.part(np.arange(min(len(samples), _LISTED)), range(len(whole.columns)))
    rows = [[str(row + 1), *(column.text(row) for column in sheet.columns)] for row in range(len(sheet))]
    lines = text_table(WorkedTable.of(["Sample", *(column.heading for column in sheet.columns)], rows))
    if len(sheet) < len(samples):
        lines.append(f"… and {len(samples) - len(sheet):,} more, which --json lists.")
    title = f"{samples.sampling.sampler.full_name}, by the {samples.model.title} model"
    return "\n".join([title, *lines, *summary(samples, _LISTED)])


def sample_records(samples: Samples) -> list[dict[str, Any]]:
    """A cell that is missing in a row of the joint is left out."""
    schema = samples.model.schema
    values = [variable.labels(codes) for variable, codes in zip(schema.variables, samples.columns, strict=True)]
    return [
        {"values": {name: value for name, value in zip(schema.names, own, strict=True) if value}, "weight": weight}
        for weight, *own in zip(weights_of(samples), *values, strict=True)
    ]


def estimate_record(samples: Samples) -> dict[str, Any]:
    """Each is a number or, for a distribution, a list of rows. It is None where there is none."""

    def record(probabilities: Array | None) -> Any:
        if probabilities is None:
            return None
        if not samples.query.asked:
            return float(probabilities[0])
        return [
            {"values": dict(zip(samples.query.asked, samples.target_values(row), strict=True)), "probability": p}
            for row, p in enumerate(probabilities.tolist())
        ]

    if samples.query.is_blank:
        return {}
    exact = None if samples.exact is None else samples.exact.floats()
    return {"estimate": record(samples.estimates), "exact": record(exact)}
