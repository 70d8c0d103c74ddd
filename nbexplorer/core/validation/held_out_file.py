"""A file of cases to test on, in place of folds."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class HeldOutFile:
    """It is kept as it was read, so that it follows edits to the table's variables and travels with a project."""

    name: str
    content: bytes = field(repr=False)
    # The rest are the reader's options of the same names.
    header: bool = True
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    missing_as_value: bool = False
