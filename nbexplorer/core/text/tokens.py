"""The one tokenizer: a word is a run of letters, marks, digits or underscores."""

import re
import unicodedata

from nbexplorer.core.text.settings import WordOptions


class _Spaces(dict[int, int]):
    """A table for str.translate that blanks whatever is no part of a word. A regex's \\w would leave out marks."""

    def __missing__(self, code: int) -> int:
        character = chr(code)
        in_word = character.isalnum() or character == "_" or unicodedata.category(character).startswith("M")
        return self.setdefault(code, code if in_word else ord(" "))


_SPACES = _Spaces()


def tokenize(text: str, options: WordOptions) -> list[str]:
    """The words, then the pairs of words, then the triples, as far as the options go."""
    spaced = unicodedata.normalize("NFC", text.translate(_SPACES))
    words = (spaced.lower() if options.lowercase else spaced).split()
    if options.ngrams == 1:
        return words
    return [" ".join(words[at : at + n]) for n in range(1, options.ngrams + 1) for at in range(len(words) - n + 1)]


def spans(text: str) -> list[tuple[int, int]]:
    """Where each single word starts and ends."""
    return [found.span() for found in re.finditer("[^ ]+", text.translate(_SPACES))]
