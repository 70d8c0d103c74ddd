"""Where the commands' notices and files go."""

import sys
from collections.abc import Iterable
from pathlib import Path

from nbexplorer.core.errors import InputError


def notify(notices: Iterable[object]) -> None:
    for notice in notices:
        print(f"notice: {notice}", file=sys.stderr)


def check_target(target: Path | None, *sources: Path | None) -> None:
    if target and target.exists() and any(source and source.exists() and target.samefile(source) for source in sources):
        raise InputError(f"{target} is a file being read. Choose another name for the output.")
