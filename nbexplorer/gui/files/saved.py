"""Where the work is on disk, and how much of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from nbexplorer.core.schema import Schema
from nbexplorer.core.study import Study
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io.project import is_project


@dataclass(frozen=True)
class Saved:
    """Each workspace as it could be opened again, or None if it is nowhere but in the window.

    Trying out settings on a sample or a plain file is not unsaved work, but drawing a network is. Changing a
    project's settings is too, and stays so when the other workspace moves on to other data.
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
        before = self.study or Study(study.data)
        written = replace(before, data=study.data)
        return replace(self, study=written).saving_to(path)

    @property
    def was_changed_elsewhere(self) -> bool:
        return _stamp(self.path) not in (None, self.stamp)

    def differs_from(self, study: Study) -> bool:
        if self.study is None:
            return True
        return not study.data.same_as(self.study.data) or self.needs_project(study)

    def text_differs_from(self, text: TextStudy) -> bool:
        """The typed message does not count: it is a passing question, like the current query."""
        if self.text is None or text.corpus is not self.text.corpus:
            return True
        return self.text_is_from_project and replace(text, message=self.text.message) != self.text

    def needs_project(self, study: Study) -> bool:
        """Return whether something has changed that a CSV file can't hold."""
        saved = self.study or Study(study.data)
        if self.study_is_from_project and _choices_of(study) != _choices_of(saved):
            return True
        if study.kept != saved.kept or _drawing_of(study) != _drawing_of(saved):
            return True
        return _has_reordered_values(saved.schema, study.schema)


def _choices_of(study: Study) -> object:
    return study.settings, study.test_file, study.grouping


def _drawing_of(study: Study) -> object:
    return study.settings.arcs, study.settings.learn, dict(study.positions)


def _has_reordered_values(before: Schema, after: Schema) -> bool:
    for was, now in zip(before.variables, after.variables, strict=False):
        if now.name == was.name and now.values != was.values and set(now.values) == set(was.values):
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
