"""Costs, intervals, mistakes and test files in the Text workspace, with real clicks and keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn import metrics

from nbexplorer.core.text.settings import Training
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui.workspace.exporting import TableExport
from tests.gui.test_text_workspace import Reader
from tests.gui.test_validate import turn_to
from tests.gui.user import named, shown
from tests.test_text_decisions import TEST, TRAIN, corpus_of, reference


class Analyst(Reader):
    @property
    def view(self):
        return self.text.views["Validate"]

    @property
    def study(self):
        return self.text.store.study

    def page(self, name):
        turn_to(self, self.view, name)

    def use_test_file(self, path, frame=TEST):
        frame.to_csv(path, index=False)
        self.will_choose(path)
        self.click(self.view.test_file)


@pytest.fixture
def user(open_window):
    user = open_window(Analyst)
    user.text.store.open(TextStudy(corpus_of(TRAIN), training=Training(epochs=2)), "Words")
    user.tab("Validate")
    return user


def spam_probabilities():
    return reference().fit(TRAIN.text, TRAIN.label).predict_proba(TEST.text)[:, 1]


@pytest.mark.slow
def test_the_scores_and_the_message_follow_the_costs_and_undo(user, tmp_path):
    user.use_test_file(tmp_path / "new.csv")
    p, is_spam, before = spam_probabilities(), TEST.label == "spam", shown(user.view.scores)
    user.write(TEST.text[(p > 0.2) & (p < 0.5)].iloc[0])
    assert user.answers[0].startswith("ham")
    user.page("Costs")
    user.fill("Cost of a miss", "5")

    confusion = metrics.confusion_matrix(is_spam, p > 1 / 6)
    rates = metrics.precision_recall_fscore_support(is_spam, p > 1 / 6, average="binary")[:3]
    multinomial, _, linear = shown(user.view.scores)
    assert multinomial[3:] == [str(5 * confusion[1, 0] + confusion[0, 1]), *(f"{rate:.1%}" for rate in rates[:2])]
    assert float(multinomial[2]) == pytest.approx(metrics.roc_auc_score(is_spam, p), abs=1e-4)
    assert linear[1] == before[2][1]
    assert "Hinge loss gives no probabilities" in user.caption
    assert user.answers[0].startswith("spam 0.")
    assert "above the threshold of 0.1667" in user.text.message.note.text()
    user.press("Ctrl+Z")
    assert shown(user.view.scores) == before
    assert user.answers[0].startswith("ham")


@pytest.mark.slow
def test_a_learned_threshold_is_the_minimum_of_the_folds_and_reaches_the_test_file(user, tmp_path):
    user.page("Costs")
    user.fill("Cost of a miss", "5")
    user.click(named(user.window, "Threshold: Learned"))
    threshold = user.text.message.verdicts["multinomial"].classifier.threshold
    curve = next(each for each in user.view.exports if each.name == "Cost by Threshold").make()
    thresholds, costs = (list(column.cells) for column in curve.columns[:2])
    assert costs[thresholds.index(threshold)] == min(costs)
    user.use_test_file(tmp_path / "new.csv")
    accuracy = metrics.accuracy_score(TEST.label == "spam", spam_probabilities() > threshold)
    assert shown(user.view.scores)[0][1] == f"{accuracy:.1%}"
    assert user.view.costs.plot.marks["learned"] == threshold


@pytest.mark.slow
def test_intervals_come_with_a_word_on_noise_and_every_table_can_be_made(user):
    user.click(user.view.intervals)
    accuracy, low, high = map(float, "–".join(shown(user.view.scores)[0][1:3]).replace("%", "").split("–"))
    assert low < accuracy < high
    assert "noise (p" in user.caption
    user.page("ROC and calibration")
    tables = {each.name: each.make() for each in user.view.exports if isinstance(each, TableExport)}
    assert len(tables["Differences"]) == 3
    assert tables["ROC Table"].columns[1].heading == "Threshold"
    user.press("Ctrl+Z")
    assert not user.view.intervals.isChecked()
    assert "noise" not in user.caption


@pytest.mark.slow
def test_roc_areas_are_scikit_learns_and_hinge_loss_has_no_calibration(user, tmp_path):
    user.use_test_file(tmp_path / "new.csv")
    user.page("ROC and calibration")
    assert f"Multinomial {metrics.roc_auc_score(TEST.label == 'spam', spam_probabilities()):.3f}," in user.caption
    assert [curve.name for curve in user.view.roc.roc.chart.curves][:-1] == ["Multinomial", "Bernoulli", "Linear"]
    assert [curve.name for curve in user.view.roc.calibration.chart.curves][:-1] == ["Multinomial", "Bernoulli"]


@pytest.mark.slow
def test_a_double_click_on_a_mistake_tints_its_words(user):
    user.page("Errors")
    table = user.view.mistakes.table
    label, predicted, _, number, text = shown(table)[1]
    assert label != predicted
    user.click_cell(table, 1, 1)
    at = table.visualRect(table.currentIndex()).center()
    QTest.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)
    user.wait()
    assert user.text.message.editor.toPlainText() == text == TRAIN.text[int(number) - 1]
    assert len(user.text.message.editor.extraSelections()) == 8
    assert user.lit == [int(number) - 1]

    user.view.mistakes.model.setFocus()
    user.press("Down", "Down")
    assert user.study.model == "linear"
    margins = list(table.sheet.columns[2].cells)
    assert margins == sorted(margins)
    assert margins[-1] < 0


@pytest.mark.slow
def test_a_test_file_gives_way_to_folds_and_one_without_labels_is_refused(user, tmp_path):
    in_folds = shown(user.view.scores)
    user.use_test_file(tmp_path / "new.csv")
    assert not user.view.folds.isVisible()
    assert "On the test file" in user.caption
    user.click_cell(user.view.confusion.matrices, 0, 3)
    assert {text for _, text in shown(user.view.confusion.cases)} <= set(TEST.text)
    assert user.lit == []
    user.click(user.view.test_file)
    assert shown(user.view.scores) == in_folds

    user.in_dialog("OK")
    user.use_test_file(tmp_path / "bare.csv", TEST[["text"]])
    assert "bare.csv" in user.messages[0]
    assert user.study.test is None


@pytest.mark.slow
def test_costs_outlive_their_positive_class_and_an_empty_corpus(user):
    user.page("Costs")
    user.fill("Cost of a miss", "5")
    user.grid.change("relabel", lambda _: corpus_of(TRAIN[1:].replace({"spam": "junk"})))
    user.wait()
    assert "means over the classes" in user.view.validator.sheets.on_rates()
    assert len(shown(user.view.scores)) == 3
    user.grid.change("empty", lambda corpus: corpus.without(range(len(corpus))))
    for page in ("Errors", "Costs", "ROC and calibration", "Confusion"):
        user.page(page)
        assert user.view.exports == []


@pytest.mark.slow
def test_the_bias_rate_reaches_the_linear_classifier(user):
    assert user.text.message.verdicts["linear"].classifier.model.bias.any()
    user.click(user.text.message.tiles["linear"])
    user.fill("Bias rate", "0")
    assert not user.text.message.verdicts["linear"].classifier.model.bias.any()


@pytest.mark.slow
@pytest.mark.parametrize("page", ["Costs", "Overfitting"])
def test_in_a_small_window_a_plot_is_whole_and_the_switch_stays_put(user, page):
    user.resize(960, 560)
    user.window.switch_to("Text")
    user.tab("Validate")
    view = user.window.text.views.current
    place = view.pages.mapTo(view, view.pages.rect().topLeft()).y()
    user.page(page)
    user.wait()
    plot = view.page[page].plot
    assert plot.viewport().visibleRegion().boundingRect().height() == plot.viewport().height() > 150
    assert abs(view.pages.mapTo(view, view.pages.rect().topLeft()).y() - place) <= 2
    user.resize(1280, 720)
    assert view.scores.isVisible()


@pytest.mark.slow
def test_undo_works_from_inside_the_folds_box(user):
    before = user.study.trial.folds
    user.view.folds.setFocus()
    user.press("Down")
    assert user.study.trial.folds == before - 1
    user.press("Ctrl+Z")
    assert (user.study.trial.folds, user.view.folds.value()) == (before, before)


@pytest.mark.slow
def test_the_screen_is_laid_out_as_for_counts_and_exports_keep_their_headings(user):
    def headings(sheet):
        return [column.heading for column in sheet.columns]

    view = user.view
    user.click(view.intervals)
    assert list(view.pages.buttons) == ["Confusion", "Errors", "Costs", "More"]
    assert headings(view.scores.sheet)[1:3] == ["Accuracy", "95% interval"]
    assert headings(view.confusion.matrices.sheet)[1] == "Actual"
    user.page("Errors")
    assert headings(view.mistakes.table.sheet)[:3] == ["Actual", "Predicted", "P(actual)"]
    tables = {each.name: headings(each.make()) for each in view.exports}
    assert tables["Held-out Scores"][1:4] == ["Accuracy", "Low", "High"]
    assert tables["Confusion Matrices"][1] == "Labelled"
    assert tables["Mistakes"] == ["Number", "Label", "Predicted", "P(label)", "Text"]


@pytest.mark.slow
def test_the_verdict_goes_by_cost_and_overfitting_owns_up_to_its_split(user):
    user.page("Costs")
    user.fill("Cost of a miss", "50")
    user.page("Confusion")
    title, _, _, cost, *_ = min(shown(user.view.scores), key=lambda row: float(row[3].replace(",", "")))
    assert title in user.caption.partition(f"cost the least: {cost}.")[0]
    assert f"Always answering “spam” would cost {(TRAIN.label == 'ham').sum()}." in user.caption
    user.page("Overfitting")
    assert "its own split" in user.caption
