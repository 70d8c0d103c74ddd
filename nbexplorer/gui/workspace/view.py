"""What every view has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.plots.plot import Plot
from nbexplorer.gui.workspace.exporting import Export


@dataclass(frozen=True)
class _Part:
    """What one part of a view says and exports."""

    caption: str = ""
    exports: tuple[Export, ...] = ()


class View(QWidget):
    """A tab: controls on top, a body, and a caption that says in words what the body shows."""

    has_solution = False  # whether the worked solution belongs under it

    def __init__(self, *parts: str) -> None:
        """The captions of these parts come first, in this order."""
        super().__init__()
        self.caption = widgets.Paragraph("muted", most_lines=6, most_lines_if_short=3)
        self._parts = dict.fromkeys(parts, _Part())

    @property
    def exports(self) -> list[Export]:
        """The tables and plots that are on screen now."""
        return [each for part in self._parts.values() for each in part.exports]

    def offer(self, part: str, caption: str, *exports: Export) -> None:
        """Set what one part of the view says and exports."""
        self._parts[part] = _Part(caption, exports)
        self.caption.setText(" ".join(each.caption for each in self._parts.values() if each.caption))

    def blank(self, part: str, plot: Plot) -> Callable[[str], None]:
        """Return a function that shows a reason in place of the part's plot."""

        def show(reason: str) -> None:
            plot.show_message(reason)
            self.offer(part, "")

        return show

    def fit_height(self) -> None:
        """Adapt to a window that has become short, or is no longer short. Most views have nothing to do."""

    def progress(self) -> Any:
        """Return any work that is done in the view and is no part of the study, such as typed random numbers."""
        return None

    def resume(self, progress: Any) -> None:
        """Take up the `progress` of this view in an earlier window."""

    def lay_out(self, controls: list[widgets.Item], body: QWidget, *beside_caption: QWidget) -> None:
        foot = widgets.row(self.caption, *beside_caption)
        foot.setStretchFactor(self.caption, 1)
        layout = widgets.column(widgets.row(*controls), body, foot, margins=(10, 8, 10, 8))
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
