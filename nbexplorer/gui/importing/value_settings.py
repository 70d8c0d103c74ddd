"""The settings on a table's values and rows. Each appears once the file has something for it to act on."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QMenu, QWidget

from nbexplorer.core.data.configurations import has_gaps
from nbexplorer.core.data.schema import BLANK
from nbexplorer.gui import widgets
from nbexplorer.gui.importing.columns import MOST_BINS
from nbexplorer.gui.importing.form import AUTOMATIC, SettingsForm, plain_spin
from nbexplorer.io.cells.escaping import join_list, split_list
from nbexplorer.io.cells.missing import usual_marks
from nbexplorer.io.importing import FileColumn
from nbexplorer.io.tables import Reading, ReadOptions

_DECIMAL_MARKS = {AUTOMATIC: None, "Point": ".", "Comma": ","}
_TOTALS_TIP = "Read every row as data, even one that looks like a total, a second header, a footnote or a question"


class ValueSettings:
    def __init__(self, form: SettingsForm, options: ReadOptions) -> None:
        self._form = form
        self.missing = widgets.Field("Also missing", "such as -99")
        self.missing.setText(join_list(options.missing))
        self.decimal = widgets.Choice("Decimal mark", list(_DECIMAL_MARKS))
        self.decimal.setCurrentIndex(list(_DECIMAL_MARKS.values()).index(options.decimal))
        self.default_bins = plain_spin("Bins for all", 2, MOST_BINS, options.default_bins, form.changed.emit)
        self.as_value = widgets.menu_button("Count missing as a value in", self._list_variables)
        self._as_value = options.missing_as_value
        self._with_gaps: list[str] = []
        self.only_empty = widgets.check("Only empty cells are missing", options.only_empty_missing)
        self.keep_case = widgets.check("Keep Yes and yes apart", options.keep_case)
        self.keep_totals = widgets.check("Keep totals and other odd rows", options.keep_totals)
        self.totals = widgets.Field("Also totals", "their labels")
        self.totals.setText(join_list(options.totals))

        self._section = form.add_section("Values")
        form.add(self.missing, "Values that mean “missing”, besides an empty cell, NA, N/A, NULL and ?")
        form.add(self.only_empty, "NA, N/A, NULL and ? are values, and no column is taken for a tick box")
        form.add(self.as_value, "For a variable in which giving no answer tells something")
        form.add(self.decimal)
        form.add(self.default_bins, "How many bins a column of measurements gets, unless it is given its own")
        form.add(self.keep_case)
        form.add(self.keep_totals, _TOTALS_TIP)
        form.add(self.totals, "The labels of rows or columns that add up the others, and are to be left out")
        usual = ReadOptions()
        # A setting stays in sight once it has applied, or using it would make it vanish.
        self._applies: dict[QWidget, bool] = {
            self.missing: True,
            self.decimal: options.decimal is not None,
            self.default_bins: options.default_bins != usual.default_bins,
            self.as_value: bool(options.missing_as_value),
            self.only_empty: options.only_empty_missing,
            self.keep_case: options.keep_case,
            self.keep_totals: options.keep_totals,
            self.totals: bool(options.totals),
        }
        self.show_what_applies(by_class=False)

    def applied_to(self, options: ReadOptions) -> ReadOptions:
        return replace(
            options,
            missing=tuple(item.strip() for item in split_list(self.missing.text())),
            decimal=_DECIMAL_MARKS[self.decimal.currentText()],
            default_bins=self.default_bins.value(),
            missing_as_value=self._as_value,
            only_empty_missing=self.only_empty.isChecked(),
            keep_case=self.keep_case.isChecked(),
            keep_totals=self.keep_totals.isChecked(),
            totals=tuple(item.strip() for item in split_list(self.totals.text())),
        )

    @property
    def _counted(self) -> list[str]:
        """The variables in which a missing cell is a value."""
        return self._with_gaps if self._as_value is True else list(self._as_value or ())

    def _list_variables(self, menu: QMenu) -> None:
        for name in dict.fromkeys([*self._with_gaps, *self._counted]):
            action = menu.addAction(widgets.menu_text(name))
            action.setCheckable(True)
            action.setChecked(name in self._counted)
            action.triggered.connect(lambda _checked=False, name=name: self._toggle(name))

    def _toggle(self, name: str) -> None:
        others = tuple(other for other in self._counted if other != name)
        self._as_value = others if name in self._counted else (*others, name)
        self._form.changed.emit()

    def note_columns(self, columns: Sequence[FileColumn]) -> None:
        self._applies[self.decimal] |= any(column.has_decimals for column in columns)

    def note_reading(self, reading: Reading) -> None:
        self._applies[self.default_bins] |= any(column.edges for column in reading.columns)
        self._with_gaps = [
            variable.name
            for variable, codes in zip(reading.table.variables, reading.table.columns, strict=True)
            if reading.partial or has_gaps(codes) or BLANK in variable.codes or usual_marks(variable.values)
        ]
        self._applies[self.as_value] |= bool(self._with_gaps)
        self._applies[self.only_empty] |= bool(self._with_gaps)
        if reading.partial:  # who knows what the rest of the file has
            self._applies |= dict.fromkeys([self.keep_case, self.keep_totals], True)

    def note_flags(self, flags: str) -> None:
        """Take note of the flags that notices and errors give as their remedies."""
        self._applies[self.decimal] |= "--decimal" in flags
        self._applies[self.only_empty] |= "--only-empty-missing" in flags
        self._applies[self.keep_case] |= "--keep-case" in flags
        self._applies[self.keep_totals] |= "--keep-totals" in flags
        self._applies[self.totals] |= "--total " in flags

    def show_what_applies(self, by_class: bool) -> None:
        usable = [self.decimal, self.keep_totals] if by_class else list(self._applies)
        shown = [control for control in usable if self._applies[control]]
        for control in self._applies:
            self._form.show_row(control, control in shown)
        self._form.show_row(self._section, bool(shown))
