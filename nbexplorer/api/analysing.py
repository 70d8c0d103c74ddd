"""The methods of `Fit` that an analyst uses: scoring, validation, tables and the report."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from nbexplorer.api.arguments import (
    Data,
    beside,
    name_of,
    optional_string,
    path_of,
    source_of,
    warn,
)
from nbexplorer.api.class_types import TypedClasses, class_examples
from nbexplorer.api.fitted import Fitted
from nbexplorer.api.papers import (
    check_report_path,
    report_of,
    save_report,
)
from nbexplorer.api.reading import counts_frame
from nbexplorer.core.analysis.cross_tab import cross_tab_of
from nbexplorer.core.analysis.grouping import grouping_named, optional_grouping
from nbexplorer.core.analysis.groups import compare_groups
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import REGISTRY
from nbexplorer.core.models.declarations import with_stated
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.query import intervals
from nbexplorer.core.validation import cross_validation
from nbexplorer.io import export, networks, scoring
from nbexplorer.io.export import catalog
from nbexplorer.io.export.sheets import frame_column
from nbexplorer.io.new_records import read_new_records
from nbexplorer.present.cross_tab.records import cross_tab_record
from nbexplorer.present.groups import groups_sheet
from nbexplorer.present.sheet import CodedCells
from nbexplorer.present.validation.counts import TableSheets
from nbexplorer.present.validation.predictions import USUAL_REASONS
from nbexplorer.present.validation.sheets import HELD_OUT_TABLES


class Analysing(Fitted):
    def score(self, records: Data, *, reasons: int | bool = 0) -> pd.DataFrame:
        """New records with each model's prediction and probabilities. Unseen values are skipped, with a warning.

        `reasons=3` keeps to the network, or else Naive Bayes, and adds the three values that count most for each row.
        For a DataFrame, predictions have the type of its class column, or else of the fitted frame's.
        """
        source, learned = source_of(records), self._models
        reasons = USUAL_REASONS if reasons is True else reasons or 0
        if isinstance(source, Path):
            sheet, notices = scoring.score(learned, source, self._options, reasons)
            warn(notices, depth=1)
            return export.to_frame(sheet)
        new = read_new_records(learned, _rows_of(source), self._options)
        scorer = scoring.Scorer(learned, reasons, self._thresholds)
        added = scorer.added_columns(new)
        warn(scorer.notices, depth=1)
        examples = class_examples(source, learned.class_name)
        classes = self._classes if examples is None else TypedClasses(learned, examples)
        columns: dict[str | None, Any] = {}
        for column in added:
            if column.key in REGISTRY and isinstance(column.cells, CodedCells):
                columns[column.key] = classes.take(column.cells.codes)
            else:
                columns[column.key] = frame_column(column)
        theirs = source if isinstance(source, pd.DataFrame) else pd.DataFrame(source)
        return beside(theirs, pd.DataFrame(columns, index=theirs.index, copy=False))

    def cross_validate(
        self, folds: int | None = None, *, seed: int | None = None, interval: float | None = None
    ) -> pd.DataFrame:
        """Indexed by model: held-out `accuracy`, `log_loss`, the share left `undefined`, and `auc`.

        By default there are ten folds with seed 0. An `interval` such as 0.95 adds the accuracy's `low` and `high`.
        """
        stated = {name: value for name, value in (("folds", folds), ("seed", seed)) if value is not None}
        settings = with_stated(self._models.settings, stated)
        if interval is not None:
            intervals.check_level(interval)
        found = cross_validation.cross_validate(self._models.with_settings(settings))
        return export.to_frame(TableSheets(found).scores(interval)).set_index("model")

    def table(self, name: str, *, interval: float | None = None, test: Data | None = None) -> pd.DataFrame:
        """One of the tables that `nbexplorer export` writes, with its JSON keys as the columns.

        Only `counts` has its headings, as from `read_counts`. Any `test` cases take the place of folds.
        """
        if name == "counts":  # headed so that it reads back unchanged
            return counts_frame(self._models.table)
        labels.check_choice("table", name, catalog.NAMES)
        cases = self._test_cases(test) if test is not None or name in HELD_OUT_TABLES else None
        return export.to_frame(catalog.table_named(name, self._models, interval, cases))

    def crosstab(self, rows: str, columns: str, *, within: str | None = None) -> dict[str, Any]:
        """Two variables against each other, and whether they are independent, as `nbexplorer crosstab --json` has it.

        It has `cases`, `chi_squared`, `df`, `p_value`, `cramers_v`, `fisher_p` for 2 × 2, and `cells`, a list that
        `pandas.DataFrame` takes. A variable to stay `within` adds `strata`, and their joint test under `within`.
        """
        return cross_tab_record(cross_tab_of(self._models, str(rows), str(columns), name_of(within)))

    def compare_groups(
        self, outcome: str, group: str, *, within: str | None = None, interval: float = USUAL_LEVEL
    ) -> pd.DataFrame:
        """Rates, differences and odds ratios of an `outcome` such as "Admit=Admitted", for a `group` against the rest.

        There is a row for all the cases and, `within` a variable, one for each stratum and one by Mantel–Haenszel.
        """
        grouping = grouping_named(self._models.table, str(outcome), str(group), name_of(within))
        return export.to_frame(groups_sheet(compare_groups(self._models.table, grouping, interval))).set_index(
            "stratum"
        )

    def save_report(
        self,
        path: str | os.PathLike[str],
        *,
        title: str | None = None,
        model: str | None = None,
        outcome: str | None = None,
        group: str | None = None,
        within: str | None = None,
        interval: float | None = None,
        test: Data | None = None,
    ) -> None:
        """Write a PDF of at most two pages on how well a model predicts: by default the network, or else Naive Bayes.

        An `outcome` and a `group` add what `compare_groups` finds. Any `test` cases take the place of folds.
        """
        target = path_of("path", path)
        check_report_path(target)
        subject = "The classes of" if self._models.class_column in self._models.schema.hidden else "Predicting"
        heading = optional_string("title", title) or f"{subject} {self._models.class_name}"
        named = optional_string("outcome", outcome), optional_string("group", group), name_of(within)
        grouping = optional_grouping(self._models.schema, *named)
        report = report_of(self._models, self._loaded.study, model, grouping, interval, self._test_cases(test))
        save_report(report, heading, target)

    def save_network(self, path: str | os.PathLike[str]) -> None:
        """Write the network as BIF, XMLBIF, XDSL or NET, by the path's ending."""
        target = path_of("path", path)
        warn(
            networks.write_network(network_of(self._models).as_probabilities(), target, self._loaded.positions), depth=1
        )

    @cached_property
    def _thresholds(self) -> dict[str, float]:
        return cross_validation.learned_thresholds(self._models)

    def _test_cases(self, records: Data | None) -> CountTable | None:
        if records is None:
            cases, notices = self._loaded.test_cases(self._models)
        else:
            cases, notices = scoring.read_test_cases(self._models, _rows_of(source_of(records)), self._options)
        warn(notices, depth=2)
        return cases


def _rows_of(source: pd.DataFrame | Path) -> pd.DataFrame | Path:
    """An index is no column of the records, unless it has a name."""
    if isinstance(source, Path) or any(source.index.names) or source.index.dtype.kind in "iu":
        return source
    return source.reset_index(drop=True)
