"""The window, beside a bare pyqtgraph plot."""

import itertools
import os
import time

from tests.benchmarks.measure import in_turn, line, process, records_file

# Both end at their first paint.
_UNTIL_PAINTED = """
from PySide6 import QtCore, QtWidgets
class Watch(QtCore.QObject):
    def eventFilter(self, watched, event):
        if event.type() is QtCore.QEvent.Type.Paint:
            QtCore.QTimer.singleShot(0, QtWidgets.QApplication.exit)
        return False
run = QtWidgets.QApplication.exec
def watching(*_):
    watch = Watch()
    shown = next(w for w in QtWidgets.QApplication.topLevelWidgets() if w.isVisible())
    getattr(shown, "viewport", lambda: shown)().installEventFilter(watch)
    return run()
QtWidgets.QApplication.exec = watching
"""
LAUNCHES = {
    "ours": _UNTIL_PAINTED + "from nbexplorer.cli import main\nmain([])",
    "bare": _UNTIL_PAINTED
    + "import lark, numpy, pandas, pyqtgraph\napp = QtWidgets.QApplication([])\n"
    + "plot = pyqtgraph.PlotWidget()\nplot.resize(1280, 720)\nplot.show()\napp.exec()",
}


def run(folder):
    os.environ.update(XDG_CONFIG_HOME=str(folder), XDG_DATA_HOME=str(folder))
    seconds, _ = in_turn({name: lambda script=script: process(script) for name, script in LAUNCHES.items()}, rounds=5)
    yield line("Launch to first painted window", seconds["ours"], "an empty plot", seconds["bare"])
    yield from repaints(records_file(folder))


def repaints(large_file):
    from PySide6.QtWidgets import QApplication

    from nbexplorer.core.study.first_look import first_study
    from nbexplorer.gui.app import application
    from nbexplorer.gui.plots.plot import pg
    from nbexplorer.io.tables import read

    app = QApplication([])
    application.prepare(app)
    spam, large, with_joint, plot, bars = (
        application.new_window(),
        application.new_window(),
        application.new_window(),
        pg.PlotWidget(),
        pg.BarGraphItem(x=range(24), height=1, width=0.8),
    )
    application.guard(spam)
    large.document.open(study := first_study(read(large_file).table), "Large")
    with_joint.document.open(study.showing(study.available), "Large")
    plot.addItem(bars)
    for each in (spam, large, with_joint):
        each.files.recovery.close()  # it copies later, on a thread of its own, and would spill into the next turn
        each.resize(1280, 720)
    heights = itertools.cycle([range(1, 25), range(24, 0, -1)])

    def painted(window):
        app.processEvents()
        while window.worker.jobs:
            time.sleep(0.0005)
            app.processEvents()
        app.processEvents()

    def bare():
        bars.setOpts(height=list(next(heights)))
        app.processEvents()
        app.processEvents()

    def clicks(window):
        rows = itertools.cycle([0, 1])
        return lambda: (window.counts.query.cards.views[1].rows[next(rows)].click(), painted(window))

    def edits(window):
        model, counts = window.counts.grid.model(), itertools.count(30)
        return lambda: (model.setData(model.index(0, model.columnCount() - 1), str(next(counts))), painted(window))

    def measure(window):
        """A covered window isn't painted, so the bare plot stands beside it."""
        window.counts.table.turn_to("Rows")  # where a count can be typed
        window.show()
        plot.resize(window.counts.compare.plot.size())
        plot.move(window.geometry().bottomLeft())
        plot.show()
        painted(window)
        seconds, _ = in_turn({"bare": bare, "Click": clicks(window), "Edit": edits(window)}, rounds=30)
        window.hide()
        window.shut_down()
        return seconds

    small = measure(spam)
    big = {"large table": measure(large), "large table with all models": measure(with_joint)}
    for act in ("Click", "Edit"):
        yield line(f"{act} to repainted window, spam", small[act], "a bare repaint", small["bare"], "ms")
        for name, seconds in big.items():
            yield line(f"{act} to repainted window, {name}", seconds[act], "spam", small[act], "ms")
