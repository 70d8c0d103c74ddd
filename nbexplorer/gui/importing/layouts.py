"""The settings that say where a table's counts are."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QWidget

from nbexplorer.core.basics import labels
from nbexplorer.gui import widgets
from nbexplorer.gui.importing.form import AUTOMATIC, SettingsForm
from nbexplorer.io.importing import FileColumn
from nbexplorer.io.tables import ColumnRole, ReadOptions

_NAMES_TIP = "The name of the variable {}. For several, put commas between their names."


class LayoutChoice(StrEnum):
    GUESSED = AUTOMATIC
    RECORDS = "One row per case"
    COUNTS = "A column of counts"
    CROSSTAB = "Cross-tab"
    UNFOLD = "Several count columns"
    TRIALS = "Successes out of trials"
    BY_CLASS = "Counts by class"


_TIPS = {
    LayoutChoice.GUESSED: "Look for a column of counts, or else count each row once",
    LayoutChoice.RECORDS: "As in: Sky, Wind",
    LayoutChoice.COUNTS: "As in: Sky, Wind, Count",
    LayoutChoice.CROSSTAB: "One variable's values down the side, and another's along the top",
    LayoutChoice.UNFOLD: "As in: Smokes, cases, controls",
    LayoutChoice.TRIALS: "As in: Dose, dead, total",
    LayoutChoice.BY_CLASS: "A row for each class, a column for each yes/no feature, and the size of the class",
}


class LayoutSettings:
    """Columns are known here by their headings in the file, so renaming one changes nothing."""

    def __init__(self, form: SettingsForm, options: ReadOptions, by_class: bool) -> None:
        self._form = form
        self._columns: Sequence[FileColumn] = ()
        self._names: Sequence[str] = ()
        self._counted: list[str] = []  # the columns of counts; of two, the successes come before the trials
        self.choice = widgets.Choice("Layout", list(LayoutChoice))
        for index, layout in enumerate(LayoutChoice):
            self.choice.setItemData(index, widgets.tooltip(_TIPS[layout]), Qt.ItemDataRole.ToolTipRole)
        self.choice.setCurrentText(LayoutChoice.BY_CLASS if by_class else _layout_of(options))
        self.choice.activated.connect(self._begin_layout)
        self.rows, self.across, self.unfolded = map(widgets.Field, ("Rows are", "Columns are", "Values of"))
        for field, name in zip((self.rows, self.across), options.crosstab or ("Row", "Column"), strict=True):
            field.setText(name)
        self.unfolded.setText(options.unfold[0] if options.unfold else "Group")
        self.counts, self.successes, self.trials = map(widgets.Choice, ("Counts in", "Successes", "Out of"))
        self.sizes = widgets.Choice("Class size")
        for choice in (self.counts, self.successes, self.trials, self.sizes):
            choice.activated.connect(self._take_chosen_columns)
        self.several = QListWidget()
        self.several.setAccessibleName("Columns of counts")
        self.several.setFixedHeight(94)
        self.several.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.several.itemChanged.connect(self._take_ticked_columns)

        form.add_section("Table")
        form.add(self.choice)
        form.add(self.rows, _NAMES_TIP.format("down the side"))
        form.add(self.across, _NAMES_TIP.format("along the top"))
        form.add(self.counts)
        form.add(self.several, label="Counts in")
        form.add(self.unfolded, "The name of a new variable, whose values are these columns' names")
        for choice in (self.successes, self.trials, self.sizes):
            form.add(choice)
        self._show()

    @property
    def layout(self) -> LayoutChoice:
        return LayoutChoice(self.choice.currentText())

    def without_columns(self, options: ReadOptions) -> ReadOptions:
        """The options with the part of the layout that names no column."""
        crosstab = (self.rows.text(), self.across.text()) if self.layout is LayoutChoice.CROSSTAB else None
        return replace(options, records=self.layout is LayoutChoice.RECORDS, crosstab=crosstab)

    def with_columns(self, options: ReadOptions) -> ReadOptions:
        """The options with the columns of counts, under the names that `offer` was given."""
        counted = [self._names[at] for at in self._places()]
        if self.layout is LayoutChoice.UNFOLD:
            return replace(options, unfold=(self.unfolded.text(), tuple(counted)))
        if counted and self.layout is LayoutChoice.TRIALS:
            return replace(options, count=counted[0], out_of=counted[-1])
        if counted and self.layout in (LayoutChoice.COUNTS, LayoutChoice.BY_CLASS):
            return replace(options, count=counted[0])
        return options

    def adopt(self, options: ReadOptions, headings: dict[str, str]) -> None:
        """Start from the columns of counts that earlier options name. `headings` has each name's heading."""
        names = [name for name, role in options.roles if role is ColumnRole.COUNT]
        names += options.unfold[1] if options.unfold else filter(None, (options.count, options.out_of))
        self._counted = [headings[name] for name in names if name in headings]

    def offer(self, columns: Sequence[FileColumn], names: Sequence[str]) -> None:
        """Offer the file's columns, under the names that they now have."""
        are_others = [column.heading for column in columns] != self._headings
        self._columns, self._names = columns, names
        if are_others and not (self._counted and set(self._counted) <= set(self._headings)):
            self._counted = self._likely_counts()
        self._show()

    def count_in(self, heading: str) -> None:
        """Have this column hold counts, in the current layout if that has a place for it."""
        if self.layout is LayoutChoice.UNFOLD:
            self._counted = [other for other in self._headings if other in (*self._counted, heading)]
        elif self.layout is LayoutChoice.TRIALS:
            if heading not in self._counted:
                self._counted = [heading, *self._counted[1:]]
        elif self.layout is not LayoutChoice.CROSSTAB:
            self.choice.setCurrentText(LayoutChoice.COUNTS)
            self._counted = [heading]

    def stop_counting_in(self, heading: str) -> None:
        if heading in self._counted:
            self._counted.remove(heading)
            if self.layout in (LayoutChoice.COUNTS, LayoutChoice.TRIALS):
                self.choice.setCurrentText(LayoutChoice.GUESSED)
                self._counted = []

    def stop_counting(self) -> None:
        """Give up a layout that has counts, since weights go with a row for each respondent."""
        if self.layout is not LayoutChoice.RECORDS:
            self.choice.setCurrentText(LayoutChoice.GUESSED)
            self._counted = []

    def holds_counts(self, heading: str) -> bool:
        return heading in self._counted

    def choose(self, layout: LayoutChoice) -> None:
        self.choice.setCurrentText(layout)
        self._begin_layout()
        self._form.changed.emit()

    @property
    def _headings(self) -> list[str]:
        return [column.heading for column in self._columns]

    def _places(self) -> list[int]:
        return [self._headings.index(heading) for heading in self._counted if heading in self._headings]

    def _likely_counts(self) -> list[str]:
        """The columns to start this layout with: the last ones that hold numbers."""
        numeric = [column.heading for column in self._columns[1:] if column.is_numeric]
        if self.layout is LayoutChoice.UNFOLD:
            return numeric
        if self.layout is LayoutChoice.TRIALS:
            return numeric[-2:] if len(numeric) > 1 else self._headings[-2:]
        if self.layout is LayoutChoice.COUNTS:
            return numeric[-1:] or self._headings[-1:]
        return []

    def _begin_layout(self) -> None:
        self._counted = self._likely_counts()
        self._show()
        if places := self._places():
            self.several.scrollToItem(self.several.item(places[0]), QListWidget.ScrollHint.PositionAtTop)

    def _take_chosen_columns(self) -> None:
        if self.layout is LayoutChoice.TRIALS:
            places = [self.successes.currentIndex(), self.trials.currentIndex()]
        elif self.layout is LayoutChoice.BY_CLASS:
            places = [self.sizes.currentIndex() - 1]  # its first item is Automatic
        else:
            places = [self.counts.currentIndex()]
        self._counted = [self._headings[at] for at in places if at >= 0]

    def _take_ticked_columns(self) -> None:
        items = map(self.several.item, range(self.several.count()))
        ticked = [item.checkState() is Qt.CheckState.Checked for item in items]
        self._counted = [heading for heading, is_ticked in zip(self._headings, ticked, strict=True) if is_ticked]
        self._form.changed.emit()

    def _show(self) -> None:
        shown: dict[LayoutChoice, list[QWidget]] = {
            LayoutChoice.COUNTS: [self.counts],
            LayoutChoice.CROSSTAB: [self.rows, self.across],
            LayoutChoice.UNFOLD: [self.several, self.unfolded],
            LayoutChoice.TRIALS: [self.successes, self.trials],
            LayoutChoice.BY_CLASS: [self.sizes],
        }
        for layout, controls in shown.items():
            for control in controls:
                self._form.show_row(control, layout is self.layout)
        names = labels.distinct(self._names)
        counted = [names[at] for at in self._places()] or [""]
        self.counts.offer(names, counted[0])
        self.successes.offer(names, counted[0])
        self.trials.offer(names, counted[-1])
        self.sizes.offer([AUTOMATIC, *names], counted[0])
        self._show_ticks(names, counted)

    def _show_ticks(self, names: Sequence[str], ticked: Sequence[str]) -> None:
        with QSignalBlocker(self.several):
            if self.several.count() != len(names):
                self.several.clear()
                self.several.addItems(list(names))
            for row, name in enumerate(names):
                item = self.several.item(row)
                item.setText(name)
                item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)


def _layout_of(options: ReadOptions) -> LayoutChoice:
    if options.crosstab:
        return LayoutChoice.CROSSTAB
    if options.unfold:
        return LayoutChoice.UNFOLD
    if options.out_of:
        return LayoutChoice.TRIALS
    if options.count or any(role is ColumnRole.COUNT for _, role in options.roles):
        return LayoutChoice.COUNTS
    return LayoutChoice.RECORDS if options.records else LayoutChoice.GUESSED
