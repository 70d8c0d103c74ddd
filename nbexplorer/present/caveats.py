"""The report's warnings. Each but the last is given only where the study calls for it."""

import math
from collections.abc import Sequence

import numpy as np

from nbexplorer.core.analysis.dependence import dependence
from nbexplorer.core.analysis.drivers import p_of_independence
from nbexplorer.core.analysis.groups import Groups
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import percent_text
from nbexplorer.core.basics.labels import shortened
from nbexplorer.core.basics.uncertainty import jeffreys
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import BLANK
from nbexplorer.core.models import DEFAULT
from nbexplorer.core.models.network import Network
from nbexplorer.core.validation.findings import Findings

_FEW_CASES = 30
_RARE = 0.1  # of the cases
_BLANKS = (BLANK, "?")  # values that stand for one that is missing
_PAIRED_FEATURES = 12  # the most informative, among which dependence is looked for
_LEAST_BITS = 0.01
_MOST_CELLS = 1_000_000  # in the cross-tabs of a pair
_SURE = 0.9


def caveats(findings: Findings, groups: Groups | None) -> list[str]:
    checks = [_survey_design, _class_sizes, _blanks, _undefined, _dependence, _overconfidence, _choices_by_hand]
    return [*filter(None, (check(findings) for check in checks)), _cause(groups)]


def class_text(findings: Findings, code: int) -> str:
    """A class as the report names it, such as “Spam=Y”."""
    target = findings.validation.target
    return labels.assignment(shortened(target.name, 32), shortened(target.values[code], 32))


def names_text(names: Sequence[str], most: int = 5) -> str:
    """“a, b and 3 more”, at a length that has a bound."""
    return labels.listing([shortened(name) for name in names], most=most)


def amount_text(amount: float) -> str:
    """A number of cases or a cost, which ties and weights can make fractional."""
    return f"{amount:,.0f}" if amount >= 1_000 else f"{amount:.4g}"


def _survey_design(findings: Findings) -> str:
    if not (findings.models.table.weighting or findings.validation.cases.weighting):
        return ""
    return (
        "Survey design. The weights are used, but any clusters and strata are ignored. If the survey had clusters, "
        "the true intervals may be much wider than these, and what seems more than chance may not be."
    )


def _class_sizes(findings: Findings) -> str:
    sizes = findings.class_sizes
    codes = [int(code) for code in np.argsort(sizes, kind="stable") if sizes[code]]
    if small := [code for code in codes if sizes[code] < _FEW_CASES]:
        texts = [f"{class_text(findings, code)} ({amount_text(sizes[code])})" for code in small]
        named = labels.listing(texts, most=3)
        return f"Small classes. There are fewer than {_FEW_CASES} cases of {named}, so results for them are rough."
    if (share := findings.class_shares[codes[0]]) < _RARE:
        rare = f"Only {percent_text(share)} of the cases are {class_text(findings, codes[0])}"
        return f"A rare class. {rare}, so accuracy says little about how well they are found."
    return ""


def _blanks(findings: Findings) -> str:
    table = findings.models.table
    weights, has_blank = table.weights, np.zeros(len(table), dtype=bool)
    counts, ways = {}, set()
    for column in [*findings.features, findings.models.class_column]:
        variable, codes = table.variables[column], table.columns[column]
        skipped = codes == ABSENT
        counted = np.isin(codes, [variable.codes[value] for value in _BLANKS if value in variable.codes])
        if weights[skipped].any():
            ways.add("skipped")
        if weights[counted].any():
            ways.add("skipped" if column in findings.model.curves else "counted as a value")
        has_blank |= skipped | counted
        if count := weights[skipped | counted].sum():
            counts[variable.name] = count
    if not counts:
        return ""
    share = percent_text(weights[has_blank].sum() / weights.sum())
    where = names_text(sorted(counts, key=lambda name: -counts[name]), most=3)
    return (
        f"Blanks. {share} of the cases lack a value, in {where}. "
        f"A blank is {' or '.join(sorted(ways))}, so the model may mislead where values go missing for other reasons."
    )


def _undefined(findings: Findings) -> str:
    if not (share := findings.likeliest.undefined):
        return ""
    return (
        f"No answer. The model had none for {percent_text(share)} of the held-out cases, which had a value, or a "
        "mix of values, that it had never seen. They count as wrong. Smoothing would give them an answer."
    )


def _dependence(findings: Findings) -> str:
    """Only Naive Bayes assumes that there is none."""
    if findings.model.key != DEFAULT or len(findings.features) < 2:
        return ""
    table = findings.models.table.select([*findings.features, findings.models.class_column])
    class_column = len(findings.features)
    found = dependence(table, class_column, _PAIRED_FEATURES + 1)
    if (pair := found.strongest(within_class=True)) is None or found.within_class[pair] < _LEAST_BITS:
        return ""
    names = [found.names[place] for place in pair]
    trio = [class_column, *(table.index[name] for name in names)]
    shape = [table.sizes[column] for column in trio]
    if math.prod(shape) > _MOST_CELLS:
        return ""
    by_class = np.asarray(table.tally(trio[2], *trio[:2]) / table.scale, dtype=float).reshape(shape)
    if p_of_independence(list(by_class)) * math.comb(len(found.names) - 1, 2) >= 1 - findings.level:
        return ""
    return (
        f"Related features. Naive Bayes takes each feature for separate evidence, but {names_text(names)} go together "
        "even among cases of one class. It may count the same evidence twice, or miss what they say together."
    )


def _overconfidence(findings: Findings) -> str:
    held_out = findings.likeliest.take(findings.likeliest.defined)
    confidence = np.exp(held_out.logs.max(axis=1))
    weights = held_out.weights * (confidence >= _SURE)
    if weights.sum() < _FEW_CASES:
        return ""
    claimed, right = (float(np.average(each, weights=weights)) for each in (confidence, held_out.right))
    _, high = jeffreys(np.array(right * weights.sum()), np.array(weights.sum()), findings.level)
    if claimed <= max(float(high), right + 0.01):
        return ""
    return (
        f"Too sure. Where the model was at least {_SURE:.0%} sure, it claimed {percent_text(claimed)} on average and "
        f"was right in {percent_text(right)}. Don't take its probabilities at face value."
    )


def _choices_by_hand(findings: Findings) -> str:
    """Whatever the program chose, it chose again in each fold. It can't do so for what a person chose."""
    settings, classes = findings.models.settings, findings.validation.target.values
    is_network, costs = findings.model.key == Network.key, settings.costs
    uses_features = findings.model.key == DEFAULT or (is_network and settings.learn)
    is_tuned = "alpha" in settings.tuned and findings.model.smoothing.setting == "alpha"
    moved_edges = set(settings.cut_by_hand) - set(settings.cut_by_class)  # a later cut by the class replaces them
    binned = [findings.models.schema.names[each] for each in findings.features if each not in findings.model.curves]
    by_hand = {
        "the features": uses_features and settings.features is not None and "features" not in settings.tuned,
        "the arcs": is_network and not settings.learn,
        "the edges of bins": moved_edges.intersection(binned),
        "the smoothing": findings.model.is_smoothed and not is_tuned,
        "the threshold": (
            costs and costs.has_threshold(classes) and costs.threshold is not None and not costs.is_threshold_learned
        ),
    }
    if not (choices := [choice for choice, applies in by_hand.items() if applies]):
        return ""
    return (
        f"Choices made by hand. The analyst set {labels.listing(choices)}. If that was done with the results in view, "
        "the held-out cases had a say in it, and the results here are too hopeful."
    )


def _cause(groups: Groups | None) -> str:
    text = "Association is not cause. A feature may predict the class and yet do nothing to change it."
    if groups and groups.stratifier:
        text += f" The groups may differ in other ways than {shortened(groups.stratifier)}."
    elif groups:
        text += " The groups may differ in other ways, and none has been allowed for."
    return f"{text} The results hold only for cases like these."
