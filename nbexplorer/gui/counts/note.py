"""Keeping the note on the data, which the banner and the handout show, in step with the variables' names and bins."""

import re
from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject

from nbexplorer.core.data import bins
from nbexplorer.gui.counts.document import Document
from nbexplorer.io.importing import first_name


class NoteFollower(QObject):
    """It always starts from the note as it was written, so undoing a rename restores the note exactly."""

    def __init__(self, parent: QObject, document: Document, is_imported: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._document, self._is_imported = document, is_imported
        self._written = ""
        self._names_then: dict[str, str] | None = None  # each variable's name in that note, by its first name
        self._values_then: dict[str, tuple[str, ...]] = {}
        document.annotated.connect(self._take_note)
        document.changed.connect(self._follow)

    def _take_note(self) -> None:
        self._written, self._names_then = self._document.note, None  # the data that it is about is set next

    def _follow(self) -> None:
        schema = self._document.study.schema
        names = {first_name(variable): variable.name for variable in schema.variables}
        if self._names_then is None:
            self._names_then = names
            self._values_then = {first_name(variable): variable.values for variable in schema.variables}
        written, names_then = self._written, self._names_then
        renamed = {old: names[key] for key, old in names_then.items() if names.get(key, old) != old}
        note = with_names_replaced(written, renamed, only_quoted=self._is_imported())
        for variable in (schema.variables[column] for column in schema.measured):
            then = self._values_then.get(first_name(variable), variable.values)
            if then != variable.values:
                old, new = (bins.edges_notice(variable.name, bins.edges_of(each)) for each in (then, variable.values))
                note = note.replace(old, new)
        if note != self._document.note:
            self._document.annotate(note)
            self._written, self._names_then = written, names_then


def with_names_replaced(note: str, renamed: Mapping[str, str], only_quoted: bool) -> str:
    """The reader's notices write a name as “Sky” or as Sky = sun, and may use the same word for something else."""
    if not renamed:
        return note
    any_name = "|".join(map(re.escape, sorted(renamed, key=len, reverse=True)))
    pattern = rf"(?<!\w)(?:{any_name})(?!\w)"
    if only_quoted:
        pattern = rf"(?<=“)(?:{any_name})(?=”)|{pattern}(?= = )"
    return re.sub(pattern, lambda found: renamed[found[0]], note)
