"""Bayesian networks in files: BIF, XMLBIF, XDSL, NET, and tables of counts by class.

Each format's module turns a file into a `Description`, and `builder` checks that and makes the network. They are
imported only when a file is read or written, because `is_network` is asked about every file that is opened.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from nbexplorer.io.networks.formats import FORMATS, NetworkFile, Positions, is_network

if TYPE_CHECKING:
    from nbexplorer.core.data.given import GivenNetwork
    from nbexplorer.io.tables import ReadOptions, Source

__all__ = ["FORMATS", "NetworkFile", "Positions", "is_network", "read_by_class", "read_network", "write_network"]


def read_network(path: Path | str, encoding: str | None = None) -> NetworkFile:
    """The network in a file, in the format that its ending names."""
    from nbexplorer.io.networks import storage

    return storage.read(Path(path), encoding)


def write_network(network: GivenNetwork, path: Path | str, positions: Positions | None = None) -> list[str]:
    """Save the network in the format that the ending names. Returns notices, such as of changed names."""
    from nbexplorer.io.networks import storage

    return storage.write(network, Path(path), positions or {})


def read_by_class(source: Source, options: ReadOptions) -> NetworkFile:
    """A table with a row for each class, a column for each yes/no feature and the class's size, as a `ClassSummary`."""
    from nbexplorer.io.networks import by_class

    return by_class.read(source, options)
