"""What the Counts workspace can export, whichever view is showing."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from nbexplorer.core.models.registry import network_of
from nbexplorer.core.study.state import Point, Study
from nbexplorer.gui.workspace.exporting import Export, FileExport, TableExport
from nbexplorer.io import networks
from nbexplorer.io.export.catalog import TABLES
from nbexplorer.present import answers
from nbexplorer.present.answers import answered

_FORMATS = {ending: networks.FORMATS[ending] for ending in (".bif", ".bifxml", ".xdsl", ".net")}


def network_file(study: Study, positions: Iterable[tuple[str, Point]]) -> FileExport:
    def write(path: Path) -> list[str]:
        return networks.write_network(network_of(study.models).as_probabilities(), path, dict(positions))

    return FileExport("Network File", _FORMATS, write)


_TABLE_NAMES = {
    "counts": "Counts",
    "parameters": "Parameters of All Models",
    "distribution": "Full Distribution",
    "observed": "Observed Configurations",
}
_NEED_CASES = ("counts", "observed")


def exports_of(study: Study) -> list[Export]:
    models, query = study.models, study.query
    keys = [key for key in _TABLE_NAMES if study.data.has_whole_cases or key not in _NEED_CASES]
    exports: list[Export] = [TableExport(_TABLE_NAMES[key], partial(TABLES[key], models)) for key in keys]
    if not query.is_blank:
        answer = partial(answered, models, query, study.model, study.interval)
        exports.append(TableExport("Answer", lambda: answer().sheet))
    if study.kept:
        exports.append(TableExport("Kept Queries", lambda: answers.kept_sheet(models, study.kept, study.model)))
    if study.has_network:
        exports.append(network_file(study, study.positions))
    return exports
