"""What a bundle's build decides, as far as that can be tried without building one."""

import ast
import runpy
import subprocess
import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def script(name):
    return runpy.run_path(str(ROOT / "packaging" / name))


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            if node.module in ("PySide6", "pyarrow", "scipy"):  # of which a bundle has some parts, and not others
                yield from (name for each in node.names if find_spec(name := f"{node.module}.{each.name}"))


@pytest.mark.slow
def test_all_that_the_program_imports_loads_without_what_a_bundle_leaves_out():
    sources = [
        path for path in (ROOT / "nbexplorer").rglob("*.py") if "sklearn" not in path.relative_to(ROOT).as_posix()
    ]
    needed = sorted({name for path in sources for name in imported_by(path) if not name.startswith("nbexplorer")})
    left_out = script("unused.py")["MODULES"]
    assert "scipy.special" in needed
    code = f"import sys; sys.modules.update(dict.fromkeys({left_out})); import {', '.join(needed)}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_each_crate_in_calamine_has_its_licence():
    text = script("notices.py")["crates"](metadata.distribution("python-calamine"))
    for part in ("  quick-xml ", "Copyright (c) 2016 Johann Tuffe", "UNICODE LICENSE V3", "CONDITIONS FOR USE"):
        assert part in text
