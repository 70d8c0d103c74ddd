"""Network files on disk: their bytes, and which format's module gets them."""

import codecs
import gzip
from pathlib import Path

from nbexplorer.core.basics import budget, labels, limits
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.io.cells.dialect import check_is_text, decoding
from nbexplorer.io.cells.streams import as_read_error, open_stream
from nbexplorer.io.files import replacing
from nbexplorer.io.networks import bif, net, xdsl, xmlbif
from nbexplorer.io.networks.builder import build
from nbexplorer.io.networks.description import Description, quoted
from nbexplorer.io.networks.formats import FORMATS, NetworkFile, Positions, format_of
from nbexplorer.io.networks.outline import outline_of
from nbexplorer.io.networks.parsing import parse_xml

_TEXT_READERS = {"BIF": bif.read, "NET": net.read}
_XML_READERS = {"bif": xmlbif.read, "smile": xdsl.read}  # by the root element, since either may be named .xml
_BEFORE_TEXT = b" \t\r\n\0" + codecs.BOM_UTF8 + codecs.BOM_UTF16
_WRITERS = {
    "BIF": (bif.NAMING, bif.write),
    "NET": (net.NAMING, net.write),
    "XDSL": (xdsl.NAMING, xdsl.write),
    "XMLBIF": (xmlbif.NAMING, xmlbif.write),
}
_SECONDS_PER_STATEMENT = 70e-6  # a labelled row or the like, or an XML element


def read(path: Path, encoding: str | None) -> NetworkFile:
    return build(_describe(path, encoding))


def write(network: GivenNetwork, path: Path, positions: Positions) -> list[str]:
    format_name = _format_name(path)
    naming, to_text = _WRITERS[format_name]
    outline = outline_of(network, positions, path.name.partition(".")[0], naming)
    content = to_text(outline).encode()
    with replacing(path) as stream:
        stream.write(gzip.compress(content, mtime=0) if path.suffix.lower() == ".gz" else content)
    notices = []
    if outline.changes:
        changes = labels.listing(outline.changes)
        notices.append(
            f"Changed the names that {format_name} can't hold: {changes}. "
            "They come back when the file is opened here. XMLBIF keeps them for every program."
        )
    if format_name == "XDSL" and (caution := xdsl.caution(outline)):
        notices.append(caution)
    try:
        _check_size(content)
    except LimitError as error:
        notices.append(f"The file was written, but is too large to be opened here again. {error}")
    return notices


def _format_name(path: Path) -> str:
    format_name = format_of(path)
    if format_name is None:
        raise InputError(f"The name of a network file ends in {labels.listing(list(FORMATS), 'or')}: “{path.name}”.")
    return format_name


def _describe(path: Path, encoding: str | None) -> Description:
    format_name = _format_name(path)
    content = _bytes_in(path)
    _check_size(content)
    if not content.strip():
        raise InputError(f"There is no network here: “{path}” is empty.")
    if format_name in _TEXT_READERS and not _is_xml(content):
        return _TEXT_READERS[format_name](_decoded(content, path, encoding))
    root = parse_xml(_decoded(content, path, encoding) if encoding else content)  # XML states its own encoding
    if root.tag not in _XML_READERS:
        raise InputError(f"“{path}” is XML, but not an XMLBIF or XDSL network: its top element is {quoted(root.tag)}.")
    return _XML_READERS[root.tag](root)


def _bytes_in(path: Path) -> bytes:
    """The file's bytes, unpacked, up to just past the limit."""
    with as_read_error(path):
        stream, _ = open_stream(path, "utf-8", limits.GZIP_BYTES)
        with stream:
            return stream.buffer.read(limits.NETWORK_FILE_BYTES + 1)


def _is_xml(content: bytes) -> bool:
    """Whatever the file's ending: Weka saves XMLBIF as .bif. Neither BIF nor NET can begin with “<”."""
    return content.lstrip(_BEFORE_TEXT).startswith(b"<")


def _check_size(content: bytes) -> None:
    """Refuse an enormous file before it is parsed, which takes far longer than counting its punctuation."""
    limits.check(len(content), limits.NETWORK_FILE_BYTES, "bytes in a network file")
    if _is_xml(content):
        statements = content.count(b"<") - content.count(b"</")
    else:
        statements = max(content.count(mark) for mark in (b";", b"}", b"("))
    budget.check("The network file has too many rows or elements to read.", seconds=statements * _SECONDS_PER_STATEMENT)


def _decoded(content: bytes, path: Path, encoding: str | None) -> str:
    with decoding(f"“{path}”", encoding) as codec:
        text = content.decode(codec)
    check_is_text(text, f"“{path}”")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
