"""What the Counts workspace can export, whichever view is showing."""

from functools import partial

from nbexplorer.core.present import reports
from nbexplorer.core.present.intervals import answered
from nbexplorer.core.study import Study
from nbexplorer.core.table import CountTable
from nbexplorer.gui.counts.network_export import network_file
from nbexplorer.gui.workspace.exporting import Export, TableExport
from nbexplorer.io.export.catalog import TABLES

_TABLE_NAMES = {
    "counts": "Counts",
    "parameters": "Parameters of All Models",
    "distribution": "Full Distribution",
    "observed": "Observed Configurations",
}
_NEED_CASES = ("counts", "observed")


def exports_of(study: Study) -> list[Export]:
    models, query = study.models, study.query
    keys = [key for key in _TABLE_NAMES if isinstance(study.data, CountTable) or key not in _NEED_CASES]
    exports: list[Export] = [TableExport(_TABLE_NAMES[key], partial(TABLES[key], models)) for key in keys]
    if not query.is_blank:
        answer = partial(answered, models, query, study.model, study.interval)
        exports.append(TableExport("Answer", lambda: answer().report.sheet))
    if study.kept:
        exports.append(TableExport("Kept Queries", lambda: reports.kept_sheet(models, study.kept, study.model)))
    if study.has_network:
        exports.append(network_file(study, study.positions))
    return exports
