"""The worked solution for one message."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.formats import number_text, probability_text
from nbexplorer.core.basics.numbers import exp
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.explain.solution import (
    Equation,
    Number,
    Sign,
    Solution,
    Step,
    Symbol,
    Token,
    WorkedFraction,
    chain,
    equation,
    is_zero,
    joined,
)
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.core.text.bayes import Bernoulli, TextNaiveBayes
from nbexplorer.core.text.classifier import Classifier
from nbexplorer.core.text.dataset import Dataset
from nbexplorer.core.text.linear import Linear
from nbexplorer.core.text.settings import TITLES
from nbexplorer.core.text.step_solution import shown
from nbexplorer.core.text.tokens import tokenize
from nbexplorer.core.text.verdicts import IMPOSSIBLE, Verdict, judge

BAYES_RULE = "P(class | message) = P(class) · P(message | class) ÷ P(message)"
LOG_RULE = "score(class) = log P(class) + log P(message | class)"
LINEAR_RULE = "score(class) = bias + Σ weight × count"
LOG = Symbol("log")
_DIGITS, _MOST_DIGITS = 4, 16
_SPELLED_LOGS = 8  # a longer sum gives each log's value, without the fraction that it is the log of


def log_of(p: Fraction) -> float:
    """The natural logarithm, even of a probability that is too small for a float."""
    return math.log(p.numerator) - math.log(p.denominator) if p else -math.inf


def sum_of_logs(symbols: Sequence[Symbol], numbers: Sequence[WorkedFraction | Number]) -> Equation:
    """log P(spam) + log P(“win” | spam) = log(1/2) + log(3/14) ≈ −0.6931 − 1.54 ≈ −2.234"""
    names = joined(Sign.PLUS, (Symbol(f"log {symbol.text}") for symbol in symbols))
    spelled: list[Token] = []
    if len(numbers) <= _SPELLED_LOGS:
        for number in numbers:
            spelled += [Sign.PLUS, LOG, Sign.OPEN, number, Sign.CLOSE]
    first, *others = logs = [log_of(number.value) for number in numbers]
    values = joined(Sign.MINUS, map(_rounded, [first, *map(abs, others)]))
    return chain([names, spelled[1:], values, [_rounded(math.fsum(logs))]])


def compare_probabilities(verdict: Verdict, scores: Sequence[Fraction]) -> str:
    """The verdict, from the classes' scores in falling order."""
    return _compare(verdict, lambda place, digits: probability_text(scores[place], digits))


def compare_numbers(verdict: Verdict, scores: Sequence[float]) -> str:
    """The verdict, from scores in falling order that are logs or sums of weights."""
    return _compare(verdict, lambda place, digits: _signed(scores[place], digits))


def _compare(verdict: Verdict, score_text: Callable[[int, int], str]) -> str:
    """“0.0003012 > 0.0001355, so predict China”: the two highest scores, with digits enough to differ."""
    if not verdict.best or len(verdict.ranking) == 1:
        return ""
    if len(verdict.best) > 1:
        return f"{labels.listing(verdict.best)} each score {score_text(0, _DIGITS)}, so it is a tie."
    digits = _DIGITS
    while digits < _MOST_DIGITS and score_text(0, digits) == score_text(1, digits):
        digits += 1
    return f"{score_text(0, digits)} > {score_text(1, digits)}, so predict {verdict.best[0]}."


def _rounded(log: float) -> Symbol:
    return Symbol(_signed(log, _DIGITS), is_rounded=log != 0 and math.isfinite(log))


def _signed(number: float, digits: int) -> str:
    size = "∞" if math.isinf(number) else f"{abs(number):.{digits}g}"
    return f"−{size}" if number < 0 else size


_ABSENT_LISTED = 12  # more absent words than this are multiplied into one factor
_ZEROS_NAMED = 3


class WordProbability(NamedTuple):
    """One probability of a product, by name and by value."""

    symbol: Symbol
    number: WorkedFraction | Number


@dataclass(frozen=True, eq=False)
class CorpusFraction(WorkedFraction):
    """A fraction that can find the rows of the corpus behind it."""

    documents: Callable[[], Array] = field(kw_only=True)


def solve(classifier: Classifier, text: str, logs: bool = False) -> Solution:
    """The steps from the classifier's counts or weights to its answer. With `logs`, Naive Bayes adds logarithms."""
    data, model = classifier.data, classifier.model
    (verdict,) = judge(classifier, [text])
    words = known_words(classifier, text)
    terms = (len(words) + 1) * len(data.classes)
    limits.check(terms, limits.FACTORS, "terms to write out", "The answer is still right; only its steps are left out.")
    note = _note_on_unknown_words(verdict, tokenize(text, data.options))
    if isinstance(model, Linear):
        solution = Solution(
            "The class of the message",
            TITLES[model.key],
            _linear_steps(verdict, model, words, note),
            rule=LINEAR_RULE,
            verdict=compare_numbers(verdict, verdict.scores[verdict.ranking].tolist()),
        )
    else:
        solution = _bayes_solution(verdict, model, words, note, logs)
    return replace(solution, verdict=verdict.decision or solution.verdict)


def known_words(classifier: Classifier, text: str) -> list[int]:
    """The text's words that get a term in the working: those in the vocabulary, with repeats where each has its own."""
    data = classifier.data
    words = [data.columns[word] for word in tokenize(text, data.options) if word in data.columns]
    if data.options.presence or isinstance(classifier.model, Bernoulli | Linear):
        return list(dict.fromkeys(words))
    return words


def _note_on_unknown_words(verdict: Verdict, tokens: list[str]) -> str:
    if verdict.best and not verdict.has_known_word:
        return verdict.note
    vocabulary = verdict.classifier.data.columns
    unknown = [f"“{word}”" for word in dict.fromkeys(tokens) if word not in vocabulary and " " not in word]
    return f"Skipped as unknown: {labels.listing(unknown)}." if unknown else ""


def _bayes_solution(verdict: Verdict, model: TextNaiveBayes, words: list[int], note: str, logs: bool) -> Solution:
    data, lines, scores, zeros = verdict.classifier.data, [], {}, []
    for label in verdict.ranking:
        name, factors = data.classes[label], factors_of(data, model, label, words)
        if zero := next((factor for factor in factors if factor.number.value == 0), None):
            # Moved next to the prior, where folding can't hide it.
            factors = [factors[0], zero, *(factor for factor in factors[1:] if factor is not zero)]
            zeros.append(f"{zero.symbol.text} = 0 rules out {name}, whatever the other words say.")
        symbols, numbers = zip(*factors, strict=True)
        scores[name] = math.prod((number.value for number in numbers), start=Fraction(1))
        if logs:
            lines.append(sum_of_logs(symbols, numbers))
        else:
            products = joined(Sign.TIMES, symbols), joined(Sign.TIMES, numbers)
            lines.append(equation(*products, result=scores[name], decimal=True))
    scoring = Step(_scoring_rule(data, model, logs), tuple(lines), " ".join([*zeros[:_ZEROS_NAMED], note]).strip())
    has_zero = any(is_zero(token) for line in lines for token in line)
    if logs:
        rule, steps = LOG_RULE, [_softmax_step(verdict)]
        conclusion = compare_numbers(verdict, [log_of(score) for score in scores.values()])
    else:
        rule, steps = BAYES_RULE, _normalising_steps(scores)
        conclusion = compare_probabilities(verdict, list(scores.values()))
    title = f"{TITLES[model.key]} Naive Bayes"
    return Solution("P(class | message)", title, (scoring, *steps), has_zero, rule, conclusion)


def _scoring_rule(data: Dataset, model: TextNaiveBayes, logs: bool) -> str:
    start, of = ("the natural log of its prior plus", "the log of ") if logs else ("its prior times", "")
    if isinstance(model, Bernoulli):
        return (
            f"Score each class: {start}, for every word of the vocabulary,"
            f" {of}(documents with or without the word + α) / (documents + 2α)"
        )
    return (
        f"Score each class: {start}, for each word, {of}(count + α) / (words in the class + α|V|),"
        f" where the vocabulary has |V| = {labels.counted(len(data.words), 'word')}"
    )


def _normalising_steps(scores: dict[str, Fraction]) -> list[Step]:
    """The steps that turn each class's P(class, message) into P(class | message), as far as they can go."""
    total = sum(scores.values(), Fraction(0))
    added = equation(
        [Symbol("P(message)")], joined(Sign.PLUS, map(Number, scores.values())), result=total, decimal=True
    )
    rule = "Add the scores (total probability)"
    if total == 0:
        return [Step(rule, (added,), IMPOSSIBLE)]
    posteriors = []
    for name, score in scores.items():
        division: list[Token] = [Number(score), Sign.OVER, Number(total)]
        posteriors.append(equation([Symbol(f"P({name} | message)")], division, result=score / total, decimal=True))
    return [Step(rule, (added,)), Step("Divide each score by the total (Bayes' rule)", tuple(posteriors))]


def factors_of(data: Dataset, model: TextNaiveBayes, label: int, words: list[int]) -> list[WordProbability]:
    """The factors of a class's score: its prior, the words of the message and, for Bernoulli, the absent words."""
    name, size, everything = data.classes[label], int(model.documents[label]), len(data.y)
    about = f"{labels.counted(size, 'document')} labelled {name}, out of {everything:,}"
    share = Estimate(Fraction(size), Fraction(everything), all_cells=len(data.classes))
    prior = CorpusFraction(share, about, documents=partial(data.rows_of, label))
    factors = [
        WordProbability(Symbol(f"P({name})"), prior),
        *(_word_factor(data, model, label, word) for word in words),
    ]
    if isinstance(model, Bernoulli):
        factors += _absent_factors(data, model, label, words)
    return factors


def _absent_factors(data: Dataset, model: Bernoulli, label: int, words: list[int]) -> list[WordProbability]:
    """A factor for each absent word if they are few. Otherwise one for the first zero, and one for all the rest."""
    absent = np.delete(np.arange(len(data.words)), words)
    if len(absent) <= _ABSENT_LISTED:
        return [_word_factor(data, model, label, word, absent=True) for word in absent.tolist()]
    logs = model.of_class(label).log_absences[absent, 0]
    first_zero = np.flatnonzero(np.isinf(logs))[:1]
    factors = [_word_factor(data, model, label, word, absent=True) for word in absent[first_zero].tolist()]
    rest = np.delete(logs, first_zero)
    symbol = Symbol(f"P(none of the {len(rest):,} other words | {data.classes[label]})")
    return [*factors, WordProbability(symbol, Number(Fraction(exp(rest.sum()))))]


def _word_factor(data: Dataset, model: TextNaiveBayes, label: int, word: int, absent: bool = False) -> WordProbability:
    name, text = data.classes[label], data.words[word]
    count, total = int(model.counts[word, label]), int(model.totals[label])
    if absent:
        count = total - count
        symbol = Symbol(f"P(no “{text}” | {name})")
        about = f"{labels.counted(count, 'document')} without “{text}”, out of {total:,} labelled {name}"
    elif isinstance(model, Bernoulli):
        symbol = Symbol(f"P(“{text}” | {name})")
        about = f"{labels.counted(count, 'document')} with “{text}”, out of {total:,} labelled {name}"
    else:
        symbol = Symbol(f"P(“{text}” | {name})")
        about = f"“{text}” is {count:,} of the {labels.counted(total, 'word')} in documents labelled {name}"
    estimate = Estimate(Fraction(count), Fraction(total), model.alpha, all_cells=model.outcomes)
    if not estimate.is_defined:  # a class without a single word can produce none
        return WordProbability(symbol, Number(Fraction(0)))
    rows = partial(data.rows_of, label, word, absent)
    return WordProbability(symbol, CorpusFraction(estimate, about, documents=rows))


def _linear_steps(verdict: Verdict, model: Linear, words: list[int], note: str) -> tuple[Step, ...]:
    data = verdict.classifier.data
    counts = data.vectorize([verdict.text])
    x = model.inputs(counts)
    inputs = dict(zip(x.indices.tolist(), x.data.tolist(), strict=True))

    def score(label: int) -> Equation:
        terms: list[Token] = [Symbol(shown(model.bias[label]))]
        for word in words:
            weight = model.weights[word, label]
            product = f"{shown(abs(weight))} × {number_text(inputs[word])} ({data.words[word]})"
            terms += [Sign.MINUS if weight < 0 else Sign.PLUS, Symbol(product)]
        if words:
            terms += [Sign.ABOUT, Symbol(shown(verdict.scores[label]))]
        return (Symbol(f"score({data.classes[label]})"), Sign.EQUALS, *terms)

    rule = "Score each class: its bias, plus weight × count for each word"
    if model.training.unit_length and words:
        rule += (
            f", with each count divided by the length of the vector of counts, {number_text(math.hypot(*counts.data))}"
        )
    scoring = Step(rule, tuple(map(score, verdict.ranking)), note)
    if not model.gives_probabilities:
        caution = "The hinge loss gives scores, not probabilities: only the differences between them matter."
        return scoring, Step("Take the highest score", ((Symbol(verdict.headline),),), caution)
    return scoring, _softmax_step(verdict)


def _softmax_step(verdict: Verdict) -> Step:
    """The step from scores that are logs, or sums of weights, to probabilities."""
    if not verdict.best:
        return Step("Undefined: this would divide by 0", (), IMPOSSIBLE)
    classes = verdict.classifier.data.classes
    softmax = tuple(
        (Symbol(f"P({classes[label]} | message)"), Sign.ABOUT, Symbol(verdict.number(label)))
        for label in verdict.ranking
    )
    return Step("Divide each exp(score) by their sum (softmax)", softmax)
