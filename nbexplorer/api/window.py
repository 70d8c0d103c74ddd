"""The window and its plots, from Python. Qt runs in a process of its own, so that it can't hold up a notebook."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from dataclasses import replace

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
    """One of the window's plots, as SVG."""
    return _ask_the_window(_COMMAND, "plot", study, name, QT_QPA_PLATFORM="offscreen")


def open_window(study: Study, title: str) -> None:
    """Return as soon as it is open."""
    _ask_the_window([*_GO_BETWEEN, *_COMMAND], "show", study, title)


def _ask_the_window(command: list[str], request: str, study: Study, name: str, **environment: str) -> str:
    """The process answers with one pickled text. If it ends without, its last words say why."""
    note = ""
    if study.table.filter:  # which has done its work, and which the window could not take away
        study, note = replace(study, data=replace(study.table, filter=None)), filter_text(study.table)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path)), **environment}
    with tempfile.TemporaryFile() as question, tempfile.TemporaryFile() as errors:
        pickle.dump((request, study, name, note), question)
        question.seek(0)
        process = subprocess.Popen(
            command,
            stdin=question,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=environment,
            start_new_session=True,  # so that interrupting the notebook loses no work in the window
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # the same on Windows: a console of its own
        )
        assert process.stdout
        try:
            with process.stdout:
                answer: str = pickle.load(process.stdout)
        except EOFError:
            process.wait()
            errors.seek(0)
            said = errors.read().decode(errors="replace").rpartition("nbexplorer: ")[2].strip()
            raise InputError(said or "The window ended without a word.") from None
        except KeyboardInterrupt:
            process.kill()
            raise
        finally:
            threading.Thread(target=process.wait, daemon=True).start()
    return answer
