"""Telling a project by its name, and writing a file so that it is either the new one, whole, or still the old one."""

import errno
import os
import shutil
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeGuard

from nbexplorer.core.basics.errors import InputError

_LOCKS_OPEN_FILES = sys.platform == "win32"


def cause(error: OSError, path: Path) -> str:
    """Return why `path` can't be read or written. Windows reports a file that is in use as one that is forbidden."""
    if _LOCKS_OPEN_FILES and isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113 (never raises)
        return "it is open in Excel or another program, or you have no permission. Close it there and try again"
    return error.strerror or str(error)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once everything is on disk."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        if target.exists() and not os.access(target, os.W_OK):  # a rename would not notice
            raise OSError(errno.EROFS, "The file is read-only")
        with draft.open("xb") as stream:
            yield stream
            if not stream.closed:
                _put_on_disk(stream)
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Can't write {path}: {cause(error, target)}. Nothing was changed.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_all(files: Mapping[Path, bytes]) -> None:
    """Write several files. None takes the place of an old one until all have been written."""
    with ExitStack() as drafts:
        for path, contents in files.items():
            stream = drafts.enter_context(replacing(path))
            stream.write(contents)
            _put_on_disk(stream)
            stream.close()  # a file for each student may be more than can be open at once


def _put_on_disk(stream: BinaryIO) -> None:
    """A network drive may say only now that it is full."""
    stream.flush()
    os.fsync(stream.fileno())


def check_target(target: Path | None, *sources: Path | None) -> None:
    """Raise InputError if writing `target` would replace one of the `sources`, under any of its names."""
    if target and any(source and _is_part_of(target, source) for source in sources):
        raise InputError(f"{target} is a file being read, and writing would replace your data. Choose another name.")


def _is_part_of(target: Path, source: Path) -> bool:
    try:
        if source.is_dir():  # a corpus, whose documents are the files in its sub-folders
            return target.is_file() and any(folder.samefile(source) for folder in target.resolve().parent.parents)
        return target.samefile(source)
    except OSError:  # one of them does not exist, so nothing would be replaced
        return False


SUFFIX = ".nbx"


def is_project(path: object) -> TypeGuard[Path]:
    return isinstance(path, Path) and path.suffix.lower() == SUFFIX
