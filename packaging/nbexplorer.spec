"""PyInstaller's recipe for a bundle that needs no Python. For Windows, run windows/build, which uses it.

A bundle is for the system and processor that built it, and on Linux for that release or a newer one. Build the Linux
one on Debian or Ubuntu. From the project's folder, in a new virtual environment with Python 3.11 to 3.13, without -e:

    pip install ".[bundle]"
    pyinstaller --noconfirm packaging/nbexplorer.spec
    python packaging/check.py dist/nbexplorer/nbexplorer

On macOS, where this has never been run, the bundle is dist/nbexplorer.app and the program to check is its
Contents/MacOS/nbexplorer. unused.py lists what is left out, and notices.py gathers the licences.
"""

import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from nbexplorer import __version__

HERE, WORK = Path(SPECPATH), Path(workpath)
sys.path.insert(0, str(HERE))
import notices
import unused

ICON = HERE.parent / "assets" / "icon.svg"
PROJECT_TYPE = "org.nbexplorer.project"
# Every Linux desktop has its own graphics, fonts and GLib. These it may lack, or have in another version.
LINUX_LIBRARIES = [
    *(f"libxcb-{part}.*" for part in ("cursor", "icccm", "image", "keysyms", "render-util", "util", "xkb")),
    *(f"lib{name}.*" for name in ("xkbcommon", "xkbcommon-x11", "bz2", "crypto", "ffi", "lzma", "ssl")),
]


def draw_icon():
    """Return the icon as a PNG, which PyInstaller turns into each system's format."""
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(str(WORK / "icon.png"))
    return str(WORK / "icon.png")


def program(name, console):
    icon = None if sys.platform == "linux" else draw_icon()
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


found = Analysis(
    [str(HERE / "start.py")],
    datas=collect_data_files("nbexplorer") + copy_metadata("nbexplorer"),  # About reads the version there
    hiddenimports=collect_submodules("nbexplorer") + collect_submodules("pyreadstat"),  # some are imported by name
    excludes=unused.MODULES,
)
found.binaries, found.datas = unused.without_unused(found.binaries, found.datas)
if sys.platform == "linux":
    found.exclude_system_libraries(list_of_exceptions=LINUX_LIBRARIES)
modules = PYZ(found.pure)

# Only on Windows must a program choose between having a console and having none.
programs = [program("nbexplorer", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("nbexplorer-window", console=False))

licences = notices.write(WORK, [Path(source) for _, source, _ in found.pure + found.binaries])
folder = COLLECT(*programs, found.binaries, found.datas, [(licences.name, str(licences), "DATA")], name="nbexplorer")

if sys.platform == "linux":
    for extra in (ICON, *(HERE / "linux").iterdir()):
        shutil.copy(extra, folder.name)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="nbexplorer.app",
        icon=draw_icon(),
        bundle_identifier="org.nbexplorer.nbexplorer",
        version=__version__,
        info_plist={
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "nbexplorer project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [PROJECT_TYPE],
                },
                {  # so that a table or a folder of documents can be dropped on the Dock
                    "CFBundleTypeName": "Table or corpus",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "None",
                    "LSItemContentTypes": ["public.data", "public.folder"],
                },
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": PROJECT_TYPE,
                    "UTTypeDescription": "nbexplorer project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["nbx"]},
                }
            ],
        },
    )
