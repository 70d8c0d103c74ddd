"""A long text in parts of whole lines, which are parsed on other threads before they are wanted."""

import io
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from typing import Generic, TypeVar

T = TypeVar("T")
_AHEAD = 3  # parts
_TAIL = 2_000  # characters


class ReadAhead(Generic[T]):
    """The last lines are never in a part, since a file ends in blank rows and footnotes."""

    def __init__(
        self, start: str, read: Callable[[int], str], parse: Callable[[str], T], pool: Executor, least: int, most: int
    ) -> None:
        """`read` gives about so many more characters, in whole lines. A part has from `least` to about `most`."""
        self._read, self._parse, self._pool = read, parse, pool
        self._least, self._most = least, most
        self._parts: deque[tuple[str, Future[T]]] = deque()
        self._rest = io.StringIO(start)  # read, and in no part yet

    def take(self) -> tuple[str, T | None]:
        """The next lines and, if they made a part, what parsing them gave. At the end there are none."""
        while len(self._parts) < _AHEAD and (part := self._next_part()):
            self._parts.append((part, self._pool.submit(self._parse, part)))
        if not self._parts:
            return self._rest.read(), None
        part, parsing = self._parts.popleft()
        return part, parsing.result()

    def lines(self) -> Iterator[str]:
        """The next lines one at a time, for a cell that runs on. The parts ahead began in it, so they are undone."""
        self._rest = io.StringIO("".join(part for part, _ in self._parts) + self._rest.read())
        self._parts.clear()
        while line := self._rest.readline() or self._read(0):
            yield line

    def is_at_end(self) -> bool:
        if self._parts:
            return False
        rest = self._rest.read() or self._read(_TAIL)
        self._rest = io.StringIO(rest)
        return not rest

    def _next_part(self) -> str:
        text = self._rest.read()
        text += self._read(max(0, self._most - len(text)))
        following = self._read(_TAIL)
        cut = len(text) if len(following) >= _TAIL else text.rfind("\n", 0, max(0, len(text) - _TAIL)) + 1
        if '"' in text and text.count('"', 0, cut) % 2:  # inside a cell of several lines
            cut = text.rfind("\n", 0, text.rfind('"', 0, cut)) + 1
        if cut < self._least:
            cut = 0
        self._rest = io.StringIO(text[cut:] + following)
        return text[:cut]
