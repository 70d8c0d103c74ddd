"""Colours and type, light and dark."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from importlib import resources
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from nbexplorer.core.models import REGISTRY

ASSETS = Path(str(resources.files("nbexplorer.assets")))
SCHEMES = ("System", "Light", "Dark")
# With Windows's own font engine, a PDF gets outlines in place of Inter's letters, and can't be searched or read aloud.
ON_WINDOWS = "windows:fontengine=freetype"


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    raised: str
    sunken: str
    thumb: str
    icon_back: str  # behind Qt's own icons, which are dark
    border: str
    outline: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_fill: str
    selection: str
    highlight: str
    error: str
    error_wash: str
    success: str
    success_wash: str
    hues: dict[str, str]  # for named series. Okabe and Ito's, which colour-blind eyes tell apart
    text_hues: dict[str, str]  # the same, with enough contrast for small text
    others: tuple[str, ...]  # for numbered series, such as classes


LIGHT = Colours(
    window="#eef0f4",
    surface="#ffffff",
    raised="#f7f8fa",
    sunken="#eef0f4",
    thumb="#ffffff",
    icon_back="#ffffff",
    border="#dde1e8",
    outline="#b9c1ce",
    text="#1c2330",
    muted="#5c677d",
    faint="#98a1b2",
    accent="#0b57b8",
    accent_fill="#0b57b8",
    selection="#dfeafb",
    highlight="#fff0bd",
    error="#b8400a",
    error_wash="#fff3ec",
    success="#007f5c",
    success_wash="#e9f7f1",
    hues={"blue": "#0072b2", "orange": "#e69f00", "green": "#009e73", "purple": "#b5559b", "red": "#d55e00"},
    text_hues={"blue": "#0072b2", "orange": "#9c6a00", "green": "#007f5c", "purple": "#a2428a", "red": "#b34e00"},
    others=("#56b4e9", "#d55e00", "#6f5bd6", "#cc79a7"),
)
DARK = Colours(
    window="#12151b",
    surface="#1c212a",
    raised="#232934",
    sunken="#14181f",
    thumb="#323a49",
    icon_back="#9ba6ba",
    border="#303846",
    outline="#4b566a",
    text="#e7eaf0",
    muted="#9ba6ba",
    faint="#667188",
    accent="#7db4ff",
    accent_fill="#2f6fd0",
    selection="#27406a",
    highlight="#54461a",
    error="#ff9b6b",
    error_wash="#3a231a",
    success="#35cfa3",
    success_wash="#15332b",
    hues={"blue": "#3d9fe0", "orange": "#e69f00", "green": "#14b386", "purple": "#d27ab9", "red": "#f0793a"},
    text_hues={"blue": "#63b7ef", "orange": "#f0b332", "green": "#35cfa3", "purple": "#e39ccf", "red": "#f79663"},
    others=("#56b4e9", "#f0793a", "#9d8cff", "#cc79a7"),
)

_current = LIGHT


def colours() -> Colours:
    return _current


def model_colour(key: str, text: bool = False) -> QColor:
    return series_colour(REGISTRY[key].hue, text)


def series_colour(hue: str | int, text: bool = False) -> QColor:
    """Return the colour of a hue such as "blue", or of a numbered series. Any other name gives grey."""
    if isinstance(hue, int):
        return QColor(_current.others[hue % len(_current.others)])
    return QColor((_current.text_hues if text else _current.hues).get(hue, _current.muted))


@contextmanager
def on_paper() -> Iterator[None]:
    """Paint in the light colours for a while, even if the window is dark."""
    global _current
    before, _current = _current, LIGHT
    try:
        yield
    finally:
        _current = before


def wash(colour: QColor | str, strength: float = 0.12) -> QColor:
    """Return the colour mixed with the panels' background. A strength of 1 leaves it as it is."""
    return _blend(colour if isinstance(colour, str) else colour.name(), _current.surface, strength)


@lru_cache(maxsize=256)
def _blend(colour: str, surface: str, strength: float) -> QColor:
    tint, base = QColor(colour), QColor(surface)
    channels = zip((tint.red(), tint.green(), tint.blue()), (base.red(), base.green(), base.blue()), strict=True)
    red, green, blue = (round(t * strength + b * (1 - strength)) for t, b in channels)
    return QColor(red, green, blue)


@cache
def font(size: int = 13, bold: bool = False, tabular: bool = False) -> QFont:
    result = QFont("Inter")
    result.setPixelSize(size)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    result.setFeature(QFont.Tag("calt"), 0)  # Inter would turn a user's <= or -> into one symbol
    result.setFeature(QFont.Tag("tnum"), tabular)
    return result


def qt_arguments() -> list[str]:
    """Return what to start an application with, unless the user has chosen Qt's platform."""
    is_ours_to_choose = sys.platform == "win32" and "QT_QPA_PLATFORM" not in os.environ
    return ["nbexplorer", "-platform", ON_WINDOWS] if is_ours_to_choose else ["nbexplorer"]


def install(app: QApplication) -> None:
    for path in ASSETS.glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))
    app.setStyle("Fusion")
    app.setFont(font())
    app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))


def apply(scheme: str) -> None:
    """Switch to one of SCHEMES. Widgets hear of it through a PaletteChange event."""
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    chosen = DARK if scheme == "Dark" or (scheme == "System" and system_is_dark) else LIGHT
    if chosen is _current and app.styleSheet():
        return
    _current, role = chosen, QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.surface))
    for colour, roles in (
        (chosen.surface, [role.Base, role.ToolTipBase]),
        (chosen.raised, [role.AlternateBase]),
        (chosen.text, [role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText]),
        (chosen.faint, [role.PlaceholderText]),
        (chosen.selection, [role.Highlight]),
        (chosen.accent, [role.Link, role.Accent]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.faint))
    app.setPalette(palette)
    template = Template((ASSETS / "style.qss").read_text("utf-8"))
    app.setStyleSheet(template.substitute(asdict(chosen), assets=ASSETS.as_posix()))
    if app.font("QMenu") != font():  # type: ignore[call-overload]  # the stub asks for bytes, which Qt refuses
        app.setFont(font())  # a first style sheet brings back the system's own fonts for menus, lists and headings
