"""Saving and opening a project, section by section. `__init__` describes the format. Opening runs nothing.

To add an optional section, give it a module with `to_record` and `from_record`, as `origin` has, a field in
`Project`, and a line in each of `save` and `_from_record`. A project without the section reads as None.
"""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.table import Data
from nbexplorer.core.study.assignment_plan import ExportedSheets
from nbexplorer.core.study.state import Study
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io.files import cause
from nbexplorer.io.project import (
    assignment,
    documents,
    members,
    origin,
    probabilities,
    settings,
    study,
    table,
    text,
    upgrades,
)
from nbexplorer.io.project.origin import Origin
from nbexplorer.io.project.records import Record, check, optional, required
from nbexplorer.io.project.text import TextPart

VERSION = 3
_FORMAT = "nbexplorer project"
_EXPORTED = "exported/"  # the folder for the data of an assignment's exported sheets
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_CONTENT_ERRORS = (ValueError, LookupError, TypeError, OverflowError)


@dataclass(frozen=True)
class Project:
    study: Study
    title: str = ""
    note: str = ""
    origin: Origin | None = None
    text: TextPart | None = None
    in_text: bool = False  # whether it opens in the Text workspace
    in_practice: bool = False  # whether it opens with its answers hidden
    is_choosing: bool = False  # a recovery copy can't wait for automatic choices that are being made again


def save(project: Project, path: Path) -> None:
    record: Record = {
        "format": _FORMAT,
        "version": VERSION,
        "title": project.title,
        "note": project.note,
        "workspace": "text" if project.in_text else "counts",
        "study": study.to_record(project.study),
    }
    data_section, contents = _packed(project.study.data)
    record.update(data_section)
    if project.study.assignment and (sheets := project.study.assignment.exported):
        data_section, data_members = _packed(sheets.data)
        record["exported"] = {
            **data_section,
            "settings": settings.to_record(sheets.settings, sheets.data),
            "assignment": assignment.to_record(sheets.plan),
        }
        contents.update({_EXPORTED + name: pieces for name, pieces in data_members.items()})
    if project.in_practice:
        record["practice"] = True
    if project.is_choosing:
        record["choosing"] = True
    if project.origin:
        record["origin"] = origin.to_record(project.origin)
    if project.text:
        record["text"], corpus_members = documents.pack(text.to_record(project.text))
        contents.update(corpus_members)
    # A title can hold a file name's undecodable bytes, which become "?".
    index = json.dumps(record, indent=1, ensure_ascii=False).encode(errors="replace")
    members.write({members.INDEX: [index], **contents}, path)


def load(path: Path) -> Project:
    try:
        contents = members.read(path)
        record = json.loads(contents[members.INDEX])
        check(required(record, "format", str) == _FORMAT, "format")
        version = required(record, "version", int)
        if version > VERSION:
            raise LimitError(
                f"{path.name} was saved by a newer nbexplorer, in format {version}; "
                f"this one reads up to format {VERSION}. Update nbexplorer to open it."
            )
        if version > 1 and (packed := optional(record, "text", dict)):  # version 1 has the documents in the JSON
            record["text"] = documents.unpack(packed, contents)
        if version == VERSION:
            return _from_record(record, contents, path.parent)
        old = _from_record(upgrades.upgraded_record(record, version), contents, path.parent)
        return replace(
            old, study=upgrades.upgraded_study(old.study), text=old.text and upgrades.upgraded_text(old.text)
        )
    except OSError as error:
        raise InputError(f"Can't read {path}: {cause(error, path)}.") from error
    except LimitError:
        raise
    except (*_ZIP_ERRORS, *_CONTENT_ERRORS) as error:
        raise InputError(f"{path.name} is damaged, or is not an nbexplorer project ({str(error)[:120]}).") from error


def load_text(path: Path) -> TextStudy:
    """Return the Text workspace of the project at `path`, which must have one."""
    part = load(path).text
    if part is None:
        raise InputError(f"{path.name} holds a count table, but no documents of its own.")
    return part.study


def _from_record(record: Record, contents: Mapping[str, bytes], folder: Path) -> Project:
    origin_record = optional(record, "origin", dict)
    text_record = optional(record, "text", dict)
    return Project(
        study=_study_from(record, contents),
        title=required(record, "title", str),
        note=required(record, "note", str),
        origin=None if origin_record is None else origin.from_record(origin_record, folder),
        text=None if text_record is None else text.from_record(text_record),
        in_text=required(record, "workspace", str) == "text",
        in_practice=bool(optional(record, "practice", bool)),
        is_choosing=bool(optional(record, "choosing", bool)),
    )


def _study_from(record: Record, contents: Mapping[str, bytes]) -> Study:
    found = study.from_record(required(record, "study", dict), _data_from(record, contents))
    exported = optional(record, "exported", dict)
    if found.assignment is None or exported is None:
        return found
    own = {name.removeprefix(_EXPORTED): content for name, content in contents.items() if name.startswith(_EXPORTED)}
    data = _data_from(exported, own)
    sheets = ExportedSheets(
        data,
        settings.from_record(required(exported, "settings", dict), data),
        assignment.from_record(required(exported, "assignment", dict)),
    )
    return replace(found, assignment=replace(found.assignment, exported=sheets))


def _packed(data: Data) -> tuple[Record, dict[str, members.Pieces]]:
    """Return the data's section under its key, and its members."""
    if isinstance(data, GivenNetwork):
        return {"probabilities": probabilities.to_record(data)}, probabilities.to_members(data)
    return {"table": table.to_record(data.counts())}, table.to_members(data.counts())


def _data_from(record: Record, contents: Mapping[str, bytes]) -> Data:
    if given := optional(record, "probabilities", dict):
        return probabilities.from_record(given, contents)
    return table.from_record(required(record, "table", dict), contents)
