"""Export › Report: two pages for someone who won't open the program."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.labels import shortened
from nbexplorer.core.models import title_of
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.paper.form import PaperForm, section
from nbexplorer.gui.paper.report import report_pages, report_pdf
from nbexplorer.io.scoring import cases_in
from nbexplorer.present.report import Report, report

_ADVICE = (
    "The report says what the data is, how well the model predicts the class, which features say most, and what to "
    "be wary of.\n\nCosts that are set in Validate add the threshold and what it costs. Odds ratios, in Cross-tab, add "
    "two groups compared.\n\nThe model is scored as in Validate: in the same folds, or on the test file."
)
_ON_HIDDEN_CLASSES = "The report says what sets each hidden class apart, and how well other numbers of classes fit."


def _report_of(study: Study) -> Report:
    can_test = study.models.class_column not in study.schema.hidden
    test = cases_in(study.test_file, study.models)[0] if study.test_file and can_test else None
    return report(study.models, study.model, study.grouping, study.interval, test)


def _about_the_class(study: Study) -> str:
    """A hint for when the model predicts one variable and the groups are compared in another."""
    if study.grouping is None or study.grouping.outcome[0] == study.class_name:
        return ""
    predicted, outcome = shortened(study.class_name), shortened(study.grouping.outcome[0])
    return f"The model predicts “{predicted}”. To predict “{outcome}”, make it the class in the main window."


class ReportForm(PaperForm[Report]):
    is_slow = True

    def __init__(self, parent: QWidget, document: Document) -> None:
        self.model = widgets.Choice("Model")
        self.groups = widgets.check("The comparison of groups", True)
        self._advice = widgets.label("", "muted", wrap=True)
        advice = widgets.column(self._advice, margins=(0, 8, 0, 0))
        self.other_class = widgets.label("", wrap=True)
        options = section("Model"), self.model, self.groups, self.other_class
        super().__init__(parent, document, "Report", [*options, advice, None])
        self.model.activated.connect(self.live.refresh)
        self.groups.toggled.connect(self.live.refresh)
        self.title.textChanged.connect(self._retitle)

    def run(self) -> None:
        study = self.store.study
        self.model.offer([title_of(key) for key in study.available], title_of(study.model))
        is_hidden = study.models.class_column in study.schema.hidden
        self.model.setEnabled(not is_hidden)
        self._advice.setText(_ON_HIDDEN_CLASSES if is_hidden else _ADVICE)
        self.groups.setVisible(study.grouping is not None)
        widgets.show_text(self.other_class, _about_the_class(study))
        super().run()

    def request(self, study: Study) -> partial[Report]:
        """The title is no part of it, so typing one validates nothing again."""
        study = study.with_model(study.available[self.model.currentIndex()])
        return partial(_report_of, study if self.groups.isChecked() else replace(study, grouping=None))

    def draw(self, ready: Report) -> None:
        self.preview.show_pages(report_pages(ready, self.title.text()))

    def export(self, ready: Report) -> None:
        if path := self.exporter.choose("Report", {".pdf": "PDF"}):
            self.write({path: report_pdf(ready, self.title.text())})

    def _retitle(self) -> None:
        if self.ready is not None:
            self.draw(self.ready)
