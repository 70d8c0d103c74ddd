"""From text to counts: yes-or-no features of documents, tallied into a count table."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import product

import numpy as np

from nbexplorer.core.basics import labels, limits, progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.settings import Features, WordOptions
from nbexplorer.core.text.tokens import lower_case, tokenize

_YES_NO = ("Y", "N")
_YES, _NO = 0, 1
_LISTED = 64  # up to this many configurations, those that never occur get a row too


def count_table(corpus: Corpus, features: Features) -> CountTable:
    """The documents counted by whether they have each word or phrase, by whether they are in capitals, and by class."""
    corpus.check_labelled()
    phrases = {_spaced(typed): typed for typed in features.words if _spaced(typed).strip()}
    limits.check(len(phrases), limits.FEATURES, "words as features")
    if not phrases and not features.caps:
        raise InputError("Type a word or two, with commas between them, to count the documents that have them.")
    variables, class_codes = _variables(corpus, features, phrases)

    counts: Counter[tuple[bytes, int]] = Counter()  # a tuple of 100 features would take eight times the room
    for row in progress.track(range(len(corpus))):
        if label := corpus.labels[row]:
            counts[bytes(_feature_codes(corpus.texts[row], phrases, features.caps)), class_codes[label]] += 1
    sizes = [len(variable) for variable in variables]
    if math.prod(sizes) <= _LISTED:
        rows = [(bytes(row[:-1]), row[-1]) for row in product(*map(range, sizes))]
    else:
        rows = sorted(counts)
    answers = np.frombuffer(b"".join(codes for codes, _ in rows), np.uint8).reshape(len(rows), -1)
    columns = (*answers.T, np.array([label for _, label in rows]))
    return CountTable(tuple(variables), columns, np.array([counts[row] for row in rows]))


def _variables(corpus: Corpus, features: Features, phrases: dict[str, str]) -> tuple[list[Variable], dict[str, int]]:
    """The table's variables, with the class last, and the code of the class's value for each label."""
    names = [_name(phrase, typed) for phrase, typed in phrases.items()]
    if features.caps:
        names.append("Caps")
    values: tuple[str, ...]
    if features.positive in corpus.classes:
        class_name, values = features.positive.capitalize(), _YES_NO
        codes = {label: _YES if label == features.positive else _NO for label in corpus.classes}
    else:
        class_name, values = "Label", corpus.classes
        codes = {label: code for code, label in enumerate(corpus.classes)}
    *names, class_name = labels.distinct([*names, class_name])
    variables = [Variable(labels.checked(name, "variable"), _YES_NO) for name in names]
    return [*variables, Variable(class_name, values)], codes


def _name(phrase: str, typed: str) -> str:
    """A feature's name: as typed, unless part of that is no word. "£100" looks for 100, and is named for that."""
    as_typed = "".join(lower_case(typed).split()) == "".join(phrase.split())
    name = typed if as_typed else phrase.strip()
    return name[0].upper() + name[1:]


def _feature_codes(text: str, phrases: Iterable[str], caps: bool) -> list[int]:
    spaced = _spaced(text)
    answers = [phrase in spaced for phrase in phrases]
    if caps:
        answers.append(not any(map(str.islower, text)))
    return [_YES if answer else _NO for answer in answers]


def _spaced(text: str) -> str:
    """The words of a text with a space on both sides of each, so that `in` matches whole words only."""
    return f" {' '.join(tokenize(text, WordOptions()))} "
