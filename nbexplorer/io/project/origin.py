"""The "origin" section of a project: the file that its table was imported from."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from nbexplorer.io.project.records import Record, optional, required
from nbexplorer.io.tables import Pasted, ReadOptions


@dataclass(frozen=True)
class Origin:
    """Where a table was read from and how, so that it can be read again with other settings."""

    source: Path | Pasted
    options: ReadOptions
    # Once it has been read: the heading and the name of each variable that it gives, or could give.
    columns: tuple[tuple[str, str], ...] = field(default=(), compare=False)


def to_record(origin: Origin) -> Record | None:
    """Return None for a pasted table, which has no file to read again."""
    if not isinstance(origin.source, Path):
        return None
    # Only the file's name: a project gets handed around, and a folder's name is private.
    return {"file": origin.source.name, "options": asdict(origin.options), "columns": origin.columns}


def from_record(record: Record, folder: Path) -> Origin:
    """Return the origin, with its file looked for in the project's `folder`."""
    name = Path(required(record, "file", str)).name
    columns = optional(record, "columns", tuple[tuple[str, str], ...]) or ()
    return Origin(folder / name, required(record, "options", ReadOptions), columns)
