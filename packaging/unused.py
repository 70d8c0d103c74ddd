"""What a bundle leaves out. PyInstaller takes whatever a library might import, and all of pyarrow's and Qt's files."""

import re
from pathlib import PurePath

# nbexplorer imports none of these, and the libraries load without them.
MODULES = [
    *("IPython", "PIL", "matplotlib", "setuptools", "sklearn", "sqlite3", "tkinter"),
    "readline",  # which is under the GPL
    *(f"PySide6.Qt{part}" for part in ("DBus", "Network", "Test")),
    *(f"scipy.{part}" for part in ("integrate", "interpolate", "ndimage", "signal", "stats")),
    *(f"pyarrow.{part}" for part in ("acero", "dataset", "feather", "flight", "json", "orc", "substrait")),
    *(f"pyarrow._{part}" for part in ("acero", "dataset", "feather", "flight", "json", "orc", "substrait")),
    *(f"pyarrow._{part}" for part in ("dataset_orc", "dataset_parquet", "dataset_parquet_encryption")),
    *(f"pyarrow._{part}" for part in ("azurefs", "gcsfs", "hdfs", "s3fs", "parquet_encryption")),
]

# The rest are patterns for a file's path in the bundle.
_FILES = re.compile(
    r"""pyarrow/(include|includes|src|tests)/ | pyarrow/.*\.(lib|pxd|pxi|pyx)$  # for compiling against it
    | PySide6/(Qt/)?translations/  # the window is in English
    | PySide6/(Qt/)?plugins/(
        egldeviceintegrations/ | generic/  # for devices with no desktop
        | platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhrdisplay|vnc)
        | platforminputcontexts/(lib)?qtvirtualkeyboard
        | imageformats/(?!(lib)?qsvg)  # PNG is built in
        | styles/  # and so is Fusion
    )
    | api-ms-win- | ucrtbase\.dll  # part of Windows 10, which Qt needs anyway
    """,
    re.VERBOSE,
)
# Libraries that are kept only if something is linked to them, which differs between systems and versions.
_IF_LINKED = re.compile(r"(?!.*/plugins/)(pyarrow|PySide6)/(.*\.dll|.*\.dylib|(.*/)?lib[^/.]*\.so[.\d]*)$")

Entry = tuple[str, str, str]  # PyInstaller's: the path in the bundle, the source or a link's target, and the kind


def without_unused(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    entries = binaries + datas
    unused = {entry for entry in entries if _FILES.match(_path(entry))}
    unused |= _not_linked([entry for entry in entries if entry[2] in ("BINARY", "EXTENSION") and entry not in unused])
    gone = {_path(entry) for entry in unused}
    unused |= {entry for entry in entries if entry[2] == "SYMLINK" and entry[1] in gone}
    return [entry for entry in binaries if entry not in unused], [entry for entry in datas if entry not in unused]


def _not_linked(binaries: list[Entry]) -> set[Entry]:
    from PyInstaller.depend.bindepend import get_imports

    left = {entry for entry in binaries if entry[2] == "BINARY" and _IF_LINKED.match(_path(entry))}
    needed = [entry for entry in binaries if entry not in left]
    while needed:
        names = {PurePath(name).name.lower() for name, _ in get_imports(needed.pop()[1])}
        linked = {entry for entry in left if PurePath(entry[0]).name.lower() in names}
        left -= linked
        needed += linked
    return left


def _path(entry: Entry) -> str:
    return PurePath(entry[0]).as_posix()
