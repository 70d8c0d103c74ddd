"""Work off the GUI thread. It gets no Qt objects, and the result of an outdated request is dropped."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from time import monotonic
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import InputError

T = TypeVar("T")
_TICK = 8  # milliseconds
_PATIENCE = 0.02  # seconds: work that ends this soon is drawn in the same frame, with no flicker


class Cancelled(InputError):
    def __init__(self) -> None:
        super().__init__("Cancelled.")


@dataclass(eq=False)
class Job:
    title: str
    lane: ThreadPoolExecutor
    done: Callable[[Any], object]
    failed: Callable[[InputError], object]
    started: float
    future: Future[Any] | None = None
    share: float | None = None
    stopped: bool = False
    is_awaited: bool = False  # the window takes no input until it ends

    def run(self, work: Callable[[], T]) -> T:
        with progress.listening(self._hear):
            progress.report()
            return work()

    def _hear(self, share: float | None) -> None:
        if self.stopped:
            raise CancelledError
        if share is not None:
            self.share = share


class Worker(QObject):
    """Runs jobs in separate lanes, so that neither a click nor a save waits for a cross-validation."""

    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lanes = {lane: ThreadPoolExecutor(1, "nbexplorer") for lane in ("quick", "slow", "urgent")}
        self._jobs: dict[object, Job] = {}
        self._booked = self._is_shut_down = False

    @property
    def jobs(self) -> list[Job]:
        return list(self._jobs.values())

    @property
    def has_urgent_work(self) -> bool:
        return any(job.lane is self._lanes["urgent"] for job in self.jobs)

    def start(
        self,
        owner: object,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object],
        slow: bool = False,
        urgent: bool = False,
    ) -> bool:
        """Replace the owner's earlier job, if any. Returns whether the new one has already been delivered."""
        if self._is_shut_down:  # a timer may still fire before the window is gone
            return False
        self.drop(owner)
        lane = self._lanes["slow" if slow else "quick"]
        if urgent:
            lane = self._lanes["urgent"]
        queued = any(job.lane is lane for job in self.jobs)
        job = self._jobs[owner] = Job(title, lane, done, failed, monotonic())
        job.future = lane.submit(job.run, work)
        if wait([job.future], 0 if queued else _PATIENCE).done:
            self._deliver(owner)
            return True
        self._book()
        return False

    def job_of(self, owner: object) -> Job | None:
        return self._jobs.get(owner)

    def drop(self, owner: object) -> bool:
        """Stop the owner's job silently. Returns whether there was one."""
        if job := self._jobs.pop(owner, None):
            job.stopped = True
        return job is not None

    def cancel(self) -> None:
        """Ask every job to stop. One that is too far along, such as a save, still reports its result."""
        for job in self.jobs:
            job.stopped = True

    def shut_down(self) -> None:
        self._is_shut_down = True
        for owner in list(self._jobs):
            self.drop(owner)
        for lane in self._lanes.values():
            lane.shutdown(cancel_futures=True)

    def _collect(self) -> None:
        """Deliver the finished jobs. The next tick is booked first, as a delivery may open a dialog that needs it."""
        self._booked = False
        if self._jobs:
            self._book()
        try:
            for owner, job in list(self._jobs.items()):
                if self._jobs.get(owner) is job and job.future and job.future.done():  # a delivery may replace others
                    self._deliver(owner)
        finally:
            self.progressed.emit()

    def _book(self) -> None:
        if not self._booked:
            self._booked = True
            QTimer.singleShot(_TICK, self, self._collect)

    def _deliver(self, owner: object) -> None:
        job = self._jobs.pop(owner)
        assert job.future
        try:
            result = job.future.result()
        except CancelledError:
            job.failed(Cancelled())
        except InputError as error:
            job.failed(error)
        except BaseException:  # a panic in a compiled library is no Exception
            job.failed(InputError("This could not be worked out."))
            raise
        else:
            job.done(result)
