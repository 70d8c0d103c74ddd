"""Find Hidden Classes: the form that adds a hidden variable, or changes one."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from nbexplorer.core.analysis.hidden_classes import class_fit
from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.models.declarations import AUTO, Auto
from nbexplorer.core.study import hidden_edits, measurement_edits
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.paper.form import Ticks, section
from nbexplorer.gui.widgets import dialogs

_BY_BIC = "Choose by BIC"
_BINS, _CURVES, _MIXED = "Bins", "Normal curves", "Some of each, as now"
_ABOUT_CLASSES = (
    "Latent class analysis sorts the cases into classes that nobody has recorded, within which the variables are "
    "unrelated."
)
_ABOUT_NODE = "Adds a variable that no case has. Draw arcs from it, and EM learns its tables."


class HiddenForm(dialogs.Form):
    """With the `name` of a hidden variable it changes that one. A new one becomes the class, unless it is a node."""

    def __init__(self, parent: QWidget, document: Document, name: str | None = None, as_node: bool = False) -> None:
        self._document, self._old = document, name
        study = document.study
        schema = study.schema
        self._is_class = name == study.class_name if name else not as_node
        self.name = widgets.Field("Name")
        self.name.setText(name or labels.distinct([*schema.names, "Hidden" if as_node else "Type"])[-1])
        self.name.selectAll()
        can_choose = study.cases.has_sample_size and not as_node
        numbers = [str(number) for number in range(1, limits.HIDDEN_CLASSES + 1)]
        self.number = widgets.Choice("Number of classes")
        present = str(len(schema.variable(name))) if name else _BY_BIC if can_choose else "2"
        self.number.offer([_BY_BIC, *numbers] if can_choose else numbers, present)
        fields = QFormLayout()
        fields.addRow("Name", self.name)
        fields.addRow("Classes", self.number)
        self.measurements = widgets.Choice("Measurements")
        self.measurements.setToolTip("With normal curves, this is latent profile analysis")
        fields.addRow("Measurements", self.measurements)
        if self._is_class and schema.measured:
            curved = {schema.names[column] in study.settings.gaussian for column in schema.measured}
            now = _MIXED if len(curved) > 1 else _CURVES if True in curved else _BINS
            self.measurements.offer(list(dict.fromkeys([_BINS, _CURVES, now])), now)
        else:
            fields.setRowVisible(self.measurements, False)
        items: list[widgets.Item] = [widgets.label(_ABOUT_CLASSES if self._is_class else _ABOUT_NODE, "muted", True)]
        items.append(fields)

        self._known = [schema.names[column] for column in schema.observable]
        self.variables = Ticks("Variables in the fit", most_rows=10)
        used = [schema.names[column] for column in study.settings.feature_columns(schema)] if name else self._known
        self.variables.offer(self._known, used)
        if self._is_class:
            every = widgets.button("All", lambda: self.variables.offer(self._known, self._known), "link")
            none = widgets.button("None", lambda: self.variables.offer(self._known, ()), "link")
            hint = widgets.label(
                "Untick one to leave it out, and compare it with the classes afterwards.", "muted", True
            )
            items += [section("Variables in the fit", every, none), self.variables, hint]
        title, verb = ("Add a Hidden Variable", "Add") if as_node else ("Find Hidden Classes", "Find")
        super().__init__(parent, title, verb, self._find, *items)
        self.variables.setParent(self.variables.parentWidget() or self)
        self.variables.setVisible(self._is_class)
        self.name.setFocus()

    def _find(self) -> None:
        study, text = self._document.study, self.number.currentText()
        features = [self._known[row] for row in self.variables.ticked] if self._is_class else None
        classes = AUTO if text == _BY_BIC else int(text)
        curves = {_BINS: False, _CURVES: True}.get(self.measurements.currentText())
        work = partial(_fitted, study, self._old, self.name.text(), classes, features, curves)
        found = dialogs.wait_for(self, self._document.worker, "Finding hidden classes…", work)
        self._document.apply("change hidden classes" if self._old else "find hidden classes", found)


def _fitted(
    study: Study, old: str | None, name: str, classes: int | Auto, features: Sequence[str] | None, curves: bool | None
) -> Study:
    """The new study. Its fit is made here and remembered, so that cancelling leaves everything as it was."""
    name = labels.checked(name, "variable", [each for each in study.schema.names if each != old])
    if old:
        study = study.with_variable_renamed(study.schema.index[old], name)
    if curves is not None:
        # The former class may be a measurement, which can have a curve only when it is the class no longer.
        study = study if old else hidden_edits.with_hidden(study, name, 1)
        study = measurement_edits.with_curves(study, study.schema.measured, curves)
    study = hidden_edits.with_hidden(study, name, classes, as_class=features is not None, features=features)
    with suppress(*([UndefinedError] if features is None else [])):  # a node may have no arcs yet
        class_fit(study.models, name)
    return study
