"""The errors that the product raises on purpose."""


class InputError(ValueError):
    """A file, table, query or setting can't be used. The message says why, in the user's terms.

    For an argument of the wrong type, it is a `TypeError` too.
    """


class LimitError(InputError):
    """The input is past a limit on size, or the work is past the budget of memory or time."""


class QueryError(InputError):
    """A mistake in a query, at characters `start` to `end` of its text where that is known."""

    def __init__(self, message: str, start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.start = start
        self.end = end


class UndefinedError(InputError):
    """A model would have to divide by zero. The message gives the reason and the remedy."""

    def __init__(self, message: str, smoothing_helps: bool = False) -> None:
        super().__init__(message)
        self.smoothing_helps = smoothing_helps
