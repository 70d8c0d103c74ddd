"""The stated limits. docs/limits.md lists them for users."""

from numbers import Integral, Real
from typing import Any

from nbexplorer.core.basics.errors import InputError, LimitError

VARIABLES = 5_000
VALUES = 10_000
ROWS = 20_000_000
CELLS = 500_000_000  # rows times variables
LABEL_LENGTH = 1_000
QUERY_LENGTH = 100_000
QUERY_DEPTH = 50
CONFIGURATIONS = 1_000_000
CASES = 10_000
CONDITIONS = 5_000_000  # in all the separate parts of an event
GROUPS = 2_000  # rows in the answer to a query by groups
TOP = 1_000
TIES = 100
SEARCH_STEPS = 400_000
SEARCH_BYTES = 1_400_000_000  # in the numbers that a search holds
NAIVE_BAYES_CELLS = 20_000_000
EXACT_CLASSES = 100  # with more, Naive Bayes is worked in floating-point logarithms
EXACT_BYTES = 2_000_000_000  # in the fractions of an exact sum
TERMS = 25_000_000  # classes times the separate parts of an event
NETWORK_CELLS = 5_000_000  # in all of a network's tables
FACTOR_CELLS = 40_000_000  # in one step of variable elimination
HELD_CELLS = 200_000_000  # in all the factors that variable elimination holds at once
INTERVAL_CELLS = 50_000  # in the tables that are drawn for an interval
TUNING_CELLS = 50_000  # variables times classes, when features or α are chosen by cross-validation
RUNS = 20  # of Validate; the oldest makes way
TEST_FILE_BYTES = 50_000_000  # in the window, which keeps the file in the project
COST_CLASSES = 100  # in a matrix of costs to type in
FOLDS = 100
SETTING = 999_999  # a seed, or any other number that has no limit of its own
DRAWN_VARIABLES = 1_000
DRAWN_ARCS = 3_000
LEARNED_VARIABLES = 1_000
LEARNED_ENTRIES = 1_000_000  # in a table that a search makes
LEARNING_STEPS = 10_000_000_000  # rows read, over all passes
EXACT_SEARCH = 12  # variables
SAMPLE_CELLS = 200_000_000
PROJECT_BYTES = 1_000_000_000
PROJECT_INDEX_BYTES = 200_000_000
PREDICTION_CELLS = 50_000_000  # cases or documents, times classes
PREDICTION_BYTES = 1_750_000_000
RANKED_CASES = 5_000_000  # held-out predictions that are put in order
EXCEL_ROWS = 1_048_575  # under the headings
EXCEL_COLUMNS = 16_384
EXCEL_CELL = 32_767  # characters

LINE_LENGTH = 2**23
GZIP_BYTES = 2_000_000_000  # unpacked
WORKBOOK_BYTES = 1_000_000_000  # unpacked
LOADED_CELLS = 30_000_000  # in a sheet, or an SPSS or Stata file, which are loaded whole
ARFF_CELLS = 200_000_000  # counting those that sparse rows leave out

NETWORK_FILE_BYTES = 30_000_000  # unpacked
NETWORK_FILE_STATEMENTS = 300_000  # labelled rows and the like, or XML elements
NETWORK_FILE_ENTRIES = 2_000_000  # counting those that a default row stands for
BY_CLASS_CELLS = 200_000

DOCUMENTS = 1_000_000
CHARACTERS = 200_000_000  # in a whole corpus
WORDS = 11_000_000  # distinct, before the rare ones are left out
WORD_COUNTS = 55_000_000  # distinct words of each document, added up; twice that before the rare ones are left out
CLASSES = 1_000
WEIGHTS = 50_000_000  # words times classes
MESSAGE = 100_000
FACTORS = 4_000  # in a worked solution or an exercise
FEATURES = 100

ANSWER_LENGTH = 1_000
ANSWER_BITS = 10_000  # in a numerator or a denominator, while an answer is worked out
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
