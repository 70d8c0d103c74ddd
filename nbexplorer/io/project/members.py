"""The ZIP archive around a project: its members as bytes, within the limits on their size."""

import io
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from nbexplorer.core.basics import limits, progress
from nbexplorer.io.files import replacing
from nbexplorer.io.project.records import check

Pieces = Sequence[bytes | memoryview]  # a member's bytes, which joined would be another copy of the data

INDEX = "project.json"
TEXTS = "texts.txt"
_MOST_BYTES_IN_A_CHARACTER = 4  # in UTF-8
_BLOCK = 1 << 22  # bytes packed between two reports of progress


def write(members: Mapping[str, Pieces], path: Path) -> None:
    """Write the archive, unless it would be too large to open again."""
    sizes = {name: sum(map(len, pieces)) for name, pieces in members.items()}
    _check_sizes(sizes)
    written, in_all = 0, sum(sizes.values())
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w") as member:
                for block in _blocks(pieces):
                    progress.report(written / in_all)
                    written += member.write(block)


def _blocks(pieces: Pieces) -> Iterator[bytes | memoryview]:
    for piece in pieces:
        for start in range(0, len(piece), _BLOCK):
            yield piece[start : start + _BLOCK]


def read(path: Path) -> dict[str, bytes]:
    """Return each member by name. No more than its stated size, which is checked first, is ever unpacked."""
    with zipfile.ZipFile(path) as archive:
        entries = {entry.filename: entry for entry in archive.infolist()}
        check(INDEX in entries, INDEX)
        _check_sizes({name: entry.file_size for name, entry in entries.items()})
        members = {}
        for name, entry in entries.items():
            check(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), name)
            with archive.open(entry) as member, io.BytesIO() as contents:
                shutil.copyfileobj(member, contents, _BLOCK)  # one `read` would hold the bytes twice
                members[name] = contents.getvalue()
        return members


def _check_sizes(sizes: Mapping[str, int]) -> None:
    """The documents have an allowance of their own, which the largest corpus fits in any script."""
    texts = sizes.get(TEXTS, 0)
    limits.check(texts, _MOST_BYTES_IN_A_CHARACTER * limits.CHARACTERS, "bytes of documents in the project, unpacked")
    limits.check(sizes[INDEX], limits.PROJECT_INDEX_BYTES, "bytes of names and settings in the project, unpacked")
    limits.check(sum(sizes.values()) - texts, limits.ARCHIVE_BYTES, "bytes in the project, unpacked")
