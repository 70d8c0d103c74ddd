"""The Classes view: what each hidden class is like and how many there should be, or else EM by hand."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from nbexplorer.core.analysis import hidden_classes
from nbexplorer.core.analysis.class_profiles import ClassProfiles, class_profiles
from nbexplorer.core.analysis.hidden_classes import ClassFit
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import percent_text
from nbexplorer.core.models import Models
from nbexplorer.core.study import hidden_edits
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.hidden_form import HiddenForm
from nbexplorer.gui.counts.views.classes.by_hand import ByHandPage
from nbexplorer.gui.plots.profiles import BicPlot, ProfilePlot, paint_key
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets import dialogs, keyboard, painting, theme
from nbexplorer.gui.widgets.refusal import Refusal
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.exporting import Export, Exporter, FileExport, PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.io import export
from nbexplorer.io.memberships import save_memberships
from nbexplorer.io.project import Origin
from nbexplorer.present import class_profiles as words
from nbexplorer.present import hidden_classes as fit_words
from nbexplorer.present.sheet import Sheet

PROFILES, HOW_MANY, BY_HAND = "Profiles", "How many", "EM by hand"
_MEMBERSHIP_FORMATS = {ending: export.FORMATS[ending] for ending in (".csv", ".xlsx")}
_LEAST_BIC_HEIGHT = 170


class ClassesView(View):
    page_turned = Signal()
    cross_tab_wanted = Signal(str, str)  # a variable that was left out, and the hidden one

    def __init__(self, document: Document, exporter: Exporter, origin: Callable[[], Origin | None]) -> None:
        super().__init__("profiles", "fits")
        self._document, self._exporter, self._origin = document, exporter, origin
        self.profiles: ClassProfiles | None = None
        self.page = widgets.Segments("Page", (PROFILES, HOW_MANY, BY_HAND))
        self.which = widgets.Choice("Hidden variable")
        self.change = widgets.button("Change…", self._change, "link", "The name, the number and the variables")
        self.save = widgets.button("Save memberships…", self._save_memberships, tip="Each case with its class")
        self.compare = widgets.menu_button("Cross-tab with one left out", self._fill_left_out, "link menu")
        self.headline = widgets.Paragraph("title", most_lines=2, most_lines_if_short=2)
        self.caution = widgets.Paragraph("error", most_lines=4, most_lines_if_short=4)
        self.plot, self.bic = ProfilePlot(), BicPlot()
        self.bic.setMinimumHeight(_LEAST_BIC_HEIGHT)
        self.fits_table = SheetView("Each number of classes", compact=True)
        self.fits_table.show_every_row()
        self.fits_table.setSelectionMode(SheetView.SelectionMode.NoSelection)
        self.lines: list[ClassLine] = []
        self._list = widgets.column(spacing=4)
        self._refusal = Refusal(self)

        classes = widgets.column(self.plot, self._list, spacing=6)
        classes.setStretchFactor(self.plot, 1)
        numbers = widgets.column(self.bic, self.fits_table)
        self._classes, self._numbers = widgets.holding(classes), widgets.holding(numbers)
        head = widgets.row(self.headline, self.compare)
        head.setStretchFactor(self.headline, 1)
        sentences = widgets.holding(widgets.column(head, self.caption, self.caution, spacing=3))
        body = widgets.column(sentences, self._classes, self._numbers)
        for part in (self._classes, self._numbers):
            body.setStretchFactor(part, 1)
        self._profiles_page, self.by_hand = widgets.ScrollsDown(body), ByHandPage(document, self._hidden_name)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._profiles_page)
        self._pages.addWidget(self.by_hand)
        controls = widgets.row(self.page, self.which, None, self.change, self.save, self.by_hand.buttons)
        self.setLayout(widgets.column(controls, self._pages, spacing=8, margins=(12, 8, 12, 8)))

        document.changed.connect(self._follow)  # before the results come
        self._lives = [
            Live(sentences, document, self._request_profiles, self._draw_profiles, self._blank, slow=True),
            Live(sentences, document, self._request_fits, self._draw_fits, self._blank_fits, slow=True),
            self.by_hand.live,
        ]
        self.page.chosen.connect(self.turn_to)
        self.which.activated.connect(self._choose_variable)
        self.bic.chosen.connect(self._choose_number)
        self.fits_table.clicked.connect(lambda at: self._choose_number(int(at.siblingAtColumn(0).data())))
        document.opened.connect(self._open)
        self._follow()
        self._open()

    @property
    def exports(self) -> list[Export]:
        if self.has_solution:
            return self.by_hand.exports
        unseen = self.plot if self.page.current == HOW_MANY else self.bic
        return [each for each in super().exports if not (isinstance(each, PlotExport) and each.plot is unseen)]

    def turn_to(self, page: str) -> None:
        self.page.choose(page)
        self.has_solution = by_hand = page == BY_HAND
        widgets.show_page(self._pages, self.by_hand if by_hand else self._profiles_page)
        self._classes.setVisible(page != HOW_MANY)
        self._numbers.setVisible(page == HOW_MANY)
        for widget in (self.change, self.save):
            widget.setVisible(not by_hand)
        self.by_hand.buttons.setVisible(by_hand)
        self.by_hand.set_in_sight(by_hand and not self.isHidden())
        self.page_turned.emit()

    def progress(self) -> tuple[str, int, int, int]:
        return self.page.current, self.which.currentIndex(), self.by_hand.taken, self.by_hand.shown

    def resume(self, progress: tuple[str, int, int, int]) -> None:
        page, variable, self.by_hand.taken, self.by_hand.shown = progress
        self.which.setCurrentIndex(variable)
        self.turn_to(page)
        self._choose_variable()

    def setVisible(self, visible: bool) -> None:
        """This comes with a change of tab, but not when Practice or a lecture covers the whole workspace."""
        super().setVisible(visible)
        self.by_hand.set_in_sight(visible and self.has_solution)

    def _open(self) -> None:
        """A study that has starting values opens ready to step."""
        self.turn_to(BY_HAND if self._document.study.em_start else PROFILES)

    def _hidden_name(self) -> str | None:
        schema, name = self._document.study.schema, self.which.currentText()
        return name if schema.index.get(name) in schema.hidden else None

    def _follow(self) -> None:
        """Have a line for each class, with the name that it has now."""
        study = self._document.study
        hidden = sorted(study.schema.hidden, key=lambda column: study.schema.names[column] != study.class_name)
        self.which.offer([study.schema.names[column] for column in hidden])
        self.which.setVisible(len(hidden) > 1)
        if self.has_solution and not hidden:  # so that the next classes to be found start with their profiles
            self.turn_to(PROFILES)
        values = study.schema.variable(self.which.currentText()).values if hidden else ()
        self._add_lines(len(values))
        for code, line in enumerate(self.lines):
            line.name.setText(values[code] if code < len(values) else "")
            line.name.setCursorPosition(0)
            line.setVisible(code < len(values))

    def _add_lines(self, classes: int) -> None:
        while len(self.lines) < classes:
            line = ClassLine(len(self.lines), self._rename)
            self._list.addWidget(line)
            keyboard.set_tab_order([self.lines[-1].name if self.lines else self.plot, line.name])
            self.lines.append(line)

    def _choose_variable(self) -> None:
        self._follow()
        for live in self._lives:
            live.refresh()

    def _rename(self, code: int, text: str) -> None:
        study = self._document.study
        column = study.schema.index[self.which.currentText()]
        self._refusal.hide()
        old = study.schema.variables[column].values[code]
        work = partial(hidden_edits.with_class_renamed, study, column, old, text)
        try:
            renamed = dialogs.wait_for(self, self._document.worker, "Renaming…", work)
        except InputError as error:
            self._refusal.show_at_focus(str(error))
        else:
            self._document.apply("rename class", renamed)
        self._follow()

    def _choose_number(self, classes: int) -> None:
        study, name = self._document.study, self.which.currentText()
        self._document.attempt(
            lambda: self._document.apply("choose the number of classes", hidden_edits.with_hidden(study, name, classes))
        )

    def _change(self) -> None:
        dialogs.run(HiddenForm(self, self._document, self._hidden_name()))

    def _fill_left_out(self, menu: QMenu) -> None:
        for name in self.profiles.left_out if self.profiles else ():
            wanted = partial(self.cross_tab_wanted.emit, name, self.which.currentText())
            widgets.action(menu, widgets.menu_text(name), wanted)

    def _memberships(self) -> FileExport:
        models, name, origin = self._document.study.models, self.which.currentText(), self._origin()
        return FileExport("Memberships", _MEMBERSHIP_FORMATS, partial(save_memberships, models, name, origin))

    def _save_memberships(self) -> None:
        self._exporter.save(self._memberships(), ".csv", _MEMBERSHIP_FORMATS[".csv"])

    def _request_profiles(self, study: Study) -> partial[ClassProfiles]:
        return partial(class_profiles, study.models, self._hidden_name())

    def _draw_profiles(self, profiles: ClassProfiles) -> None:
        self.profiles = profiles
        self.plot.show_profiles(profiles)
        self._add_lines(len(profiles.shares))  # the tab can be shown, and drawn, before `_follow` hears of the change
        for code, share in enumerate(profiles.shares):
            self.lines[code].show_class(percent_text(share), words.what_sets_apart(profiles, code))
        self._say(fit_words.headline(profiles.fit), " ".join(fit_words.doubts(profiles.fit)))
        self.offer(
            "profiles",
            f"{words.measurements_text(profiles)} {fit_words.starts_text(profiles.fit)}".strip(),
            PlotExport("Profile Plot", self.plot),
            TableExport("Profiles", partial(words.profiles_sheet, profiles)),
            self._memberships(),
        )

    def _blank(self, reason: str) -> None:
        self.profiles = None
        self.plot.show_message(reason)
        for line in self.lines:
            line.show_class("", "")
        self._say("", "")
        self.offer("profiles", "")

    def _say(self, headline: str, caution: str) -> None:
        self.headline.setText(headline)
        self.caution.setText(caution)
        self.caution.setVisible(bool(caution))
        self.compare.setVisible(bool(self.profiles and self.profiles.left_out))
        self.save.setEnabled(self.profiles is not None)

    def _request_fits(self, study: Study) -> partial[tuple[list[ClassFit], Sheet]]:
        return partial(_fits_and_table, study.models, self._hidden_name())

    def _draw_fits(self, found: tuple[list[ClassFit], Sheet]) -> None:
        fits, sheet = found
        present = len(self._document.study.schema.variable(fits[0].name))
        chosen = theme.wash(theme.colours().accent, 0.12)
        self.fits_table.fill_cells(lambda row, _: chosen if fits[row].classes == present else None)
        self.fits_table.show_sheet(words.main_figures(sheet))
        table = TableExport("Number of Classes", lambda: sheet)
        if math.isnan(fits[0].bic):
            self.bic.show_message("Probabilities have no BIC.")
            self.offer("fits", "", table)
            return
        self.bic.show_fits(fits, present)
        caption = f"{fit_words.what_bic_prefers(fits, present)} {fit_words.left_out_text(fits[-1])}".strip()
        self.offer("fits", caption, PlotExport("BIC Plot", self.bic), table)

    def _blank_fits(self, reason: str) -> None:
        self.bic.show_message(reason)
        self.fits_table.show_sheet(None)
        self.offer("fits", "")


def _fits_and_table(models: Models, name: str | None) -> tuple[list[ClassFit], Sheet]:
    fits = hidden_classes.class_fits(models, name)
    return fits, fit_words.classes_sheet(fits)


class ClassLine(QWidget):
    """One class: its mark in the plot, a name to type over, its share, and what sets it apart."""

    def __init__(self, code: int, rename: Callable[[int, str], None]) -> None:
        super().__init__()
        self._code = code
        self.name = widgets.Field(f"Name of class {code + 1}")
        self.name.setToolTip("Type a name for this class")
        self.name.setFixedWidth(110)
        self.name.editingFinished.connect(lambda: rename(code, self.name.text()) if self.name.isModified() else None)
        self.share = widgets.label()
        self.share.setToolTip("Its share of the cases")
        self.share.setMinimumWidth(42)
        self.sentence = widgets.Paragraph("muted", most_lines=4, most_lines_if_short=4)
        line = widgets.row(self.name, self.share, self.sentence, spacing=8, margins=(22, 0, 0, 0))
        line.setStretchFactor(self.sentence, 1)
        self.setLayout(line)

    def show_class(self, share: str, sentence: str) -> None:
        self.share.setText(share)
        self.sentence.setText(sentence)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting.smooth(self) as painter:
            paint_key(painter, QRectF(0, self.name.y(), 16, self.name.height()), self._code)
