"""What kind of data a study has, which arranges the window, and the models that it starts with in sight."""

from enum import Enum, auto

from nbexplorer.core.data.table import Data
from nbexplorer.core.study.state import Study

_FEW_VARIABLES = 6
_FEW_ROWS = 100  # that someone would still read one by one


class DataKind(Enum):
    COUNTS = auto()  # a table that is small enough to read, or counts by class
    RECORDS = auto()  # too many rows or variables for that
    NETWORK = auto()  # given, with its probabilities


def kind_of(data: Data) -> DataKind:
    if data.is_network:
        return DataKind.NETWORK
    if not _has_cases(data):
        return DataKind.COUNTS
    is_small = len(data.variables) <= _FEW_VARIABLES and len(data.table) <= _FEW_ROWS
    return DataKind.COUNTS if is_small else DataKind.RECORDS


def kind_after_edit(before: DataKind, data: Data) -> DataKind:
    """A table stays the kind that it was opened as, so that the window holds still while rows come and go."""
    return kind_of(data) if data.is_network or before is DataKind.NETWORK or not data.has_whole_cases else before


def is_too_wide_for_the_joint(data: Data) -> bool:
    """Whether the joint has more parameters than there are cases. In a few variables that is a lesson, not a fault."""
    return (
        _has_cases(data) and len(data.observable) > _FEW_VARIABLES and data.observable_configurations - 1 > data.total
    )


def first_study(data: Data, class_variable: str | None = None) -> Study:
    """The study that the window opens with. A given network is shown alone, and so is Naive Bayes on wide records."""
    study = Study.of(data, class_variable)
    return study.showing({study.model}) if data.is_network or is_too_wide_for_the_joint(data) else study


def _has_cases(data: Data) -> bool:
    """A new table is still waiting for them, and probabilities have none."""
    return data.has_whole_cases and data.has_sample_size and data.total > 0
