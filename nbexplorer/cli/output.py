"""Where the commands' notices go."""

import sys
from collections.abc import Iterable


def notify(notices: Iterable[object]) -> None:
    for notice in notices:
        print(f"notice: {notice}", file=sys.stderr)
