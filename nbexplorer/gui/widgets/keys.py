"""Shortcuts, and their names on this system. The code spells them as Qt does, where Ctrl is a Mac's Command key."""

import re
import sys

from PySide6.QtGui import QKeySequence

Shortcut = QKeySequence.StandardKey | str

ADD_ROW, ADD_VARIABLE, ADD_VALUE = "Ctrl+Shift+R", "Ctrl+Shift+B", "Ctrl+Shift+M"  # in any table that has them
_INSTEAD_ON_MACOS = {"F11": "Ctrl+Alt+P"}  # macOS keeps F11 for showing the desktop
_BOLD_SHORTCUT = re.compile(r"(?<=\*\*)(?:(?:Ctrl\+|Shift\+|Alt\+)+\w+|F\d+)(?=\*\*)")


def bindings(*shortcuts: Shortcut) -> list[QKeySequence]:
    """Return the keys that the shortcuts have on this system. A menu shows the first."""
    found: list[QKeySequence] = []
    for shortcut in shortcuts:
        for key in [_sequence(shortcut)] if isinstance(shortcut, str) else QKeySequence.keyBindings(shortcut):
            if key not in found:  # Qt ignores a key that is bound twice
                found.append(key)
    return found


def name(shortcut: str) -> str:
    """Return a shortcut as this system's menus print it: "Ctrl+L" is ⌘L on a Mac."""
    return _sequence(shortcut).toString(QKeySequence.SequenceFormat.NativeText)


def with_names(markdown: str) -> str:
    """Return a help page with this system's name for each shortcut that is in bold."""

    def rename(found: re.Match[str]) -> str:
        return name(found[0].replace("plus", "+").replace("minus", "-")) or found[0]

    return _BOLD_SHORTCUT.sub(rename, markdown)


def _sequence(shortcut: str) -> QKeySequence:
    if sys.platform == "darwin":
        shortcut = _INSTEAD_ON_MACOS.get(shortcut, shortcut)
    return QKeySequence(shortcut)
