"""How well the models fit, and which variables depend on each other, in words and as sheets."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from nbexplorer.core.analysis.dependence import Dependence
from nbexplorer.core.analysis.goodness_of_fit import Goodness
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import UNDEFINED, count_text, number_text
from nbexplorer.core.data.table import NOT_COUNTS
from nbexplorer.present.sheet import Kind, Sheet, from_rows

_LAYOUT = [
    ("Model", "model", Kind.TEXT),
    ("Parameters", "parameters", Kind.COUNT),
    ("Log-likelihood", "log_likelihood", Kind.NUMBER),
    ("KL, bits", "kl_bits", Kind.NUMBER),
    ("G²", "g_squared", Kind.NUMBER),
    ("X²", "pearson", Kind.NUMBER),
    ("df", "df", Kind.COUNT),
    ("p", "p_value", Kind.PROBABILITY),
    ("BIC", "bic", Kind.NUMBER),
    ("Warning", "warning", Kind.TEXT),
]
_SHORT = {"parameters": "Params", "log_likelihood": "Log-lik.", "kl_bits": "KL"}
_WITHOUT_A_SAMPLE = ("model", "parameters", "kl_bits")
SMALL_COUNTS = "expected counts are too small for p"
_NO_ONE_JOINT = "with gaps the joint is no single distribution"


def fit_sheet(results: Sequence[Goodness], brief: bool = False) -> Sheet:
    """The statistics. In `brief`, for the screen, headings are shorter and the warning is a star on p."""
    has_cases = results[0].model.data.has_whole_cases

    def row(each: Goodness) -> list[object]:
        likelihood, g_squared = (each.log_likelihood, each.g_squared) if has_cases else (math.nan, math.nan)
        figures = map(_defined, (likelihood, each.kl_bits, g_squared, each.pearson))
        warnings = {SMALL_COUNTS: each.is_doubtful, _NO_ONE_JOINT: _lacks_likelihood(each)}
        warning = "; ".join(text for text, applies in warnings.items() if applies)
        tests = each.df, _p_cell(each, brief)
        return [each.model.key, each.model.free_parameters, *figures, *tests, _defined(each.bic), warning]

    layout = [(_SHORT.get(key, heading), key, kind) for heading, key, kind in _LAYOUT[:-1]] if brief else _LAYOUT
    whole = from_rows("Fit", layout, [row(each) for each in results])
    if brief and not results[0].has_sample_size:
        return replace(whole, columns=[column for column in whole.columns if column.key in _WITHOUT_A_SAMPLE])
    return whole


def _defined(number: float) -> float | str:
    return UNDEFINED if math.isnan(number) else number


def _lacks_likelihood(result: Goodness) -> bool:
    return result.n_with_gaps is not None and math.isnan(result.log_likelihood)


def fit_caption(results: Sequence[Goodness]) -> str:
    sentences = [_verdict(results), _dependence_captured(results)]
    if not results[0].has_sample_size:
        sentences.append(f"{NOT_COUNTS}: tests and BIC need a number of cases, which Simulate can supply.")
    is_weighted = results[0].model.data.table.weighting is not None
    if is_weighted:
        sentences.append("Tests and BIC rest on the respondents' effective size.")
    if left_out := results[0].left_out:
        noun = "respondent" if is_weighted else "case"
        who = f"{noun} with a blank is" if left_out == 1 else f"{noun}s with a blank are"
        of_what = " of KL and the tests, but not of the log-likelihood and BIC" if results[0].n_with_gaps else ""
        sentences.append(f"{count_text(left_out)} {who} left out{of_what}.")
    if any(map(_lacks_likelihood, results)):
        sentences.append("The joint has neither: with gaps, it answers each question from other cases.")
    if (unseen := results[0].unseen_values) and results[0].has_sample_size:
        case = "complete case" if left_out else "case"
        sentences.append(f"No {case} has {labels.listing(unseen, 'or', most=3)}, which still adds to df and BIC.")
    if results[0].model.data.table.filter:
        sentences.append("A value that the filter leaves no case of counts as no parameter.")
    if any(each.model.curves for each in results):
        sentences.append("A model with normal curves is measured by their areas over the bins, and gets no p.")
    if any(each.is_doubtful for each in results):
        sentences.append("* Expected counts are too small to trust this p.")
    return " ".join(filter(None, sentences))


def _p_cell(result: Goodness, brief: bool) -> float | str:
    p = result.p_value
    if p is None:
        return ""
    if not brief:
        return p if p > 1e-300 else "<1e-300"
    text = f"{p:.2g}" if p > 1e-300 else "<1e-300"
    return f"{text}*" if result.is_doubtful else text


def _verdict(results: Sequence[Goodness]) -> str:
    results = [each for each in results if not math.isnan(each.bic)]
    lowest = min((each.bic for each in results), default=0)
    best = [each.model.title for each in results if math.isclose(each.bic, lowest)]
    if not best or len(results) == 1:
        return ""
    return f"BIC prefers {best[0]}." if len(best) == 1 else f"BIC is equal for {labels.listing(best)}."


def _dependence_captured(results: Sequence[Goodness]) -> str:
    """How far each model gets from the one with no arcs, which misses all the dependence, to a perfect fit."""
    if smoothed := next((each.model for each in results if each.df and each.model.is_smoothed), None):
        symbol = smoothed.smoothing.symbol_in(smoothed.settings)
        return f"A smoothed model gets no p: set {symbol} to 0 to test its assumption."
    baseline = next((each for each in results if not each.model.has_arcs), None)
    between = [each for each in results if each.df and each.model.has_arcs]
    if baseline is None or not baseline.kl_bits > 1e-9 or not between:
        return ""
    shares = [f"{each.model.title} captures {max(0, 1 - each.g_squared / baseline.g_squared):.0%}" for each in between]
    return f"{labels.listing(shares)} of the {number_text(baseline.kl_bits)} bits of dependence."


def dependence_caption(found: Dependence) -> str:
    which = ""
    if found.left_out:
        which = f" (Among the {len(found.names)} variables that say most about the class.)"
    if len(found.names) < 3:
        return "With one feature, Naive Bayes assumes nothing."
    if (pair := found.strongest(within_class=True)) is None:
        return f"Once the class is known, no two features are related.{which}"
    a, b = (found.names[index] for index in pair)
    bits = number_text(found.within_class[pair])
    related = f"{a} and {b} are related even when {found.names[-1]} is known"
    return f"What Naive Bayes misses most: {related} ({bits} bits).{which}"


def dependence_sheet(found: Dependence) -> Sheet:
    layout = [
        ("First", "first", Kind.TEXT),
        ("Second", "second", Kind.TEXT),
        ("Overall, bits", "overall_bits", Kind.NUMBER),
        ("Within the class, bits", "within_class_bits", Kind.NUMBER),
    ]
    rows = [
        [
            found.names[a],
            found.names[b],
            float(found.overall[a, b]),
            "" if b == len(found.names) - 1 else float(found.within_class[a, b]),
        ]
        for a, b in combinations(range(len(found.names)), 2)
    ]
    return from_rows("Dependence", layout, rows)
