"""Storing a corpus's documents outside the JSON, where a character could take up to twelve bytes.

texts.txt      the documents end to end, in UTF-8
documents.bin  two 32-bit integers for each: its label's index in `distinct_labels`, and its length in code points
"""

import io
from collections.abc import Mapping

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.io.project.members import TEXTS, Pieces
from nbexplorer.io.project.records import Record, check, required

_DOCUMENTS = "documents.bin"
_DOCUMENT = np.dtype([("label", "<u4"), ("length", "<u4")])


def pack(record: Record) -> tuple[Record, dict[str, Pieces]]:
    """Return the "text" section without its documents, and the members that hold them."""
    rest = dict(record)
    labels, texts = rest.pop("labels"), rest.pop("texts")
    codes = {label: code for code, label in enumerate(dict.fromkeys(labels))}
    rest["distinct_labels"] = list(codes)
    documents = np.array([(codes[label], len(text)) for label, text in zip(labels, texts, strict=True)], _DOCUMENT)
    # Half of a surrogate pair, which is no character, becomes one "?", so the lengths stay right.
    return rest, {_DOCUMENTS: [documents.tobytes()], TEXTS: [text.encode(errors="replace") for text in texts]}


def unpack(record: Record, members: Mapping[str, bytes]) -> Record:
    """Return the "text" section with its documents put back."""
    distinct_labels = required(record, "distinct_labels", tuple[str, ...])
    documents = np.frombuffer(members[_DOCUMENTS], _DOCUMENT)
    limits.check(len(documents), limits.DOCUMENTS, "documents")
    all_texts = io.TextIOWrapper(io.BytesIO(members[TEXTS]), "utf-8", newline="")
    labels, texts = [], []
    for code, length in documents.tolist():
        check(code < len(distinct_labels), _DOCUMENTS)
        labels.append(distinct_labels[code])
        texts.append(all_texts.read(min(length, limits.CHARACTERS)))
        check(len(texts[-1]) == length, TEXTS)
    check(not all_texts.read(1), TEXTS)
    return {**record, "labels": labels, "texts": texts}
