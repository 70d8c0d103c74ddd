"""Taking in a test file, and reading its cases in the variables that the table has now."""

from pathlib import Path
from tempfile import TemporaryDirectory

from nbexplorer.core import limits
from nbexplorer.core.errors import InputError
from nbexplorer.core.held_out import HeldOutFile
from nbexplorer.core.insight.validation import labelled_cases
from nbexplorer.core.models import Models
from nbexplorer.core.table import CountTable
from nbexplorer.io.reading import ReadOptions
from nbexplorer.io.scoring import read_test_cases


def take_in(path: Path, options: ReadOptions, models: Models) -> HeldOutFile:
    """Raises InputError for a file that the models can't be tested on."""
    try:
        limits.check(
            path.stat().st_size,
            limits.TEST_FILE_BYTES,
            "bytes in a test file",
            "The command line takes larger ones, with --test.",
        )
        labelled_cases(models, read_test_cases(models, path, options)[0])
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror or error}.") from error
    return HeldOutFile(path.name, content, options.header, options.encoding, options.missing, options.ignore_missing)


def cases_in(file: HeldOutFile, models: Models) -> tuple[CountTable, list[str]]:
    """The cases, and notices on what was guessed or skipped."""
    options = ReadOptions(
        header=file.header, encoding=file.encoding, missing=file.missing, ignore_missing=file.ignore_missing
    )
    try:
        with TemporaryDirectory() as folder:  # the readers of some formats take only a path
            path = Path(folder, Path(file.name).name)
            path.write_bytes(file.content)
            return read_test_cases(models, path, options)
    except OSError as error:
        raise InputError(f"Can't make a temporary copy of {file.name}: {error.strerror or error}.") from error
