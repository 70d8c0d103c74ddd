"""A handout's pages: the data and the plot, the questions with their answers, and then the working."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from nbexplorer.core.analysis.comparison import Comparison
from nbexplorer.core.basics import labels
from nbexplorer.gui.paper import text
from nbexplorer.gui.paper.pages import Flow, Page
from nbexplorer.gui.paper.strips import Strip, blank, indented, kept_with_next, side_by_side, spaced, stacked
from nbexplorer.gui.paper.tables import tables
from nbexplorer.gui.paper.text import INK
from nbexplorer.gui.plots.bars import ComparisonPlot
from nbexplorer.gui.widgets import theme
from nbexplorer.present.bars import bars_caption
from nbexplorer.present.handout import Detail, Handout
from nbexplorer.present.sheet import Column, Kind, Sheet

_SCALE = 0.82
_PLOT_HEIGHT = 250
_NARROWEST_PLOT = 440
_GAP = 36
_ROOM_TO_WRITE = 110


def handout_pages(handout: Handout, log: bool = False) -> list[Page]:
    """Return the pages. `log` gives the plot a log scale."""
    # Two columns are harder to read, so the working is set in them only to save a page.
    return min((_pages(handout, log, columns) for columns in (1, 2)), key=len)


def _pages(handout: Handout, log: bool, columns: int) -> list[Page]:
    has_answers = handout.detail is not Detail.QUESTIONS
    flow = Flow(_SCALE if has_answers else 1)
    width = flow.width
    flow.add([*text.title(handout.title, width), text.rule(width, INK.text, 4)])
    if has_answers:  # a sample's note may give one away
        flow.add(text.note(handout.note, width))
    flow.add(spaced(text.prose(handout.settings, width), 6))
    flow.add(_data_and_plot(handout, log, width))
    if handout.exercises:
        flow.add(_answers(handout, width) if has_answers else _questions(handout, width))
    flow.add(_working(handout, flow.column_width(columns)), columns)
    return flow.pages(handout.title)


def _data_and_plot(handout: Handout, log: bool, width: float) -> list[Strip]:
    """The plot goes beside the data if there is room, and otherwise below it."""
    data = handout.data
    shelves = tables(data.tables, width)
    if handout.comparison is not None and len(shelves) == 1:
        left = max(shelves[0].width, 160)
        if width - left - _GAP >= _NARROWEST_PLOT:
            beside = stacked([*text.heading(data.heading, left), *shelves, *text.note(data.note, left)])
            return [side_by_side([beside, stacked(_plot(handout.comparison, log, width - left - _GAP))], _GAP)]
    strips = [*text.heading(data.heading, width), *shelves, *text.note(data.note, width)]
    return strips if handout.comparison is None else [*strips, stacked(_plot(handout.comparison, log, width))]


def _plot(comparison: Comparison, log: bool, width: float) -> list[Strip]:
    def paint(painter: QPainter) -> None:
        plot = ComparisonPlot()
        plot.lay_out_unseen(int(width), _PLOT_HEIGHT)
        plot.show_comparison(comparison, log)
        plot.paint_onto(painter, QRectF(0, 0, int(width), _PLOT_HEIGHT))
        plot.deleteLater()

    bars = Strip(width, _PLOT_HEIGHT, paint)
    return [*text.heading("Probabilities by model", width), bars, *text.note(bars_caption(comparison), width)]


def _questions(handout: Handout, width: float) -> list[Strip]:
    titles = [model.title for model in handout.models.values()]
    which = f"the {titles[0]} model" if len(titles) == 1 else f"each model: {labels.listing(titles)}"
    strips = [*text.heading("Questions", width), *kept_with_next(text.prose(f"Answer with {which}.", width))]
    for number, exercise in enumerate(handout.exercises, start=1):
        strips += spaced(text.numbered(number, exercise.question, width), 10)
        strips += indented(_problem(exercise.problem, width - text.NUMBER_WIDTH), text.NUMBER_WIDTH)
        strips.append(blank(width, _ROOM_TO_WRITE))
    return strips


def _answers(handout: Handout, width: float) -> list[Strip]:
    exercises = handout.exercises
    columns = [
        Column("", [f"{number}." for number in range(1, len(exercises) + 1)]),
        Column("Question", [exercise.question for exercise in exercises]),
    ]
    for key, model in handout.models.items():
        cells = [exercise.answers[key].in_brief if key in exercise.answers else "–" for exercise in exercises]
        columns.append(Column(model.title, cells, Kind.PROBABILITY))
    colours = [_colour(model.hue) for model in handout.models.values()]
    strips = [*text.heading("Answers", width), *tables([Sheet("", columns)], width, colours)]
    for number, exercise in enumerate(exercises, start=1):
        if exercise.problem:
            strips += _problem(f"{number}. {exercise.problem}", width)
        elif groups := exercise.groups:
            strips += spaced(tables([replace(groups, title=f"{number}. {exercise.question}")], width, colours), 14)
            strips += text.note(groups.note, width)
    return strips


def _working(handout: Handout, width: float) -> list[Strip]:
    strips: list[Strip] = []
    for number, exercise in enumerate(handout.exercises, start=1):
        worked: list[Strip] = []
        for key, (in_brief, solution) in exercise.answers.items():
            if solution:
                model = handout.models[key]
                name = text.prose(f"{model.title}: {in_brief}", width, theme.font(13, bold=True), _colour(model.hue))
                worked += [*spaced(kept_with_next(name), 8), *text.working(solution, width)]
        if worked:
            question = [
                *text.numbered(number, exercise.question, width),
                *kept_with_next([text.rule(width, space_above=2)]),
            ]
            strips += [*spaced(question, 20), *worked]
    return strips


def _problem(problem: str, width: float) -> Sequence[Strip]:
    return spaced(text.prose(problem, width, theme.font(12), INK.error), 4)


def _colour(hue: str) -> str:
    return INK.text_hues.get(hue, INK.muted)
