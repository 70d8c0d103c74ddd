"""The settings that tables and corpora share: which cells a file has, and where its header is."""

from collections.abc import Sequence
from pathlib import Path

from nbexplorer.gui import widgets
from nbexplorer.gui.importing.form import AUTOMATIC, NamedChoice, SettingsForm, plain_spin
from nbexplorer.io.cells.sources import has_cells, is_workbook
from nbexplorer.io.corpora.options import CorpusOptions
from nbexplorer.io.tables import ENCODINGS, SEPARATORS, Pasted, ReadOptions

_MOST_TITLE_LINES = 9_999


class FileSettings:
    def __init__(self, form: SettingsForm, source: Path | Pasted, options: ReadOptions | CorpusOptions) -> None:
        self._form, self._source = form, source
        self._sheet, self._header = options.sheet, options.header
        self.sheet = widgets.Choice("Sheet")
        self.sheet.activated.connect(self._choose_sheet)
        skip = -1 if options.skip is None else options.skip
        self.skip = plain_spin("Title lines", -1, _MOST_TITLE_LINES, skip, form.changed.emit)
        self.skip.setSpecialValueText(AUTOMATIC)
        self.header = widgets.check("The first row has the names", options.header is not False)
        self.header.clicked.connect(self._choose_header)

        form.add_section("File")
        form.add(self.sheet)
        self.separator = NamedChoice(form, "Separator", {AUTOMATIC: None, **SEPARATORS}, options.separator, "such as :")
        self.encoding = NamedChoice(form, "Encoding", ENCODINGS, options.encoding, "such as koi8-r")
        form.add(self.skip, "How many lines to skip above the table")
        form.add(self.header)
        form.show_row(self.sheet, False)
        self.show_what_applies()

    @property
    def chosen(self) -> CorpusOptions:
        """The settings, with None for each that is left to be guessed."""
        return CorpusOptions(
            header=self._header,
            skip=None if self.skip.value() < 0 else self.skip.value(),
            separator=self.separator.value,
            encoding=self.encoding.value,
            sheet=self._sheet,
        )

    def show_what_applies(self, may_lack_header: bool = True) -> None:
        source = self._source
        if isinstance(source, Pasted):
            is_text, has_sheets = True, False
        else:
            is_text, has_sheets = not (source.is_dir() or has_cells(source)), is_workbook(source)
        self.separator.show(is_text)
        self.encoding.show(isinstance(source, Path) and not has_sheets)
        # The other formats declare their columns.
        self._form.show_row(self.skip, is_text or has_sheets)
        self._form.show_row(self.header, may_lack_header and (is_text or has_sheets))

    def offer_sheets(self, names: Sequence[str]) -> None:
        self.sheet.offer(names, self._sheet)
        self._form.show_row(self.sheet, len(names) > 1)

    def show_guesses(self, guessed: ReadOptions | CorpusOptions) -> None:
        """Show what the reader chose for the settings that were left to it."""
        self.sheet.setCurrentText(guessed.sheet or "")
        self.header.setChecked(bool(guessed.header))
        if self.separator.value is None:
            names = [name.lower() for name, separator in SEPARATORS.items() if separator == guessed.separator]
            self.separator.choice.setItemText(0, f"{AUTOMATIC}: {names[0]}" if names else AUTOMATIC)

    def _choose_sheet(self) -> None:
        self._sheet = self.sheet.currentText()

    def _choose_header(self, has_header: bool) -> None:
        self._header = has_header
