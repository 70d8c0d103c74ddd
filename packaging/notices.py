"""The licences of whatever goes into a bundle, gathered into LICENCES.txt, which Help › About › Licences shows.

The file is in the bundle's folder _internal, or on macOS in Contents/Resources. The build stops if a Python package or
a crate has no text. The folder licences has those that no wheel brings. The samples' credits are in samples.toml.
"""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from nbexplorer.io import licences
from nbexplorer.io.licences import Licence, read

_TEXTS = Path(__file__).parent / "licences"
_ON_CRATES = """The versions and terms above are from python-calamine's own list, which has no licence texts.
Those below were gathered separately, and some are from earlier releases of the same crates.
The source of each release has its own copyright notice."""


def write(folder: Path, shipped: list[Path]) -> Path:
    """Write the licences that cover the `shipped` files, each of which is given by the path that it is copied from."""
    found = [*_python(), *_qt(), licences.of_font(), *_packages(shipped), *_system_libraries(shipped)]
    target = folder / licences.IN_A_BUNDLE
    target.write_text(licences.with_contents(found), "utf-8")
    return target


def _python() -> Iterator[Licence]:
    """Python's own LICENSE.txt, or the LICENSE_NAME.txt that windows/build leaves for it and each of its libraries."""
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    if not (files := sorted(Path(folder).glob("LICENSE*.txt"))):
        raise SystemExit(f"Python's licence is not in {folder}.")
    for path in files:
        name = path.stem.partition("_")[2]
        yield f"Python {platform.python_version()}" if name in ("", "PYTHON") else name, read([path])


def _qt() -> Iterator[Licence]:
    yield licences.of_qt()
    release = ".".join(metadata.version("PySide6-Essentials").split(".")[:2])
    yield "Other people's code inside Qt", read([_TEXTS / f"Qt-{release}-third-party.txt"])
    if sys.platform == "linux":
        yield "ICU, which comes with Qt", read([_TEXTS / "ICU-73.txt"])


def _packages(shipped: list[Path]) -> Iterator[Licence]:
    sources = set(shipped)
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = [Path(file.locate()) for file in package.files or ()]
        is_shipped = package.name == "pyinstaller" or not sources.isdisjoint(files)  # it gives the launcher
        if not is_shipped or package.name == "nbexplorer" or licences.is_qt(package):
            continue
        heading, text = licences.of_package(package)
        if not text:
            raise SystemExit(f"{package.name} goes into the bundle, but comes with no licence text.")
        yield heading, text
        if package.name == "python-calamine":
            yield "The Rust crates inside python-calamine", crates(package)


def crates(package: metadata.Distribution) -> str:
    """List the crates in a wheel's bill of materials, with the text of each that Apache 2.0 alone does not cover."""
    (bill,) = (file for file in package.files if file.name.endswith(".cyclonedx.json"))
    listed, texts = [], []
    for crate in json.loads(bill.read_text("utf-8"))["components"]:
        if crate["scope"] != "required":  # a tool of the build
            continue
        name, terms = crate["name"], crate["licenses"][0]["expression"]
        authors = f", by {crate['author']}" if "author" in crate else ""
        listed.append(f"  {name} {crate['version']}{authors}: {terms}")
        if "Apache-2.0" not in terms or " AND " in terms:
            if not (path := _TEXTS / "crates" / f"{name}.txt").exists():
                raise SystemExit(f"The crate {name} is under {terms}. Copy its licence to {path}.")
            texts.append(f"{name}\n{'-' * len(name)}\n\n{read([path])}")
    apache = "Each crate that offers the Apache License 2.0 is used under it:\n" + read([_TEXTS / "Apache-2.0.txt"])
    return "\n\n".join(["\n".join(listed), _ON_CRATES, *texts, apache])


def _system_libraries(shipped: list[Path]) -> Iterator[Licence]:
    """The copyright file of each Debian package from which a library is taken."""
    names = sorted({path.name for path in shipped if path.is_relative_to("/lib") or path.is_relative_to("/usr/lib")})
    libraries = [f"*/{name}" for name in names if re.fullmatch(r"lib.*\.so[.\d]*", name)]
    if not libraries or sys.platform != "linux":
        return
    if not shutil.which("dpkg-query"):
        raise SystemExit("Build the Linux bundle on Debian or Ubuntu, which say what licence each library has.")
    owners = subprocess.run(["dpkg-query", "--search", *libraries], capture_output=True, text=True, check=True).stdout
    for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
        yield package, read([Path("/usr/share/doc", package, "copyright")])
