"""Check that a bundle works with no Python on the path. Usage: python packaging/check.py PROGRAM

Each command needs something that PyInstaller could miss: a grammar, a compiled library, a second process or Qt.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import pyreadstat
import xlsxwriter

CASES = pd.DataFrame({"Wet": ["yes", "yes", "no", "no", "no"], "Sky": ["rain", "sun", "sun", "sun", "rain"]})
QUERY, ANSWER = "P(Wet=yes | Sky=sun)", "1/3"
VARIABLES = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
VARIABLES |= {"PATH": "", "QT_QPA_PLATFORM": "offscreen"}


def write_inputs(folder: Path) -> None:
    CASES.to_csv(folder / "cases.csv", index=False)
    CASES.to_parquet(folder / "cases.parquet")
    large = pd.concat([CASES] * 20_000, ignore_index=True)  # so that pyarrow splits it, and reads its numbers
    large.assign(Mass=large.index * 0.37)[["Mass", *CASES]].to_csv(folder / "large.csv", index=False)
    pyreadstat.write_sav(CASES, str(folder / "cases.sav"))
    pyreadstat.write_dta(CASES, str(folder / "cases.dta"))
    with xlsxwriter.Workbook(folder / "cases.xlsx") as book:
        sheet = book.add_worksheet()
        for at, name in enumerate(CASES):
            sheet.write_column(0, at, [name, *CASES[name]])
    (folder / "corpus.csv").write_text("label,text\nspam,win a free prize\nham,see you at lunch\n", "utf-8")


def check_window(program: Path) -> None:
    """The window, opened off screen, must stay up and raise nothing."""
    with subprocess.Popen([program], env=VARIABLES, stderr=subprocess.PIPE, encoding="utf-8") as window:
        time.sleep(15)
        is_up = window.poll() is None
        window.kill()
        errors = window.communicate()[1]
    if not is_up or "Traceback" in errors:
        sys.exit(f"Failed: the window\n{errors}")
    print("Passed: the window")


def check_commands(program: Path, folder: Path) -> None:
    def run(*arguments: str, expected: str = "") -> None:
        done = subprocess.run([program, *arguments], cwd=folder, env=VARIABLES, capture_output=True, encoding="utf-8")
        if done.returncode != 0 or expected not in done.stdout:
            sys.exit(f"Failed: {' '.join(arguments)}\n{done.stdout}{done.stderr}")
        print("Passed:", *arguments)

    write_inputs(folder)
    for ending in ("csv", "parquet", "xlsx", "sav", "dta"):
        run("query", f"cases.{ending}", QUERY, expected=ANSWER)
    run("query", "large.csv", QUERY, expected=ANSWER)
    run("export", "cases.csv", "counts", "-o", "counts.xlsx")
    run("query", "counts.xlsx", QUERY, expected=ANSWER)
    run("groups", "cases.csv", "Wet=yes", "Sky=sun")
    run("exercises", "cases.csv", QUERY, "--students", "2", "-o", "sheets.pdf")
    run("classify", "corpus.csv", "free prize", expected="spam")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check_commands(Path(sys.argv[1]).resolve(), Path(scratch))
    check_window(Path(sys.argv[1]).resolve())
