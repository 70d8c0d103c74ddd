"""The tables that can be exported by name, from the command line, the API and the window's menu."""

from collections.abc import Callable

from nbexplorer.core.analysis import goodness_of_fit, hidden_classes
from nbexplorer.core.analysis.class_profiles import class_profiles
from nbexplorer.core.analysis.dependence import MOST_EXPORTED
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import DEFAULT, Models
from nbexplorer.core.query.intervals import check_level
from nbexplorer.core.validation.costs import check_two_classes
from nbexplorer.core.validation.cross_validation import cross_validate, validate_on
from nbexplorer.io.export import counts_sheet
from nbexplorer.present import listings
from nbexplorer.present.class_profiles import profiles_sheet
from nbexplorer.present.fit import dependence_sheet, fit_sheet
from nbexplorer.present.hidden_classes import classes_sheet
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.validation import features
from nbexplorer.present.validation.counts import TableSheets
from nbexplorer.present.validation.sheets import HELD_OUT_TABLES

TABLES: dict[str, Callable[[Models], Sheet]] = {
    "counts": lambda models: counts_sheet(models.table),
    "variables": listings.variables,
    "distribution": listings.distribution,
    "observed": listings.observed,
    "parameters": lambda models: listings.parameters(models.values()),
    "fit": lambda models: fit_sheet(goodness_of_fit.goodness(models)),
    "dependence": lambda models: dependence_sheet(hidden_classes.dependence_with_hidden(models, MOST_EXPORTED)),
    "classes": lambda models: classes_sheet(hidden_classes.class_fits(models)),
    "profiles": lambda models: profiles_sheet(class_profiles(models)),
    "arcs": listings.arcs,
    "curves": listings.curves,
    "features": features.worth,
    "selection": features.selection,
    "smoothing": features.smoothing,
}
NAMES = [*TABLES, *HELD_OUT_TABLES]


def table_named(name: str, models: Models, level: float | None = None, test: CountTable | None = None) -> Sheet:
    """A table about held-out cases comes from the `test` cases if there are any, or else from folds."""
    labels.check_choice("table", name, NAMES)
    if level is not None:
        check_level(level)
    if name == "costs":  # refused before the work of validating
        check_two_classes(models.schema.variables[models.class_column].values)
    if name in HELD_OUT_TABLES:
        found = cross_validate(models) if test is None else validate_on(models, test)
        return HELD_OUT_TABLES[name](TableSheets(found), DEFAULT, level)
    if level is not None or test is not None:
        raise InputError(f"An interval or a test file goes only with {labels.listing(list(HELD_OUT_TABLES), 'or')}.")
    return TABLES[name](models)
