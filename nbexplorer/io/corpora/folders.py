"""A folder as a corpus: each file is a document, of the class that names its sub-folder."""

import re
from pathlib import Path

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.io.cells.sources import read_text
from nbexplorer.io.tables import Notice

# What Windows, macOS, Office, Python and network drives leave in a folder.
_SYSTEM_NAME = re.compile(
    r"desktop\.ini|(eh)?thumbs(_vista)?\.db|\$recycle\.bin|system volume information|.*:zone\.identifier"
    r"|__macosx|icon\r|~\$.*|__pycache__|@eadir",
    re.IGNORECASE,
)


def read_folder(folder: Path, encoding: str | None, notices: list[Notice]) -> tuple[list[str], list[str]]:
    """The labels and the texts. If there are no sub-folders, the files are documents without labels."""
    paths = without_system_files(_visible_files(folder), notices)
    paths = without_loose_files(paths, notices)
    note_deeper_folders(paths, notices)
    texts, size = [], 0
    for path in progress.track(paths):
        texts.append(read_text(folder / path, encoding).strip())
        size += len(texts[-1])
        limits.check(size, limits.CHARACTERS, "characters in a corpus")
    return [path.parts[0] if len(path.parts) > 1 else "" for path in paths], texts


def _visible_files(folder: Path) -> list[Path]:
    """The paths from the folder to its files, in order, less those with a part that starts with a dot."""
    paths = []
    for path in folder.rglob("*"):
        inside = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") for part in inside.parts):
            paths.append(inside)
            limits.check(len(paths), limits.DOCUMENTS, "documents")
    return sorted(paths)


def without_system_files(paths: list[Path], notices: list[Notice]) -> list[Path]:
    found = {part.strip() for path in paths for part in path.parts if _SYSTEM_NAME.fullmatch(part)}
    if found:
        notices.append(Notice(f"Left out system files: {labels.listing(sorted(found))}.", "", routine=True))
    return [path for path in paths if not any(map(_SYSTEM_NAME.fullmatch, path.parts))]


def without_loose_files(paths: list[Path], notices: list[Notice]) -> list[Path]:
    """Beside the classes' sub-folders, a file such as a README is no document."""
    inside = [path for path in paths if len(path.parts) > 1]
    loose = [path.name for path in paths if len(path.parts) == 1]
    if inside and loose:
        notices.append(Notice(f"Left out files that are not in a class's sub-folder: {labels.listing(loose)}.", ""))
    return inside or paths


def note_deeper_folders(paths: list[Path], notices: list[Notice]) -> None:
    if deep := next((path for path in paths if len(path.parts) > 2), None):
        found = f"Only the first level of sub-folders gives labels, so “{deep}” is labelled “{deep.parts[0]}”."
        notices.append(Notice(f"{found} If the classes are further in, open the folder that holds them.", ""))
