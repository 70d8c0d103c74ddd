"""The licences of whatever goes into a bundle, gathered into one text file."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

_HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = """Qt and Qt for Python are used under the GNU LGPL, version 3, which follows with the GPL that it builds on.
They are unchanged, and are separate files in the folders PySide6 and shiboken6, which you may replace.
Their source is at https://code.qt.io, and the notices of the code that Qt includes, such as ICU, FreeType
and HarfBuzz, are at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""

Notice = tuple[str, str]  # a heading and its text


def write(target: Path, shipped: list[Path]) -> Path:
    """Write the licences that cover the `shipped` files, each of which is given by the path that it is copied from."""
    notices = [_python(), _qt(), _font(), *_packages(shipped), *_system_libraries(shipped)]
    contents = "This bundle of nbexplorer includes:\n\n" + "".join(f"  {heading}\n" for heading, _ in notices)
    texts = [f"{heading}\n{'=' * len(heading)}\n\n{text}" for heading, text in notices]
    target.write_text("\n\n".join([contents, *texts]), "utf-8")
    return target


def _joined(paths: list[Path]) -> str:
    return "\n\n".join(path.read_text("utf-8", errors="replace") for path in paths)


def _python() -> Notice:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    found = sorted(Path(folder).glob("LICENSE*.txt"))  # conda calls it LICENSE_PYTHON.txt
    return f"Python {platform.python_version()}", _joined([found[0]])


def _qt() -> Notice:
    """Qt's wheels hold no licence text."""
    texts = _joined([_HERE / "licences" / "LGPL-3.0.txt", _HERE / "licences" / "GPL-3.0.txt"])
    return f"Qt and Qt for Python {metadata.version('PySide6-Essentials')}", f"{_QT}\n\n{texts}"


def _font() -> Notice:
    return "Inter", _joined([_HERE.parent / "assets" / "Inter-LICENSE.txt"])


def _packages(shipped: list[Path]) -> Iterator[Notice]:
    sources = set(shipped)
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = {str(file): Path(file.locate()) for file in package.files or ()}
        is_shipped = package.name == "pyinstaller" or not sources.isdisjoint(files.values())  # it gives the launcher
        if not is_shipped or package.name.lower().startswith(("nbexplorer", "pyside6", "shiboken6")):
            continue
        texts = [path for name, path in files.items() if ".dist-info/" in name and _LICENCE_FILE.search(name)]
        if not texts:
            raise SystemExit(f"{package.name} goes into the bundle, but comes with no licence text.")
        yield f"{package.name} {package.version}", _joined(texts)


def _system_libraries(shipped: list[Path]) -> Iterator[Notice]:
    """The copyright file of each Debian package from which a library is taken."""
    names = sorted({path.name for path in shipped if path.is_relative_to("/lib") or path.is_relative_to("/usr/lib")})
    libraries = [f"*/{name}" for name in names if re.fullmatch(r"lib.*\.so[.\d]*", name)]
    if not libraries or sys.platform != "linux":
        return
    if not shutil.which("dpkg-query"):
        raise SystemExit("Build the Linux bundle on Debian or Ubuntu, which say what licence each library has.")
    owners = subprocess.run(["dpkg-query", "--search", *libraries], capture_output=True, text=True, check=True).stdout
    for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
        yield package, _joined([Path("/usr/share/doc", package, "copyright")])
