"""The Model panel. For records it is compact: a line for each model, with the settings folded away."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QRadioButton, QSizePolicy

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import size_text
from nbexplorer.core.basics.numbers import exact_text
from nbexplorer.core.models import REGISTRY
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.declarations import declared
from nbexplorer.core.models.joint import Joint
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.models.settings import ALPHA, BETA, Settings
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.first_look import is_too_wide_for_the_joint
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.model.graph import ModelGraph
from nbexplorer.gui.counts.panels.model.missing_cells import MissingCells
from nbexplorer.gui.counts.table_menu import classes_command
from nbexplorer.gui.widgets import dialogs, painting, theme
from nbexplorer.gui.widgets.refusal import Refusal
from nbexplorer.gui.widgets.smoothing import SmoothingMethod, SmoothingSlider
from nbexplorer.gui.workspace.controls import Controls
from nbexplorer.present.variables import parameters_counted


class ModelPanel(widgets.Panel):
    network_wanted = Signal()  # the user has asked to see the editor
    classes_wanted = Signal()
    refreshed = Signal()  # it may need another height

    def __init__(self, document: Document) -> None:
        super().__init__("Model")
        self._document = document
        self._may_show_graph, self._is_compact = True, False
        self.buttons = {key: ModelButton(kind) for key, kind in REGISTRY.items()}
        self.graph = ModelGraph(document.study)
        self.network_link = widgets.button("", self._add_or_remove_network, "link")
        self.classes_link = widgets.button("Hidden classes…", self.find_or_change_classes, "link")
        self.class_choice = widgets.Choice("Class", characters=4)
        controls = Controls(self, document, "settings")
        self.smooth_prior = controls.check("smooth_prior")
        self.missing_cells = MissingCells(self, document, controls)
        self.alpha = SmoothingMethod(self)
        self.beta = SmoothingSlider(self, declared(Settings)["joint_alpha"])
        self.no_smoothing = widgets.label("No smoothing: probabilities have no counts.", "muted")
        self.problem = Refusal(self)
        self.settings_link = widgets.toggle("", self._refresh, "Show or hide the smoothing")
        self.settings_link.setProperty("role", "link")
        self.why_unshown = widgets.Paragraph("muted", most_lines=4, most_lines_if_short=4)
        self.show_all = widgets.button("", lambda: self._show_only(document.study.available), "link flush")
        why = widgets.column(self.why_unshown, widgets.row(self.show_all, None), spacing=0, margins=(6, 6, 6, 0))
        self._why = widgets.holding(why)

        form = QGridLayout()
        form.setHorizontalSpacing(8)
        form.setVerticalSpacing(4)
        form.setContentsMargins(6, 4, 6, 0)
        self._class_label = widgets.label("Class")
        choices = widgets.row(self._class_label, self.class_choice, self.smooth_prior, spacing=8)
        choices.setStretchFactor(self.class_choice, 1)
        form.addLayout(choices, 0, 0, 1, 3)
        for line, smoothing in enumerate((self.alpha, self.beta), start=1):
            for place, widget in enumerate((smoothing.label, smoothing.slider, smoothing.number)):
                form.addWidget(widget, line, place)
            smoothing.refused.connect(self.problem.show_at_focus)
        form.addWidget(self.no_smoothing, 3, 0, 1, 3)
        form.addLayout(controls.form(), 4, 0, 1, 3)
        self.shown = widgets.menu_button("Show", self.fill_menu, role="link menu")
        self.shown.setAccessibleName("Models shown")
        title = widgets.row(widgets.label("Model", "title"), None, self.settings_link, self.shown, margins=(6, 0, 0, 2))
        self._form = widgets.holding(form)
        self._graph_row = graph = widgets.holding(widgets.row(self.graph, margins=(0, 6, 0, 2)))
        link = widgets.row(self.network_link, None, self.classes_link, spacing=0, margins=(2, 0, 0, 0))
        parts: list[widgets.Item] = [title, *self.buttons.values(), link, graph, self._form]
        parts += [self.missing_cells, self._why]
        self._column = widgets.column(*parts, None, spacing=0, margins=(6, 9, 6, 9))
        self._column.setStretchFactor(graph, 100)
        self.setLayout(self._column)

        for key, button in self.buttons.items():
            button.clicked.connect(partial(document.choose_model, key))
        self.graph.clicked.connect(self.network_wanted)
        self.class_choice.textActivated.connect(document.choose_class)
        controls.refused.connect(self.problem.show_at_focus)
        self.alpha.changed.connect(self._smooth)
        for control in (self.alpha, self.beta):  # Qt merges no step into a clean one, so each drag is its own
            control.slider.sliderPressed.connect(document.history.setClean)
        self.alpha.chosen.connect(self._choose_smoothing)
        self.beta.changed.connect(lambda beta, merge: self._set("change β", merge, joint_alpha=beta))
        document.changed.connect(self._refresh)
        self.missing_cells.changed.connect(self.refreshed)

    def fill_menu(self, menu: QMenu) -> None:
        """Add a tick for each model, set if it is shown, and commands to show one or all, and to add others."""
        study = self._document.study
        for key in study.available:
            tick = widgets.action(menu, REGISTRY[key].title, partial(self._show_only, study.models.keys() ^ {key}))
            tick.setCheckable(True)
            tick.setChecked(key in study.models)
            tick.setEnabled(study.models.keys() != {key})
        menu.addSeparator()
        widgets.action(menu, f"Only {study.chosen_model.title}", partial(self._show_only, {study.model}))
        widgets.action(menu, "All Models", partial(self._show_only, study.available))
        menu.addSeparator()
        if self._is_compact:
            text = "Remove the Network" if study.has_network else "Add a Network"
            widgets.action(menu, text, self._add_or_remove_network)
        if study.data.has_whole_cases:
            self._add_hidden_commands(menu, study)

    def _add_hidden_commands(self, menu: QMenu, study: Study) -> None:
        hidden = [study.schema.names[column] for column in sorted(study.schema.hidden)]
        widgets.action(menu, classes_command(study), self.find_or_change_classes)
        if study.class_name in hidden:
            widgets.action(menu, "Remove Hidden Classes", partial(self._remove_hidden, study.class_name))
            hidden.remove(study.class_name)
        if study.has_network:
            widgets.action(menu, "Add a Hidden Variable to the Network…", partial(self._ask_for_hidden, as_node=True))
        for name in hidden:
            variable = f"Hidden Variable “{widgets.menu_text(name)}”"
            widgets.action(menu, f"Change {variable}…", partial(self._ask_for_hidden, name))
            widgets.action(menu, f"Remove {variable}", partial(self._remove_hidden, name))

    def find_or_change_classes(self) -> None:
        study = self._document.study
        self._ask_for_hidden(study.class_name if study.models.class_column in study.schema.hidden else None)

    def _ask_for_hidden(self, name: str | None = None, as_node: bool = False) -> None:
        from nbexplorer.gui.counts.hidden_form import HiddenForm

        if dialogs.run(HiddenForm(self, self._document, name, as_node)):
            (self.network_wanted if as_node else self.classes_wanted).emit()

    def _remove_hidden(self, name: str) -> None:
        from nbexplorer.core.study.hidden_edits import without_hidden

        document = self._document
        document.attempt(lambda: document.apply("remove hidden classes", without_hidden(document.study, name)))

    def set_compact(self, is_compact: bool) -> None:
        self._is_compact = is_compact
        self.shown.setText("Add" if is_compact else "Show")
        self.settings_link.setChecked(False)
        for part in (self._class_label, self.class_choice):  # the list of variables sets the class of records
            part.setVisible(not is_compact)
        for button in self.buttons.values():
            button.set_compact(is_compact)

    def allow_graph(self, is_allowed: bool) -> bool:
        """Show or hide the small graph, and return whether that is a change."""
        was_allowed, self._may_show_graph = self._may_show_graph, is_allowed
        return is_allowed != was_allowed

    def fit_height(self) -> None:
        """In a short window the count table needs the graph's room."""
        self._graph_row.setVisible(self._may_show_graph and not self._is_compact and not widgets.is_short(self))
        self._column.activate()  # so that the panel's least height is right at once

    def _show_only(self, keys: Collection[str]) -> None:
        self._document.apply("show models", self._document.study.showing(keys))

    def _add_or_remove_network(self) -> None:
        study = self._document.study
        if study.has_network:
            self._document.apply("remove the network", study.without_network())
        else:
            self._document.apply("add a network", study.with_arcs(arc_edits.naive_bayes_arcs(study)))
            self.network_wanted.emit()

    def _smooth(self, amount: Fraction, merge: bool) -> None:
        study = self._document.study
        smoothed = replace(study, settings=ALPHA.set_to(study.settings, amount))
        self._document.apply(f"change {ALPHA.symbol_in(study.settings)}", smoothed, merge)

    def _choose_smoothing(self, alpha: Fraction, m: Fraction | None) -> None:
        tuned = self._document.study.settings.tuned - {"alpha"}
        self._set("choose smoothing", alpha=alpha, m_estimate=m, tuned=tuned)

    def _set(self, action: str, merge: bool = False, **settings: Any) -> None:
        study = self._document.study
        self._document.apply(action, replace(study, settings=replace(study.settings, **settings)), merge)

    def _refresh(self) -> None:
        study = self._document.study
        models = study.models
        for key, button in self.buttons.items():
            button.setVisible(key in models)
            if key in models:
                button.show_model(_assumption(study, key), models[key])
        self.buttons[study.model].setChecked(True)
        self.first_stop = self.buttons[study.model]
        if not self._is_compact:
            self.graph.show_study(study)
        self.network_link.setText("Remove the network" if study.has_network else "Add a network")
        for link in (self.network_link, self.classes_link):  # both are learned from whole cases
            link.setVisible(study.data.has_whole_cases and not self._is_compact)
        self.class_choice.offer(study.schema.names, study.class_name)
        self._show_smoothing(study)
        self._show_why_unshown(study)
        self.problem.hide()
        self.refreshed.emit()

    def _show_why_unshown(self, study: Study) -> None:
        is_unshown = Joint.key not in study.models and is_too_wide_for_the_joint(study.data)
        self._why.setVisible(is_unshown)
        if is_unshown:
            titles = [REGISTRY[key].title for key in study.available if key not in study.models]
            are, them = ("are", "them") if len(titles) > 1 else ("is", "it")
            why = "the joint has more parameters than there are cases"
            self.why_unshown.setText(f"{labels.listing(titles)} {are} not shown: {why}.")
            self.show_all.setText(f"Show {them}")

    def _show_smoothing(self, study: Study) -> None:
        self.alpha.show_settings(study.settings)
        self.beta.show_value(study.settings.joint_alpha)
        smoothing, is_open = study.chosen_model.smoothing, self.settings_link.isChecked()
        amount = labels.shortened(exact_text(smoothing.amount(study.settings)), 8)
        self.settings_link.setText(f"Smoothing {smoothing.symbol_in(study.settings)} = {amount}")
        self.settings_link.setVisible(self._is_compact)
        self._form.setVisible(is_open or not self._is_compact)
        can_smooth = study.data.has_sample_size
        for control, smoothing in ((self.alpha, ALPHA), (self.beta, BETA)):
            # Any smoothing but the chosen model's takes room only while it is above 0.
            is_wanted = can_smooth and smoothing is study.chosen_model.smoothing
            control.set_visible(is_wanted or bool(smoothing.amount(study.settings)))
        self.smooth_prior.setVisible(can_smooth or bool(ALPHA.amount(study.settings)))
        is_smoothed = any(smoothing.amount(study.models.settings) for smoothing in (ALPHA, BETA))
        self.no_smoothing.setVisible(not can_smooth and not is_smoothed)


def _assumption(study: Study, key: str) -> str:
    """Return what the model assumes or, if Naive Bayes leaves features out, how many it uses."""
    used, every = len(study.settings.feature_columns(study.schema)), len(study.settings.possible_features(study.schema))
    if key == NaiveBayes.key and used < every:
        view = "Classes" if study.models.class_column in study.schema.hidden else "Validate"
        return f"uses {used:,} of {labels.counted(every, 'feature')}; see {view}"
    return REGISTRY[key].assumption


class ModelButton(QRadioButton):
    def __init__(self, kind: type[Model]) -> None:
        super().__init__(kind.title)
        self._kind, self._is_compact = kind, False
        self._model: Model | None = None
        self.setAccessibleName(kind.title)
        self.assumption, self.parameters = kind.assumption, ""
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_compact(self, is_compact: bool) -> None:
        self._is_compact = is_compact
        self.updateGeometry()

    def show_model(self, assumption: str, model: Model) -> None:
        self._model, count = model, model.free_parameters
        parameters = "1 parameter" if count == 1 else f"{size_text(count)} parameters"
        if (assumption, parameters) != (self.assumption, self.parameters):
            self.assumption, self.parameters = assumption, parameters
            self.setAccessibleDescription(f"{assumption}; {parameters}")
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(250, 28 if self._is_compact else 39)

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ToolTip and self._model:
            self.setToolTip(widgets.tooltip(f"{self.text()}: {self.assumption}.\n{parameters_counted(self._model)}"))
        return super().event(event)

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, colour = theme.colours(), theme.model_colour(self._kind.key)
        fill: painting.Colour | None = None
        if self.isChecked():
            fill = theme.wash(colour)
        elif self.underMouse():
            fill = colours.raised
        with painting.smooth(self) as painter:
            painting.box(painter, QRectF(self.rect()), 6, fill, colours.accent if self.hasFocus() else None)
            painting.box(
                painter,
                QRectF(9, (self.height() - 15) / 2, 15, 15),
                7.5,
                colour if self.isChecked() else None,
                colour,
                2,
            )
            first, second = (QRectF(33, top, self.width() - 41, 16) for top in (6 if self._is_compact else 3, 20))
            painting.text(painter, first, self.text(), theme.font(bold=True))
            painting.text(painter, first, self.parameters, theme.font(12), colours.muted, painting.RIGHT)
            if not self._is_compact:
                painting.text(painter, second, self.assumption, theme.font(12), colours.muted)
