"""The pages of a marked assignment: the class's slips, and each student's feedback."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.practice.marking import Grade, MarkedAnswer, SlipCount
from nbexplorer.gui.paper import text
from nbexplorer.gui.paper.assignment import (
    KEY_LAYOUTS,
    answer_text,
    data_strips,
    fewest_pages,
    foot,
    head,
    student_pdfs,
)
from nbexplorer.gui.paper.pages import Flow, Page
from nbexplorer.gui.paper.strips import Strip, kept_with_next, spaced, stacked
from nbexplorer.gui.paper.text import INK
from nbexplorer.gui.widgets import painting, pictures, theme
from nbexplorer.io import export
from nbexplorer.io.assignments.contents import Assignment, PrintedQuestion
from nbexplorer.io.assignments.marks import ClassMarks, MarkedPaper
from nbexplorer.io.assignments.outputs import MarksOutput

_BAR_ROW, _BAR_NAME, _BAR_NUMBER = 26, 250, 36
_PLOT_WIDTH, _PLOT_MARGIN = 640, 18


def marks_files(marks: ClassMarks, outputs: Mapping[Path, MarksOutput]) -> dict[Path, bytes]:
    files = {}
    for path, output in progress.track(list(outputs.items())):
        if output is MarksOutput.GRADEBOOK:
            files[path] = export.as_bytes(marks.gradebook(), path.suffix.lower())
        elif output is MarksOutput.SLIPS:
            files[path] = _picture(marks, path.suffix.lower())
        else:
            papers, title = [each.paper for each in marks.papers], f"{marks.assignment.title}: feedback"
            files |= student_pdfs(marks.assignment, papers, partial(feedback_pages, marks), path, title)
    return files


def feedback_pages(marks: ClassMarks, place: int) -> list[Page]:
    return fewest_pages([partial(_feedback, marks.assignment, marks.papers[place], *layout) for layout in KEY_LAYOUTS])


def class_pages(marks: ClassMarks) -> list[Page]:
    flow = Flow(1.15, marks.assignment.paper_size)
    flow.add(_slips_plot(marks, flow.width))
    return flow.pages(marks.assignment.title)


def _feedback(assignment: Assignment, marked: MarkedPaper, scale: float, columns: int) -> list[Page]:
    flow, paper = Flow(scale, assignment.paper_size), marked.paper
    flow.add(head(f"{assignment.title}: feedback", paper.student, paper, flow.width))
    if isinstance(marked.total, str) and not any(each.answer for each in marked.marks):
        # With no answers on it, so that the student can still hand the sheet in.
        flow.add(spaced(text.prose(f"Not marked. {marked.marks[0].comment}", flow.width), 12))
        return flow.pages(foot(assignment, paper))
    score = f"{marked.points} out of {len(marked.marks)}"
    if unmarked := sum(each.grade is Grade.UNMARKED for each in marked.marks):
        score += f", with {labels.counted(unmarked, 'answer')} still to be marked"
    flow.add(spaced(text.prose(score, flow.width, theme.font(17, bold=True)), 10))
    if marked.points < len(marked.marks):  # the working needs them
        flow.add([*spaced(text.prose(paper.method, flow.width), 4), *data_strips(paper, flow.width)])
    width, strips = flow.column_width(columns), []
    for number, (question, mark) in enumerate(zip(paper.questions, marked.marks, strict=True), start=1):
        strips += [*spaced(text.numbered(number, question.text, width), 18), *_comment(question, mark, width)]
    flow.add(strips, columns)
    return flow.pages(foot(assignment, paper))


def _comment(question: PrintedQuestion, mark: MarkedAnswer, width: float) -> list[Strip]:
    """The verdict and, unless the answer is right, the slip and the working."""
    bold, rule = theme.font(13, bold=True), kept_with_next([text.rule(width, space_above=2)])
    given = f"You answered {labels.shortened(mark.answer, 120)}. " if mark.answer else ""
    if mark.correct:
        return [*rule, *spaced(text.prose(given + mark.comment, width, bold, INK.success), 5)]
    if mark.grade is Grade.UNMARKED:  # the student may be asked for it again
        return [*rule, *spaced(text.prose(f"Not marked yet. {mark.comment}", width), 5)]
    verdict = text.prose(f"{given}The answer is {answer_text(question)}.", width, bold, INK.error)
    comment = text.prose(mark.comment, width)
    return [*rule, *kept_with_next(spaced(verdict, 5)), *comment, *spaced(text.working(question.solution, width), 6)]


def _slips_plot(marks: ClassMarks, width: float) -> list[Strip]:
    strips = [*text.title(f"{marks.assignment.title}: commonest slips", width), *text.note(marks.summary, width)]
    if not marks.slips:
        return [*strips, *spaced(text.prose("No marked answer is wrong.", width), 12)]
    most = max(each.answers for each in marks.slips)
    bars = spaced([_bar(each, most, width) for each in marks.slips], 12)
    return [*strips, *bars, *text.note("Each bar counts answers. One that took two slips counts for both.", width)]


def _bar(slip: SlipCount, most: int, width: float) -> Strip:
    bar = QRectF(_BAR_NAME, 4, (width - _BAR_NAME - _BAR_NUMBER) * slip.answers / most, _BAR_ROW - 8)

    def paint(painter: QPainter) -> None:
        font, ink = theme.font(13), INK.text if slip.is_slip else INK.muted
        painting.text(painter, QRectF(0, 0, _BAR_NAME - 10, _BAR_ROW), slip.title, font, ink)
        painting.box(painter, bar, 2, INK.accent if slip.is_slip else INK.outline)
        painting.text(painter, QRectF(bar.right() + 6, 0, 2 * _BAR_NUMBER, _BAR_ROW), f"{slip.answers:,}", font, ink)

    return Strip(width, _BAR_ROW, paint)


def _picture(marks: ClassMarks, ending: str) -> bytes:
    plot = stacked(_slips_plot(marks, _PLOT_WIDTH))
    size = QSize(_PLOT_WIDTH + 2 * _PLOT_MARGIN, round(plot.height) + 2 * _PLOT_MARGIN)

    def paint(painter: QPainter, whole: QRectF) -> None:
        painter.fillRect(whole, QColor(INK.surface))
        painter.scale(whole.width() / size.width(), whole.width() / size.width())
        plot.paint_at(painter, _PLOT_MARGIN, _PLOT_MARGIN)

    return pictures.Picture("Commonest slips", size, paint).to_bytes(ending)
