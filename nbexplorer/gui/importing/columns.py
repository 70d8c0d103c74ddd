"""The import dialog's middle: each column's name, role and bins."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.gui import widgets
from nbexplorer.gui.importing.column_list import ColumnList
from nbexplorer.io.tables import ColumnRole, ReadColumn, ReadOptions

MOST_BINS = 100
_LARGEST_EDGE = 1e300
_PASTE_TIP = "Name the columns from a list on the clipboard. To rename one, select it and type."
Bins = int | tuple[float, ...]  # how many, or their inner edges


class ColumnSettings(QWidget):
    """Choices are kept by the column's heading in the file, so they hold whenever a column has that heading."""

    changed = Signal()
    role_chosen = Signal(str, str)  # a heading and its role; `changed` follows

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(264)
        self.headings: Sequence[str] = ()
        self._names: dict[str, str] = {}
        self._roles: dict[str, ColumnRole] = {}
        self._bins: dict[str, Bins] = {}
        self._as_read: dict[str, ReadColumn] = {}
        self.list = ColumnList()
        self.role = widgets.Segments("Role", [role.capitalize() for role in ColumnRole])
        self.role.setStyleSheet("QPushButton { padding: 3px 4px; }")  # so that a small screen has room for the preview
        self.bin_count = widgets.spin("Bins", 2, MOST_BINS, 4, lambda: self._set_bins(self.bin_count.value()))
        self.bin_count.setFixedWidth(80)
        self.edges = widgets.Field("Edges of the bins", "Edges: 18, 30, 65")
        self.edges.setToolTip(widgets.tooltip("The edges between bins, such as 18, 30, 65"))
        self._bin_controls = widgets.holding(widgets.row(self.bin_count, self.edges))
        self._bin_controls.hide()
        paste = widgets.button("Paste names", self.list.paste, "link", _PASTE_TIP)
        title = widgets.row(widgets.label("Columns", "section"), None, paste)
        layout = widgets.column(title, self.list, self._bin_controls, self.role)
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)
        self.setEnabled(False)
        self.list.selectionModel().currentRowChanged.connect(self._show_current)
        self.list.named.connect(self._name_from)
        self.role.chosen.connect(self._choose_role)
        self.edges.textEdited.connect(self._type_edges)

    @property
    def names(self) -> list[str]:
        return [self.name_of(heading) for heading in self.headings]

    def name_of(self, heading: str) -> str:
        return self._names.get(heading) or heading

    def rename(self, heading: str, name: str) -> None:
        self._names[heading] = labels.clean(name)

    def set_role(self, heading: str, role: ColumnRole | None) -> None:
        """With None, the reader chooses the role."""
        self._roles.pop(heading, None)
        if role is not ColumnRole.BINNED:
            self._bins.pop(heading, None)
        if role in (ColumnRole.COUNT, ColumnRole.WEIGHT):  # it takes the place of any earlier weights
            self._roles = {other: own for other, own in self._roles.items() if own is not ColumnRole.WEIGHT}
        if role not in (None, ColumnRole.COUNT):  # the layout says where the counts are
            self._roles[heading] = ColumnRole(role)

    def adopt(self, options: ReadOptions, headings: dict[str, str]) -> None:
        """Start from earlier options. `headings` has the heading of each name that they use."""
        self._names = {heading: name for name, heading in headings.items()}
        for name, role in options.roles:
            self.set_role(headings.get(name, name), role)
        if options.weight:
            self.set_role(headings.get(options.weight, options.weight), ColumnRole.WEIGHT)
        self._bins = {headings.get(name, name): bins for name, bins in options.bins}

    def applied_to(self, options: ReadOptions, counted: Sequence[str]) -> ReadOptions:
        """The options with these choices, except for the roles of the columns that are `counted`."""
        free = [heading for heading in self.headings if heading not in counted]
        return replace(
            options,
            names=() if self.names == list(self.headings) else tuple(self.names),
            roles=tuple((self.name_of(heading), self._roles[heading]) for heading in free if heading in self._roles),
            bins=tuple((self.name_of(heading), self._bins[heading]) for heading in free if heading in self._bins),
        )

    def offer(self, headings: Sequence[str]) -> None:
        self.headings = headings
        self.setEnabled(bool(headings))
        self._list()

    def show_roles(self, columns: Sequence[ReadColumn]) -> None:
        """Show what the reader made of the columns."""
        headings = dict(zip(self.names, self.headings, strict=True))
        self._as_read = {headings[column.name]: column for column in columns if column.name in headings}
        self._list()

    def _list(self) -> None:
        self.list.show_columns([(self.name_of(heading), self._role_text(heading)) for heading in self.headings])
        self._show_current()

    def _column(self, heading: str) -> ReadColumn:
        """The column as it was last read, or else as it has been asked for."""
        return self._as_read.get(heading) or ReadColumn(heading, self._roles.get(heading, ColumnRole.VARIABLE))

    def _role_text(self, heading: str) -> str:
        column = self._column(heading)
        return f"{len(column.edges) + 1} bins" if column.edges else column.role.capitalize()

    @property
    def _current(self) -> str:
        return self.headings[self.list.row]

    def _show_current(self) -> None:
        if not self.headings:
            return
        column = self._column(self._current)
        self.role.choose(column.role.capitalize())
        self._bin_controls.setVisible(column.role is ColumnRole.BINNED)
        wanted = self._bins.get(self._current)
        with QSignalBlocker(self.bin_count):
            self.bin_count.setValue(wanted if isinstance(wanted, int) else len(column.edges) + 1)
        if not self.edges.hasFocus():
            self.edges.setText(", ".join(f"{edge:.12g}" for edge in column.edges))
            widgets.set_flag(self.edges, "invalid", False)

    def _name_from(self, first: int, names: Sequence[str]) -> None:
        for heading, name in zip(self.headings[first:], names, strict=False):
            self.rename(heading, name)
        self.changed.emit()

    def _choose_role(self, text: str) -> None:
        heading, role = self._current, ColumnRole(text.lower())
        self.role_chosen.emit(heading, role)
        self.set_role(heading, role)
        self._as_read[heading] = ReadColumn(heading, role)
        self.changed.emit()

    def _set_bins(self, bins: Bins) -> None:
        self._bins[self._current] = bins
        self.changed.emit()

    def _type_edges(self, text: str) -> None:
        numbers = [parse_number(word) for word in text.replace(",", " ").split()]
        edges = sorted({float(number) for number in numbers if number is not None and abs(number) < _LARGEST_EDGE})
        widgets.set_flag(self.edges, "invalid", len(edges) < len(numbers))
        if edges and len(edges) == len(numbers):
            self._set_bins(tuple(edges))
