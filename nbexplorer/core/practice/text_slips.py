"""The slips of reading a message or its corpus. A slip's name is its kind."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from nbexplorer.core import labels
from nbexplorer.core.practice.calculation import Calculation, Factor
from nbexplorer.core.practice.count_slips import MOST_FEATURES, Misreadings
from nbexplorer.core.practice.question import Hint
from nbexplorer.core.practice.text_question import TextQuestion
from nbexplorer.core.ratios import Array
from nbexplorer.core.text.bayes import MODELS
from nbexplorer.core.text.classifier import Classifier, learn
from nbexplorer.core.text.matrices import class_counts, present
from nbexplorer.core.text.settings import TITLES, BayesSettings
from nbexplorer.core.text.solution import known_words
from nbexplorer.core.text.tokens import tokenize
from nbexplorer.core.text.wording import quoted


def prior_only(question: TextQuestion) -> Misreadings:
    priors = question.calculation.with_factors(lambda factor: factor if factor.is_prior else None)
    yield priors, Hint("is the prior, before any word is read", "Now take the words into account.")


def inverse(question: TextQuestion) -> Misreadings:
    likelihood = question.calculation.undivided().with_factors(lambda factor: None if factor.is_prior else factor)
    finding = f"is the probability of the message given {likelihood.scores[0].name}"
    yield likelihood, Hint(finding, "The question asks the reverse. Bayes' rule turns it round.")


def wrong_total(question: TextQuestion) -> Misreadings:
    everything, unit = Fraction(int(question.model.totals.sum())), "words" if question.counts_words else "documents"
    hint = Hint(f"divides by the {unit} of all the classes", f"Divide by only the {unit} of that class.")
    yield _with_words(question, lambda factor: replace(factor, total=everything)), hint


def missed_feature(question: TextQuestion) -> Misreadings:
    distinct = dict.fromkeys(question.words)
    if not 1 < len(distinct) <= MOST_FEATURES:
        return
    for missed in distinct:
        hint = Hint(f"leaves out {quoted(question.data.words[missed])}", "Every known word has a factor.")
        yield replace(question, words=tuple(word for word in question.words if word != missed)), hint


def repeats_counted_once(question: TextQuestion) -> Misreadings:
    distinct = tuple(dict.fromkeys(question.words))
    if len(distinct) < len(question.words):
        repeated = [quoted(question.data.words[word]) for word in distinct if question.words.count(word) > 1]
        finding = f"takes {labels.listing(repeated, most=4)} only once"
        yield replace(question, words=distinct), Hint(finding, "Multiply by a word's factor each time that it occurs.")


def other_model(question: TextQuestion) -> Misreadings:
    data = question.data
    for key, kind in MODELS.items():
        if key != question.model.key:
            model = learn(data.x, data.y, len(data.classes), BayesSettings(key, question.model.alpha))
            assert isinstance(model, kind)
            words = tuple(known_words(Classifier(data, model), question.message))
            advice = f"The question is for the {TITLES[question.model.key]} model."
            yield replace(question, model=model, words=words), Hint(f"comes from the {TITLES[key]} model", advice)


def no_smoothing(question: TextQuestion) -> Misreadings:
    if question.model.alpha:
        hint = Hint(
            "comes from the plain counts, with no smoothing", "Add the pseudo-counts to each count and its total."
        )
        yield replace(question, model=replace(question.model, alpha=Fraction(0))), hint


def wrong_vocabulary(question: TextQuestion) -> Misreadings:
    if not question.counts_words or not question.model.alpha:
        return
    counts, in_message = question.model.counts, set(tokenize(question.message, question.data.options))
    classes = len(question.data.classes)
    sizes = {
        "only the class's own words": np.count_nonzero(counts, axis=0),
        "only the words of the message": np.full(classes, len(in_message)),
        "every word of the corpus, repeats and all,": np.full(classes, counts.sum()),
        "the message's unknown words too": np.full(classes, len(counts) + len(set(_unknown_words(question)))),
    }
    advice = "|V| is the number of different words in all the documents, whatever their class."

    def with_size(size: Array) -> Calculation:
        return _with_words(question, lambda factor: replace(factor, all_cells=int(size[factor.source.label])))

    for what, size in sizes.items():
        yield with_size(size), Hint(f"counts {what} as the vocabulary", advice)


def documents_counted(question: TextQuestion) -> Misreadings:
    if not question.counts_words:
        return
    data, documents = question.data, question.model.documents
    having = class_counts(present(data.x), data.y, len(data.classes))

    def count(factor: Factor) -> Factor:
        return replace(factor, count=Fraction(int(having[factor.source.word, factor.source.label])))

    def total(factor: Factor) -> Factor:
        return replace(factor, total=Fraction(int(documents[factor.source.label])))

    hint = Hint("counts documents instead of words", "Count every use of the word, out of all the words in the class.")
    yield _with_words(question, lambda factor: total(count(factor))), hint
    yield _with_words(question, lambda factor: replace(total(count(factor)), all_cells=2)), hint
    yield _with_words(question, total), Hint("divides by the class's documents", "Divide by the words in them.")
    yield _with_words(question, count), Hint("counts a word once in each document", "Count every use of it.")


def unknown_words_counted(question: TextQuestion) -> Misreadings:
    unknown, model = _unknown_words(question), question.model
    if not 0 < len(unknown) <= MOST_FEATURES or not question.counts_words or not model.alpha:
        return
    scores = []
    for score, total in zip(question.calculation.scores, model.totals, strict=True):
        unseen = Factor("P(an unknown word)", Fraction(0), Fraction(int(total)), model.alpha, 1, model.outcomes)
        scores.append(replace(score, terms=((*score.factors, *(unseen for _ in unknown)),)))
    names = labels.listing([quoted(word) for word in dict.fromkeys(unknown)], most=4)
    yield Calculation(tuple(scores)), Hint(f"has a factor for {names}", "Skip a word that is in no document.")


def prior_from_words(question: TextQuestion) -> Misreadings:
    totals = [Fraction(int(total)) for total in question.model.totals]

    def by_words(factor: Factor) -> Factor:
        return (
            replace(factor, count=totals[factor.source.label], total=sum(totals, Fraction(0)))
            if factor.is_prior
            else factor
        )

    if question.counts_words:
        hint = Hint("takes the prior from the numbers of words", "A prior is a class's share of the documents.")
        yield question.calculation.with_factors(by_words), hint


def _with_words(question: TextQuestion, change: Callable[[Factor], Factor]) -> Calculation:
    """The calculation with the factor of each word of the message changed."""
    return question.calculation.with_factors(lambda factor: factor if factor.source.word is None else change(factor))


def _unknown_words(question: TextQuestion) -> list[str]:
    return [word for word in tokenize(question.message, question.data.options) if word not in question.data.columns]


MISREADINGS = (
    prior_only,
    inverse,
    wrong_total,
    missed_feature,
    repeats_counted_once,
    other_model,
    no_smoothing,
    wrong_vocabulary,
    documents_counted,
    unknown_words_counted,
    prior_from_words,
)
