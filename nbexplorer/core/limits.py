"""The stated limits. docs/limits.md lists them for users."""

from nbexplorer.core.errors import LimitError

VARIABLES = 5_000
VALUES = 10_000
ROWS = 20_000_000
LABEL_LENGTH = 1_000
QUERY_LENGTH = 100_000
QUERY_DEPTH = 50
CONFIGURATIONS = 1_000_000
CASES = 10_000
TOP = 1_000
TIES = 100
SEARCH_STEPS = 400_000
NAIVE_BAYES_CELLS = 20_000_000
HEAT_MAP = 24
PAIRED_VARIABLES = 200
SAMPLE_CELLS = 200_000_000
PROJECT_BYTES = 1_000_000_000
PROJECT_INDEX_BYTES = 200_000_000
PREDICTION_CELLS = 50_000_000


def check(size: int, limit: int, what: str, remedy: str = "") -> None:
    """Refuse a `size` past its `limit`; `what` is a plural such as "variables"."""
    if size > limit:
        raise LimitError(f"Too many {what}: the limit is {limit:,}. {remedy}".strip())
