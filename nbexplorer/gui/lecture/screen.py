"""The full-screen window of a lecture, and its keys."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QResizeEvent, QTransform
from PySide6.QtWidgets import QAbstractItemDelegate, QFrame, QGraphicsScene, QGraphicsView, QLineEdit, QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.lecture.lessons import Aside, CountsLesson, EmLesson, Lesson, TextLesson, TrainingLesson
from nbexplorer.gui.lecture.slide import Slide
from nbexplorer.gui.text.views.train import TrainView
from nbexplorer.gui.text.workspace import TextWorkspace
from nbexplorer.gui.workspace.frame import Workspace

_Key = Qt.Key
_ENTER = (_Key.Key_Return, _Key.Key_Enter)
_WIDTH, _HEIGHT = 640, 360  # of the slide, so that its 12-pixel text is 24 pixels at 1280 × 720


class Lecture(QGraphicsView):
    """A window of its own, so that the main window is found again exactly as it was left."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window())
        self._main_window = workspace.window()
        self.setWindowFlag(Qt.WindowType.Window)
        self.setWindowModality(Qt.WindowModality.WindowModal)  # so that nothing else is opened behind it
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setGeometry(workspace.screen().geometry())  # so that it fills the screen that the main window is on
        self.setWindowTitle("Lecture – nbexplorer")
        self.setAccessibleName("Lecture")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.slide = slide = Slide(_lesson_of(workspace), workspace.solution.notation_for)
        self.setScene(QGraphicsScene(self))
        self._proxy = self.scene().addWidget(slide)
        self._keys: dict[int, Callable[[], object]] = {
            _Key.Key_Space: slide.step_on,
            _Key.Key_PageDown: slide.step_on,
            _Key.Key_PageUp: slide.step_back,
            _Key.Key_Escape: self.close,
            _Key.Key_F11: self.close,
        }
        self._keys_outside_the_table: dict[int, Callable[[], object]] = {
            _Key.Key_Right: partial(slide.working.walk, 1),
            _Key.Key_Left: partial(slide.working.walk, -1),
            _Key.Key_Down: partial(slide.scroll_by, 1),
            _Key.Key_Up: partial(slide.scroll_by, -1),
            _Key.Key_Tab: slide.start_editing,
            _Key.Key_M: slide.next_model,
            **{ord(aside.value): partial(slide.swap, aside) for aside in Aside},
        }
        self._first_study = workspace.store.study
        widgets.action(self, "Undo", self._undo, QKeySequence.StandardKey.Undo)

    def begin(self) -> None:
        self.showFullScreen()
        self.activateWindow()
        self.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()  # a modal window on show would keep the keys
        self._main_window.activateWindow()

    def event(self, event: QEvent) -> bool:
        if event.type() is not QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return super().event(event)
        key = event.key()
        # From a cell's editor, the scene would hand an arrow to the table twice.
        if key in (*_ENTER, _Key.Key_Up, _Key.Key_Down) and not self._take_entry():
            return True
        command = self._command_for(key)
        if not command and key not in _ENTER:
            return super().event(event)
        self._leave_table()
        if command:
            command()
        self.slide.show_keys(is_editing=bool(self._focused))
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self.slide.show_keys(is_editing=bool(self._focused))

    def resizeEvent(self, event: QResizeEvent) -> None:
        scale = min(self.width() / _WIDTH, self.height() / _HEIGHT)
        self.slide.setFixedSize(self.size() / scale)
        self.setSceneRect(self.slide.rect())
        self.setTransform(QTransform.fromScale(scale, scale))

    @property
    def _focused(self) -> QWidget | None:
        """The table or a cell's editor, while it has the keys."""
        return self.slide.focusWidget() if self._proxy.hasFocus() else None

    def _command_for(self, key: int) -> Callable[[], object] | None:
        """Return what the key does, unless it belongs to the table or to a cell that is being typed in."""
        focused = self._focused
        if isinstance(focused, QLineEdit) and key in (_Key.Key_Space, _Key.Key_Escape):
            return None
        if focused:
            return self._keys.get(key)
        return self._keys.get(key) or self._keys_outside_the_table.get(key)

    def _take_entry(self) -> bool:
        """Commit what is being typed, if anything. Return False if the table refuses it."""
        table = self.slide.lesson.table
        if not isinstance(editor := self._focused, QLineEdit):
            return True
        table.commitData(editor)
        table.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
        return not table.refusal.isVisible()

    def _leave_table(self) -> None:
        """Commit what is being typed, and put the cursor away."""
        self._take_entry()
        self.slide.lesson.table.selectionModel().clear()
        if last_focused := self.slide.focusWidget():  # or it would take the keys again when its page is swapped
            last_focused.clearFocus()
        self._proxy.clearFocus()

    def _undo(self) -> None:
        """Undo an edit of this lecture, but nothing from before it."""
        store = self.slide.lesson.store
        if store.study is not self._first_study:
            store.history.undo()


def _lesson_of(workspace: Workspace) -> Lesson:
    if isinstance(workspace, TextWorkspace):
        view = workspace.views.current
        if isinstance(view, TrainView) and view.snapshot:
            return TrainingLesson(workspace.store, view.snapshot.steps, view.snapshot.planned_steps)
        return TextLesson(workspace.store, workspace.solution)
    assert isinstance(workspace.store, Document)
    step = workspace.store.em_step
    return EmLesson(workspace.store, step) if step else CountsLesson(workspace.store)
