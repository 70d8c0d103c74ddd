"""Every view, page and common action of the window, on some data and on ten times as much.

Each step is timed to its result, and for the longest stretch in which the window could not have answered a click.
"""

import gzip
import os
import time
from functools import partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.measure import documents, line

ROWS, DOCUMENTS, LISTED = 50_000, 1_000, 4
_ANSWERS = np.array([*(f"{how} with this statement" for how in ("Disagree", "Can live", "Agree", "Delighted")), None])


def run(folder):
    os.environ.update(XDG_CONFIG_HOME=str(folder), XDG_DATA_HOME=str(folder))
    small, large = {}, {}
    for times, part in ((large, 1), (small, 10)):  # in this order, so that no import flatters a ratio
        times |= timed(records_steps, survey_file(folder, ROWS // part))
        times |= timed(text_steps, corpus_file(folder, DOCUMENTS // part))
    for measure, what in enumerate(("to the result", "blocked")):
        for name in sorted(large.keys() & small.keys(), key=lambda name: -large[name][measure])[:LISTED]:
            yield line(f"{name}: {what}", large[name][measure], "a tenth", small[name][measure])
    small, large = (timed(network_steps, network_file(folder, name)) for name in ("alarm", "pigs"))
    for name in sorted(large.keys() & small.keys(), key=lambda name: -large[name][0])[:2]:
        yield line(f"{name}, 441 variables: to the result", large[name][0], "37 variables", small[name][0])


def survey_file(folder, rows):
    """Twelve questions with long labels and gaps, three measurements, weights and a class."""
    random = np.random.default_rng(0)
    label, columns = random.integers(0, 3, rows), {}
    for at in range(12):
        codes = (random.integers(0, 4, rows) * (random.random(rows) < 0.6) + label * (at % 3)) % 4
        columns[f"Q{at}"] = _ANSWERS[np.where(random.random(rows) < 0.04, -1, codes)]
    for at in range(3):
        numbers = random.normal(50 + 4 * label * at, 10).round(2)
        columns[f"M{at}"] = np.where(random.random(rows) < 0.05, np.nan, numbers)
    columns["survey_weight"] = random.lognormal(0, 0.4, rows).round(5)
    columns["Class"] = np.array(list("abc"))[label]
    pd.DataFrame(columns).to_csv(path := folder / f"survey{rows}.csv", index=False)
    return path


def corpus_file(folder, count):
    documents(count).to_csv(path := folder / f"corpus{count}.csv", index=False)
    return path


def network_file(folder, name):
    packed = Path(find_spec("pgmpy").origin).parent / "utils" / "example_models" / f"{name}.bif.gz"
    (path := folder / f"{name}.bif").write_bytes(gzip.decompress(packed.read_bytes()))
    return path


def timed(steps, path, clock=time.perf_counter, window_clock=time.perf_counter):
    """For each step in a new window: the seconds to its result, and the longest that a timer was kept waiting."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from nbexplorer.gui.app import application

    if (app := QApplication.instance()) is None:
        application.prepare(app := QApplication([]))
    window, beats, times = application.new_window(), [], {}
    application.guard(window)
    window.files.recovery.close()  # it is timed as a step of its own
    window.resize(1280, 720)
    window.show()
    heart = QTimer(window, interval=10)
    heart.timeout.connect(lambda: beats.append(window_clock()))
    heart.start()

    def settle():
        app.processEvents()
        while window.worker.jobs:
            time.sleep(0.004)
            app.processEvents()
        app.processEvents()

    settle()
    for name, step in steps(window, path):
        start, beats[:] = clock(), [window_clock()]
        step()
        settle()
        times[name] = clock() - start, max(after - before for before, after in pairwise([*beats, window_clock()]))
    heart.stop()
    window.hide()
    window.shut_down()
    window.deleteLater()
    return times


def records_steps(window, path):
    from nbexplorer.core.study import arc_edits, hidden_edits, measurement_edits
    from nbexplorer.core.study.state import Study

    document, counts = window.document, window.counts

    def change(edit, *arguments):
        return lambda: document.apply("change", edit(document.study, *arguments))

    def undone(name, step):
        yield name, step
        yield f"Undo of {name}", document.history.undo

    yield "Open", partial(_open, window, path)
    yield from _views(counts, _click(window))
    yield "Back to the cross-tab", partial(counts.views.turn_to, "Cross-tab")
    yield "Rows", partial(counts.table.turn_to, "Rows")
    first, grid = document.study.schema.variables[0], counts.grid.model()
    yield from undone("Edit", lambda: grid.setData(grid.index(0, grid.columnCount() - 1), "3"))
    yield from undone("Sort", partial(counts.grid.sort_by, 0, False))
    yield "Variables", partial(counts.table.turn_to, "Variables")
    yield from undone("Filter", change(Study.with_filter, f'{first.name} != "{first.values[0]}"'))
    yield from undone("Change of class", partial(document.choose_class, first.name))
    yield from undone("Rename", change(Study.with_variable_renamed, 0, "Renamed"))
    yield from undone("Merge", partial(counts.table._forms._merge_values, 0, list(first.values[:2]), "Merged"))
    yield from undone("Leave out", partial(counts.table._forms._remove_variable, 0))
    for column in list(document.study.schema.measured)[:1]:
        yield from undone("Moving an edge", change(measurement_edits.with_edges, column, [40, 50, 61]))
    yield from _saving_and_modes(window, path)
    yield "Add a network", change(lambda study: study.with_arcs(arc_edits.naive_bayes_arcs(study)))
    yield from _views(counts, _click(window), only=["Network"])
    yield "Remove the network", change(Study.without_network)
    yield "Add hidden classes", change(hidden_edits.with_hidden, "Kind", 2)
    yield "Classes", partial(counts.views.turn_to, "Classes")


def network_steps(window, path):
    yield "Open", partial(_open, window, path)
    yield from _views(window.counts, _click(window))
    yield from _saving_and_modes(window, path)


def text_steps(window, path):
    from dataclasses import replace

    def type_a_word():
        study = window.corpus.study
        window.corpus.apply("type", replace(study, message=f"{study.message} w2"))

    def steps():
        yield "Switch", partial(window.switch_to, "Text")
        yield "Open", partial(_open, window, path)
        yield from _views(window.text, type_a_word)
        yield from _saving_and_modes(window, path)

    return ((f"Text, {name}", step) for name, step in steps())


def _open(window, path):
    """Any question that the reader has gets its usual answer."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    def accept():
        if button := getattr(QApplication.activeModalWidget(), "submit_button", None):
            button.click()

    timer = QTimer(window, interval=50)
    timer.timeout.connect(accept)
    timer.start()
    window.open(path)


def _click(window):
    """On the first value of the second variable, which is then given or no longer given."""
    from nbexplorer.core.study import clicks

    return lambda: window.document.apply("click", clicks.click(window.document.study, 1, 0, False))


def _views(workspace, click, only=None):
    """Each view and each of its pages: when it is first shown, and after a click."""
    from nbexplorer.gui.validation.view import ValidateView
    from nbexplorer.gui.widgets import Segments

    for title in only or workspace.views.titles:
        yield title, partial(workspace.views.turn_to, title)
        yield f"{title}, click", click
        view = workspace.views.current
        if isinstance(view, ValidateView):
            pages = {page: partial(view.pages.chosen.emit, page) for page in view.page}
        else:
            buttons = (each for switch in view.findChildren(Segments) for each in switch.buttons.values())
            pages = {each.text(): each.click for each in buttons if each.isVisible() and not each.isChecked()}
        for page, turn in pages.items():
            yield f"{title} › {page}", turn
            yield f"{title} › {page}, click", click


def _saving_and_modes(window, path):
    from nbexplorer.gui.lecture.screen import Lecture
    from nbexplorer.gui.widgets import dialogs
    from nbexplorer.io import project

    saved, files = path.with_suffix(project.SUFFIX), window.files
    copy = partial(project.save, files._project(), saved)  # as the recovery thread does
    yield "First view", partial(window.current.views.turn_to, window.current.views.titles[0])
    yield "Autosave", partial(dialogs.wait_for, window, window.worker, "Copying…", copy)
    yield "Save", partial(files._write, saved)
    yield "Practice", partial(window.set_mode, "Practice")
    yield "Explore", partial(window.set_mode, "Explore")
    yield "Lecture", lambda: Lecture(window.current).begin()
    yield "End of the lecture", window.findChild(Lecture).close
    yield "Open the project", partial(files.open_project, saved)
