"""A seeded stream of whatever a user might do. NBEXPLORER_ACTIONS=3000 or NBEXPLORER_SEEDS=30 makes it a long one."""

import os
from collections import Counter
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models import fit
from nbexplorer.core.text.classifier import fit as fit_classifier
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.costs import cheapest_threshold, learns_threshold
from nbexplorer.core.text.verdicts import judge
from nbexplorer.io.export.classifications import verdict_record
from nbexplorer.io.samples import first_text, samples
from nbexplorer.present.answers import answered
from tests.gui.monkey import Monkey, place_of

ACTIONS = int(os.environ.get("NBEXPLORER_ACTIONS", "150"))
SEEDS = int(os.environ.get("NBEXPLORER_SEEDS", "2"))


def check(user):
    """What is on screen equals a computation from scratch, on a copy of the data."""
    user.window.set_mode("Explore")
    user.window.current.unfold(user.window.current.right)  # a folded panel is not kept up to date
    if user.window.current is not user.window.counts:
        return check_text(user)
    user.wait()
    study, panel = user.window.document.study, user.window.counts.query
    fresh = replace(study.cases)  # which has kept nothing that was worked out
    if panel.message.isVisible() and (panel.line.problem or "Cancelled" in panel.message.text()):
        return False
    try:
        models = fit(fresh, study.settings, study.unshown - {study.model})
        expected = list(answered(models, study.query, study.model, study.interval).summaries.values())
    except InputError as error:
        expected = str(error)
    assert expected == (panel.message.text() if panel.message.isVisible() else [t.summary for t in panel.tiles.shown])
    return True


def check_text(user):
    user.window.text.views.turn_to("Words")  # which pauses any training
    user.wait()
    study, on_screen = user.window.corpus.study, user.window.text.message.verdicts
    fresh = Corpus(study.corpus.labels, study.corpus.texts)
    for key, verdict in on_screen.items():
        learner, threshold = study.learner(key), None
        if learns_threshold(study, key):
            threshold = cheapest_threshold(fresh, study.words, learner, study.trial, study.costs)
        classifier = fit_classifier(fresh, study.words, learner).deciding(study.costs, threshold)
        (expected,) = judge(classifier, [study.message])
        assert verdict_record(verdict) == verdict_record(expected)
    return bool(on_screen)


def count_widgets(user):
    user.window.switch_to("Counts")
    for sample in ("fruit", "alarm"):  # with a measurement's card; with the Network view and the Probabilities panel
        user.window.document.open(samples()[sample].study, sample)
        user.wait()
    user.window.counts.views.turn_to("Network")
    assert user.window.counts.views["Classes"].isHidden()  # built, though these samples have no such tab
    user.window.document.open(samples()["spam"].study, "Spam")
    for workspace in (user.window.counts, user.window.text):
        views = workspace.views  # each is built on first use
        assert [views[title].accessibleName() for title in views.titles] == views.titles
    user.window.switch_to("Text")
    user.window.corpus.open(first_text().study, "Subject lines")
    user.wait()
    user.window.switch_to("Counts")
    user.window.document.open(samples()["spam"].study, "Spam")
    user.wait()
    user.window.set_mode("Practice")  # each workspace's page is built on first use, too
    for name in ("Text", "Counts"):
        user.window.switch_to(name)
        user.window.practice.next.click()  # which closes any steps
        user.wait()
    user.window.set_mode("Explore")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    inside = [widget for widget in user.window.findChildren(QWidget) if widget.window() is user.window]
    lines = user.window.counts.views["Classes"].lines  # which are kept, as many as there have been classes at once
    return Counter(place_of(each) for each in inside if not any(line.isAncestorOf(each) for line in lines))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, SEEDS + 1))
def test_random_use_raises_nothing_leaks_nothing_and_shows_the_truth(user, tmp_path, monkeypatch, seed):
    before, monkey, checks = count_widgets(user), Monkey(user, tmp_path, seed, monkeypatch), 0
    try:
        for number in range(ACTIONS):
            monkey.act()
            checks += number % 10 == 9 and check(user)
        added = count_widgets(user) - before
    finally:
        monkey.stop()
    assert checks > ACTIONS // 30
    assert added.total() <= 10, added  # a list may have made its scroll bars
    kept = Counter((type(each), each.objectName()) for each in user.window.findChildren(QDialog))
    assert max(kept.values(), default=0) <= 2, kept  # a form may be kept for next time, one in each workspace
    user.counts.views.turn_to(user.counts.views.titles[-1])  # and the fixture closes the window during this work
