"""What a cross-tab and its tests show, in words."""

from nbexplorer.core.analysis.chi_squared import SMALL_COUNT, ChiSquared
from nbexplorer.core.analysis.cross_tab import MOST_VALUES, SIGNIFICANT, CrossTab, Tally
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text, number_text, p_text, percent_text
from nbexplorer.core.basics.labels import shortened

_WEAK, _STRONG = 0.1, 0.5  # in Cramér's V


def title(found: CrossTab) -> str:
    within = f", within {found.stratifier}" if found.strata else ""
    return f"{found.rows.name} by {found.columns.name}{within}"


def headline(found: CrossTab) -> str:
    """What the table shows, in one sentence."""
    rows, columns = _in_a_sentence(found.rows.name), _in_a_sentence(found.columns.name)
    strengths = [each.cramers_v for each in found.tallies if each.cramers_v is not None]
    within = f"Within {_in_a_sentence(found.stratifier)}, " if found.strata else ""
    if not strengths and found.strata:
        return f"{within}{rows} and {columns} never both vary."
    if not strengths:
        return f"{rows if len(found.rows) < 2 else columns} has only one value in these cases."
    if max(strengths) < 1e-9:
        return f"{within}{columns} is independent of {rows}{' in these cases' if found.test else ''}."
    strength = ""
    if not found.strata and not _WEAK <= strengths[0] < _STRONG:
        strength = " weakly" if strengths[0] < _WEAK else " strongly"
    if found.test is None:
        return f"{within}{columns} depends{strength} on {rows}."
    p_value = found.test.p_value if found.strata else found.pooled.p_value
    if p_value is None or p_value >= SIGNIFICANT:
        return f"{within}{'there' if within else 'There'} is no clear sign that {columns} depends on {rows}."
    is_sure = found.test.is_reliable or (not found.strata and found.pooled.fisher_p is not None)
    return f"{within}{columns} {'depends' if is_sure else 'seems to depend'}{strength} on {rows}{_in_which(found)}."


def _in_a_sentence(name: str) -> str:
    """A name of several words, such as a survey's question, is quoted."""
    return f"“{shortened(name, 60)}”" if " " in name else shortened(name)


def _in_which(found: CrossTab) -> str:
    """The strata that show the dependence on their own."""
    clear = [each for each in found.strata if each.p_value is not None and each.p_value < SIGNIFICANT]
    if len(found.strata) < 2 or not clear:
        return ""
    if len(clear) == len(found.strata):
        return ", in both strata" if len(clear) == 2 else ", in every stratum"
    if len(clear) == 1:
        return f", clearly so only for {shortened(found.name_of(clear[0]))}"
    return f", clearly so in {len(clear):,} of the {len(found.strata):,} strata"


def summary(found: CrossTab) -> str:
    """The test, the strength and the cases, as a paper gives them."""
    pooled, sentences = found.pooled, []
    if test := found.test:
        name = "Rao–Scott χ²" if found.is_weighted else "χ²"
        degrees = f"{_df_text(test)} degree{'' if test.df == 1 else 's'} of freedom"
        added = "Added over the strata, " if found.strata else ""
        sentences.append(f"{added}{name} = {_statistic_text(test)} on {degrees}, {p_text(test.p_value)}.")
    if not found.strata and pooled.fisher_p is not None:
        sentences.append(f"Fisher's exact {p_text(pooled.fisher_p)}.")
    if not found.strata and pooled.cramers_v is not None:
        sentences.append(f"Cramér's V = {pooled.cramers_v:.2f}.")
    sentences.append(_cases_text(found))
    sentences += [f"All but {MOST_VALUES - 1} values of {shortened(name)} are made one." for name in found.lumped]
    return " ".join(sentences)


def caution(found: CrossTab) -> str:
    """Why χ² can't be trusted, if it can't. Where only some strata's can't, this explains their stars."""
    test = found.test
    has_stars = bool(found.strata) and any(
        each.test and not each.test.is_reliable for each in (*found.strata, found.pooled)
    )
    if test is None or test.is_reliable:
        return "* Expected counts are too small to trust this χ²." if has_stars else ""
    verb, least = "is" if test.small_cells == 1 else "are", test.expected.min()
    cause = f"{test.small_cells:,} of the {len(test.expected):,} expected counts {verb} under {SMALL_COUNT}"
    cause += f", and the least is {least:.2g}" if least < 1 else ""
    remedy = ""
    if len(test.expected) > 4:
        remedy = " Merging rare values would help."
    elif found.tallies[0].fisher_p is not None:
        remedy = " Go by Fisher's test."
    return f"{'* ' if has_stars else ''}χ² is unreliable here: {cause}.{remedy}"


def _cases_text(found: CrossTab) -> str:
    if not found.pooled.is_sample:
        return found.why_untested
    noun = "weighted respondent" if found.is_weighted else "case"
    count = found.pooled.head_count()
    cases = f"{count_text(count)} {noun}{'' if count == 1 else 's'}"
    if (known := found.known) is None or known.count == known.total:
        return f"{cases}." if found.is_filtered else f"{cases}, none missing."  # a filter leaves out gaps too
    lacking = labels.listing([shortened(name, 32) for name in known.names], "or")
    return f"{cases}, leaving out {count_text(known.total - known.count)} with no {lacking}."


def _statistic_text(test: ChiSquared) -> str:
    return f"{test.statistic:,.1f}" if 10 <= test.statistic < 1e8 else number_text(float(f"{test.statistic:.3g}"))


def _df_text(test: ChiSquared) -> str:
    return f"{test.df:,.2f}".rstrip("0").rstrip(".")


def brief_test(tally: Tally) -> str:
    """The p of a stratum's own test."""
    if tally.test is None:
        return ""
    if tally.test.is_reliable or tally.fisher_p is None:
        return _starred_p(tally.test)
    return f"Fisher's {p_text(tally.fisher_p)}*"


def _starred_p(test: ChiSquared) -> str:
    return p_text(test.p_value) + ("" if test.is_reliable else "*")


def about_test(tally: Tally) -> str:
    """A line for each of a stratum's statistics."""
    if (test := tally.test) is None:
        return ""
    lines = [f"χ² = {_statistic_text(test)}, df = {_df_text(test)}, {p_text(test.p_value)}"]
    if not test.is_reliable:
        lines.append("Expected counts are too small to trust χ²")
    if tally.fisher_p is not None:
        lines.append(f"Fisher's exact {p_text(tally.fisher_p)}")
    return "\n".join([*lines, f"Cramér's V = {tally.cramers_v:.2f}"])


def about_cell(found: CrossTab, tally: Tally, row: int, column: int) -> str:
    """All of a cell's numbers, on a few lines."""
    names = [found.rows.name, found.columns.name], [found.rows.values[row], found.columns.values[column]]
    observed, expected = number_text(tally.observed[row, column]), number_text(tally.expected[row, column])
    what = "Weighted count" if found.is_weighted else "Count" if found.has_cases else "Probability"
    shares = {"row": tally.share_of_row(row, column), "column": tally.share_of_column(row, column)}
    lines = [
        ", ".join(filter(None, [found.name_of(tally), labels.assignments(*names)])),
        f"{what} {observed}; independence predicts {expected}",
        ", ".join(f"{percent_text(share)} of the {whole}" for whole, share in shares.items() if share is not None),
    ]
    if tally.test:
        lines.append(f"Adjusted residual {number_text(tally.residuals[row, column])}")
    return "\n".join(lines)


def cells_of_test(tally: Tally) -> dict[str, str]:
    """A stratum's test, under the headings that it has in a sheet."""
    if (test := tally.test) is None:
        return {}
    cells = {
        "χ²": _statistic_text(test),
        "df": _df_text(test),
        "p": _starred_p(test),
        "Cramér's V": f"{tally.cramers_v:.2f}",
    }
    if tally.fisher_p is not None:
        cells["Fisher's p"] = p_text(tally.fisher_p)
    return {heading: text.removeprefix("p ").removeprefix("= ") for heading, text in cells.items()}
