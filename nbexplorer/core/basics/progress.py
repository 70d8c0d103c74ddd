"""How long work says where it is, and how it is stopped."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[float | None], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda _share: None)


def report(share: float | None = None) -> None:
    """Tell the listener the share of the work done, if known. The listener may raise to stop the work."""
    _listener.get()(share)


def track(items: Sequence[T]) -> Iterator[T]:
    """Iterate, reporting the share done before each item."""
    for done, item in enumerate(items):
        report(done / len(items))
        yield item


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send this thread's reports to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def portion(done: int, parts: int) -> AbstractContextManager[None]:
    """Have one of several pieces of work report its progress as a part of them all."""
    outside = copy_context()
    return listening(lambda share: outside.run(report, (done + (share or 0)) / parts))
