"""The process that `Fit.plot` and `nbexplorer.show` start. It reads a pickled request, and writes a pickled answer."""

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

    def answer(text: str) -> None:
        with answers:
            pickle.dump(text, answers)

    request, study, name, note = pickle.load(sys.stdin.buffer)

    def show(window: "Window") -> None:
        answer("")
        window.files.replace_counts(Project(study, name, note))

    try:
        if request == "show":
            return launch(None, then=show)
        answer(_plot(study, name, note))
    except InputError as error:
        print(f"nbexplorer: {error}", file=sys.stderr, flush=True)
    os._exit(0)  # there is nothing to save, and Qt's objects need not be taken apart in order


def _plot(study: Study, name: str, footnote: str) -> str:
    with needing_qt():
        from PySide6.QtWidgets import QApplication

        from nbexplorer.gui.counts.named_plots import svg_of
        from nbexplorer.gui.widgets import theme
    gc.disable()  # or the worker's thread might collect Qt's objects
    theme.install(QApplication(theme.qt_arguments()))
    theme.apply("Light")
    return svg_of(study, name, footnote)


if __name__ == "__main__":
    sys.exit(main())
