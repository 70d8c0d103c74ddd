"""The import dialog of the Counts workspace."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.table import Data
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.importing.columns import ColumnSettings
from nbexplorer.gui.importing.file_settings import FileSettings
from nbexplorer.gui.importing.form import SettingsForm
from nbexplorer.gui.importing.frame import PreviewDialog
from nbexplorer.gui.importing.layouts import LayoutChoice, LayoutSettings
from nbexplorer.gui.importing.part_settings import PartSettings
from nbexplorer.gui.importing.value_settings import ValueSettings
from nbexplorer.gui.state.worker import Worker
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.io.importing import (
    PREVIEW_ROWS,
    FileColumn,
    Imported,
    file_columns,
    first_name,
    import_table,
    is_corpus,
)
from nbexplorer.io.importing_again import TableEdits, class_in
from nbexplorer.io.project import Origin
from nbexplorer.io.tables import ColumnRole, Notice, Pasted, ReadError, ReadOptions
from nbexplorer.present import listings
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.weights import cases_text

_EDITS_TIP = "Values that you have renamed, merged or reordered, and changes to the variables of a cross-tab"


class ImportDialog(PreviewDialog):
    """After it is accepted, `imported` is the preview that was shown, with its settings.

    `edits` are those made since an earlier import. `late_error` is a fault that lies past the end of the preview.
    """

    def __init__(
        self,
        parent: QWidget,
        worker: Worker,
        origin: Origin,
        by_class: bool = False,
        edits: TableEdits | None = None,
        late_error: InputError | None = None,
        already_read: Imported | None = None,
    ) -> None:
        self._origin, self._edits, self._late_error = origin, edits, late_error
        self._already_read = already_read  # with the settings as they start
        self.imported: Imported | None = None
        self.wants_text = False  # whether the dialog was closed to open the file as a corpus
        self._has_adopted_columns = False
        self._columns_by_options: dict[ReadOptions, list[FileColumn]] = {}
        self._chosen_class = origin.options.class_variable  # by its heading, once the columns are known
        self._class_candidates: list[str] = []
        self._likeliest_first: Sequence[str] = ()

        settings = SettingsForm()
        self.layouts = LayoutSettings(settings, origin.options, by_class)
        self.class_choice = widgets.Choice("Class")
        self.class_choice.activated.connect(self._choose_class)
        settings.add(self.class_choice, "The variable that the models predict from the others")
        self.file = FileSettings(settings, origin.source, origin.options)
        self.values = ValueSettings(settings, origin.options)
        self.keep_edits = widgets.check("Keep my edits to values", True)
        settings.add(self.keep_edits, _EDITS_TIP)
        settings.show_row(self.keep_edits, bool(edits and edits.go_beyond_settings))
        self.parts = PartSettings(settings, origin.options)
        settings.changed.connect(lambda: self._forget_late_error())  # before the change is previewed
        self.columns = ColumnSettings()
        super().__init__(parent, worker, origin.source, settings, SheetView("Preview", compact=True), [self.columns])

        self._suggestions_by_flag = {
            "--crosstab": self.suggestion("Read as a cross-tab", self._read_as_crosstab),
            "--no-header": self.suggestion("Read the first row as data", self.file.header.click),
            "--header": self.suggestion("Read the first row as names", self.file.header.click),
        }
        self._open_as_text = self.suggestion("Open as text", self._leave_for_text)
        self.columns.role_chosen.connect(self._follow_role)
        self.columns.changed.connect(settings.changed)
        self.refresh()

    @property
    def kept_edits(self) -> TableEdits | None:
        return self._edits if self.keep_edits.isChecked() else None

    def read(self) -> None:
        """Find the file's columns first, since the other settings name them."""
        self._show_what_applies()
        file = self.file.chosen
        options = ReadOptions(
            header=self._is_by_class or file.header,
            skip=file.skip,
            separator=file.separator,
            encoding=file.encoding,
            sheet=file.sheet,
            keep_totals=self.values.keep_totals.isChecked(),
        )
        options = self.layouts.without_columns(options)
        if options in self._columns_by_options:
            self._read_table(options, self._columns_by_options[options])
        else:
            work = partial(_columns_if_any, self._origin.source, options)
            self.start(work, partial(self._read_table, options))

    def show_error(self, error: InputError) -> None:
        self.imported = None
        self.class_choice.setEnabled(False)
        super().show_error(error)
        self.values.note_flags(error.flag if isinstance(error, ReadError) else "")
        self.parts.note_flags(error.flag if isinstance(error, ReadError) else "")
        self._show_what_applies()
        for suggestion in self._suggestions_by_flag.values():
            suggestion.hide()

    @property
    def _is_by_class(self) -> bool:
        return self.layouts.layout is LayoutChoice.BY_CLASS

    def _read_table(self, options: ReadOptions, columns: list[FileColumn]) -> None:
        self._columns_by_options[options] = columns
        headings = [column.heading for column in columns]
        if headings and not self._has_adopted_columns:
            self._adopt_columns(headings)
        self.columns.offer(headings)
        self.parts.offer(columns)
        self.layouts.offer(columns, headings if self._is_by_class else self.columns.names)
        self.values.note_columns(columns)
        options = self.values.applied_to(self.layouts.with_columns(options))
        if not self._is_by_class:
            options = self.columns.applied_to(options, list(filter(self.layouts.holds_counts, headings)))
            options = self.parts.applied_to(options, self.columns.name_of)
            options = replace(options, class_variable=self._chosen_class and self.columns.name_of(self._chosen_class))
        work = partial(
            _preview, Origin(self._origin.source, options), self._is_by_class, self.kept_edits, self._already_read
        )
        self._already_read = None
        self.start(work, lambda result: self._show(*result))
        if isinstance(source := self._origin.source, Path):
            self._look_for_messages(source, options.encoding)

    def _adopt_columns(self, headings: Sequence[str]) -> None:
        """Take over what the earlier options and the edits since then say about each column."""
        self._has_adopted_columns = True
        options = self._origin.options
        names = options.names if len(options.names) == len(headings) else headings
        by_name = {name or heading: heading for name, heading in zip(names, headings, strict=True)}
        self.columns.adopt(options, by_name)
        self.layouts.adopt(options, by_name)
        self.parts.adopt(options, by_name)
        if self._chosen_class:
            self._chosen_class = by_name.get(self._chosen_class, self._chosen_class)
        for edit in self._edits.variables if self._edits else ():
            if edit.is_column and edit.as_edited:
                self.columns.rename(first_name(edit.as_read), edit.as_edited.name)
            elif edit.is_column and self._edits:
                self._keep_count_column(self._edits.imported, by_name)
                self.columns.set_role(first_name(edit.as_read), ColumnRole.LEFT_OUT)

    def _follow_role(self, heading: str, role: str) -> None:
        if role == ColumnRole.COUNT:
            self.layouts.count_in(heading)
            return
        if role == ColumnRole.WEIGHT:
            self.layouts.stop_counting()
        if role == ColumnRole.LEFT_OUT and self.imported:
            self._keep_count_column(self.imported, dict(zip(self.columns.names, self.columns.headings, strict=True)))
        self.layouts.stop_counting_in(heading)

    def _keep_count_column(self, imported: Imported, headings: dict[str, str]) -> None:
        """Settle a guessed column of counts, because the guess might come out otherwise with a column left out."""
        reading = imported.reading
        if reading and self.layouts.layout is LayoutChoice.GUESSED and not reading.options.crosstab:
            for column in reading.columns:
                if column.role is ColumnRole.COUNT and column.name in headings:
                    self.layouts.count_in(headings[column.name])

    def _choose_class(self, index: int) -> None:
        self._chosen_class = self._class_candidates[index]

    def _show(self, imported: Imported, data: Data) -> None:
        """Show the preview: `data` is what was imported, with the edits that are kept."""
        if imported.reading:
            self.columns.show_roles(imported.reading.columns)
            self.values.note_reading(imported.reading)
            self.file.show_guesses(imported.reading.options)
        self._offer_classes(imported, data)
        if self._late_error and imported.is_partial:
            self.show_error(self._late_error)
            return
        self.imported = imported
        self.class_choice.setEnabled(True)
        self._offer_remedies(imported.guesses)
        notices = [*([] if self._chosen_class else imported.class_choice.notices), *imported.notices]
        self.show_preview(_sheet(data), _summary(data, imported.is_partial), notices)

    def _offer_classes(self, imported: Imported, data: Data) -> None:
        """List the variables in the table's order or, where the class is only a guess, with the likeliest first."""
        self._likeliest_first = imported.class_choice.candidates or self._likeliest_first  # a choice leaves the order
        ranks = {name: rank for rank, name in enumerate(self._likeliest_first)}
        variables = sorted(data.variables, key=lambda variable: ranks.get(variable.name, len(ranks)))
        self._class_candidates = [first_name(variable) for variable in variables]
        self.class_choice.offer([variable.name for variable in variables], class_in(data, imported))

    def _offer_remedies(self, notices: Sequence[Notice]) -> None:
        self.values.note_flags(" ".join(notice.flag for notice in notices))
        self._show_what_applies()
        for flag, suggestion in self._suggestions_by_flag.items():
            suggestion.setVisible(any(notice.flag.startswith(flag) and not notice.routine for notice in notices))
        self._suggestions_by_flag["--header" if self.file.header.isChecked() else "--no-header"].hide()

    def _show_what_applies(self) -> None:
        by_class = self._is_by_class
        self.columns.setVisible(not by_class)
        self.settings.show_row(self.class_choice, not by_class and self.class_choice.count() > 1)
        self.file.show_what_applies(may_lack_header=not by_class)
        self.values.show_what_applies(by_class)
        self.parts.show_what_applies(by_class)

    def _look_for_messages(self, path: Path, encoding: str | None) -> None:
        """A file that was in another encoding could not be recognised as a corpus when it was opened."""
        if encoding != self._origin.options.encoding:
            work, button = partial(is_corpus, path, encoding), self._open_as_text
            self._worker.start(button, "Previewing…", work, button.setVisible, lambda _: button.hide(), urgent=True)

    def done(self, result: int) -> None:
        self._worker.drop(self._open_as_text)
        super().done(result)

    def _read_as_crosstab(self) -> None:
        self.layouts.choose(LayoutChoice.CROSSTAB)
        self.layouts.rows.setFocus()
        self.layouts.rows.selectAll()

    def _leave_for_text(self) -> None:
        self.wants_text = True
        self.reject()

    def _forget_late_error(self) -> None:
        self._late_error = None


def _columns_if_any(source: Path | Pasted, options: ReadOptions) -> list[FileColumn]:
    """The file's columns, or none if it can't be read that far. Reading the table then gives the reason."""
    try:
        return file_columns(source, options)
    except InputError:
        return []


def _preview(
    origin: Origin, by_class: bool, edits: TableEdits | None, imported: Imported | None
) -> tuple[Imported, Data]:
    if imported is None or by_class or imported.origin.options != origin.options:
        imported = import_table(origin, by_class, PREVIEW_ROWS)
    return imported, edits.applied_to(imported) if edits else imported.data


def _sheet(data: Data) -> Sheet:
    if data.has_whole_cases:
        table = data.counts()
        return listings.listed_counts(table, "Weight") if table.weighting else listings.listed_counts(table.merged())
    entries = listings.probability_tables(Study.of(data).chosen_model, PREVIEW_ROWS)
    without_smoothing = [column for column in entries.columns if not column.heading.startswith("+")]
    return replace(entries, columns=without_smoothing)


def _summary(data: Data, is_partial: bool) -> str:
    summary = f"{labels.counted(len(data.variables), 'variable')}, {cases_text(data)}"
    return f"{summary} in the first {PREVIEW_ROWS:,} rows" if is_partial else summary
