"""Where the work is on disk, and how much of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.study.state import Study
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io.project import is_project

S = TypeVar("S", Study, TextStudy)


@dataclass(frozen=True)
class Saved:
    """Each workspace as it could be opened again, or None if it is nowhere but in the window.

    Whatever a project would store is unsaved work once it differs, except for the passing query or message. Outside
    a project, turning to another model is only a way of asking, too.
    """

    study: Study | None = None
    text: TextStudy | None = None
    study_is_from_project: bool = False
    text_is_from_project: bool = False
    path: Path | None = None  # where Save writes
    stamp: tuple[int, int] | None = None  # that file's time and size when it was read or written

    @classmethod
    def in_project(cls, path: Path, study: Study, text: TextStudy) -> Self:
        return cls(study, text, study_is_from_project=True, text_is_from_project=True).saving_to(path)

    def saving_to(self, path: Path | None) -> Self:
        return replace(self, path=path, stamp=_stamp(path))

    def with_new_counts(self, study: Study | None, path: Path | None) -> Self:
        return replace(self, study=study, study_is_from_project=False).saving_to(path)

    def with_new_text(self, text: TextStudy) -> Self:
        """Save then asks for a file, so that an open project keeps the corpus that it has."""
        saved = replace(self, text=text, text_is_from_project=False)
        return saved.saving_to(None) if is_project(self.path) else saved

    def after_writing(self, path: Path, study: Study, text: TextStudy) -> Self:
        """A project takes everything. A CSV file takes the counts, and leaves the rest as unsaved as it was."""
        if is_project(path):
            return self.in_project(path, study, text)
        return replace(self, study=self._with_data_of(study)).saving_to(path)

    @property
    def was_changed_elsewhere(self) -> bool:
        return _stamp(self.path) not in (None, self.stamp)

    def differs_from(self, study: Study) -> bool:
        if self.study is None:
            return True
        return not study.data.same_as(self.study.data) or self.needs_project(study)

    def text_differs_from(self, text: TextStudy) -> bool:
        return self.text is None or _differ(self.text, text, self.text_is_from_project)

    def needs_project(self, study: Study) -> bool:
        """Return whether something has changed that a CSV file can't hold."""
        if self.study and study.data.has_whole_cases and _has_new_order_or_kind(self.study.schema, study.table):
            return True
        return _differ(self._with_data_of(study), study, self.study_is_from_project)

    def _with_data_of(self, study: Study) -> Study:
        """Return what is saved, as it would be once the study's data alone had been written."""
        saved = self.study or Study.of(study.data)
        names, name = study.schema.names, saved.class_name
        if name not in study.schema.index:  # it was renamed, or else removed
            name = names[saved.schema.index[name] if len(names) == len(saved.schema.names) else -1]
        return replace(saved, data=study.data, settings=replace(saved.settings, class_variable=name))


def _differ(saved: S, now: S, is_project: bool) -> bool:
    """A project stores every field of a study, so the whole of the two is compared."""
    return saved != (now.with_query_of(saved) if is_project else now.with_question_of(saved))


def _has_new_order_or_kind(saved: Schema, table: CountTable) -> bool:
    """Return whether any changed values would come back from a CSV file in another order, or of another kind."""
    unchanged = set(saved.variables)
    for variable, codes in zip(table.variables, table.columns, strict=True):
        if variable in unchanged:
            continue
        if variable.ranges:
            in_order = list(variable.ranges) == sorted(variable.ranges)
        else:  # as they first appear, and then those that no row has
            used, first_rows = np.unique(codes[codes != ABSENT], return_index=True)
            in_order = np.array_equal(used[np.argsort(first_rows)], np.arange(len(used)))
        if variable.stated_kind or not in_order:
            return True
    return False


def _stamp(path: Path | None) -> tuple[int, int] | None:
    if path is None:
        return None
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
