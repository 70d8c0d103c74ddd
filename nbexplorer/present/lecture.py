"""A worked solution, cut into the lines that a lecture reveals one by one, and the lecture's other pages."""

from dataclasses import replace
from fractions import Fraction

from nbexplorer.core.analysis.comparison import Comparison, Order
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.explain.solution import Solution, Step, WorkedFraction, equations_in, short_count_text
from nbexplorer.core.models import Model
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study.state import Study
from nbexplorer.core.text.classifier import Classifier
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.descent import BIAS
from nbexplorer.core.text.linear import Linear
from nbexplorer.core.text.solution import factors_of, known_words
from nbexplorer.core.text.step_solution import shown
from nbexplorer.present import bars, listings
from nbexplorer.present.default_variables import worth_plotting
from nbexplorer.present.sheet import Column, Kind, Sheet
from nbexplorer.present.weights import cases_text

_MOST_ENTRIES, _MOST_CLASSES = 500, 12


def stages(solution: Solution) -> list[Solution]:
    """Return the solution with no line, with one, and so on up to all. A step's heading comes with its first line."""
    start = replace(solution, steps=(), verdict="")
    shown = [replace(start, rule="")]
    if solution.rule:
        shown.append(start)
    for number, step in enumerate(solution.steps):
        shown += [replace(start, steps=(*solution.steps[:number], part)) for part in _parts(step)]
    if solution.verdict:
        shown.append(solution)
    return shown


def newest_fractions(stage: Solution) -> list[WorkedFraction]:
    """Return the counted or given probabilities of the stage's last line."""
    if stage.verdict or not stage.steps or stage.steps[-1].note or not stage.steps[-1].lines:
        return []
    last = equations_in(stage.steps[-1].lines[-1])
    return [token for each in last for token in each if isinstance(token, WorkedFraction)]


def _parts(step: Step) -> list[Step]:
    parts = [Step(step.rule, step.lines[:count]) for count in range(1, len(step.lines) + 1)]
    return [*parts, step] if step.note or not parts else parts


def total_text(study: Study) -> str:
    """Return the number of cases, which is the denominator of the first fractions. Given probabilities have none."""
    cases = study.cases
    if not cases.has_sample_size:
        return ""
    kept = cases.table.filter
    return f"Total: {cases_text(cases)}{f' of {count_text(kept.out_of)}' if kept else ''}"


def corpus_text(corpus: Corpus) -> str:
    return f"Total: {labels.counted(len(corpus), 'document')}"


def model_tables(model: Model) -> Sheet:
    """Return the model's entries, each as a fraction where it is counted, and as a decimal."""
    sheet = listings.probability_tables(model, _MOST_ENTRIES)
    entries, *numbers, probability = sheet.columns
    columns = [replace(entries, heading=sheet.title), replace(probability, heading="")]
    if numbers:
        cells = zip(*(column.cells for column in numbers), strict=True)
        columns.insert(1, Column("", [_fraction_text(*each) for each in cells], Kind.NUMBER))
    return Sheet(sheet.title, columns)


def _fraction_text(*numbers: Fraction | float | str) -> str:
    """From a count, what smoothing adds to it, a total, and what it adds to that."""
    if any(isinstance(number, str) for number in numbers):
        return ""
    count, added, total, added_to_total = (Fraction(number) for number in numbers)
    return f"{short_count_text(count + added)}/{short_count_text(total + added_to_total)}"


def word_tables(classifier: Classifier, message: str) -> Sheet:
    """Return what the classifier has learned of the message's words, with a column for each class."""
    data, model = classifier.data, classifier.model
    words = list(dict.fromkeys(known_words(classifier, message)))[:_MOST_ENTRIES]
    first = BIAS if isinstance(model, Linear) else "(prior)"
    columns = [
        Column("Θ" if isinstance(model, Linear) else "P(word | class)", [first, *(data.words[word] for word in words)])
    ]
    for label, name in enumerate(data.classes[:_MOST_CLASSES]):
        if isinstance(model, Linear):
            cells = list(map(shown, [model.bias[label], *model.weights[words, label]]))
        else:
            numbers = [factor.number for factor in factors_of(data, model, label, words)[: len(words) + 1]]
            estimates = [each.estimate if isinstance(each, WorkedFraction) else None for each in numbers]
            cells = [_fraction_text(each.numerator, 0, each.denominator, 0) if each else "0" for each in estimates]
        columns.append(Column(name, cells, Kind.NUMBER))
    return Sheet("Tables", columns)


def comparison(study: Study, question: Query) -> Comparison:
    """Return the plot that Compare starts with for this question."""
    study = study.asking(question)
    if question.is_by_group:
        return bars.groups(study.models, question, study.interval)
    return bars.distributions(
        study.models, worth_plotting(study), question.given, False, next(iter(Order)), study.interval
    )
