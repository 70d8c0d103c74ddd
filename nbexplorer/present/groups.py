"""A comparison of groups, in words and as sheets."""

from nbexplorer.core.analysis.groups import Groups
from nbexplorer.core.analysis.two_by_two import Contrast, Effect
from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.core.basics.labels import shortened
from nbexplorer.present.sheet import Kind, Sheet, from_rows

_LONG_NAME = 16  # characters; a longer name of a variable is not repeated in rows and headings


def _without(variable: str, label: str) -> str:
    return label.removeprefix(f"{variable}=") if len(variable) > _LONG_NAME else label


def group_headings(groups: Groups) -> list[str]:
    """Short names of the two rates, their difference and the odds ratio."""
    first, second = (_without(groups.variable, group) for group in (groups.first, groups.second))
    return [shortened(first, 24), shortened(second, 24), "Difference, points", "Odds ratio"]


def stratum_name(groups: Groups, contrast: Contrast) -> str:
    """A short name for its row."""
    return "Pooled" if contrast is groups.pooled else _without(groups.stratifier, contrast.stratum)


def contrast_text(groups: Groups, contrast: Contrast) -> str:
    """A line for each of its estimates."""
    lines = [f"{contrast.stratum}: {contrast.cases:,.10g} cases"]
    lines += [
        f"{name}: {text}" for name, text in zip(group_headings(groups), _texts(groups, contrast), strict=True) if text
    ]
    return "\n".join(lines)


def groups_caption(groups: Groups) -> str:
    outcome, first, second, stratifier = map(
        shortened, (groups.outcome, groups.first, groups.second, groups.stratifier)
    )
    if groups.pooled.odds_ratio is None:
        return f"The odds of {outcome} can't be compared: a group, or an outcome, has no cases."
    pooled = groups.pooled.odds_ratio.as_ratio()
    text = f"The odds of {outcome} for {first} are {pooled} times those for {second}"
    text += f", among {groups.known}." if groups.known.names else "."
    if not groups.adjusted or not (ratio := groups.adjusted.odds_ratio):
        return text
    text += f" Within {stratifier} they are {ratio.as_ratio()} times."
    if groups.is_reversed:
        doubt = ", though that interval includes 1" if groups.could_be_equal else ""
        text += f" So the direction reverses once {stratifier} is allowed for{doubt}."
    return text


def groups_sheet(groups: Groups) -> Sheet:
    layout = [("Stratum", "stratum", Kind.TEXT), ("Cases", "cases", Kind.AMOUNT)]
    estimates = [
        (groups.first, "first_rate"),
        (groups.second, "second_rate"),
        ("Difference", "difference"),
        ("Odds ratio", "odds_ratio"),
    ]
    for heading, key in estimates:
        layout.append((heading, key, Kind.NUMBER))
        layout += [(f"{heading}, {end}", f"{key}_{end}", Kind.NUMBER) for end in ("low", "high")]
    rows = []
    for each in groups.contrasts:
        row: list[object] = [each.stratum, each.cases]
        for estimate, gap in _estimates(groups, each):
            row += [estimate.value, estimate.low, estimate.high] if estimate else [gap] * 3
        rows.append(row)
    return from_rows(groups.title, layout, rows, groups_caption(groups))


def brief_groups_sheet(groups: Groups) -> Sheet:
    """For reading: each estimate is rounded, and shares a cell with its interval."""
    layout = [("Stratum", "stratum", Kind.TEXT), ("Cases", "cases", Kind.AMOUNT)]
    layout += [(heading, "", Kind.NUMBER) for heading in group_headings(groups)]
    return from_rows(
        groups.title,
        layout,
        [[stratum_name(groups, each), each.cases, *_texts(groups, each)] for each in groups.contrasts],
    )


def narrow_groups_sheet(groups: Groups) -> Sheet:
    """For a narrow place: values go without their variables' names, and only the odds ratio has its interval."""
    first, second = (
        shortened(group.removeprefix(f"{groups.variable}="), 12) for group in (groups.first, groups.second)
    )
    layout = [(groups.stratifier or "Stratum", "stratum", Kind.TEXT)]
    layout += [(heading, "", Kind.NUMBER) for heading in (first, second, "Difference", "Odds ratio")]
    rows = []
    for each in groups.contrasts:
        *rates, odds_ratio = _texts(groups, each)
        name = stratum_name(groups, each).removeprefix(f"{groups.stratifier}=")
        rows.append([name, *(text.partition(" (")[0] for text in rates), odds_ratio])
    return from_rows(groups.title, layout, rows)


def _texts(groups: Groups, contrast: Contrast) -> list[str]:
    writers = [Effect.as_rate, Effect.as_rate, Effect.as_points, Effect.as_ratio]
    pairs = zip(writers, _estimates(groups, contrast), strict=True)
    return [write(estimate) if estimate else gap for write, (estimate, gap) in pairs]


def _estimates(groups: Groups, contrast: Contrast) -> list[tuple[Effect | None, str]]:
    """The two rates, their difference and the odds ratio, each with what to write if it is lacking."""
    gap = "" if contrast is groups.adjusted else UNDEFINED  # that row has only an odds ratio
    rates = [(each, gap) for each in (contrast.first, contrast.second, contrast.difference)]
    return [*rates, (contrast.odds_ratio, UNDEFINED)]
