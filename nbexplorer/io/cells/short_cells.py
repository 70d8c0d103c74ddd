"""The fastest path for delimited text: unquoted cells of up to eight bytes, each read as one 64-bit word."""

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.io.cells.rows import Cells

_WORD = 8  # bytes
_PIECE = 2**18  # bytes at a time, so that the work stays in the processor's cache
_SLOT_BITS = 16
_MOST_TEXTS = 255  # in all columns together, so that a code is one byte
_AT_ONCE = 2_000  # new cells to sort; the later ones are mostly repeats of them
_MULTIPLIERS = [0x9E3779B97F4A7C15 ** (power + 1) % 2**64 for power in range(20)]  # from the golden ratio


def parse_short_cells(text: str, separator: str, width: int) -> list[Cells] | None:
    """The columns of whole lines, or None unless every line has `width` plain, short cells with few distinct texts."""
    if '"' in text or "\0" in text or separator == " " or not separator.isascii() or not text.endswith("\n"):
        return None
    if " " in text and (text[0] == " " or "\n " in text or f"{separator} " in text):  # the other paths skip these
        return None
    data = text.encode(errors="replace")
    dictionary, pieces, start = _Dictionary(), [], 0
    while start < len(data):
        end = data.index(b"\n", min(start + _PIECE, len(data) - 1)) + 1
        words = _words(data[start:end], ord(separator), width)
        codes = None if words is None else dictionary.codes(words)
        if codes is None:
            return None
        pieces.append(codes.reshape(-1, width).T.copy())
        start = end
    texts = [word.to_bytes(_WORD, "little").rstrip(b"\0").decode() for word in dictionary.words.tolist()]
    return [_column(codes, texts) for codes in np.concatenate(pieces, axis=1)]


def _words(lines: bytes, separator: int, width: int) -> Array | None:
    """Each cell's bytes as a number, row by row. None if a row is ragged or a cell is too long."""
    octets = np.frombuffer(lines, np.uint8)
    is_break = octets == ord("\n")
    ends = np.flatnonzero(is_break | (octets == separator))
    if len(ends) != width * np.count_nonzero(is_break) or not is_break[ends[width - 1 :: width]].all():
        return None
    # Each cell is the last of the eight bytes that come before its end. The others are shifted out.
    others = np.append(-1, ends[:-1])
    others -= ends
    others += _WORD + 1
    if others.min() < 0:
        return None
    before_each_byte: Array = np.ndarray(len(lines), "<u8", bytes(_WORD) + lines, strides=(1,))
    words: Array = before_each_byte[ends]
    others *= 8  # bits
    words >>= others.view(np.uint64)
    return words


def _column(codes: Array, texts: list[str]) -> Cells:
    """The column with only the texts that it uses, in order of appearance."""
    data = codes.tobytes()  # bytes are searched and translated several times faster than arrays are indexed
    used = bytes(sorted((code for code in range(len(texts)) if code in data), key=data.index))
    recoded = data.translate(bytes.maketrans(used, bytes(range(len(used)))))
    return Cells(np.frombuffer(recoded, np.uint8).astype(np.int16), [texts[code] for code in used])


class _Dictionary:
    """The words seen so far, in a hash table with no collisions. Every look-up is checked against the word itself."""

    def __init__(self) -> None:
        self.words: Array = np.zeros(1, dtype=np.uint64)  # by code; the first is the empty cell
        self._multiplier = _MULTIPLIERS[0]
        self._code_in_slot = np.zeros(2**_SLOT_BITS, dtype=np.uint8)

    def codes(self, words: Array) -> Array | None:
        """Each word's code, or None once there are too many distinct words."""
        while True:
            codes = self._code_in_slot.take(self._slots(words))
            is_new = self.words.take(codes) != words
            if not is_new.any():
                return codes
            self.words = np.concatenate([self.words, np.unique(words[is_new][:_AT_ONCE])])
            if len(self.words) > _MOST_TEXTS or not self._rebuild():
                return None

    def _slots(self, words: Array) -> Array:
        return ((words * np.uint64(self._multiplier)) >> np.uint64(64 - _SLOT_BITS)).view(np.int64)

    def _rebuild(self) -> bool:
        """Find a multiplier that gives every word a slot of its own, if there is one."""
        for multiplier in _MULTIPLIERS:
            self._multiplier = multiplier
            slots = self._slots(self.words)
            if len(np.unique(slots)) == len(slots):
                self._code_in_slot[slots] = np.arange(len(slots))
                return True
        return False
