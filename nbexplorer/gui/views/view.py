"""What every view has."""

from PySide6.QtWidgets import QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.exporting import Export


class View(QWidget):
    """A tab: controls on top, a body, and a line that reads the result for the data at hand."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.setAccessibleName(title)
        self.reading = widgets.label(role="muted", wrap=True)
        self.exports: list[Export] = []  # of what is on screen now

    def lay_out(self, controls: list[widgets.Item], body: QWidget) -> None:
        layout = widgets.column(widgets.row(*controls), body, self.reading, margins=(10, 8, 10, 8))
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
