"""Every writer, on a disk with too little room. A limit on the size of files makes the system refuse the bytes."""

import errno
import os
import subprocess
import sys

import pytest

from nbexplorer.core.basics.errors import InputError
from nbexplorer.io import files
from nbexplorer.io.samples import samples

needs_limits = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on the size of a file")

# The limit holds for a whole process, so this has its own. Each writer is stopped at its start, middle and end.
_PROGRAM = """
import gc, resource, sys, zipfile
from functools import partial
from pathlib import Path

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.study.state import Study
from nbexplorer.io import export, files, networks, project
from tests.networks import BURGLARY
from tests.tables import random_table

table = random_table(variables=9, rows=300)
writers = {ending: partial(export.save, export.counts_sheet(table)) for ending in export.FORMATS}
writers[".nbx"] = partial(project.save, project.Project(Study.of(table)))
writers[".bif"] = partial(networks.write_network, BURGLARY)
writers[".pdf"] = lambda path: files.write_all({path: bytes(20_000)})  # as every PDF, quiz and picture is written
folder, temporary = map(Path, sys.argv[1:])
unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
for ending, write in writers.items():
    write(path := folder / f"old{ending}")
    size = path.stat().st_size
    if ending == ".xlsx":  # its largest file is a temporary one
        with zipfile.ZipFile(path) as book:
            size = max(member.file_size for member in book.infolist())
    path.write_text("old")
    for room in (0, 40, size // 2, size - 30):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, unlimited[1]))
        try:
            write(path)
        except InputError as error:
            assert str(error).startswith(f"Can't write {path}: File too large"), error
            assert (str(temporary) in str(error)) == (ending == ".xlsx"), error
        else:
            raise AssertionError(f"{ending} fitted in {room} bytes")
        gc.collect()
        resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
        assert (path.read_text(), list(folder.iterdir()), list(temporary.iterdir())) == ("old", [path], [])
    path.unlink()
"""


@pytest.mark.slow
@needs_limits
def test_each_writer_says_why_it_failed_keeps_the_old_file_and_leaves_nothing(tmp_path):
    folder, temporary = tmp_path / "out", tmp_path / "temporary"
    folder.mkdir()
    temporary.mkdir()
    done = subprocess.run(
        [sys.executable, "-W", "error::ResourceWarning", "-c", _PROGRAM, folder, temporary],
        env={**os.environ, "TMPDIR": str(temporary)},
        capture_output=True,
        text=True,
    )
    assert done.stderr == ""
    assert done.returncode == 0


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_standard_output_gets_one_line():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "nbexplorer", "export", samples()["spam"].path, "counts"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "No space left on device" in line


@pytest.mark.parametrize("full_at", ["first", "second"])
def test_no_file_of_a_set_is_replaced_if_the_disk_refuses_one_late(tmp_path, monkeypatch, full_at):
    contents = {"first": b"1", "second": b"22"}
    for name in contents:
        (tmp_path / name).write_text("old")

    def fsync(descriptor):
        if os.fstat(descriptor).st_size == len(contents[full_at]):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match=f"{full_at}: No space"):
        files.write_all({tmp_path / name: each for name, each in contents.items()})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(contents, "old")
