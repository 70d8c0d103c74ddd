"""Which variables a bar chart starts with, and in which order, so that its labels can be read."""

import math
from collections.abc import Sequence

from nbexplorer.core.analysis.comparison import LABELLED, SHOW_ALL
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.study.state import Study

_LETTERS_ACROSS = 80  # under the plot, in a window of the usual size
_LETTERS_UPRIGHT = 12  # in a label that is turned upright
_FEW_LETTERS = 3  # a label this short is easy to read either way up
_ENOUGH = 3  # variables; with fewer, the joint and Naive Bayes could not differ
_MOST_TRIED = 100  # variables


def worth_plotting(study: Study) -> list[str]:
    """All the variables if they can be read, or else up to three: the class, the query's, and any whose labels fit."""
    schema = study.schema
    if schema.configuration_count <= SHOW_ALL and len(schema.names) <= LABELLED:
        every = nested(schema, schema.names)
        if _letters(schema, every) <= _LETTERS_ACROSS or _longest_label(schema, every[-1]) <= _LETTERS_UPRIGHT:
            return every
    wanted = list(dict.fromkeys([study.class_name, *study.query.variables]))[:_ENOUGH]
    others = [name for name in schema.names[:_MOST_TRIED] if name not in wanted]
    for name in others:
        if len(wanted) < _ENOUGH and _letters(schema, nested(schema, [*wanted, name])) <= _LETTERS_ACROSS:
            wanted.append(name)
    if len(wanted) == 1:  # every model agrees on the class alone, so a second variable is worth some crowding
        pairs = [nested(schema, [*wanted, name]) for name in others]
        if fitting := [pair for pair in pairs if _letters(schema, pair) < math.inf]:
            return min(fitting, key=lambda pair: _letters(schema, pair))
    return nested(schema, wanted)


def nested(schema: Schema, names: Sequence[str]) -> list[str]:
    """The variables in the table's order, unless that crowds the labels. Then the longest span the most bars."""
    in_order = sorted(names, key=lambda name: schema.index[name])
    is_crowded = _LETTERS_ACROSS < _letters(schema, in_order) < math.inf
    if not is_crowded or _longest_label(schema, in_order[-1]) <= _FEW_LETTERS:
        return in_order
    longest_first = sorted(in_order, key=lambda name: -_longest_label(schema, name))
    return min(in_order, longest_first, key=lambda order: _letters(schema, order))


def _letters(schema: Schema, names: Sequence[str]) -> float:
    """The length of the longest line of labels, with each variable nested in the last. ∞ if the bars don't fit."""
    labels, longest = 1, 0
    for name in names:
        labels *= len(schema.variable(name))
        if labels > SHOW_ALL:
            return math.inf
        longest = max(longest, labels * (_longest_label(schema, name) + 1))
    return longest


def _longest_label(schema: Schema, name: str) -> int:
    return max(map(len, schema.variable(name).values))
