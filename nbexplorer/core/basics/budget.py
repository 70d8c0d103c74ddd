"""The one budget of memory and of time that every heavy job is held to.

A job estimates its own needs from the size of its work, before it starts or, if it is a search, as it goes. No clock is
read, so the same question is answered or refused on every computer. The seconds are those of one ordinary core.
"""

from nbexplorer.core.basics.errors import LimitError

MEMORY = 2_000_000_000  # bytes
SECONDS = 30

_GB = 10**9


def check(remedy: str, *, memory: int = 0, seconds: float = 0) -> None:
    """Refuse a job that would need more than the budget. The `remedy` tells the user what to do instead."""
    if memory > MEMORY:
        needed, allowed, of_what = _memory_text(memory), _memory_text(MEMORY), " of memory"
    elif seconds > SECONDS:
        needed, allowed, of_what = _time_text(seconds), _time_text(SECONDS), ""
    else:
        return
    if needed == allowed:  # only just past it, as a job that checks as it goes is
        raise LimitError(f"This would need more than {allowed}{of_what}, which is the limit. {remedy}")
    raise LimitError(f"This would need about {needed}{of_what}, and the limit is {allowed}. {remedy}")


def _memory_text(size: int) -> str:
    return f"{_rounded(size / _GB)} GB"


def _time_text(seconds: float) -> str:
    for unit, length in (("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{_rounded(seconds / length)} {unit}"
    return f"{_rounded(seconds)} seconds"


def _rounded(amount: float) -> str:
    """To one significant digit, which is all that an estimate has."""
    return f"{float(f'{amount:.1g}'):,.10g}"
