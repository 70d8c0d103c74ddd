"""A file as text, unpacked on the way if its name ends in .gz."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from nbexplorer.core.basics import limits
from nbexplorer.io.cells.dialect import check_is_text, decoding
from nbexplorer.io.cells.results import ReadError
from nbexplorer.io.files import cause


def plain_suffix(path: Path) -> str:
    """The file's ending in lower case, not counting .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def as_read_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ReadError(f"Can't read “{path}”: {cause(error, path)}.") from None


def open_stream(path: Path, codec: str, most_unpacked: int) -> tuple[TextIO, int]:
    """The file's text, and its size in bytes as far as that is known beforehand."""
    if path.suffix.lower() != ".gz":
        return path.open(encoding=codec), path.stat().st_size
    with path.open("rb") as packed:
        packed.seek(max(0, path.stat().st_size - 4))
        size = int.from_bytes(packed.read(), "little")  # gzip ends with it, unless the file is cut short
    unpacked = io.BufferedReader(_Unpacked(path, most_unpacked))
    return io.TextIOWrapper(unpacked, codec), min(size, most_unpacked)


def read_text(path: Path, encoding: str | None) -> str:
    """The whole of a text file."""
    with as_read_error(path), decoding(f"“{path}”", encoding) as codec:
        limits.check(path.stat().st_size, limits.CHARACTERS, "bytes in a file")
        stream, _ = open_stream(path, codec, limits.CHARACTERS)
        with stream:
            text = stream.read()
    check_is_text(text, f"“{path}”")
    return text.removeprefix("\ufeff")


class _Unpacked(io.RawIOBase):
    """The bytes in a gzip file, up to a limit."""

    def __init__(self, path: Path, limit: int) -> None:
        self._name, self._limit = path.name, limit
        self._file = gzip.GzipFile(path)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._file.readinto(buffer)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ReadError(f"“{self._name}” is damaged or is not a gzip file: {error}") from None
        limits.check(self._file.tell(), self._limit, "bytes in the unpacked file", "Unpack it first.")
        return size

    def close(self) -> None:
        self._file.close()
        super().close()
