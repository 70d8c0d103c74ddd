"""What notebooks use: the keywords of `fit`, what Jupyter shows, plots and the window."""

import inspect
import os
import pickle
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import nbexplorer
from nbexplorer import InputError
from nbexplorer.api import window
from nbexplorer.gui.counts import named_plots
from nbexplorer.io.samples import samples
from nbexplorer.present.report import report

SPAM = nbexplorer.load_sample("spam")
ALARM = Path(__file__).parents[1] / "sample_datasets" / "alarm.bif"
ODD = pd.DataFrame({"A": ["R&D", "R&D", "<5", "<5"], "B": ["<i>y", "$n$", "$n$", "$n$"]})


def test_fit_takes_every_keyword_of_read_counts():
    _, *reading = inspect.signature(nbexplorer.read_counts).parameters.values()
    own = inspect.signature(nbexplorer.fit).parameters
    assert len(reading) > 20
    assert [own[each.name] for each in reading] == reading


@pytest.mark.filterwarnings("ignore:Added up")
def test_fit_reads_by_those_keywords():
    frame = pd.DataFrame({"Age": [5, 30, 70, 80], "Town": list("abab"), "Ill": list("nnyy"), "Seen": [1, 2, 3, 4]})
    models = nbexplorer.fit(frame, bins={"Age": [18, 65]}, leave_out="Town", count="Seen")
    assert models.table("counts").to_numpy().tolist() == [["<18", "n", 1], ["18 to <65", "n", 2], ["≥65", "y", 7]]
    for function in (nbexplorer.fit, nbexplorer.read_counts):
        with pytest.raises(InputError, match=r"no keyword `leaveout`.*leave_out"):
            function(frame, leaveout="Town")


def text_of(markup):
    """What a browser would show. Markup that is not well formed fails."""
    return "".join(ElementTree.fromstring(markup).itertext())


def test_a_fit_shows_a_summary():
    shown = text_of(nbexplorer.fit(ODD, records=True, alpha=1, learn="tan")._repr_html_())
    for part in ("4 cases, in 2 variables", "The class is B: <i>y or $n$", "α = 1", "naive_bayes", "network"):
        assert part in shown
    assert "Probabilities, in 5 variables" in text_of(nbexplorer.fit(ALARM)._repr_html_())


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
def test_hidden_classes_are_in_the_summary_a_table_and_the_report():
    fit = nbexplorer.fit(nbexplorer.load_sample("sweets"), hidden={"Bag": 2})
    share, bic = fit.query("P(Bag=1)").loc["naive_bayes", "probability"], fit.table("classes")["bic"][1]
    assert fit.table("profiles")["Bag=1"][0] == pytest.approx(share, abs=1e-4)
    for part in ("Bag is hidden", f"{share:.1%}", f"BIC is {bic:.1f}", "Set apart by"):
        assert part in text_of(fit._repr_html_())
    _, classes, tried = report(fit._models).sections
    assert (classes.figure.columns[1].text(0), tried.figure.columns[3].cells[1]) == (f"{share:.1%}", bic)


def test_a_worked_solution_is_a_string_that_is_typeset():
    solution = nbexplorer.fit(SPAM).explain("P(Spam=Y | Free=Y, Caps=N)")
    assert isinstance(solution, str)
    assert "25/47" in solution
    tree = ElementTree.fromstring(pickle.loads(pickle.dumps(solution))._repr_html_())
    assert ["25", "47"] in [[part.text for part in span] for span in tree.iter("span")]
    tables = nbexplorer.fit(ODD, records=True, arcs="A->B").explain("P(B)", method="elimination")._repr_html_()
    assert "<table" in tables
    assert "<i>y" in text_of(tables)
    assert "Σ<sub>A</sub>" in tables


def test_right_to_left_names_keep_their_sides_of_the_bar():
    solution = nbexplorer.fit(SPAM.rename(columns={"Spam": "זבל"})).explain("P(זבל | Free=Y)")
    assert "P(\u2067זבל\u2069 | Free=Y)" in text_of(solution._repr_html_())
    assert "\u2067" not in solution


def test_a_typeset_equation_breaks_only_before_a_sign():
    tree = ElementTree.fromstring(nbexplorer.fit(SPAM).explain("P(Spam=Y | Free=Y)")._repr_html_())
    sides = [["".join(term.itertext()) for term in side] for side in tree.find("ol/li/div")]
    assert sides[:2] == [["P(Spam=Y)", "· P(Free=Y | Spam=Y)"], ["= 47100", "· 2547"]]


@pytest.mark.slow
def test_a_plot_is_the_windows_own_svg(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", [*sys.path, tmp_path])  # a Path, as notebooks often add
    with pytest.warns(nbexplorer.ReadingNotice):
        models = nbexplorer.fit(SPAM, where="Caps=N")
    svg = models.plot("waterfall", "P(Spam=Y | Free=Y)")._repr_svg_()
    assert int(ElementTree.fromstring(svg).get("viewBox").split()[3]) < 250  # as tall as its three rows need
    shown = text_of(svg)
    assert "Free=Y" in shown
    assert "Caps=N" in shown
    with pytest.raises(InputError, match=r"^There is no network yet"):
        models.plot("network")

    with pytest.raises(InputError, match=r"^A mosaic needs a query by groups"):
        models.plot("mosaic", "P(Spam=Y | Free=Y)")
    with pytest.raises(InputError, match=r"two classes, and Class has 4"):
        nbexplorer.fit(nbexplorer.load_sample("titanic"), class_variable="Class").plot("costs")

    painter = window._painters[os.getpid()]
    roc = models.plot("roc")
    assert "True positive rate of Spam=N" in text_of(roc)
    assert window._painters[os.getpid()] is painter  # a refusal doesn't end it
    painter._process.kill()
    assert models.plot("roc") == roc  # from a new process, which has drawn nothing before


FORK_DURING_A_PLOT = """
import os, signal, sys, threading, time
from nbexplorer.api import window
from nbexplorer.io.samples import samples

window._COMMAND = [sys.executable, "-c", '''
import os, pickle, sys, time
name = pickle.load(sys.stdin.buffer)[2]
open(name, "w").close()
while name == "slow" and not os.path.exists("forked"):
    time.sleep(0.01)
pickle.dump(name, sys.stdout.buffer)
''']
study = samples()["spam"].study
(drawing := threading.Thread(target=lambda: print(window.plot_of(study, "slow")))).start()
while not os.path.exists("slow"):
    time.sleep(0.01)
if os.fork():
    print(os.wait()[1])
    open("forked", "w").close()
else:
    signal.alarm(10)
    print(window.plot_of(study, "quick"))
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork")
def test_a_fork_draws_and_ends_while_its_parent_waits_for_a_plot(tmp_path):
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", FORK_DURING_A_PLOT]
    ran = subprocess.run(command, cwd=tmp_path, env=os.environ | paths, capture_output=True, text=True, check=True)
    assert ran.stdout.split() == ["quick", "0", "slow"]


@pytest.mark.slow
def test_every_named_plot_is_drawn(qapp):
    berkeley = nbexplorer.fit(nbexplorer.load_sample("berkeley"), learn="tan", class_variable="Admitted")
    study = window.study_of(berkeley._models, berkeley._loaded)
    study = study.asking(berkeley._parsed("P(Admitted | Gender, Department)"))
    studies = dict.fromkeys(named_plots._PLOTS, study) | dict.fromkeys(["profiles", "bic"], samples()["sweets"].study)
    pictures = {name: text_of(named_plots.svg_of(each, name)) for name, each in studies.items()}
    assert "| class)" in pictures["profiles"]
    assert "Number of classes" in pictures["bic"]
    with pytest.raises(InputError, match="no hidden class"):
        named_plots.svg_of(study, "profiles")
    with pytest.raises(InputError, match=r"Choose from compare, .* profiles or bic\."):
        named_plots.svg_of(study, "zzz")
    assert len(set(pictures.values())) == len(pictures)
    assert "True positive rate" in pictures["roc"]


@pytest.mark.slow
def test_show_opens_the_window_in_another_process(monkeypatch, qtbot, tmp_path):
    """That process is the real one, but it writes down what its window holds in place of offering to recover work."""
    seen = tmp_path / "seen"
    script = f"""
import os
from nbexplorer.gui.app import application, for_python

def look(window):
    study = window.counts.store.study
    with open({str(seen)!r}, "w") as file:
        print(window.counts.store.title, study.class_name, study.table.total, list(study.table.numbers), file=file)
    os._exit(0)

application.guard = lambda window: setattr(window.files, "offer_recovery", lambda: look(window))
for_python.main()
"""
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(window, "_COMMAND", [sys.executable, "-c", script])
    cases = pd.DataFrame({"Ill": list("ynn") * 10, "Age": [0.5 + row * 7 % 30 for row in range(30)]})
    with pytest.warns(nbexplorer.ReadingNotice, match="Binned"):
        nbexplorer.show(cases, class_variable="Ill", records=True)
    qtbot.waitUntil(lambda: seen.exists() and seen.read_text() == "DataFrame Ill 30 [1]\n", timeout=60_000)


@pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
def test_true_means_every_measurement():
    fruit = nbexplorer.load_sample("fruit")
    curves = {given: nbexplorer.fit(fruit, gaussian=given).table("parameters") for given in ("all", True, (), False)}
    assert curves[True].equals(curves["all"])
    assert curves[False].equals(curves[()])
    assert not curves[True].equals(curves[False])


@pytest.mark.slow
def test_in_an_exported_plot_dots_are_shapes_and_texts_have_their_widths():
    svg = str(nbexplorer.fit(nbexplorer.load_sample("titanic")).plot("calibration"))
    assert "Predicted probability" in svg
    assert "<image" not in svg
    widths = {each.text: each.get("textLength") for each in ElementTree.fromstring(svg).iterfind(".//{*}text")}
    assert 100 < float(widths["Predicted probability"]) < 120  # in whatever font the browser has
