"""The slips of reading a message or its corpus. A slip's name is its kind."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.core.practice.calculation import Calculation, Multiplicand
from nbexplorer.core.practice.count_slips import MOST_FEATURES, Misreadings
from nbexplorer.core.practice.question import Deed, Hint
from nbexplorer.core.practice.slips import in_each_factor, unsmoothed
from nbexplorer.core.practice.text_question import TextQuestion
from nbexplorer.core.text.bayes import MODELS
from nbexplorer.core.text.classifier import Classifier, learn
from nbexplorer.core.text.matrices import class_counts, present
from nbexplorer.core.text.settings import TITLES, BayesSettings
from nbexplorer.core.text.solution import known_words
from nbexplorer.core.text.tokens import tokenize
from nbexplorer.core.text.wording import quoted


def prior_only(question: TextQuestion) -> Misreadings:
    priors = question.calculation.with_factors(lambda factor: factor if factor.is_prior else None)
    yield (
        priors,
        Hint(f"is the prior of {priors.wanted[0].name}, before any word is read", "Now take the words into account."),
    )


def inverse(question: TextQuestion) -> Misreadings:
    likelihood = question.calculation.undivided().with_factors(lambda factor: None if factor.is_prior else factor)
    name = likelihood.scores[0].name
    advice = "The question asks the reverse. Bayes' rule turns it round."
    yield likelihood, Hint(f"is P(the message | {name})", advice)


def wrong_total(question: TextQuestion) -> Misreadings:
    everything, unit = Fraction(int(question.model.totals.sum())), "words" if question.counts_words else "documents"

    def for_factor(factor: Multiplicand) -> Hint:
        own = f"the {unit} of {_class_of(question, factor)} ({count_text(factor.estimate.total)})"
        advice = f"Divide by {own}{', plus the smoothing' if factor.estimate.alpha else ''}."
        return Deed(f"divided by the {unit} of all the classes ({count_text(everything)})", advice)

    yield from _in_each_word(question, lambda factor: factor.changed(total=everything), for_factor)


def missed_feature(question: TextQuestion) -> Misreadings:
    distinct = dict.fromkeys(question.words)
    if not 1 < len(distinct) <= MOST_FEATURES:
        return
    for missed in distinct:
        hint = Deed(f"left out {quoted(question.data.words[missed])}", "Every known word has a factor.")
        yield replace(question, words=tuple(word for word in question.words if word != missed)), hint


def repeats_counted_once(question: TextQuestion) -> Misreadings:
    distinct = tuple(dict.fromkeys(question.words))
    if len(distinct) < len(question.words):
        repeated = [quoted(question.data.words[word]) for word in distinct if question.words.count(word) > 1]
        finding = f"took {labels.listing(repeated, most=4)} only once"
        yield replace(question, words=distinct), Deed(finding, "Multiply by a word's factor each time that it occurs.")


def other_model(question: TextQuestion) -> Misreadings:
    data = question.data
    for key, kind in MODELS.items():
        if key != question.model.key:
            model = learn(data.x, data.y, len(data.classes), BayesSettings(key, question.model.alpha))
            assert isinstance(model, kind)
            words = tuple(known_words(Classifier(data, model), question.message))
            advice = f"The question is for the {TITLES[question.model.key]} model."
            yield replace(question, model=model, words=words), Deed(f"used the {TITLES[key]} model", advice)


def no_smoothing(question: TextQuestion) -> Misreadings:
    if question.model.alpha:
        yield replace(question, model=replace(question.model, alpha=Fraction(0))), unsmoothed(question.calculation)


def wrong_vocabulary(question: TextQuestion) -> Misreadings:
    if not question.counts_words or not question.model.alpha:
        return
    counts, in_message = question.model.counts, set(tokenize(question.message, question.data.options))
    classes = len(question.data.classes)
    vocabularies = {
        "only the class's own words": np.count_nonzero(counts, axis=0),
        "only the words of the message": np.full(classes, len(in_message)),
        "all the words and their repeats": np.full(classes, counts.sum()),
        "the known words and the message's unknown ones": np.full(
            classes, len(counts) + len(set(_unknown_words(question)))
        ),
    }
    advice = f"The vocabulary is the different words in all the documents ({len(counts):,})."

    def with_sizes(what: str, sizes: Array) -> Misreadings:
        def size(factor: Multiplicand) -> int:
            return int(sizes[factor.source.label])

        def for_factor(factor: Multiplicand) -> Hint:
            return Deed(f"took {what} ({size(factor):,}) as the vocabulary", advice)

        return _in_each_word(question, lambda factor: factor.changed(all_cells=size(factor)), for_factor)

    for what, sizes in vocabularies.items():
        yield from with_sizes(what, sizes)


def documents_counted(question: TextQuestion) -> Misreadings:
    if not question.counts_words:
        return
    data, documents = question.data, question.model.documents
    having = class_counts(present(data.x), data.y, len(data.classes))

    def count(factor: Multiplicand) -> Multiplicand:
        return factor.changed(count=Fraction(int(having[factor.source.word, factor.source.label])))

    def total(factor: Multiplicand) -> Multiplicand:
        return factor.changed(total=Fraction(int(documents[factor.source.label])))

    def for_both(factor: Multiplicand) -> Hint:
        taken = f"{count_text(count(factor).estimate.count)} of {count_text(total(factor).estimate.total)}"
        word, name = quoted(data.words[factor.source.word]), _class_of(question, factor)
        advice = f"Count each use of {word}, out of all the words of {name} ({count_text(factor.estimate.total)})."
        return Deed(f"counted documents ({taken})", advice)

    def for_total(factor: Multiplicand) -> Hint:
        finding = (
            f"divided by the documents of {_class_of(question, factor)} ({count_text(total(factor).estimate.total)})"
        )
        return Deed(finding, f"Divide by the words in them ({count_text(factor.estimate.total)}).")

    def for_count(factor: Multiplicand) -> Hint:
        word = quoted(data.words[factor.source.word])
        finding = f"counted the documents that have {word} ({count_text(count(factor).estimate.count)})"
        return Deed(finding, f"Count each use of it ({count_text(factor.estimate.count)}).")

    yield from _in_each_word(question, lambda factor: total(count(factor)), for_both)
    yield from _in_each_word(question, lambda factor: total(count(factor)).changed(all_cells=2), for_both)
    yield from _in_each_word(question, total, for_total)
    yield from _in_each_word(question, count, for_count)


def unknown_words_counted(question: TextQuestion) -> Misreadings:
    unknown, model = _unknown_words(question), question.model
    if not 0 < len(unknown) <= MOST_FEATURES or not question.counts_words or not model.alpha:
        return
    scores = []
    for score, total in zip(question.calculation.scores, model.totals, strict=True):
        estimate = Estimate(Fraction(0), Fraction(int(total)), model.alpha, all_cells=model.outcomes)
        unseen = Multiplicand("P(an unknown word)", estimate)
        scores.append(replace(score, terms=((*score.factors, *(unseen for _ in unknown)),)))
    names = labels.listing([quoted(word) for word in dict.fromkeys(unknown)], most=4)
    yield Calculation(tuple(scores)), Deed(f"multiplied by a factor for {names}", "Skip a word that is in no document.")


def prior_from_words(question: TextQuestion) -> Misreadings:
    totals = [Fraction(int(total)) for total in question.model.totals]

    def by_words(factor: Multiplicand) -> Multiplicand:
        return factor.changed(count=totals[factor.source.label], total=sum(totals)) if factor.is_prior else factor

    if question.counts_words:
        finding = f"took the prior as a share of the words ({int(sum(totals)):,})"
        advice = f"It is the class's share of the documents ({int(question.model.documents.sum()):,})."
        yield question.calculation.with_factors(by_words), Deed(finding, advice)


def _in_each_word(
    question: TextQuestion, change: Callable[[Multiplicand], Multiplicand], for_factor: Callable[[Multiplicand], Hint]
) -> Misreadings:
    """A slip that is made in the factor of each word of the message."""
    return in_each_factor(
        question.calculation, lambda factor: factor if factor.source.word is None else change(factor), for_factor
    )


def _class_of(question: TextQuestion, factor: Multiplicand) -> str:
    return question.data.classes[int(factor.source.label)]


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
