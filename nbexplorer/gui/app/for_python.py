"""The process that `Fit.plot` and `nbexplorer.show` start. It reads pickled requests, and writes pickled answers."""

import gc
import io
import os
import pickle
import sys
from typing import TYPE_CHECKING

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.study.state import Study
from nbexplorer.gui.app.launch import launch, needing_qt
from nbexplorer.io.project import Project

if TYPE_CHECKING:
    from nbexplorer.gui.app.window import Window


def main() -> int:
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8")
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that nothing that a library prints is taken for the answer

    def answer(result: str | InputError) -> None:
        pickle.dump(result, answers)
        answers.flush()

    request, study, name, note = pickle.load(sys.stdin.buffer)

    def show(window: "Window") -> None:
        answer("")
        window.files.replace_counts(Project(study, name, note))

    try:
        if request == "show":
            return launch(None, then=show)
        _start_qt()
        while True:
            answer(_plot(study, name, note))
            del study
            gc.collect()
            _, study, name, note = pickle.load(sys.stdin.buffer)
    except InputError as error:
        print(f"nbexplorer: {error}", file=sys.stderr, flush=True)
    except EOFError:  # the program that asked has ended
        pass
    os._exit(0)  # there is nothing to save, and Qt's objects need not be taken apart in order


def _start_qt() -> None:
    with needing_qt():
        from PySide6.QtWidgets import QApplication

        from nbexplorer.gui.widgets import theme
    gc.disable()  # or the worker's thread might collect Qt's objects
    theme.install(QApplication(theme.qt_arguments()))
    theme.apply("Light")


def _plot(study: Study, name: str, footnote: str) -> str | InputError:
    with needing_qt():
        from nbexplorer.gui.counts.named_plots import svg_of
    try:
        return svg_of(study, name, footnote)
    except InputError as error:
        return InputError(str(error))


if __name__ == "__main__":
    sys.exit(main())
