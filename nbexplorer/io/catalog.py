"""The tables that can be exported by name, from the command line, the API and the window's menu."""

from collections.abc import Callable

from nbexplorer.core import tables
from nbexplorer.core.models import Models
from nbexplorer.core.sheet import Sheet
from nbexplorer.io.export import counts_sheet

TABLES: dict[str, Callable[[Models], Sheet]] = {
    "counts": lambda models: counts_sheet(models.table),
    "distribution": tables.distribution,
    "observed": tables.observed,
    "parameters": tables.parameters,
}
