"""HTML inside XML, as Moodle's and Canvas's files have it."""

import html
import re
from collections.abc import Iterable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from nbexplorer.present.sheet import Sheet

# The platforms look for $$ and \( (mathematics), {…} and [[…]] (filters), @@…@@ and $…$ (links to files), and
# _____ (the answer box). None is recognised across tags, and entities would not hide them from MathJax.
_MARKUP = re.compile(r"[$\\{}\[\]]|@(?=@)|_(?=_)")
# Only the table is styled. A style on each cell would soon use up the length that Canvas allows a question.
_TABLE = '<table border="1" cellpadding="6" style="border-collapse: collapse; margin-bottom: 1em; text-align: right;">'


def escaped(text: str) -> str:
    """Return HTML that shows just this text."""
    return _MARKUP.sub(r"<span>\g<0></span>", html.escape(text, quote=False))


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escaped(text)}</p>" for text in texts if text)


def bold_paragraph(text: str) -> str:
    return f"<p><strong>{escaped(text)}</strong></p>" if text else ""


def lines(texts: Iterable[str]) -> str:
    return f"<p>{'<br>'.join(escaped(text.strip()) for text in texts)}</p>"


def table(sheet: Sheet) -> str:
    head = "".join(f'<th scope="col">{escaped(column.heading)}</th>' for column in sheet.columns)
    rows = ["".join(f"<td>{escaped(column.text(row))}</td>" for column in sheet.columns) for row in range(len(sheet))]
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    caption = f'<caption style="caption-side: top;">{escaped(sheet.title)}</caption>' if sheet.title else ""
    return f"{_TABLE}{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def child(parent: Element, tag: str, text: str | None = None, **attributes: str) -> Element:
    element = ElementTree.SubElement(parent, tag, attributes)
    element.text = text
    return element


def to_bytes(root: Element) -> bytes:
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True))
