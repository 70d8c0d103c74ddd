"""The report for someone who won't open the program, as data. Its length has a bound, whatever the study holds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.analysis.class_profiles import class_profiles
from nbexplorer.core.analysis.drivers import Driver
from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.analysis.groups import Groups, compare_groups
from nbexplorer.core.analysis.hidden_classes import class_fits
from nbexplorer.core.analysis.two_by_two import Effect
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text, percent_text
from nbexplorer.core.basics.labels import shortened
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.data.counting import KnownCases, cases_noun, where_known
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import DEFAULT, Models
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.models.network import Network
from nbexplorer.core.query.intervals import check_level
from nbexplorer.core.validation.findings import Findings
from nbexplorer.present import hidden_classes as fit_words
from nbexplorer.present.caveats import amount_text, caveats, class_text, names_text
from nbexplorer.present.class_profiles import classes_described, main_figures, measurements_text
from nbexplorer.present.groups import groups_caption
from nbexplorer.present.sheet import Kind, Sheet, from_rows
from nbexplorer.present.validation.features import how_they_were_chosen
from nbexplorer.present.weights import filter_text, weighting_text

_MOST_CLASSES = 4
_MOST_DRIVERS = 5
_MOST_HIDDEN_CLASSES = 12
_NOT_OBSERVED = (
    "Not observed. Nobody recorded these classes, so they can't be checked against the truth. They are the groups that "
    "best explain how the variables go together, and need not be real kinds."
)


@dataclass(frozen=True)
class Accuracies:
    """Shares of held-out cases that were right, by the name of what predicted them."""

    estimates: Mapping[str, Effect]  # the model's comes first
    hue: str  # the model's


@dataclass(frozen=True)
class Section:
    heading: str
    text: str
    figure: Accuracies | Sheet | Groups | None = None
    note: str = ""  # on how to read the figure


@dataclass(frozen=True)
class Report:
    summary: str
    sections: Sequence[Section]
    caveats: Sequence[str]  # the first sentence of each is its name


def report(
    models: Models,
    key: str | None = None,
    grouping: Grouping | None = None,
    level: float | None = None,
    test: CountTable | None = None,
) -> Report:
    """The report on one model: by default the network if there is one, and otherwise Naive Bayes.

    It is scored on the `test` cases if there are any, or else in folds. Hidden classes are described instead.
    """
    level = USUAL_LEVEL if level is None else level
    check_level(level)
    groups = compare_groups(models.data, grouping, level) if grouping else None
    if models.class_column in models.schema.hidden and test is None:
        return _on_hidden_classes(models, groups)
    findings = Findings.of(models, key or (Network.key if Network.key in models else DEFAULT), level, test)
    sections = [_data(findings), _performance(findings), _drivers(findings)]
    if models.settings.costs:
        sections.append(_decision(findings, models.settings.costs))
    if groups:
        sections.append(_comparison(groups))
    return Report(_summary(findings, groups), sections, caveats(findings, groups))


def _on_hidden_classes(models: Models, groups: Groups | None) -> Report:
    profiles, fits = class_profiles(models), class_fits(models)
    fit, classes = profiles.fit, classes_described(profiles)
    used = list(dict.fromkeys(trait.variable for trait in profiles.traits))
    data = (
        f"{_cases(models.table)} The classes are found by EM in {labels.counted(len(used), 'variable')}, with "
        f"{fit.model.title} as the model: {names_text(used, most=6)}. {measurements_text(profiles)}"
    )
    shown = np.arange(min(len(classes), _MOST_HIDDEN_CLASSES))
    which = f"These are the first {len(shown)}." if len(shown) < len(classes) else "Each has its share of the cases."
    tried = fit_words.classes_sheet(fits)
    note = "A lower BIC is better. Entropy is 1 if each case is sure of its class, and 0 if any class is as likely."
    sections = [
        Section("The data", data.strip()),
        Section("The classes", f"{which} {fit_words.starts_text(fit)}".strip(), classes.part(shown, range(3))),
        Section("How many classes", tried.note, main_figures(tried), note),
        *([_comparison(groups)] if groups else []),
    ]
    verdict = "" if math.isnan(fit.bic) else f" {fit_words.what_bic_prefers(fits, fit.classes)}"
    doubts = [f"The fit. {doubt}" for doubt in fit_words.doubts(fit)]
    return Report(fit_words.headline(fit) + verdict, sections, [*doubts, _NOT_OBSERVED])


def _cases(table: CountTable) -> str:
    return f"{filter_text(table)} {weighting_text(table)}".strip() or f"There are {count_text(table.total)} cases."


def _summary(findings: Findings, groups: Groups | None) -> str:
    text = (
        f"The model gets “{shortened(findings.models.class_name)}” right for "
        f"{percent_text(findings.likeliest.accuracy)} of cases that it has not seen. Always guessing the commonest "
        f"class gets {percent_text(findings.baseline.accuracy)}."
    )
    gain = findings.gain
    if findings.likeliest.undefined:  # a verdict would be on the lack of smoothing, and not on the model
        text += _unanswered(findings)
    elif gain.p_value >= 1 - findings.level:
        text += " So there is no clear sign that the model is more accurate than guessing."
    elif gain.size < 0:
        text += " So the model is less accurate than guessing."
    if costs := findings.models.settings.costs:
        text += _trade_off(findings, costs)
    if findings.drivers:
        text += f" The feature that says most is “{shortened(findings.drivers[0].feature)}”."
    if groups and groups.is_reversed:
        outcome, first, second = map(shortened, (groups.outcome, groups.first, groups.second))
        change = "may vanish or change direction" if groups.could_be_equal else "changes direction"
        text += (
            f" The gap in {outcome} between {first} and {second} {change} once "
            f"“{shortened(groups.stratifier)}” is allowed for."
        )
    return text


def _unanswered(findings: Findings) -> str:
    some, every = amount_text(findings.head_count(~findings.likeliest.defined)), amount_text(findings.head_count())
    return (
        f" But zero counts left the model with no answer for {some} of the {every} held-out "
        f"{cases_noun(findings.validation.cases)}, which count as wrong. "
        f"Smoothing ({findings.model.smoothing.symbol} above 0) would answer them."
    )


def _trade_off(findings: Findings, costs: Costs) -> str:
    """What deciding by the costs does to accuracy and to cost; "" where it changes no count."""
    decided, likeliest = findings.decided, findings.likeliest
    if np.array_equal(decided.confusion, likeliest.confusion):
        return ""
    after, before = (amount_text(findings.cost(each, costs)) for each in (decided, likeliest))
    return (
        f" With the rule for costs below, the model gets {percent_text(decided.accuracy)} right, and its mistakes "
        f"cost {after} in place of {before}."
    )


def _data(findings: Findings) -> Section:
    table, sizes, target = findings.models.table, findings.class_sizes, findings.validation.target
    shares = findings.class_shares
    classes = [
        f"{shortened(target.values[code], 32)} ({amount_text(sizes[code])}, or {percent_text(shares[code])})"
        for code in np.argsort(-sizes, kind="stable")
        if sizes[code]
    ]
    used = [table.names[column] for column in findings.features]
    others = len(findings.models.settings.possible_features(table))
    sentences = [
        _cases(table),
        f"What is predicted is “{shortened(target.name, 120)}”, "
        f"whose classes are {labels.listing(classes, most=_MOST_CLASSES + 1)}.",
    ]
    if (labelled := KnownCases.of(table, [findings.models.class_column])).names:
        sentences.append(f"Only {labelled} are learned from and scored.")
    model = f"The model is {findings.model.title}"
    if not used:
        sentences.append(f"{model}, and it draws on no other variable.")
    elif len(used) < others:
        sentences.append(f"{model}. As its features it uses {len(used):,} of the {others:,} other variables:")
    else:
        sentences.append(f"{model}. It has {labels.counted(len(used), 'feature')}:")
    if used:
        sentences.append(f"{names_text(used, most=6)}.")
    if curves := [table.names[column] for column in findings.features if column in findings.model.curves]:
        sentences.append(f"Within each class it takes {names_text(curves, most=3)} to follow a normal curve.")
    return Section("The data", " ".join(sentences))


def _performance(findings: Findings) -> Section:
    estimates = {
        findings.model.title: findings.accuracy(findings.likeliest),
        f"Always {class_text(findings, findings.commonest)}": findings.accuracy(findings.baseline),
    }
    note = f"Accuracy on held-out cases. Each range is a {100 * findings.level:g}% interval, which allows for chance."
    if findings.models.settings.costs:
        note += " Here the model predicts the most probable class, whatever the costs."
    text = f"{_testing(findings)} {_gain(findings)} {_recalls(findings)}{_auc(findings)}"
    return Section("How well it predicts", text, Accuracies(estimates, findings.model.hue), note)


def _testing(findings: Findings) -> str:
    validation, settings = findings.validation, findings.models.settings
    chosen = how_they_were_chosen(settings)
    if validation.folds == 1:
        cases = f"{amount_text(findings.head_count())} held-out {cases_noun(validation.cases)}"
        return f"{chosen} The model was scored on {cases} from a separate test file.".strip()
    text = (
        f"The cases were split into {validation.folds} parts. Each was held out in turn, and predicted from the rest."
    )
    if settings.tuned or settings.cut_by_class or (settings.learn and findings.model.key == Network.key):
        text += " Whatever the program chose for the model, it chose again without the held-out part."
    return f"{chosen} {text}".strip()


def _gain(findings: Findings) -> str:
    gain = findings.gain
    points = Effect(gain.size, gain.low, gain.high).as_points()
    verdict = "is more than chance would give" if gain.p_value < 1 - findings.level else "could be chance"
    return (
        f"Against always guessing the commonest class, accuracy changes by {points} percentage points. That {verdict}."
    )


def _recalls(findings: Findings) -> str:
    recalls = findings.likeliest.recalls()
    if len(recalls) <= _MOST_CLASSES:
        found = [f"{percent_text(recall)} of {class_text(findings, code)}" for code, recall in recalls.items()]
        return f"The model finds {labels.listing(found)}."
    worst = min(recalls, key=recalls.__getitem__)
    return f"The model does worst on {class_text(findings, worst)}, of which it finds {percent_text(recalls[worst])}."


def _auc(findings: Findings) -> str:
    auc = findings.validation.aucs[findings.model.key]
    if math.isnan(auc):
        return ""
    mean = ", averaged over the classes" if len(findings.validation.target) > 2 else ""
    answered = " among the cases that it answered" if findings.likeliest.undefined else ""
    return f" Its AUC{answered} is {auc:.3f}{mean}: 0.5 is chance, and 1 a perfect ranking of the cases."


def _drivers(findings: Findings) -> Section:
    heading, found = "The main drivers", findings.drivers
    if not findings.features:
        return Section(heading, "There are none, since the model has no features.")
    if not found:
        return Section(heading, "On its own, no feature is related to the class by more than chance would give.")
    layout = [
        ("Feature", "feature", Kind.TEXT),
        ("Explains", "explained", Kind.PERCENT),
        ("Its most telling value", "sign", Kind.TEXT),
    ]
    rows = [
        [shortened(each.feature, 100), 100 * each.explained, _telling_value(findings, each)]
        for each in found[:_MOST_DRIVERS]
    ]
    verb = "is" if len(found) == 1 else "are"
    among = labels.counted(len(findings.features), "feature")
    text = f"Of the model's {among}, {len(found):,} {verb} related to the class by more than chance would give."
    if len(found) == len(findings.features):
        text = "Every feature of the model is related to the class by more than chance would give."
    if len(found) > len(rows):
        text += f" These {len(rows)} say most."
    note = (
        "“Explains” is the share of the uncertainty about the class that the feature removes on its own, among the "
        "cases in which both are known. Features overlap, so the shares don't add up."
    )
    if findings.models.table.weighting:
        note += " Percentages are weighted."
    return Section(heading, text, from_rows("", layout, rows), note)


def _telling_value(findings: Findings, driver: Driver) -> str:
    table, feature = findings.models.table, shortened(driver.feature, 32)
    value = labels.assignment(feature, shortened(driver.value, 32))
    favoured = class_text(findings, findings.validation.target.codes[driver.favoured])
    known = amount_text(driver.known)
    everyone = (
        f"the {known} {where_known([feature])}" if table.index[driver.feature] in table.with_gaps else f"all {known}"
    )
    return (
        f"Of {amount_text(driver.cases)} {cases_noun(table)} with {value}, {percent_text(driver.rate)} have "
        f"{favoured}, against {percent_text(driver.usual_rate)} of {everyone}"
    )


def _decision(findings: Findings, costs: Costs) -> Section:
    positive, cheapest_guess = findings.validation.stated_positive, findings.cheapest_guess(costs)
    rules = {
        "This rule": findings.decided,
        "The most probable class": findings.likeliest,
        f"Always {class_text(findings, cheapest_guess)}": findings.always(cheapest_guess),
    }
    totals = [findings.cost(each, costs) for each in rules.values()]
    layout = [("Prediction", "rule", Kind.TEXT), ("Right", "accuracy", Kind.PERCENT)]
    if positive is not None:
        layout += [("Misses", "misses", Kind.AMOUNT), ("False alarms", "false_alarms", Kind.AMOUNT)]
    rows = []
    for (name, each), total in zip(rules.items(), totals, strict=True):
        row = [name, 100 * each.accuracy]
        if positive is not None:
            row += each.misses_and_false_alarms(positive)
        rows.append([*row, total])
    cases = findings.decided.weights.sum()
    text = (
        f"{_rule(findings, costs)} On the {amount_text(cases)} held-out cases this rule cost {amount_text(totals[0])}, "
        f"or {amount_text(totals[0] / cases)} a case. Predicting the most probable class cost {amount_text(totals[1])}."
    )
    if totals[0] > min(totals):
        text += " So this rule was not the cheapest of those below."
    note = "The last row is the cheapest guess that needs no model."
    if positive is not None:
        note = f"A miss is a case of {class_text(findings, positive)} that was not found. {note}"
    return Section("What mistakes cost", text, from_rows("", [*layout, ("Cost", "cost", Kind.AMOUNT)], rows), note)


def _rule(findings: Findings, costs: Costs) -> str:
    classes = findings.validation.target.values
    if not costs.has_threshold(classes):
        mistakes = costs.matrix(classes)[~np.eye(len(classes), dtype=bool)]
        least, most = amount_text(mistakes.min()), amount_text(mistakes.max())
        price = least if least == most else f"from {least} to {most}, by its kind"
        return f"A mistake costs {price}. The rule is to predict the class that is expected to cost least."
    positive = class_text(findings, classes.index(costs.positive))
    miss, false_alarm = map(amount_text, costs.miss_and_false_alarm(classes))
    threshold, source = costs.textbook_threshold(classes), "follows from the costs"
    if costs.is_threshold_learned:
        threshold = findings.learned_threshold()
        source = "was the cheapest in cross-validation, and each fold is scored by the cheapest on the others"
    elif costs.threshold is not None:
        threshold, source = costs.threshold, "was set by hand"
    return (
        f"Missing a case of {positive} costs {miss}, and a false alarm costs {false_alarm}. The rule is to predict "
        f"it where its probability is above {percent_text(threshold)}. That threshold {source}."
    )


def _comparison(groups: Groups) -> Section:
    text, pooled = groups_caption(groups), groups.pooled
    if pooled.first and pooled.second:
        outcome, first, second = (shortened(name, 120) for name in (groups.outcome, groups.first, groups.second))
        text = (
            f"The rate of {outcome} is {pooled.first.as_rate()} for {first}, and {pooled.second.as_rate()} for "
            f"{second}. {text}"
        )
    note = "An odds ratio of 1 means no difference."
    if groups.adjusted:
        note += " The last row compares like with like, over all the strata."
    return Section("Two groups compared", text, groups, note)
