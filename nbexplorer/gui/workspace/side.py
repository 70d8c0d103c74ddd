"""A column of panels beside the views, which can fold into a narrow strip."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import keys, painting, theme

STRIP = 28  # the width of a folded side


class Side(QWidget):
    unfold_asked = Signal()

    def __init__(self, contents: QWidget, title: str, key: str, arrow: str) -> None:
        """`key` folds and unfolds the side, and `arrow` points the way that it unfolds."""
        super().__init__()
        self.contents, self.key = contents, key
        self.is_spare = False  # whether it folds away altogether
        self.strip = _Strip(arrow)
        self.set_title(title)
        self.strip.clicked.connect(self.unfold_asked)
        self.setLayout(widgets.row(contents, self.strip, spacing=0))
        self.strip.hide()

    @property
    def is_folded(self) -> bool:
        return not self.strip.isHidden()

    @property
    def folded_width(self) -> int:
        return 0 if self.is_spare else STRIP

    def set_title(self, title: str) -> None:
        self.title = self.strip.title = title
        self.strip.setAccessibleName(f"Show {title}")
        self.strip.setToolTip(widgets.tooltip(f"Show {title} ({keys.name(self.key)})"))
        self.strip.update()

    def set_remark(self, remark: str) -> None:
        """Say on the strip what must not go unnoticed while the side is folded."""
        if remark != self.strip.remark:
            self.strip.remark = remark
            self.strip.setAccessibleDescription(remark)
            self.strip.update()

    def set_folded(self, folded: bool) -> None:
        if folded != self.is_folded:
            self.contents.setVisible(not folded)
            self.strip.setVisible(folded)
            self.setMaximumWidth(STRIP if folded else self.contents.maximumWidth())
        self.setVisible(not (folded and self.is_spare))


class _Strip(QAbstractButton):
    def __init__(self, arrow: str) -> None:
        super().__init__()
        self.title, self.remark, self._arrow = "", "", arrow
        self.setFixedWidth(STRIP)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        fill = colours.selection if self.underMouse() else colours.surface
        outline = colours.accent if self.hasFocus() else colours.border
        with painting.smooth(self) as painter:
            painting.box(painter, QRectF(self.rect()), 8, fill, outline)
            painting.text(
                painter, QRectF(0, 6, STRIP, 22), self._arrow, theme.font(18), colours.accent, painting.CENTRE
            )
            below_arrow = QRectF(0, 32, STRIP, self.height() - 40)
            painting.upright_text(
                painter, below_arrow, " · ".join(filter(None, [self.remark, self.title])), theme.font(13, bold=True)
            )
