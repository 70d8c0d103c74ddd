"""The files opened or saved most recently."""

from pathlib import Path

from PySide6.QtCore import QSettings

_MOST = 10


def paths() -> list[Path]:
    return [Path(name) for name in str(QSettings().value("recent", "")).splitlines()]


def remember(path: Path) -> None:
    QSettings().setValue("recent", "\n".join(map(str, list(dict.fromkeys([path, *paths()]))[:_MOST])))
