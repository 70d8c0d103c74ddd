"""The Features page: which features Naive Bayes uses, and choosing those and α by cross-validation."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QColor

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.study.automatic_edits import with_tuned
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation import tuning
from nbexplorer.core.validation.features import picked
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.validate.feature_list import FeatureList
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.validation.pages import ValidatePage
from nbexplorer.gui.widgets import dialogs, theme
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.validation import features
from nbexplorer.present.validation.counts import on_the_test_file

_ACTIONS = {"features": "find the best set of features", "alpha": "choose α"}
_STEPS = {"features": "Forward Selection", "alpha": "Choosing α"}
_GAP = 16  # more than the usual, or the rows of the two tables read as one


class FeaturesPage(ValidatePage):
    title = "Features"

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._worth: Sheet | None = None
        self._steps: Sheet | None = None
        self._tuned = "features"  # the choice whose steps are shown
        self.best_set = widgets.button("Find the best set", partial(self._choose, "features"))
        self.best_alpha = widgets.button("Choose α", partial(self._choose, "alpha"))
        self.all = widgets.button("All", self._use_all, "link", "Use every feature.")
        self.none = widgets.button("None", partial(self._use, "use no feature", ()), "link", "Start from no feature.")
        self._count = widgets.label(role="muted")
        self.list, self.steps = FeatureList(), SheetView("Steps of the choice", compact=True)
        self.steps.fill_cells(self._fill)
        self.list_title, self.steps_title = widgets.Line("section"), widgets.Line("section")
        self.list_title.setText("What each feature is worth")
        self._titled_steps = widgets.holding(widgets.column(self.steps_title, self.steps))
        titled_list = widgets.holding(widgets.column(self.list_title, self.list))
        tables = widgets.evenly(titled_list, self._titled_steps, weights=(3, 2))
        titled_list.setContentsMargins(0, 0, _GAP, 0)
        layout = widgets.column(
            widgets.row(self.best_set, self.best_alpha, None, self._count, self.all, self.none), tables
        )
        layout.setStretchFactor(tables, 1)
        self.setLayout(layout)

        self.list.toggled.connect(self._toggle)
        document.changed.connect(self._follow)
        document.opened.connect(partial(self.list.show_message, ""))
        self._follow()
        Live(self, document, self._request_worth, self._draw_worth, self._no_worth, slow=True)
        self._live_steps = Live(self.steps, document, self._request_steps, self._draw_steps, self._no_steps, slow=True)

    def remarks(self) -> list[str]:
        study = self._document.study
        return [on_the_test_file(study) or features.how_they_are_validated(study.settings)]

    @property
    def _used(self) -> set[str]:
        study = self._document.study
        return {study.schema.names[column] for column in study.settings.feature_columns(study.schema)}

    def _follow(self) -> None:
        study, used = self._document.study, self._used
        self.list.tick(used)
        afresh = tuning.afresh(study.settings)
        score = f"held-out {tuning.criterion(afresh)}"
        tip = f"Add whichever feature helps most, while {score} falls. {features.on_close_costs(afresh)}"
        self.best_set.setToolTip(widgets.tooltip(tip.strip()))
        self.best_alpha.setToolTip(widgets.tooltip(f"Use the smoothing with the least {score}."))
        self._count.setText(f"{len(used):,} of {len(study.settings.possible_features(study.schema)):,}")
        self.all.setEnabled(study.settings.features is not None)
        self.none.setEnabled(bool(used))
        if study.settings.tuned and self._tuned not in study.settings.tuned:
            (self._tuned,) = study.settings.tuned
        self._titled_steps.setVisible(bool(study.settings.tuned))

    def _toggle(self, name: str) -> None:
        self._use(f"{'drop' if name in self._used else 'add'} a feature", self._used ^ {name})

    def _use_all(self) -> None:
        self._use("use all features", self._document.study.schema.names)

    def _use(self, action: str, names: Collection[str]) -> None:
        study = self._document.study
        self._document.apply(action, replace(study, settings=picked(study.settings, study.schema, names)))

    def _choose(self, what: str) -> None:
        document = self._document
        try:
            study = dialogs.wait_for(self, document.worker, "Choosing…", partial(with_tuned, document.study, what))
        except InputError as error:
            document.said.emit(str(error))
            return
        self._tuned = what
        document.apply(_ACTIONS[what], study)
        document.said.emit(features.what_was_chosen(study.settings, what))
        self._live_steps.refresh()

    def _request_worth(self, study: Study) -> partial[Sheet]:
        return partial(features.worth, study.models)

    def _draw_worth(self, worth: Sheet) -> None:
        self._worth = worth
        self.list.show_worth(worth)
        self._offer()

    def _no_worth(self, reason: str) -> None:
        self._worth = None
        if reason == WORKING and self.list.sheet is not None:
            self.list.dim()  # the boxes can still be ticked
        else:
            self.list.show_message(reason)
        self._offer()

    def _request_steps(self, study: Study) -> partial[Sheet]:
        if self._tuned == "alpha":
            return partial(features.smoothing, study.models)
        return partial(features.selection, study.models)

    def _draw_steps(self, sheet: Sheet) -> None:
        self._steps = sheet
        self.steps_title.setText(sheet.title)
        self.steps.show_sheet(features.in_brief(sheet, self._document.study.settings))
        self._offer()

    def _no_steps(self, reason: str) -> None:
        self._steps = None
        self.steps.show_message(reason)
        self._offer()

    def _fill(self, row: int, _column: int) -> QColor | None:
        """Mark the α that is in use."""
        sheet = self.steps.sheet
        if self._tuned == "alpha" and sheet and sheet.columns[0].cells[row] == self._document.study.settings.alpha:
            return QColor(theme.colours().success_wash)
        return None

    def _offer(self) -> None:
        settings, exports = self._document.study.settings, []
        if self._worth:
            exports.append(TableExport.of("Features", self._worth))
        if settings.tuned and self._steps:
            exports.append(TableExport.of(_STEPS[self._tuned], self._steps))
        caption = features.caption(settings)
        if self._tuned == "alpha" and settings.tuned >= {"features", "alpha"}:
            caption += " Each α is scored with all the features."
        elif self._tuned == "features" and settings.tuned and not settings.tuned_by_accuracy:
            caption += " The steps have the scores that the choice went by, which flatter it."
            caption = f"{caption} {features.on_close_costs(settings)}".strip()
        self.offer(caption, *exports)
