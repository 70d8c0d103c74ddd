"""The licences of what nbexplorer is built with. A bundle's build adds those of all else that it ships."""

import re
import sys
from collections.abc import Iterable, Sequence
from importlib import metadata, resources
from pathlib import Path

IN_A_BUNDLE = "LICENCES.txt"
_LICENCE_FILE = re.compile(r"\.dist-info/.*(licen[cs]e|copying|notice)", re.IGNORECASE)
_QT = """Qt and Qt for Python are used under the GNU LGPL, version 3, which follows with the GPL that it builds on.
They are unchanged, and are separate files in the folders PySide6 and shiboken6, which you may replace.
Their source is at https://code.qt.io."""

Licence = tuple[str, str]  # a heading and its text


def all_texts() -> str:
    if getattr(sys, "frozen", False):
        return (Path(__file__).parents[2] / IN_A_BUNDLE).read_text("utf-8")
    required = [line for line in metadata.requires("nbexplorer") or () if "extra ==" not in line]
    packages = [metadata.distribution(re.split(r"[^\w.-]", line)[0]) for line in required]
    return with_contents([of_qt(), of_font(), *(of_package(package) for package in packages if not is_qt(package))])


def with_contents(licences: Sequence[Licence]) -> str:
    contents = "nbexplorer is built with:\n\n" + "".join(f"  {heading}\n" for heading, _ in licences)
    return "\n\n".join([contents, *(f"{heading}\n{'=' * len(heading)}\n\n{text}" for heading, text in licences)])


def is_qt(package: metadata.Distribution) -> bool:
    """Qt's wheels hold no licence text, so it is kept with the assets."""
    return package.name.lower().startswith(("pyside6", "shiboken6"))


def of_qt() -> Licence:
    texts = read([_asset("LGPL-3.0.txt"), _asset("GPL-3.0.txt")])
    return f"Qt and Qt for Python {metadata.version('PySide6-Essentials')}", f"{_QT}\n\n{texts}"


def of_font() -> Licence:
    return "Inter", read([_asset("Inter-LICENSE.txt")])


def of_package(package: metadata.Distribution) -> Licence:
    files = [Path(file.locate()) for file in package.files or () if _LICENCE_FILE.search(str(file))]
    return f"{package.name} {package.version}", read(files)


def read(paths: Iterable[Path]) -> str:
    return "\n\n".join(path.read_text("utf-8", errors="replace") for path in paths)


def _asset(name: str) -> Path:
    return Path(str(resources.files("nbexplorer.assets") / name))
