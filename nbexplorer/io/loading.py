"""From any kind of file to its data and its models, as the command line and the API both do it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.core.models import Models, Settings
from nbexplorer.core.models.declarations import ALL
from nbexplorer.core.study.options import FitOptions, fit_with_options
from nbexplorer.io import networks
from nbexplorer.io.cells.results import Bearing, in_order
from nbexplorer.io.files import is_project
from nbexplorer.io.tables import ColumnRole, Notice, ReadOptions, Source, choose_class, read
from nbexplorer.io.tables.class_choice import one_class_notices
from nbexplorer.present.fit_notices import chosen_again

if TYPE_CHECKING:
    from nbexplorer.core.study.state import Study


@dataclass(frozen=True)
class Loaded:
    data: Data
    settings: Settings  # a project's own, or else just the class
    notices: list[Notice] = field(default_factory=list)
    positions: networks.Positions = field(default_factory=dict)
    study: "Study | None" = None  # a project's, with the choices that are no settings of the models
    is_overridden: bool = False  # whether settings were stated in place of a project's own

    def notices_about(self, models: Models, remarks: Sequence[str] = ()) -> list[Notice]:
        """The reader's notices with these on the fit, but for those on bins that cuts by the class have replaced."""
        cut = models.settings.cut_by_class
        kept = [each for each in self.notices if not (each.bearing is Bearing.BIN_EDGES and each.column in cut)]
        if models.class_column in models.schema.hidden:  # the reader's choice of class has been set aside
            kept = [each for each in kept if not each.flag.startswith("--class")]
        followed = chosen_again(self.study, models.data, models.settings) if self.study else []
        return in_order([*kept, *(Notice(text, "") for text in dict.fromkeys([*remarks, *followed]))])

    def test_cases(self, models: Models) -> tuple[CountTable | None, list[str]]:
        """The cases of a project's own test file, if it has one, and notices on them."""
        from nbexplorer.io.scoring import cases_in

        return cases_in(self.study.test_file, models) if self.study and self.study.test_file else (None, [])


def load_and_fit(
    source: Source, options: ReadOptions, stated: FitOptions, by_class: bool = False
) -> tuple[Models, Loaded]:
    """A project brings its own settings and filter, which those that are stated override."""
    loaded = load(source, options_for_fitting(options, stated), by_class)
    if loaded.study:
        models = fit_with_options(loaded.data, loaded.settings, stated, loaded.study.where)
        return models, replace(loaded, is_overridden=stated != FitOptions())
    spare_numbers = bool(stated.where) and not stated.measurements
    return fit_with_options(loaded.data, loaded.settings, stated, spare_numbers=spare_numbers), loaded


def load(source: Source, options: ReadOptions, by_class: bool = False) -> Loaded:
    """A project, a network file, counts by class, or any table."""
    if is_project(source):
        from nbexplorer.io import project  # which brings the text classifiers and the tutor

        study = project.load(source).study
        return Loaded(study.data, study.settings, positions=dict(study.positions), study=study)
    if isinstance(source, Path) and networks.is_network(source):
        found = networks.read_network(source, options.encoding)
    elif by_class:
        found = networks.read_by_class(source, options)
    else:
        reading = read(source, options)
        choice = choose_class(reading, options.class_variable)
        notices = [*choice.notices, *one_class_notices(reading.table, choice.name), *reading.notices]
        return Loaded(reading.table, Settings(choice.name), notices)
    return Loaded(found.network, Settings(), list(found.notices), found.positions)


def check_options_apply(
    source: Source, options: ReadOptions, by_class: bool = False, scores_records: bool = False, what: str = "keywords"
) -> None:
    """Refuse options for reading a table where none is read, unless they may be for new records."""
    allowed = options.for_new_records() if scores_records else ReadOptions()
    if isinstance(source, Path) and networks.is_network(source):
        if by_class or options != replace(allowed, encoding=options.encoding):
            raise InputError(f"A network file declares its variables, so the {what} for reading tables don't apply.")
    elif is_project(source) and (by_class or options != allowed):
        raise InputError(f"A project's table has been read already, so the reading {what} don't apply to it.")


def options_for_fitting(options: ReadOptions, stated: FitOptions) -> ReadOptions:
    """With the stated class, and keeping the numbers that the models or a filter will need."""
    options = replace(options, class_variable=stated.class_in_file)
    if not stated.numbers_needed:
        return options
    named = tuple((name, ColumnRole.BINNED) for name in stated.numbers_needed if name != ALL)
    return replace(options, keep_numbers=True, roles=options.roles + named)
