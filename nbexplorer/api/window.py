"""The window and its plots, from Python. Qt runs in a process of its own, so that it can't hold up a notebook."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import replace
from typing import IO

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import graph
from nbexplorer.core.models import Models
from nbexplorer.core.models.network import Network
from nbexplorer.core.study.first_look import first_study
from nbexplorer.core.study.state import Study
from nbexplorer.io.loading import Loaded
from nbexplorer.present.weights import filter_text

_COMMAND = [sys.executable, "-P", "-m", "nbexplorer.gui.app.for_python"]
# On Windows, a kernel that restarts ends all its descendants. It can't find those of a process that has ended.
_START_AND_END = "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=2)"
_GO_BETWEEN = [sys.executable, "-I", "-c", _START_AND_END] if sys.platform == "win32" else []


def study_of(models: Models, loaded: Loaded) -> Study:
    """The study that has these models. Under a filter, it has only their cases."""
    data = models.data
    study = loaded.study or replace(first_study(data, models.class_name), positions=tuple(loaded.positions.items()))
    study = replace(replace(study, where=()).with_data(data), data=data, settings=models.settings)
    if Network.key in models and data.has_whole_cases:
        parents = [models[Network.key].parents(column) for column in range(len(data.variables))]
        study = study.with_arcs(graph.arcs_of(parents, data), models.settings.learn)
        return study if loaded.study else study.with_model(Network.key)
    return study


def plot_of(study: Study, name: str) -> str:
    """One of the window's plots, as SVG. Qt takes longer to start than to draw, so one process draws them all."""
    asker = os.getpid()
    with _turns.setdefault(asker, threading.Lock()):
        if (painter := _painters.get(asker)) and painter.is_open:
            try:
                return painter.ask("plot", study, name)
            except InputError:
                if painter.is_open:  # or else it has died since the last plot, and a new one may do better
                    raise
        _painters[asker] = _QtProcess(_COMMAND, QT_QPA_PLATFORM="offscreen")
        return _painters[asker].ask("plot", study, name)


def open_window(study: Study, title: str) -> None:
    """Return as soon as it is open."""
    with closing(_QtProcess([*_GO_BETWEEN, *_COMMAND])) as process:
        process.ask("show", study, title)


class _QtProcess:
    """It answers each pickled request with a pickled text or error. If it ends without, its last words say why."""

    def __init__(self, command: list[str], **environment: str) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path)), **environment},
            start_new_session=True,  # so that interrupting the notebook loses no work in the window
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # the same on Windows: a console of its own
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        streams = self._requests, self._answers, self._errors
        self.close = weakref.finalize(self, _close, os.getpid(), streams)  # at exit, if not before
        threading.Thread(target=self._process.wait, daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self.close.alive

    def ask(self, request: str, study: Study, name: str) -> str:
        note = ""
        if study.table.filter:  # which has done its work, and which the window could not take away
            study, note = replace(study, data=replace(study.table, filter=None)), filter_text(study.table)
        try:
            with suppress(OSError):  # it has ended, which reading shows too
                pickle.dump((request, study, name, note), self._requests)
                self._requests.flush()
            answer: str | InputError = pickle.load(self._answers)
        except (EOFError, pickle.UnpicklingError):  # it ended before its answer, or half way through
            answer = InputError(self._last_words() or "The window ended without a word.")
            self.close()
        except BaseException:  # such as an interrupt. Its late answer would be taken for that of the next request
            self._process.kill()
            self.close()
            raise
        if isinstance(answer, InputError):
            raise answer
        return answer

    def _last_words(self) -> str:
        self._process.wait()
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace").rpartition("nbexplorer: ")[2].strip()


def _close(owner: int, streams: Iterable[IO[bytes]]) -> None:
    if owner != os.getpid():  # a fork would wait for ever for a stream that one of its parent's threads was using
        return
    for stream in streams:
        with suppress(OSError):  # part of a request may be left, with no one to read it
            stream.close()


# By the id of the process that asks, as a fork can't share its parent's.
_painters: dict[int, _QtProcess] = {}
_turns: dict[int, threading.Lock] = {}
