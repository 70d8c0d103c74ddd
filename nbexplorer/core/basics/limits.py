"""The limits on size, which docs/limits.md lists for users. Heavy work is held to the `budget` instead."""

from numbers import Integral, Real
from typing import Any

from nbexplorer.core.basics.errors import InputError, LimitError

# Tables and networks
VARIABLES = 5_000
VALUES = 10_000
ROWS = 20_000_000
CELLS = 500_000_000  # rows times variables
LABEL_LENGTH = 1_000
NETWORK_ENTRIES = 5_000_000  # in all of its tables
LEARNED_VARIABLES = 1_000
DRAWN_VARIABLES = 1_000
DRAWN_ARCS = 3_000

# Queries and settings
QUERY_LENGTH = 100_000
QUERY_DEPTH = 50
EVENT_PARTS = 10_000
CONFIGURATIONS = 1_000_000
GROUPS = 2_000  # rows in the answer to a query by groups
TOP = 1_000
FOLDS = 100
HIDDEN_CLASSES = 100
COST_CLASSES = 100  # in a matrix of costs to type in
SETTING = 999_999  # a seed, or any other number that has no limit of its own
RUNS = 20  # of Validate; the oldest makes way

# Files. Bytes are counted unpacked
LINE_LENGTH = 2**23
GZIP_BYTES = 2_000_000_000
ARCHIVE_BYTES = 1_000_000_000  # in a workbook or a project
PROJECT_INDEX_BYTES = 200_000_000
NETWORK_FILE_BYTES = 30_000_000
TEST_FILE_BYTES = 50_000_000  # in the window, which keeps the file in the project
LOADED_CELLS = 30_000_000  # in a sheet, or an SPSS or Stata file, which are loaded whole
EXCEL_ROWS = 1_048_575  # under the headings
EXCEL_COLUMNS = 16_384
EXCEL_CELL = 32_767  # characters

# Text
DOCUMENTS = 1_000_000
CHARACTERS = 200_000_000  # in a whole corpus
CLASSES = 1_000
MESSAGE = 100_000
FEATURES = 100

# Practice
FACTORS = 4_000  # in a worked solution or an exercise
ANSWER_LENGTH = 1_000
ANSWER_DIGITS = 3_000  # in a numerator or a denominator, while an answer is worked out
STUDENTS = 1_000
STORY = 10_000  # characters
SHEET_QUESTIONS = 50
SHEET_ROWS = 1_000
SHEET_CASES = 10**12


def check(size: int, limit: int, what: str, remedy: str = "") -> None:
    """Refuse a `size` past its `limit`; `what` is a plural such as "variables"."""
    if size > limit:
        raise LimitError(f"Too many {what}: the limit is {limit:,}. {remedy}".strip())


def check_range(what: str, value: Any, low: float, high: float, whole: bool = False) -> None:
    number: type = Integral if whole else Real
    if isinstance(value, bool) or not (isinstance(value, number) and low <= value <= high):  # type: ignore[operator]
        kind = "whole number" if whole else "number"
        raise InputError(f"The {what} must be a {kind} from {low:,.10g} to {high:,.10g}.")
