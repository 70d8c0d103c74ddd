"""Asking for the encoding of a file that has no import dialog."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import dialogs
from nbexplorer.io.tables import ENCODINGS, ReadError


def report_or_retry(parent: QWidget, title: str, retry: Callable[[str | None], object], error: InputError) -> None:
    """Report the error. If another encoding could mend it, ask for one and call `retry` with that."""
    if not (isinstance(error, ReadError) and error.flag.startswith("--encoding")):
        dialogs.report(parent, title, error)
        return
    choice, fault = widgets.Choice("Encoding", list(ENCODINGS)), widgets.label(error.text, wrap=True)
    if dialogs.run(dialogs.Form(parent, "Encoding", "Try again", lambda: None, fault, choice)):
        retry(ENCODINGS[choice.currentText()])
