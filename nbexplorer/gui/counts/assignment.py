"""Export › Assignment."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models import Models, fit, title_of
from nbexplorer.core.practice.assignment import Worksheet, assignment
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study.assignment_plan import DEFAULT_TOLERANCE, AssignmentPlan, ExportedSheets, PaperSize
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.marking import MarksForm, export_all
from nbexplorer.gui.paper.assignment import assignment_files, paper_pages
from nbexplorer.gui.paper.form import PaperForm, Ticks, refusal, section, text_box
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.widgets import dialogs
from nbexplorer.io.assignments.contents import Assignment, drawn
from nbexplorer.io.assignments.marks import ClassMarks, mark_class
from nbexplorer.io.assignments.outputs import Output
from nbexplorer.io.assignments.roster import parse_roster, read_roster

_NUMERIC, _CHOICE = "Numeric", "Multiple choice"
_TABLES = [".csv", ".txt", ".tsv", ".xlsx", ".xls", ".ods"]
_FOR_STUDENTS = {Output.QUESTIONS, Output.MOODLE, Output.CANVAS}
_OTHER_SHEETS = "These are not the sheets that you exported. Mark answers uses those, and Export asks which you mean."
_KEEP, _REPLACE = "Keep the Sheets", "Replace Them"
_WHICH_SHEETS = (
    "The preview's sheets differ from those that you exported, which students may have.\n\n"
    "Keep the sheets to write those again, with one more for each new student.\n\n"
    "Replace them to write the preview's. Answers to the old sheets can then no longer be marked."
)
_OUTPUTS = {
    Output.QUESTIONS: ("Questions", "A PDF with a page for each student"),
    Output.KEY: ("Worked key", "A PDF of all the answers, and each student's working"),
    Output.ANSWERS: ("Answers (CSV)", "A row for each student and question"),
    Output.MOODLE: ("Moodle XML", "A category of variants for each question"),
    Output.CANVAS: ("Canvas QTI", "A quiz that picks one variant of each question"),
}


class AssignmentForm(PaperForm[list[Worksheet]]):
    """The worker draws the first sheet for the preview, and then all of them, to see that there are enough.

    Each choice goes into the study as it is made, and so is undone, recovered and saved like any other work.
    """

    is_slow = True

    def __init__(self, parent: QWidget, document: Document) -> None:
        self._document = document
        self.story = text_box("Story", "What the data is about. Each student's numbers are printed with it.")
        self.queries = Ticks("Questions", most_rows=3)
        self.model = widgets.Choice("Model", characters=6)
        self.roster = text_box("Roster", "Optional: paste their names, one to a line")
        self.students = widgets.spin("Students", 1, limits.STUDENTS, AssignmentPlan.students, self._redraw)
        self.students.setFixedWidth(124)
        self.seed = widgets.spin("Seed", 0, limits.SETTING, 0, self._redraw)
        for number in (self.students, self.seed):  # or Export could take the number from before the typing
            number.setKeyboardTracking(True)
        self.kind = widgets.Segments("Answers", (_NUMERIC, _CHOICE))
        self.tolerance = widgets.Field("Tolerance")
        self.tolerance.setText(DEFAULT_TOLERANCE)
        self.tolerance.setFixedWidth(64)
        self.tolerance.setToolTip(widgets.tooltip("For Moodle and Canvas: a share, such as 1%, or a distance, 0.001"))
        self.shown = widgets.Segments("Preview", (Output.QUESTIONS.title, Output.KEY.title))
        self.sheet = widgets.spin("Sheet", 1, 1, 1, self._show)
        self._status = widgets.Line("muted")
        self.paper = widgets.Segments("Paper", (size.title() for size in PaperSize))
        self.separate = widgets.check("A file for each student", False)
        tip = "Open a spreadsheet or a form's export, with a row for each student and a column for each question"
        self.mark_button = widgets.button("Mark answers…", self._mark, tip=tip)
        self.outputs = {output: widgets.check(_OUTPUTS[output][0], output.ending == ".pdf") for output in Output}
        choices = [
            *(section("Story"), self.story),
            *(section("Questions"), self.queries, widgets.row(self.model, self.students, self.seed)),
            *(section("Roster", widgets.button("Open a file…", self._open_roster, "link")), self.roster),
            section("Answers"),
            widgets.row(self.kind, None, widgets.label("Quiz tolerance"), self.tolerance),
            widgets.row(self.paper, None, self.separate),
        ]
        self.remark = widgets.label(role="muted", wrap=True)
        above = widgets.row(self.shown, self.sheet, self._status, self.mark_button)
        super().__init__(parent, document, "Assignment", choices, above, self.remark)
        self.cancel_button.setText("Close")  # what was typed stays
        self.put_beside_buttons(widgets.label("Write", "section"), *self.outputs.values())
        self._models = fit(document.study.cases, document.study.settings)
        self._offered: list[Query] = []
        self._plan = AssignmentPlan()  # as the form last showed it
        self._first: list[Worksheet] | str = WORKING  # or why there is none
        self._roster_file: Path | None = None  # which no export may replace
        self._failure = ""  # why there are not enough sheets
        self._first_live = Live(self, document, partial(self._request, 1), self._take_first, self._take_first)
        for changed in (self.queries.changed, self.model.activated, self.roster.textChanged):
            changed.connect(self._redraw)
        for changed in (self.title.textChanged, self.story.textChanged, self.tolerance.textChanged):
            changed.connect(self._show)
        for changed in (self.kind.chosen, self.shown.chosen, self.paper.chosen, self.separate.toggled):
            changed.connect(self._show)
        for output, box in self.outputs.items():
            box.setToolTip(widgets.tooltip(_OUTPUTS[output][1]))
            box.toggled.connect(self._show)

    def run(self) -> None:
        study = self.store.study
        self._models = fit(study.cases, study.settings)  # even those out of sight, as using one is a slip
        self._fill_in(study.assignment or AssignmentPlan(tuple(_on_offer(study)), title=self.default_title), study)
        super().run()

    def request(self, study: Study) -> partial[list[Worksheet]]:
        try:
            names = self._names()
        except InputError as error:
            return refusal(str(error))
        self.students.setEnabled(not names)
        if names:
            with QSignalBlocker(self.students):
                self.students.setValue(len(names))
        return self._request(self.students.value(), study)

    def draw(self, ready: list[Worksheet]) -> None:
        self._failure = ""
        self._show()

    def explain(self, reason: str) -> None:
        self._failure = "" if reason == WORKING else reason
        self._show()

    def accept(self) -> None:
        """The exported sheets can be written again even while the present data gives none."""
        try:
            if sheets := self._sheets_to_export():
                self._write_sheets(sheets)
        except InputError as error:  # the form stays open, for other choices
            dialogs.report(self, "Export", error)

    def _sheets_to_export(self) -> ExportedSheets | None:
        self._names()  # which refuses a faulty roster
        present, exported = ExportedSheets.of(self._models, self._plan), self._plan.exported
        if exported is None or not self._has_other_sheets:
            return present
        answer = dialogs.choose(self, "Assignment", _WHICH_SHEETS, _KEEP, _REPLACE)
        return {_KEEP: exported.extended_for(self._plan), _REPLACE: present}.get(answer or "")

    def _write_sheets(self, sheets: ExportedSheets) -> None:
        plan, outputs = replace(self._plan, exported=sheets), self._ticked_outputs()
        if self.ready and len(self.ready) == plan.sheets and sheets.are_drawn_by(self._models, plan):
            contents = Assignment.of(plan, self.ready)
        else:
            work = partial(_as_exported, self._models, plan)
            contents = dialogs.wait_for(self, self.store.worker, "Drawing the sheets…", work)
        make, apart = partial(assignment_files, contents), contents.papers if contents.separate else []
        if export_all(self, self.store, "Assignment", outputs, make, apart, self._roster_file):
            roster = sheets.plan.roster or self._plan.roster  # in the order of the sheets
            self._keep(replace(self._plan, roster=roster, students=len(roster) or sheets.plan.students))
            if self._plan.exported or _FOR_STUDENTS.intersection(outputs):
                self._document.record_export(sheets)
            self.done(self.DialogCode.Accepted)

    @property
    def _has_other_sheets(self) -> bool:
        """Whether some sheets have been exported, and the preview would change one of them."""
        exported = self._plan.exported
        return exported is not None and not exported.are_kept_by(self._models, self._plan)

    def _request(self, students: int, study: Study) -> partial[list[Worksheet]]:
        plan = self._chosen()
        if not plan.questions or plan.model is None:
            return refusal("Tick at least one question." if self._offered else "Ask or keep a query first.")
        return partial(assignment, self._models, plan.model, plan.questions, students, plan.seed)

    def _fill_in(self, plan: AssignmentPlan, study: Study) -> None:
        self._offered = _on_offer(study)
        if tuple(query for query in self._offered if query in plan.questions) != plan.questions:
            self._offered = list(dict.fromkeys([*plan.questions, *self._offered]))  # the sheets keep their order
        self.queries.offer([str(query) for query in self._offered], [str(query) for query in plan.questions])
        self.model.offer([title_of(key) for key in self._models], title_of(plan.model or study.model))
        self.title.setText(plan.title)
        self.story.setPlainText(plan.story)
        self.roster.setPlainText("\n".join(plan.roster))
        self.students.setValue(plan.sheets)
        self.seed.setValue(plan.seed)
        self.kind.choose(_CHOICE if plan.multiple_choice else _NUMERIC)
        self.tolerance.setText(plan.tolerance)
        self.paper.choose(plan.paper.title())
        self.separate.setChecked(plan.separate)
        self._plan = replace(self._chosen(), exported=plan.exported)

    def _chosen(self) -> AssignmentPlan:
        try:
            roster = tuple(self._names())
        except InputError:  # the form says what is wrong with it
            roster = self._plan.roster
        return AssignmentPlan(
            questions=tuple(self._offered[row] for row in self.queries.ticked),
            model=list(self._models)[self.model.currentIndex()],
            title=self.title.text(),
            story=self.story.toPlainText(),
            roster=roster,
            students=len(roster) or self.students.value(),
            seed=self.seed.value(),
            multiple_choice=self.kind.current == _CHOICE,
            tolerance=self.tolerance.text() if self.kind.current == _NUMERIC else DEFAULT_TOLERANCE,
            paper=PaperSize(self.paper.current.lower()),
            separate=self.separate.isChecked(),
            exported=self._plan.exported,
        )

    def _keep(self, plan: AssignmentPlan) -> None:
        self._plan = plan
        self.store.apply("change the assignment", replace(self.store.study, assignment=plan), merge=True)

    def _redraw(self) -> None:
        self._first_live.refresh()
        self.live.refresh()
        self._show()

    def _take_first(self, first: list[Worksheet] | str) -> None:
        self._first = first
        self._show()

    def _names(self) -> list[str]:
        return parse_roster(self.roster.toPlainText())

    def _ticked_outputs(self) -> list[Output]:
        return [output for output, box in self.outputs.items() if box.isChecked()]

    def _show(self) -> None:
        """Bring the preview, the messages and the Export button up to date."""
        if self.isVisible() and (plan := self._chosen()) != self._plan:
            self._keep(plan)
        self.tolerance.setEnabled(self.kind.current == _NUMERIC)
        worksheets, problem = self.ready or self._first, self._failure
        if isinstance(worksheets, str):
            self.preview.show_message(worksheets)
            problem = ""  # the preview says it
        else:
            try:
                self._show_sheet(Assignment.of(self._chosen(), worksheets))
            except InputError as error:
                problem = str(error)
        widgets.show_text(self.problem, problem)
        has_sheets = bool(self._plan.exported or (self.ready and not problem))
        self.submit_button.setEnabled(has_sheets and bool(self._ticked_outputs()))
        self.mark_button.setEnabled(has_sheets)
        widgets.show_text(self.remark, _OTHER_SHEETS if self._has_other_sheets else "")
        if self.ready:
            self._status.setText(labels.counted(len(self.ready), "different sheet"))
        else:
            self._status.setText("" if self._failure else "Drawing the sheets…")

    def _show_sheet(self, contents: Assignment) -> None:
        if self.ready:
            self.sheet.setMaximum(len(self.ready))
        self.sheet.setEnabled(bool(self.ready))
        output = Output.KEY if self.shown.current == Output.KEY.title else Output.QUESTIONS
        paper = contents.paper(self.sheet.value() - 1 if self.ready else 0)
        self.preview.show_pages(paper_pages(contents, paper, output))

    def _open_roster(self) -> None:
        if path := dialogs.choose_to_open(self, "Open a Roster", _TABLES):
            try:
                names = read_roster(path)
            except InputError as error:
                dialogs.report(self, "Open a Roster", error)
            else:
                self._roster_file = path
                self.roster.setPlainText("\n".join(names))

    def _mark(self) -> None:
        if not (path := dialogs.choose_to_open(self, "Open the Class's Answers", _TABLES)):
            return
        self._keep(self._plan)
        try:
            work = partial(_marked, self._models, self._plan, path)
            marks = dialogs.wait_for(self, self.store.worker, "Marking…", work)
        except InputError as error:
            dialogs.report(self, "Mark Answers", error)
        else:
            dialogs.run(MarksForm(self, self.store, marks, path, self._roster_file))


def _on_offer(study: Study) -> list[Query]:
    return [query for query in study.queries_to_print if query in study.queries_to_set]


def _as_exported(models: Models, plan: AssignmentPlan) -> Assignment:
    """The present sheets stand in if none have been exported."""
    return drawn(plan.exported.models if plan.exported else models, plan.as_exported())


def _marked(models: Models, plan: AssignmentPlan, answers: Path) -> ClassMarks:
    return mark_class(_as_exported(models, plan), answers)
