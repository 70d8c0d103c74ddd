"""A copy of unsaved work, kept on disk so that it outlives a crash or a kill."""

import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer, Signal

from nbexplorer.io import project
from nbexplorer.io.project import Project

_DELAY = 700  # milliseconds from a change to its copy


def folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)) / "recovery"


class Recovery(QObject):
    """Each window has its own copy and holds a lock beside it. A free lock means that the window has died."""

    failed = Signal(str)

    def __init__(self, parent: QObject, unsaved: Callable[[], Project | None]) -> None:
        super().__init__(parent)
        self._unsaved = unsaved
        self.path = folder() / f"{uuid.uuid4().hex}{project.SUFFIX}"
        self._lock = _lock_of(self.path)
        self._writer = ThreadPoolExecutor(1, "recovery")  # its own, so that no long job delays a copy
        self._latest: Future[None] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self._update)

    def note_change(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def orphans(self) -> Iterator[Path]:
        """Yield the copies that no running window owns, the newest first. Each is locked while it is in use."""
        for path in sorted(folder().glob(f"*{project.SUFFIX}"), key=lambda each: -each.stat().st_mtime):
            lock = _lock_of(path)
            if path != self.path and lock.tryLock(0):
                try:
                    yield path
                finally:
                    lock.unlock()

    def adopt(self, orphan: Path) -> None:
        """Take over another window's copy, so that the recovered work is never without one."""
        self._lock.tryLock(0)
        self._writer.submit(orphan.replace, self.path).result()

    def hand_over(self) -> Path | None:
        """Bring the copy up to date and leave it for another window to adopt. Raises InputError if that fails."""
        if work := self._unsaved():
            self._write(work).result()
            self._lock.unlock()
        self.close()
        return self.path if work else None

    def close(self) -> None:
        """Stop copying and remove the copy, once the work has been saved or knowingly discarded."""
        self._timer.stop()
        self._timer.blockSignals(True)
        self._writer.shutdown(cancel_futures=True)
        if self._lock.isLocked():
            self.path.unlink(missing_ok=True)
            self._lock.unlock()

    def _update(self) -> None:
        if self._latest and not self._latest.done():
            self._timer.start()
            return
        work = self._unsaved()
        if work:
            self._latest = self._write(work)
            self._watch(self._latest)
        elif self._lock.isLocked():
            self._latest = self._writer.submit(self.path.unlink, missing_ok=True)

    def _write(self, work: Project) -> Future[None]:
        with suppress(OSError):  # the write will report it
            self.path.parent.mkdir(parents=True, exist_ok=True)
        self._lock.tryLock(0)
        return self._writer.submit(project.save, work, self.path)

    def _watch(self, copy: Future[None]) -> None:
        if not copy.done():
            QTimer.singleShot(100, self, lambda: self._watch(copy))
        elif not copy.cancelled() and (error := copy.exception()):
            self.failed.emit(f"No recovery copy is being kept, so save often. {error}")


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock
