"""What goes into the handout of a corpus."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.classifier import Classifier, fit
from nbexplorer.core.text.dataset import Dataset, dataset
from nbexplorer.core.text.matrices import class_counts, present
from nbexplorer.core.text.settings import BERNOULLI, LINEAR, MULTINOMIAL, TITLES
from nbexplorer.core.text.solution import solve
from nbexplorer.core.text.step_solution import TrainingStep, shown, solve_step, training_steps
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.tokens import tokenize
from nbexplorer.core.text.verdicts import judge
from nbexplorer.present.handout import Detail, Handout, HandoutAnswer, HandoutQuestion, ModelName, folded_if_long
from nbexplorer.present.printed import PrintedData, other_settings
from nbexplorer.present.sheet import Column, Kind, Sheet
from nbexplorer.present.training import training_text

_MOST_MESSAGES = 50
_ALL_DOCUMENTS = 20  # a corpus of no more is printed whole
_FIRST_DOCUMENTS = 6  # of a larger one
_MOST_CHARACTERS = 400  # of a document or a message
_MOST_WORDS = 200
_MOST_CLASSES = 12

_fit = lru_cache(maxsize=len(TITLES))(fit)  # typing a message must not train the linear classifier again


def text_handout(
    study: TextStudy,
    title: str,
    note: str,
    messages: Sequence[str],
    models: Mapping[str, ModelName],
    detail: Detail,
    steps: int = 0,
) -> Handout:
    """The handout in which the classifiers whose keys are in `models` classify these messages.

    After them come the first `steps` of the linear classifier's training.
    """
    limits.check(len(messages), _MOST_MESSAGES, "messages in a handout")
    limits.check(max(map(len, messages), default=0), limits.MESSAGE, "characters in a message")
    classifiers = {key: _fit(study.corpus, study.words, study.learner(key)) for key in models}
    exercises = []
    for message in progress.track(messages):
        answers = {key: _answered(classifier, message, detail) for key, classifier in classifiers.items()}
        exercises.append(HandoutQuestion(f"Classify “{_shortened(message)}”", answers))
    data = dataset(study.corpus, study.words)
    printed, settings = _printed(study, data, messages, list(models), detail), settings_text(study, data, list(models))
    if steps and LINEAR in models:
        exercises += [_step_question(step, detail) for step in training_steps(study, 1, steps)]
        settings += f" {training_text(study.training)}"
    return Handout(title, note, settings, printed, models, exercises, detail)


def _step_question(step: TrainingStep, detail: Detail) -> HandoutQuestion:
    update, start = step.update, ", from weights of 0" if step.update.number == 1 else ""
    question = (
        f"Take step {update.number} of gradient descent{start}, on {step.examples}, with η = {shown(update.rate)}"
    )
    solution = None
    with suppress(LimitError):  # too many terms to write out
        solution = folded_if_long(solve_step(step)) if detail is Detail.WORKING else None
    return HandoutQuestion(question, {LINEAR: HandoutAnswer(f"loss {shown(update.losses.mean())}", solution)})


def _answered(classifier: Classifier, message: str, detail: Detail) -> HandoutAnswer:
    (verdict,) = judge(classifier, [message])
    in_brief = f"{verdict.headline} ({verdict.number(verdict.ranking[0])})" if verdict.best else verdict.headline
    if detail is not Detail.WORKING:
        return HandoutAnswer(in_brief, None)
    try:
        return HandoutAnswer(in_brief, folded_if_long(solve(classifier, message)))
    except LimitError:  # too many terms to write out
        return HandoutAnswer(in_brief, None)


def _printed(
    study: TextStudy, data: Dataset, messages: Sequence[str], keys: Sequence[str], detail: Detail
) -> PrintedData:
    """The documents, and the counts that the messages need, unless counting them is the exercise."""
    corpus = study.corpus
    is_whole = len(corpus) <= _ALL_DOCUMENTS and max(map(len, corpus.texts)) <= _MOST_CHARACTERS
    listed = len(corpus) if len(corpus) <= _ALL_DOCUMENTS else _FIRST_DOCUMENTS
    texts = [_shortened(text) for text in corpus.texts[:listed]]
    tables = [Sheet("Documents", [Column("Label", corpus.labels[:listed]), Column("Text", texts)])]
    notes = [f"The first {listed} of {len(corpus):,} documents are shown."] if listed < len(corpus) else []
    if len(data.classes) > _MOST_CLASSES:
        notes.append(f"With over {_MOST_CLASSES} classes, the counts of words are left out.")
    elif not is_whole or detail is not Detail.QUESTIONS:
        tokens = dict.fromkeys(token for message in messages for token in tokenize(message, data.options))
        words = [token for token in tokens if token in data.columns]
        tables += _count_tables(data, words[:_MOST_WORDS], keys)
        if len(words) > _MOST_WORDS:
            notes.append(f"The first {_MOST_WORDS} of the messages' {len(words):,} known words are shown.")
    return PrintedData("The corpus", tables, " ".join(notes))


def _count_tables(data: Dataset, words: Sequence[str], keys: Sequence[str]) -> list[Sheet]:
    def table(title: str, names: Sequence[str], rows: Sequence[Array]) -> Sheet:
        counts = np.array(rows, dtype=np.int64)
        columns = [Column(name, counts[:, label].tolist(), Kind.COUNT) for label, name in enumerate(data.classes)]
        return Sheet(title, [Column("", names), *columns])

    sizes = np.bincount(data.y, minlength=len(data.classes))
    tables = [table("In each class", ["Documents", "Words"], [sizes, data.counts.sum(axis=0)])]
    rows = [data.columns[word] for word in words]
    if words and MULTINOMIAL in keys:
        tables.append(table("Count of each word", words, list(data.counts[rows])))
    if words and BERNOULLI in keys:
        documents = class_counts(present(data.x), data.y, len(data.classes))
        tables.append(table("Documents with each word", words, list(documents[rows])))
    return tables


def settings_text(study: TextStudy, data: Dataset, keys: Sequence[str]) -> str:
    """Sentences on the vocabulary, and on how the classifiers of these keys are learned."""
    options = study.words
    sentences = [f"The vocabulary has {labels.counted(len(data.words), 'word')}; other words are skipped."]
    sentences.append("Letter case is ignored." if options.lowercase else "Letter case matters.")
    if options.ngrams > 1:
        sentences.append(f"A run of up to {options.ngrams} words is a word too.")
    if options.min_count > 1:
        sentences.append(f"Words with a count below {options.min_count:,} are left out.")
    if options.presence:
        sentences.append("A word counts once in a document.")
    sentences += other_settings(options, ("lowercase", "ngrams", "min_count", "presence"))
    if set(keys) != {LINEAR}:
        sentences.append(f"Naive Bayes is smoothed with α = {count_text(study.alpha)}.")
    if LINEAR in keys:
        sentences.append(f"The linear classifier is trained with the {study.training.loss} loss.")
        sentences += other_settings(study.training, ("loss",))
    return " ".join(sentences)


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _MOST_CHARACTERS else f"{line[: _MOST_CHARACTERS - 1]}…"
