"""From typed text to a query, with each mistake located."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken
from lark.exceptions import VisitError

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import QueryError
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.query.builder import Builder, span
from nbexplorer.core.query.syntax import Events, Query

_EXPECTED = {
    "WORD": "a name or a value",
    "_EQUALS": "“=” and a value",
    "_INDEPENDENT": "“⊥”",
    "LPAR": "“(”",
    "LBRACE": "“{”",
    "COMMA": "a comma",
    "RBRACE": "“}”",
    "RPAR": "“)”",
    "_IN": "“in”",
}
_PROBABILITY = re.compile(r"\s*(argmax|top\s+\S+)?\s*P\s*\(", re.IGNORECASE)
_INDEPENDENCE_SIGN = re.compile(r"[⊥⟂⫫]|_\|_")
_FORMS = "A query looks like P(A=x | B=y), argmax P(A | B=y), top 3 P(A) or A ⊥ B | C."
_QUOTE_HINT = "Names and values with spaces or signs go in quotes."


def parse(text: str, schema: Schema) -> Query:
    """The query that `text` means, in the table's own spelling."""
    is_independence = _INDEPENDENCE_SIGN.search(text) and not _PROBABILITY.match(text)
    query: Query = _parse(text, schema, "independence" if is_independence else "query")
    return query


def parse_events(text: str, schema: Schema) -> Events:
    """Evidence on its own: what a query has after the bar."""
    events: Events = _parse(text, schema, "evidence")
    return events


@cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", start=["query", "independence", "evidence"])


def _parse(text: str, schema: Schema, start: str) -> Any:
    limits.check(len(text), limits.QUERY_LENGTH, "characters in the query")
    parser = _parser().parse_interactive(text, start)
    depth = -1 if start == "query" else 0  # the brackets of P(…) are no level
    try:
        for token in parser.iter_parse():
            depth += {"LPAR": 1, "RPAR": -1}.get(token.type, 0)
            limits.check(depth, limits.QUERY_DEPTH, "levels of brackets")
        tree = parser.feed_eof()  # type: ignore[no-untyped-call]
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        problem = "This quote is never closed." if text[at] in "\"'“" else f"Unexpected “{text[at]}”. {_QUOTE_HINT}"
        raise QueryError(problem, at, at + 1) from None
    except UnexpectedToken as error:
        raise _unexpected(error.token, set(error.accepts or error.expected), text) from None
    try:
        return Builder(schema).transform(tree)
    except VisitError as error:
        raise error.orig_exc from None


def _unexpected(token: Token, accepted: set[str], text: str) -> QueryError:
    start, end = (len(text.rstrip()), len(text)) if token.type == "$END" else span(token)
    if "_P" in accepted or token.type == "_INDEPENDENT":
        return QueryError(_FORMS, start, end)
    if accepted <= {"$END", "<END-OF-FILE>"}:
        return QueryError(
            "A query ends at its last bracket. Leave out what follows: the answer is worked out.", start, end
        )
    wanted = [words for name, words in _EXPECTED.items() if name in accepted]
    if accepted & {"WORD", "_EQUALS"}:  # the other possibilities would only distract
        wanted = wanted[:1]
    if token.type == "$END":
        return QueryError(f"The query stops early: expected {labels.listing(wanted, 'or')}.", start, end)
    hint = f" {_QUOTE_HINT}" if token.type in ("WORD", "COMPARISON", "PARITY") else ""
    return QueryError(f"Expected {labels.listing(wanted, 'or')}, not “{token[:40]}”.{hint}", start, end)
