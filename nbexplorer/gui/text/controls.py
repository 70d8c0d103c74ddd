"""The controls that several views of a corpus have."""

from PySide6.QtWidgets import QSpinBox

from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.workspace.controls import Controls


def mislabel_control(trial: Controls) -> QSpinBox:
    box = trial.spin("mislabelled")
    box.setSuffix("%")
    box.setSingleStep(5)
    box.setFixedWidth(120)
    return box


class ClassChoice(widgets.Choice):
    """One of the corpus's classes, by default the last; or the `other` option, if there is one."""

    def __init__(self, name: str, store: Store[TextStudy], other: str = "") -> None:
        super().__init__(name, characters=11)
        self.setMinimumWidth(90)
        self._store = store
        self._others = [other] if other else []
        self.setToolTip(widgets.tooltip(name))
        store.changed.connect(self._refresh)
        self._refresh()

    @property
    def label(self) -> int:
        """The chosen class's place among the classes, or −1 for the other option."""
        self._refresh()
        return self.currentIndex() - len(self._others)

    def choose(self, name: str | None) -> None:
        """Select this class or, if there is no such class, the first option."""
        self._refresh()
        classes = self._store.study.corpus.classes
        self.setCurrentIndex(len(self._others) + classes.index(name) if name in classes else 0)

    def _refresh(self) -> None:
        items = [*self._others, *self._store.study.corpus.classes]
        if self.currentText() in items or not items:
            self.offer(items)
        else:
            self.offer(items, items[0] if self._others else items[-1])
