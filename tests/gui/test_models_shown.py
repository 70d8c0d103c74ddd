"""The window follows the registry, and shows any subset of it."""

import json
from fractions import Fraction

import pytest

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.core.models import REGISTRY
from nbexplorer.core.study import state
from nbexplorer.gui.paper.handout import handout_pages
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.io import export
from nbexplorer.io.samples import samples
from nbexplorer.present.handout import handout
from tests.gui.user import named, shown
from tests.throwaway import Chain

SPAM = str(samples()["spam"].path)


@pytest.fixture
def chain(monkeypatch):
    monkeypatch.setitem(REGISTRY, Chain.key, Chain)
    state._fit.cache_clear()
    yield
    state._fit.cache_clear()


def exported(user):
    """The text of every table that each view offers, by view."""
    texts = {}
    for title in user.counts.views.titles:
        user.tab(title)
        assert not user.window.grab().isNull()
        tables = [each for each in user.counts.views.current.exports if isinstance(each, TableExport)]
        texts[title] = "".join(export.as_text(each.make(), ".csv") for each in tables).lower()
        texts[title] += user.counts.views.current.caption.text().lower()
    return texts


def show(user, text):
    menu = user.counts.model.shown.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()
    user.wait()


@pytest.mark.slow
def test_a_throwaway_model_appears_in_every_view(chain, user):
    assert user.answers == ["1", "0.47", "0.8011", "0.2237"]  # given Caps=N: (7 + 10) / (56 + 20)
    user.click(named(user.counts.model, "Chain"))
    assert user.value("Spam", "Y").value.beliefs["chain"] == Fraction(17, 76)
    assert user.counts.solution.view.solution.model == "Chain"
    assert len(user.counts.query.kept.answers(0)) == 4
    assert user.counts.query.kept_headings.titles[-1] == "Chain"
    texts = exported(user)
    assert [title for title in texts if "chain" not in texts[title]] == ["Tables", "Cross-tab", "Simulate"]
    user.tab("Simulate")
    assert [name for name, _ in user.counts.views.current.bars.legend] == ["Chain"]
    user.tab("Tables")
    assert shown(user.counts.views.current.table)[0] == ["P(Free=Y)", "26", "10", "100", "20", "0.3"]

    now = user.window.document.study
    contents = handout(now, "Spam", "", user.counts.compare.request(now))
    assert [exercise.answers["chain"][1].model for exercise in contents.exercises] == ["Chain"] * 3
    assert handout_pages(contents)


def test_a_throwaway_model_appears_on_the_command_line_and_in_the_api(chain, capsys):
    assert main(["query", SPAM, "P(Spam=Y | Caps=N)", "--json", "--explain"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["chain"]["fraction"] == "17/76"
    fitted = nbexplorer.fit(SPAM)
    assert fitted.score(nbexplorer.load_sample("spam"))["chain:Y"].tolist() == pytest.approx(
        [50 / 64] * 2 + [17 / 76] * 2 + [50 / 64] * 2 + [17 / 76] * 2
    )
    assert fitted.table("fit")["model"].tolist()[-1] == fitted.cross_validate().index[-1] == "chain"


@pytest.mark.slow
@pytest.mark.parametrize("title", ["Joint", "Independent", "Naive Bayes"])
def test_one_model_can_be_shown_alone(user, title):
    user.click(named(user.counts.model, title))
    before = dict(zip(["Joint", "Independent", "Naive Bayes"], user.answers, strict=True))
    show(user, f"Only {title}")
    assert user.answers == [before[title]]
    assert len(user.value("Spam", "Y").value.beliefs) == len(user.counts.query.kept.answers(0)) == 1
    texts = exported(user)
    for view in ("Compare", "Evidence", "Validate"):
        assert [other for other in before if other.lower() in texts[view]] == [title]
    show(user, "All Models")
    assert user.answers == list(before.values())


def test_hiding_the_chosen_model_chooses_another_and_can_be_undone(user):
    show(user, "Naive Bayes")
    assert (user.answers, user.counts.solution.view.solution.model) == (["1", "0.47"], "Independent")
    user.press("Ctrl+Z")
    assert (user.answers, user.counts.solution.view.solution.model) == (["1", "0.47", "0.8011"], "Naive Bayes")


def test_the_smoothing_that_a_reason_advises_is_one_click_away(user):
    user.ask("P(Caps=N | Free=Y, Caps=N, Spam=N)")
    assert (user.answers[0], user.counts.model.beta.slider.isVisible()) == ("undefined", False)
    user.click(named(user.counts.query, "Set β to 1"))
    assert (user.answers[0], user.counts.model.beta.slider.isVisible()) == ("1", True)
    assert not any(button.isVisible() for button in user.counts.query.remedies.values())
