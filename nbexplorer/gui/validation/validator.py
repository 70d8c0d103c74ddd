"""What the Validate view needs from a workspace."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.validation.results import Cases
from nbexplorer.gui.state.live import WORKING
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.present.validation.sheets import ValidationSheets


class Validator(QObject, Generic[Cases]):
    """It validates a workspace's models, and reads and changes its study. Any study has a `model` and an `interval`."""

    changed = Signal()  # there are other `sheets`, or another `reason`

    noun: str  # what the cases are, in the plural
    hint: str  # what a double click on a mistake does
    folds_group: str  # the field of the study that has `folds` and `seed`
    endings: Sequence[str] = ()  # of a test file, if they are limited
    hues: Mapping[str, str]  # by model key

    def __init__(self, store: Store[Any]) -> None:
        super().__init__()
        self.store = store
        self.sheets: ValidationSheets[Cases] | None = None
        self.reason = WORKING  # why some of the models, or all, have no result

    def follow(self, view: QWidget) -> None:
        """Keep the validation up to date whenever the view is in sight."""
        raise NotImplementedError

    def publish(self, sheets: ValidationSheets[Cases] | None, reason: str = "") -> None:
        self.sheets, self.reason = sheets, reason
        self.changed.emit()

    def remarks(self) -> list[str]:
        """Sentences to follow the caption of the scores."""
        return []

    @property
    def smoothing(self) -> str:
        """The symbol of the chosen model's smoothing, or "" if it has some already or can have none."""
        raise NotImplementedError

    def smooth(self) -> None:
        """Set that smoothing to 1."""
        raise NotImplementedError

    def new_table(self, name: str) -> SheetView:
        return SheetView(name, compact=True)

    def dim(self, scores: SheetView) -> None:
        scores.dim()

    @property
    def data(self) -> Cases:
        """The cases that the models learn from."""
        raise NotImplementedError

    @property
    def titles(self) -> Mapping[str, str]:
        """The models, by key."""
        raise NotImplementedError

    @property
    def classes(self) -> Sequence[str]:
        raise NotImplementedError

    def class_text(self, name: str) -> str:
        return name

    @property
    def costs(self) -> Costs | None:
        raise NotImplementedError

    def set_costs(self, action: str, costs: Costs | None) -> None:
        raise NotImplementedError

    def learning_threshold(self, key: str) -> Callable[[], float | None]:
        """Return the work that finds the threshold which a model has learned, and uses on the test file."""
        raise NotImplementedError

    def choose_model(self, key: str) -> None:
        raise NotImplementedError

    @property
    def test_name(self) -> str | None:
        """The test file's, or None in folds."""
        raise NotImplementedError

    def reading(self, path: Path, encoding: str | None) -> Callable[[], object]:
        """Return the work that reads a test file, in any encoding that the user has named."""
        raise NotImplementedError

    def test_on(self, read: Any) -> None:
        """Take up what `reading` gave or, with None, go back to folds."""
        raise NotImplementedError

    @staticmethod
    def rows_like(data: Cases, validated: Cases, rows: Array) -> Array:
        """Which rows of the data these rows of a validation's cases stand for. It is called on the worker."""
        raise NotImplementedError

    def light(self, rows: Array | None, about: str = "") -> None:
        """Highlight rows of the data, or none."""
        raise NotImplementedError

    def open_case(self, cases: Cases, row: int) -> None:
        """Show how the chosen model comes to its answer on one case."""
        raise NotImplementedError
