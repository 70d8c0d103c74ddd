"""Which endings mean a network file, and what reading one gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

FORMATS = {".bif": "BIF", ".bifxml": "XMLBIF", ".xmlbif": "XMLBIF", ".xml": "XMLBIF", ".xdsl": "XDSL", ".net": "NET"}


def format_of(path: Path) -> str | None:
    """The name of the format that the file's ending stands for, with or without .gz after it."""
    return FORMATS.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def is_network(source: object) -> bool:
    """Whether the source is the path of a network file, going by its ending alone."""
    return isinstance(source, str | Path) and format_of(Path(source)) is not None


if TYPE_CHECKING:
    from nbexplorer.core.data.given import GivenNetwork
    from nbexplorer.io.tables import Notice

Position = tuple[float, float]  # x to the right and y downwards, in pixels
Positions = Mapping[str, Position]  # by the variable's name


@dataclass(frozen=True)
class NetworkFile:
    network: GivenNetwork
    positions: dict[str, Position]  # of the variables that the file places, which may be none
    notices: tuple[Notice, ...]
