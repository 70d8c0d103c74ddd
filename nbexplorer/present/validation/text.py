"""What is particular to validating the classifiers of a corpus: its columns, and its documents."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.corpus import UNLABELLED, Corpus
from nbexplorer.core.text.costs import validate
from nbexplorer.core.text.settings import TITLES
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.validation.results import Validation
from nbexplorer.present.sheet import Column, Kind, Sheet
from nbexplorer.present.validation.sheets import HELD_OUT_TABLES, Layout, ValidationSheets


class CorpusSheets(ValidationSheets[Corpus]):
    noun = "documents"
    scores_without_costs = ("precision", "recall", "f1")
    gives_log_odds = True  # many probabilities round to 1, and hinge loss has none

    def __init__(self, found: Validation[Corpus]) -> None:
        super().__init__(found, TITLES)

    def mistakes(self, key: str) -> Sheet:
        _, sheet = self.mistakes_on_screen(key)
        actual, predicted, sureness, number, text = sheet.columns
        if sureness.kind is Kind.PROBABILITY:
            sureness = replace(sureness, heading="P(label)")
        columns = [number, replace(actual, heading="Label", key="label"), predicted, sureness, text]
        note = f"{labels.counted(len(sheet), 'mistake')} in {len(self.found.rows):,}. {sheet.note}"
        return Sheet(sheet.title, columns, note)

    def in_cell(self, key: str, actual: int, predicted: int) -> tuple[Array, Sheet]:
        rows, names = np.flatnonzero(self.found.in_cell(key, actual, predicted)), (*self.found.target.values, UNDEFINED)
        title = f"{labels.counted(len(rows), 'document')} labelled {names[actual]}, predicted {names[predicted]}"
        numbers = Column("Number", [str(row + 1) for row in rows])
        return rows, Sheet(f"{TITLES[key]}: {title}", [numbers, self._texts(rows)])

    def _mistaken(self, key: str) -> tuple[Array, list[Column]]:
        places = self.found.mistakes(key)
        rows = self.found.rows[places]
        return places, [Column("Number", (rows + 1).tolist(), Kind.COUNT, "number"), self._texts(rows)]

    def _texts(self, rows: Array) -> Column:
        return Column("Text", [self.found.cases.texts[row] for row in rows], key="text")

    def _model_column(self, keys: Sequence[str]) -> Column:
        return Column("Classifier", [TITLES[key] for key in keys], key="classifier")

    def _score_layout(self) -> Layout:
        rates = ("Accuracy", "Low", "High", "Precision", "Recall", "F1")
        return [*((name, name.lower(), Kind.PERCENT) for name in rates), ("Cost", "cost", Kind.AMOUNT)]

    def _actual_column(self, classes: Sequence[str]) -> Column:
        return Column("Labelled", classes)

    def _undefined_column(self, cases: Array) -> list[Column]:
        return [Column(f"Predicted {UNDEFINED}", cases, Kind.AMOUNT)] if cases.any() else []

    def _roc_points(self, false: Array, true: Array) -> Array:
        """The corners: no point in the middle of a level or upright stretch."""
        is_inside = (false[:-2] == false[2:]) | (true[:-2] == true[2:])
        return np.flatnonzero([True, *~is_inside, True])

    def _remarks(self, chosen: str | None) -> list[str]:
        return remarks_on_test(self.found.cases, self.found.target.values) if self.found.folds == 1 else []


def remarks_on_test(test: Corpus, classes: Sequence[str]) -> list[str]:
    """A sentence on the documents that the accuracy leaves out, if there are labels and it leaves any out."""
    left_out = int(np.count_nonzero(test.targets(classes) == UNLABELLED))
    if not (test.classes and left_out):
        return []
    return [f"The accuracy leaves out {labels.counted(left_out, 'test document')} with no label or an unknown one."]


def score_record(found: Validation[Corpus], level: float | None = None) -> dict[str, float]:
    """One classifier's scores, as `classify --json` and `TextFit.cross_validate` give them."""
    (key,) = found.predictions
    return {
        name: score for name, score in found.scores(key, found.stated_positive, level).items() if name != "log_loss"
    }


def held_out_table(name: str, study: TextStudy) -> Sheet:
    """A table about the study's chosen classifier. The `differences` are between all three."""
    labels.check_choice("table", name, HELD_OUT_TABLES)
    found = validate(study, TITLES if name == "differences" else [study.model])
    return HELD_OUT_TABLES[name](CorpusSheets(found), study.model, study.interval)
