"""Hidden classes in words and tables: what sets each apart, which traits to plot, and who belongs where."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from nbexplorer.core.analysis.class_profiles import ClassProfiles, Trait
from nbexplorer.core.analysis.hidden_classes import class_fit, memberships
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import UNDEFINED, number_text
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models
from nbexplorer.present.sheet import Column, Kind, NumberCells, Sheet, case_columns, from_rows
from nbexplorer.present.weights import count_title

_MOST_NAMED, _LEAST_LEAD = 3, 0.05
_MOST_PLOTTED = 30
_SAYS_YES = ("yes", "y", "true")


def trait_text(trait: Trait) -> str:
    return f"Mean {trait.variable}" if trait.value is None else labels.assignment(trait.variable, trait.value)


def amount_text(trait: Trait, amount: float) -> str:
    return number_text(amount) if trait.value is None else f"{amount:.0%}"


def what_sets_apart(profiles: ClassProfiles, code: int) -> str:
    if len(profiles.classes) == 1:
        return "All the cases."
    if code in profiles.fit.empty:
        return "No case is in it."
    phrases: list[str] = []
    for trait in profiles.telling(code)[:_MOST_NAMED]:
        if abs(lead := profiles.lead(trait, code)) >= _LEAST_LEAD:
            what = f"{'high' if lead > 0 else 'low'} {trait.variable}" if trait.value is None else trait_text(trait)
            own, rest = (amount_text(trait, each) for each in (trait.by_class[code], profiles.in_the_rest(trait, code)))
            phrases.append(f"{labels.shortened(what)} ({own} against {rest}{'' if phrases else ' in the rest'})")
    return f"Set apart by {labels.listing(phrases)}." if phrases else "Nothing sets it apart from the rest."


def plotted(profiles: ClassProfiles) -> tuple[list[Trait], int]:
    """The traits to plot, and how many others had no room. Of a variable's two values, one says it all.

    Among too many, each variable keeps only the value in which the classes differ most.
    """
    sizes = Counter(trait.variable for trait in profiles.traits)
    of_two = {trait.variable: trait for trait in sorted(profiles.traits, key=_says_yes)}
    traits = [trait for trait in profiles.traits if sizes[trait.variable] != 2 or trait is of_two[trait.variable]]
    if len(traits) <= _MOST_PLOTTED:
        return traits, 0
    of_each = {trait.variable: trait for trait in sorted(traits, key=_spread)}
    widest = set(sorted(of_each.values(), key=_spread)[-_MOST_PLOTTED:])
    return [trait for trait in traits if trait in widest], len(traits) - len(widest)


def _spread(trait: Trait) -> float:
    return float(np.ptp(trait.heights))


def _says_yes(trait: Trait) -> bool:
    return (trait.value or "").casefold() in _SAYS_YES


def common_value(traits: Sequence[Trait]) -> str | None:
    """The one value that all the probabilities are of, if there is one, as "yes" in a list of questions."""
    values = {trait.value for trait in traits} - {None}
    return values.pop() if len(values) == 1 else None


def plot_title(traits: Sequence[Trait], every: Sequence[Trait], unplotted: int) -> str:
    means, value = sum(trait.value is None for trait in traits), common_value(traits)
    title = "P(value | class)" if value is None else f"P(variable = {labels.shortened(value, 24)} | class)"
    if means:
        title = "Mean in each class" + (f", and {title}" if means < len(traits) else "")
    if len(traits) < (variables := len({trait.variable for trait in every})) and unplotted:
        return f"{title}: the {len(traits)} of {variables:,} variables that differ most"
    return f"{title}: each variable's most telling value" if unplotted else title


def measurements_text(profiles: ClassProfiles) -> str:
    """A mean is shown for any measurement, so it must be said whether the fit knows more of it than its bin."""
    model = profiles.fit.model
    measured = [trait.variable for trait in profiles.traits if trait.value is None]
    binned = [labels.shortened(name) for name in measured if model.schema.index[name] not in model.curves]
    if not binned:
        return "Measurements are fitted as normal curves." if measured else ""
    which = "Measurements are" if len(binned) == len(measured) else f"For {labels.listing(binned, most=3)}, numbers are"
    return f"{which} fitted in bins, not as normal curves."


def profiles_sheet(profiles: ClassProfiles) -> Sheet:
    traits, name = profiles.traits, profiles.fit.name
    columns = [
        Column("Variable", [name, *(trait.variable for trait in traits)], key="variable"),
        Column("Value", ["(share)", *(trait.value or "(mean)" for trait in traits)], key="value"),
    ]
    for code, value in enumerate(profiles.classes):
        cells = [float(profiles.shares[code]), *(float(trait.by_class[code]) for trait in traits)]
        columns.append(Column(labels.assignment(name, value), cells, Kind.NUMBER))
    return Sheet("Class profiles", columns, "Each class's share, and the probability of each value within it.")


def main_figures(fits: Sheet) -> Sheet:
    """Of the table of each number of classes, what a screen or a page has room for. Warnings only if there are any."""
    return Sheet("", [each for each in fits.columns if each.key not in ("starts", "reached") and any(each.cells)])


def classes_described(profiles: ClassProfiles) -> Sheet:
    """A row for each class."""
    rows = [
        [labels.shortened(name), 100 * float(share), what_sets_apart(profiles, code)]
        for code, (name, share) in enumerate(zip(profiles.classes, profiles.shares, strict=True))
    ]
    layout = [("Class", "class", Kind.TEXT), ("Share", "share", Kind.PERCENT), ("Profile", "text", Kind.TEXT)]
    return from_rows("", layout, rows)


def membership_columns(models: Models, name: str, cases: CountTable) -> list[Column]:
    """Each case's most probable class, and its probability of each. A case that the fit rules out has neither."""
    fit = class_fit(models, name)
    values = models.schema.variables[fit.variable].values
    with np.errstate(invalid="ignore"):
        p = memberships(fit.model, fit.variable, cases)
    is_defined = ~np.isnan(p[:, 0])
    likeliest = np.array([*values, UNDEFINED], dtype=object)[np.where(is_defined, p.argmax(axis=1), -1)]
    columns = [Column(name, likeliest)]
    for value, own in zip(values, p.T, strict=True):
        cells = own if is_defined.all() else np.where(is_defined, own.astype(object), UNDEFINED)
        columns.append(Column(f"P({labels.assignment(name, value)})", NumberCells(cells), Kind.PROBABILITY))
    return columns


def memberships_sheet(models: Models, name: str) -> Sheet:
    """The memberships of the table's own rows."""
    table = models.table
    known: Sequence[Column] = case_columns(table.select(table.observable))
    counts = Column(count_title(table), [table.listed(row) for row in range(len(table))], Kind.COUNT)
    return Sheet("Memberships", [*known, counts, *membership_columns(models, name, table)])
