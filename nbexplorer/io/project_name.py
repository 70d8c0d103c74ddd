"""How a project file is named. Every file that is opened is asked this, so it stands apart from reading one."""

from pathlib import Path
from typing import TypeGuard

SUFFIX = ".nbx"


def is_project(path: object) -> TypeGuard[Path]:
    return isinstance(path, Path) and path.suffix.lower() == SUFFIX
