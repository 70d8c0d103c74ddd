"""An assignment's pages: each student's questions, and the key."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from nbexplorer.core.basics import progress
from nbexplorer.core.models.network import Network
from nbexplorer.gui.graph.fitted import MOST_VARIABLES, FittedGraph
from nbexplorer.gui.paper import text
from nbexplorer.gui.paper.pages import Flow, Page, to_pdf
from nbexplorer.gui.paper.strips import (
    Strip,
    blank,
    height_of,
    in_rows,
    indented,
    kept_with_next,
    side_by_side,
    spaced,
    stacked,
)
from nbexplorer.gui.paper.tables import tables
from nbexplorer.gui.paper.text import INK, NUMBER_WIDTH
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.io.assignments.contents import Assignment, Option, Paper, PrintedQuestion
from nbexplorer.io.assignments.outputs import WRITERS, Output, student_path
from nbexplorer.present.sheet import Column, Kind, Sheet

_QUESTION_SCALES = (1, 0.9, 0.82, 0.75)  # the first that fits on one page is taken
KEY_LAYOUTS = ((0.9, 1), (0.8, 1), (0.8, 2), (0.72, 2))  # a scale, and the number of columns
_NAME_WIDTH = 250
_LEAST_ROOM, _MOST_ROOM = 30, 420  # to work a question in
_BOX = QRectF(62, 0, 150, 30)
_GAP = 30
_TALL, _NARROWEST_STORY = 150, 230
_GRAPH_SCALE, _TALLEST_GRAPH = 0.85, 420


def assignment_files(assignment: Assignment, outputs: Mapping[Path, Output]) -> dict[Path, bytes]:
    files = {}
    for done, (path, output) in enumerate(outputs.items()):
        with progress.portion(done, len(outputs)):
            if output in WRITERS:
                files[path] = WRITERS[output](assignment)
            elif output is Output.KEY:
                files[path] = to_pdf(_key_pages(assignment), f"{assignment.title}: key")
            else:
                papers = assignment.papers
                files |= student_pdfs(assignment, papers, partial(_question_pages, assignment), path, assignment.title)
    return files


def student_pdfs(
    assignment: Assignment, papers: Sequence[Paper], pages_at: Callable[[int], list[Page]], path: Path, title: str
) -> dict[Path, bytes]:
    """Return the students' pages as one file, or as one each. They are laid out as they are written."""
    places = progress.track(range(len(papers)))
    if assignment.separate:
        return {student_path(path, papers[at], len(papers)): to_pdf(pages_at(at), title) for at in places}
    return {path: to_pdf((page for at in places for page in pages_at(at)), title)}


def _question_pages(assignment: Assignment, place: int) -> list[Page]:
    return paper_pages(assignment, assignment.papers[place], Output.QUESTIONS)


def _key_pages(assignment: Assignment) -> Iterator[Page]:
    yield from _all_answers(assignment, assignment.papers)
    for paper in progress.track(assignment.papers):
        yield from paper_pages(assignment, paper, Output.KEY)


def paper_pages(assignment: Assignment, paper: Paper, output: Output) -> list[Page]:
    """Return one student's part of the questions or of the key."""
    if output is Output.KEY:
        return fewest_pages([partial(_key, assignment, paper, *layout) for layout in KEY_LAYOUTS])
    return fewest_pages([partial(_questions, assignment, paper, scale) for scale in _QUESTION_SCALES])


def fewest_pages(layouts: Sequence[Callable[[], list[Page]]]) -> list[Page]:
    tried = []
    for layout in layouts:
        tried.append(layout())
        if len(tried[-1]) == 1:
            break
    return min(tried, key=len)


def _questions(assignment: Assignment, paper: Paper, scale: float) -> list[Page]:
    flow = Flow(scale, assignment.paper_size)
    width = flow.width
    flow.add(head(assignment.title, paper.student or "Name: " + "_" * 26, paper, width))
    flow.add(_setting(assignment, paper, width))
    opening = text.heading("Questions", width)

    def questions(room: float) -> list[Strip]:
        numbered = enumerate(paper.questions, start=1)
        return [*opening, *(_question(number, question, room, width) for number, question in numbered)]

    spare = flow.room - height_of(questions(0)) - opening[0].space_above - 1
    flow.add(questions(min(max(spare / len(paper.questions), _LEAST_ROOM), _MOST_ROOM)))
    return flow.pages(foot(assignment, paper))


def _setting(assignment: Assignment, paper: Paper, width: float) -> list[Strip]:
    """The story, the data and the instructions. A tall, narrow table has the words beside it, to leave room to work."""
    instructions = paper.method
    if not all(question.options for question in paper.questions):
        instructions += " Show your working, and give each probability to three significant digits."

    def words(paragraphs: Sequence[str], room: float) -> list[Strip]:
        return [strip for paragraph in paragraphs for strip in spaced(text.prose(paragraph, room), 10)]

    table, *more = tables(paper.data.tables, width)
    room = width - table.width - _GAP
    if not more and not paper.graph and table.height > _TALL and room >= _NARROWEST_STORY:
        story = stacked(words([*assignment.paragraphs, instructions], room))
        if story.height <= table.height * 1.5:
            return spaced([side_by_side([story, stacked([table, *text.note(paper.data.note, table.width)])], _GAP)], 14)
    return [*words(assignment.paragraphs, width), *data_strips(paper, width), *words([instructions], width)]


def _question(number: int, question: PrintedQuestion, room: float, width: float) -> Strip:
    """The question, and then its options and room to work in, or that room and a box for the answer."""
    asked = spaced(text.numbered(number, question.text, width), 14)
    if question.options:
        options = indented(_options(question.options, width - NUMBER_WIDTH), NUMBER_WIDTH)
        return stacked([*asked, *options, blank(width, room)])
    box = Strip(_BOX.right(), _BOX.height(), _paint_answer_box)
    return stacked([*asked, blank(width, room), *indented([box], width - box.width)])


def _paint_answer_box(painter: QPainter) -> None:
    painting.text(painter, QRectF(0, 0, _BOX.left(), _BOX.height()), "Answer", theme.font(13), INK.muted)
    painting.box(painter, _BOX, 4, None, INK.muted, 0.8)


def _options(options: Sequence[Option], width: float) -> list[Strip]:
    """The options, as many across as fit."""
    font = theme.font(13)

    def labelled(option: Option) -> Strip:
        def paint_letter(painter: QPainter) -> None:
            circle = QRectF(0, 0, 18, 18)
            painting.box(painter, circle, 9, None, INK.muted, 0.8)
            painting.text(painter, circle, option.letter, theme.font(11), INK.text, painting.CENTRE)

        room = min(painting.width(option.text, font) + 1, width - 24)
        return side_by_side([Strip(18, 18, paint_letter), stacked(text.prose(option.text, room, font))], 6)

    return [spaced([row], 8)[0] for row in in_rows([labelled(option) for option in options], width, _GAP)]


def _key(assignment: Assignment, paper: Paper, scale: float, columns: int) -> list[Page]:
    flow = Flow(scale, assignment.paper_size)
    flow.add(head(f"{assignment.title}: key", paper.student, paper, flow.width))
    flow.add(spaced(text.prose(paper.method, flow.width), 8))
    flow.add(data_strips(paper, flow.width))
    width, strips = flow.column_width(columns), []
    for number, question in enumerate(paper.questions, start=1):
        answer = text.prose(f"Answer: {answer_text(question)}", width, theme.font(13, bold=True), INK.accent)
        strips += spaced(text.numbered(number, question.text, width), 18)
        strips += kept_with_next([text.rule(width, space_above=2), *spaced(answer, 5)])
        strips += text.working(question.solution, width)
        if question.task.distractors:
            strips += spaced(kept_with_next(text.prose("Likely slips", width, theme.font(12, bold=True))), 8)
        for slip in question.task.distractors:
            strips.append(stacked(spaced(text.prose(slip.hint, width, theme.font(12), INK.muted), 2)))
    flow.add(strips, columns)
    return flow.pages(foot(assignment, paper))


def _all_answers(assignment: Assignment, papers: Sequence[Paper]) -> list[Page]:
    """The key's first page, to mark from."""
    flow = Flow(0.9, assignment.paper_size)
    width = flow.width
    flow.add([*text.title(f"{assignment.title}: key", width), text.rule(width, INK.text, 4)])
    flow.add(text.note(f"{papers[0].method} The sheets were drawn with seed {assignment.seed}.", width))
    columns = [Column("Sheet", [paper.number for paper in papers], Kind.COUNT)]
    if assignment.names:
        columns.append(Column("Student", assignment.names))
    for place, question in enumerate(papers[0].questions):
        flow.add(spaced(text.numbered(place + 1, question.text, width), 6))
        columns.append(Column(f"Question {place + 1}", [answer_text(paper.questions[place]) for paper in papers]))
    flow.add([*text.heading("Answers", width), *tables([Sheet("", columns)], width)])
    return flow.pages(assignment.title)


def head(title: str, student: str, paper: Paper, width: float) -> list[Strip]:
    sheet = text.prose(f"Sheet {paper.number}", _NAME_WIDTH, theme.font(11), INK.muted, painting.RIGHT)
    name = text.prose(student, _NAME_WIDTH, theme.font(13, bold=bool(paper.student)), align=painting.RIGHT)
    left, right = stacked(text.title(title, width - _NAME_WIDTH - _GAP)), stacked([*sheet, *name])
    height = max(left.height, right.height)
    on_the_rule = [stacked([blank(0, height - each.height), each]) for each in (left, right)]
    return [side_by_side(on_the_rule, _GAP), text.rule(width, INK.text, 5)]


def data_strips(paper: Paper, width: float) -> list[Strip]:
    """The data under its heading. A network's graph stands beside the tables if it leaves them room."""
    data, graph = paper.data, _graph(paper, width)
    body = [*graph, *tables(data.tables, width)]
    if graph and graph[0].width < width / 2:
        beside = stacked(tables(data.tables, width - graph[0].width - _GAP))
        if beside.height < min(height_of(body), _TALLEST_GRAPH):
            body = [side_by_side([*graph, beside], _GAP)]
    return [*text.heading(data.heading, width), *body, *text.note(data.note, width)]


def _graph(paper: Paper, width: float) -> list[Strip]:
    if paper.graph is None or len(paper.graph.nodes) > MOST_VARIABLES:
        return []
    graph = FittedGraph(paper.graph, Network.key, width / _GRAPH_SCALE)
    size = graph.bounds.size() * graph.scale_in(QRectF(0, 0, width, _TALLEST_GRAPH), _GRAPH_SCALE)
    room = QRectF(0, 0, size.width(), size.height())
    return [Strip(room.width(), room.height(), lambda painter: graph.paint(painter, room, _GRAPH_SCALE), 4)]


def answer_text(question: PrintedQuestion) -> str:
    return f"{question.answer} ({question.letter})" if question.letter else question.answer


def foot(assignment: Assignment, paper: Paper) -> str:
    return " · ".join(filter(None, [f"Sheet {paper.number}", paper.student, assignment.title]))
