"""What could be typed next in a query."""

import re
from collections import Counter

from nbexplorer.core.basics import labels
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.query.syntax import KEYWORDS, quoted

_LABEL = r'"(?:\\.|[^"\\])*"?|[^\s,|(){}=!<>"¬][^\s,|(){}=!<>"]*'
_MOST = 50


def suggestions(before: str, schema: Schema) -> tuple[int, list[str]]:
    """For the text before the cursor: where the word being typed starts, and the names or values that it may become."""
    tokens = [(found.start(), found[0]) for found in re.finditer(rf"{_LABEL}|!=|\S", before)]
    start, typed = len(before), ""
    if tokens and re.fullmatch(_LABEL, before[tokens[-1][0] :]):
        start, typed = tokens.pop()
    words = [word for _, word in tokens]
    prefix = typed.strip('"').casefold()
    choices = _choices(words, prefix, schema) if "(" in words else ()
    spelled = [quoted(choice) for choice in choices if choice.casefold().startswith(prefix)][:_MOST]
    return start, [] if typed in spelled else spelled


def _choices(words: list[str], prefix: str, schema: Schema) -> tuple[str, ...]:
    if words.count("{") > words.count("}"):
        brace = len(words) - 1 - words[::-1].index("{")
        subjects = [word for word in words[:brace] if word.casefold() not in KEYWORDS] if words[-1] in "{," else []
    elif words[-1] in ("=", "!="):
        subjects = words[:-1]
    elif words[-1].casefold() in ("(", ",", "|", "and", "or", "not", "¬"):
        return (*schema.names, *_lone_values(prefix, schema))
    else:
        return ()
    name = labels.match(subjects[-1].strip('"'), schema.names) if subjects else None
    return schema.variables[schema.index[name]].values if name else ()


def _lone_values(prefix: str, schema: Schema) -> list[str]:
    """The values that start so and can stand without their variable's name. None until a letter has been typed."""
    if not prefix:
        return []
    values = [value for each in schema.variables for value in each.values if value.casefold().startswith(prefix)]
    uses = Counter(word.casefold() for word in (*schema.names, *values))
    return [value for value in values if uses[value.casefold()] == 1]
