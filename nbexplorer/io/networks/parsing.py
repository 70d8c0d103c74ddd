"""Text and XML into trees, with errors that say where a file is damaged."""

from functools import cache
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.networks.description import quoted
from nbexplorer.io.tables import ReadError


def parse_text(text: str, format_name: str) -> Tree[Token]:
    """The tree of a file in the format "BIF" or "NET"."""
    try:
        return _parser(format_name).parse(text)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise InputError(f"This {format_name} file is cut short: it ends in the middle of a block.") from None
        start = error.pos_in_stream or 0
        found = quoted(text[start : start + 100].partition("\n")[0])
        raise InputError(f"This is not valid {format_name}: {found} on line {error.line} is out of place.") from None


def texts_of(tree: Tree[Token], terminal: str = "TEXT") -> list[str]:
    """The tree's own tokens of one kind."""
    return [child.value for child in tree.children if isinstance(child, Token) and child.type == terminal]


def text_of(tree: Tree[Token]) -> str:
    """The tree's own text, which comments may have cut into several tokens."""
    return " ".join(texts_of(tree)).strip()


def branches(tree: Tree[Token], *rules: str) -> list[Tree[Token]]:
    """The tree's own subtrees for these rules of the grammar."""
    return [child for child in tree.children if isinstance(child, Tree) and child.data in rules]


def parse_xml(content: bytes | str) -> Element:
    """The root element, with tags and attributes' names in lower case and without namespaces."""
    try:
        root = ElementTree.fromstring(content.lstrip())
    except DefusedXmlException:
        raise InputError("This XML file defines entities, which a network doesn't need. They aren't read.") from None
    except ParseError as error:
        raise ReadError(
            f"This XML file is damaged, or not in the encoding it states: {error}.", "--encoding E"
        ) from None
    except (LookupError, ValueError):
        raise ReadError("The encoding of this XML file has to be named.", "--encoding E") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
        element.attrib = {name.lower(): value for name, value in element.attrib.items()}
    return root


@cache
def _parser(format_name: str) -> Lark:
    grammar = f"{format_name.lower()}.lark"
    return Lark.open(grammar, rel_to=__file__, parser="lalr", lexer_callbacks={"_BLOCK_END": _allow_cancelling})


def _allow_cancelling(token: Token) -> Token:
    progress.report()
    return token
