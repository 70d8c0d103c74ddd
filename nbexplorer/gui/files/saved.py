"""Where the work is on disk, and how much of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from nbexplorer.core.study import Study
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io.project import is_project


@dataclass(frozen=True)
class Saved:
    study: Study | None = None  # as it could be opened again; None if it is nowhere but in the window
    path: Path | None = None  # where Save writes
    stamp: tuple[int, int] | None = None
    text: TextStudy | None = None

    @classmethod
    def at(cls, path: Path | None, study: Study | None, text: TextStudy | None) -> Self:
        return cls(study, path, _stamp(path), text)

    def after_writing(self, path: Path, study: Study, text: TextStudy) -> Self:
        """A CSV file takes the counts, and leaves the rest as unsaved as it was."""
        if is_project(path):
            return self.at(path, study, text)
        return self.at(path, replace(study, kept=self.study.kept if self.study else ()), self.text)

    @property
    def was_changed_elsewhere(self) -> bool:
        return _stamp(self.path) not in (None, self.stamp)

    def differs_from(self, study: Study) -> bool:
        return not self.study or not study.table.same_as(self.study.table) or self.needs_project(study)

    def text_differs_from(self, text: TextStudy) -> bool:
        """The typed message is a passing question, like the current query."""
        if self.text is None or text.corpus is not self.text.corpus:
            return True
        return is_project(self.path) and replace(text, message=self.text.message) != self.text

    def needs_project(self, study: Study) -> bool:
        """Whether something has changed that a CSV file can't hold. Trying out settings is work only in a project."""
        if self.study is None:
            return bool(study.kept)
        pairs = zip(study.table.variables, self.study.table.variables, strict=False)
        reordered = any(
            now != was and sorted(now.values) == sorted(was.values) and now.name == was.name for now, was in pairs
        )
        return (
            reordered
            or study.kept != self.study.kept
            or (is_project(self.path) and study.settings != self.study.settings)
        )


def _stamp(path: Path | None) -> tuple[int, int] | None:
    try:
        return None if path is None else (path.stat().st_mtime_ns, path.stat().st_size)
    except OSError:
        return None
