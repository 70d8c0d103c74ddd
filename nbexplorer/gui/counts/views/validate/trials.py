"""The view's validations, remembered so that new costs, or another look at the earlier runs, learn nothing again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from nbexplorer.core.basics import limits
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models, Settings
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation import cross_validation
from nbexplorer.core.validation.held_out_file import HeldOutFile
from nbexplorer.core.validation.results import Validation
from nbexplorer.core.validation.runs import RunScores
from nbexplorer.io import scoring
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.validation import runs

_MOST_OUTCOMES = 8 * limits.RUNS
_MOST_CELLS = 10_000_000  # in their confusion matrices


@dataclass(frozen=True)
class ValidationRequest:
    """All that a validation depends on."""

    table: CountTable
    settings: Settings
    keys: tuple[str, ...]  # of the models
    file: HeldOutFile | None

    @classmethod
    def of(cls, study: Study) -> "ValidationRequest":
        return cls(study.cases.table, study.models.settings, tuple(study.models), study.test_file)

    @property
    def models(self) -> Models:
        return Models(self.table, self.settings, self.keys)


class Trials:
    """Its methods are called on the worker."""

    def __init__(self) -> None:
        self._last: tuple[ValidationRequest, Validation[CountTable]] | None = None  # in folds
        self._read = lru_cache(maxsize=1)(_read)
        self._outcomes: dict[ValidationRequest, RunScores] = {}  # each of one model, the oldest first

    def validate(self, trial: ValidationRequest) -> tuple[Validation[CountTable], list[str]]:
        """Also returns the notices about any test file."""
        if trial.file:
            self._last = None
            return self._afresh(trial)
        # Costs change only the decisions, unless each fold chooses its features or α by them.
        learning = trial if trial.settings.tuned else replace(trial, settings=replace(trial.settings, costs=None))
        if not self._last or self._last[0] != learning:
            self._last = None  # there may not be memory for two
            self._last = learning, cross_validation.cross_validate(learning.models)
        found = self._last[1].deciding(trial.settings.costs)
        self._remember(trial, found)
        return found, []

    def compare(self, trial: ValidationRequest, key: str, earlier: Sequence[Settings]) -> Sheet:
        def outcome_of(run: Settings) -> RunScores:
            own = replace(trial, settings=run, keys=(key,))
            return self._outcomes.get(own) or RunScores.of(self._afresh(own)[0].only)

        return runs.sheet(trial.models, key, earlier, outcome_of)

    def _afresh(self, trial: ValidationRequest) -> tuple[Validation[CountTable], list[str]]:
        if trial.file:
            cases, notices = self._read(trial.file, trial.table, trial.settings.class_variable)
            found = cross_validation.validate_on(trial.models, cases)
        else:
            found, notices = cross_validation.cross_validate(trial.models), []
        self._remember(trial, found)
        return found, notices

    def _remember(self, trial: ValidationRequest, found: Validation[CountTable]) -> None:
        for key, each in found.predictions.items():
            self._outcomes[replace(trial, keys=(key,))] = RunScores.of(each)
        most = min(_MOST_OUTCOMES, 1 + _MOST_CELLS // len(found.target) ** 2)
        self._outcomes = dict(list(self._outcomes.items())[-most:])


def _read(file: HeldOutFile, table: CountTable, class_name: str | None) -> tuple[CountTable, list[str]]:
    return scoring.cases_in(file, Models(table, Settings(class_name), ()))
