"""The study of a count table that the window shows."""

from collections.abc import Callable

from nbexplorer.core.study import Study
from nbexplorer.core.table import CountTable
from nbexplorer.gui.store import Store


class Document(Store[Study]):
    def edit(self, action: str, change: Callable[[CountTable], CountTable]) -> None:
        """Edit the table; an InputError leaves it as it was."""
        self.apply(action, self.study.with_table(change(self.study.table)))
