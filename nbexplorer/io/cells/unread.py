"""The part of a text that has not been read yet, as UTF-8, to be taken in whole lines."""

import io
import re
from typing import TextIO, cast

from nbexplorer.core.basics import limits

_LINE_END = re.compile(rb"\r\n?|\n")
_STEP = 2**16  # bytes


class UnreadText:
    def __init__(self, stream: TextIO, size: int, longest_line: int) -> None:
        """The `size`, in bytes, may be rough: it serves to show progress and to set memory aside."""
        self._stream, self._size, self._longest_line = stream, size, longest_line
        self._ahead = bytearray()
        self._taken = 0
        self._has_ended = False

    @property
    def share_taken(self) -> float | None:
        return min(1, self._taken / self._size) if self._size else None

    def available(self, size: int) -> int:
        """How many of the next `size` bytes there are."""
        while len(self._ahead) < size and not self._has_ended:
            before = len(self._ahead)
            self._read(min(size - before, max(self._size - self._taken - before, before)) + 2 * _STEP)
            self._has_ended = len(self._ahead) == before
        return min(size, len(self._ahead))

    def take_bytes(self, size: int) -> bytearray:
        """The next `size` bytes, and from there to the end of a line."""
        end = self._line_end(size)
        self._taken += end
        if 2 * end < len(self._ahead):  # only the shorter part is copied
            data = self._ahead[:end]
            del self._ahead[:end]
        else:
            data, self._ahead = self._ahead, self._ahead[end:]
            del data[end:]
        return data

    def take(self, size: int) -> str:
        """The same, as text whose lines end in \\n."""
        return io.IncrementalNewlineDecoder(None, translate=True).decode(self.take_bytes(size).decode(), final=True)

    def next_line(self) -> str:
        """Empty at the end."""
        return self.take(0)

    def put_back(self, data: bytes | bytearray) -> None:
        self._ahead[:0] = data
        self._taken -= len(data)

    def _line_end(self, size: int) -> int:
        """Where the line that goes on after `size` bytes ends."""
        start = size
        while True:
            end = self.available(start + _STEP + 1)  # one more, to see the \n after a \r
            found = _LINE_END.search(self._ahead, start, end)
            stop = found.start() if found else end
            if stop - size > self._longest_line:
                length = len(self._ahead[size:stop].decode(errors="ignore"))
                limits.check(length, self._longest_line, "characters in a line")
            if found and found.start() < start + _STEP:
                return found.end()
            if end <= start + _STEP:
                return end
            start += _STEP

    def _read(self, size: int) -> None:
        if self._stream.encoding not in ("utf-8", "utf-8-sig"):
            self._ahead += self._stream.read(size).encode(errors="replace")
            return
        # It is not decoded only to be encoded again, nor copied once it is read.
        start, ahead = len(self._ahead), bytearray(len(self._ahead) + size)
        ahead[:start] = self._ahead
        del ahead[start + cast(io.BufferedReader, self._stream.buffer).readinto(memoryview(ahead)[start:]) :]
        self._ahead = ahead
