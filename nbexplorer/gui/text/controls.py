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
    """One of the corpus's classes, by default the last."""

    def __init__(self, name: str, store: Store[TextStudy]) -> None:
        super().__init__(name, characters=11)
        self.setMinimumWidth(90)
        self._store = store
        self.setToolTip(widgets.tooltip(name))
        store.changed.connect(self._refresh)
        self._refresh()

    @property
    def label(self) -> int:
        """The chosen class's place among the classes."""
        self._refresh()
        return self.currentIndex()

    def _refresh(self) -> None:
        classes = self._store.study.corpus.classes
        self.offer(classes, None if self.currentText() in classes or not classes else classes[-1])
