"""Check that a bundle works with no Python on the path. Usage: python packaging/check.py PROGRAM

Every command is run, and every kind of file is read, since each may need something that the bundle lacks: a grammar, a
compiled library, a second process or Qt. Then the window is opened, off screen.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import pyreadstat
import xlsxwriter

ROOT = Path(__file__).resolve().parents[1]
CASES = pd.DataFrame({"Wet": ["yes", "yes", "no", "no", "no"], "Sky": ["rain", "sun", "sun", "sun", "rain"]})
QUERY, ANSWER = "P(Wet=yes | Sky=sun)", "1/3"
SPAM, SPAM_QUERY, SPAM_ANSWER = ROOT / "sample_datasets" / "spam.csv", "P(Spam=Y | Free=Y, Caps=N)", "1325/1654"
FONT = b"Inter-Regular"  # which a PDF names if its text is text, and not outlines
VARIABLES = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
VARIABLES |= {"PATH": "", "WINEPATH": "", "QT_QPA_PLATFORM": "offscreen"}


class Bundle:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        self.commands_run: set[str] = set()

    def run(self, *arguments: str | Path, prints: str = "", writes: bytes = b"") -> str:
        """`writes` is what the file that is named last must then hold."""
        done = subprocess.run(
            [self.program, *arguments], cwd=self.folder, env=VARIABLES, capture_output=True, encoding="utf-8"
        )
        line = " ".join(map(str, arguments))
        if done.returncode != 0 or prints not in done.stdout or "Traceback" in done.stderr:
            sys.exit(f"Failed: {line}\nWanted: {prints}\n{done.stdout}{done.stderr}")
        if writes and writes not in (self.folder / arguments[-1]).read_bytes():
            sys.exit(f"Failed: {line}\nThe file does not hold {writes}.")
        print("Passed:", line, flush=True)
        self.commands_run.add(str(arguments[0]))
        return done.stdout


def write_inputs(folder: Path) -> None:
    for name in ("cases.csv", "cases.csv.gz", "données 調査.csv"):
        CASES.to_csv(folder / name, index=False)
    CASES.to_parquet(folder / "cases.parquet")
    large = pd.concat([CASES] * 20_000, ignore_index=True)  # so that pyarrow splits it, and reads its numbers
    large.assign(Mass=large.index * 0.37)[["Mass", *CASES]].to_csv(folder / "large.csv", index=False)
    pyreadstat.write_sav(CASES, str(folder / "cases.sav"))
    pyreadstat.write_dta(CASES, str(folder / "cases.dta"))
    with xlsxwriter.Workbook(folder / "cases.xlsx") as book:
        sheet = book.add_worksheet()
        for at, name in enumerate(CASES):
            sheet.write_column(0, at, [name, *CASES[name]])
    heading = "@relation weather\n@attribute Wet {yes,no}\n@attribute Sky {rain,sun}\n@data\n"
    (folder / "cases.arff").write_text(heading + CASES.to_csv(index=False, header=False, lineterminator="\n"), "utf-8")
    (folder / "corpus.csv").write_text("label,text\nspam,win a free prize\nham,see you at lunch\n", "utf-8")
    (folder / "answers.csv").write_text("Sheet,Q1\n1,0.5\n2,0.25\n", "utf-8")


def check_files(bundle: Bundle) -> None:
    tables = [f"cases.{ending}" for ending in ("csv", "csv.gz", "parquet", "xlsx", "sav", "dta", "arff")]
    for name in (*tables, "large.csv", "données 調査.csv"):
        bundle.run("query", name, QUERY, prints=ANSWER)
    bundle.run("export", "cases.csv", "counts", "-o", "counts.xlsx")
    bundle.run("query", "counts.xlsx", QUERY, prints=ANSWER)
    for ending in ("bif", "xmlbif", "xdsl", "net"):
        bundle.run("export", ROOT / "sample_datasets" / "sprinkler.bif", "network", "-o", f"network.{ending}")
        bundle.run("query", f"network.{ending}", "P(Sprinkler=on)", prints="0.3")
    for version in (1, 2, 3):
        bundle.run("export", ROOT / "tests" / "io" / "projects" / f"version-{version}.nbx", "counts", prints="Zürich")


def check_commands(bundle: Bundle) -> None:
    bundle.run("query", SPAM, SPAM_QUERY, "--explain", "--interval", "0.95", prints=SPAM_ANSWER)
    bundle.run("query", "large.csv", "P(Wet | Mass=3)", "--class", "Wet", "--gaussian", "Mass", prints="yes")
    bundle.run("check", SPAM, SPAM_QUERY, "0.8011", prints="Right.")
    bundle.run("simulate", SPAM, SPAM_QUERY, "--size", "500", prints="0.8011")
    bundle.run("score", SPAM, SPAM, "--learn", "tan", "--json", prints='"network:Y"')
    bundle.run("crosstab", SPAM, "Free", "Spam", prints="47")
    bundle.run("groups", SPAM, "Spam=Y", "Free=Y", prints="0.9615")
    bundle.run("export", SPAM, "parameters", "--hidden", "Type=2", prints="Type")
    bundle.run("export", SPAM, "report", "-o", "report.pdf", writes=FONT)
    bundle.run("classify", "corpus.csv", "free prize", prints="spam")
    sheets = SPAM, SPAM_QUERY, "--students", "2"
    bundle.run("exercises", *sheets, "-o", "sheets.pdf", writes=FONT)
    bundle.run("mark", *sheets, "--answers", "answers.csv", "-o", "slips.png", writes=b"\x89PNG")
    listed = set(re.findall(r"^  nbexplorer (\w+)", bundle.run("--help", prints="  nbexplorer query"), re.MULTILINE))
    if untried := listed - bundle.commands_run:
        sys.exit(f"Failed: this check has no line for {', '.join(untried)}.")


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


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        built = Bundle(Path(sys.argv[1]).resolve(), Path(scratch))
        write_inputs(built.folder)
        check_files(built)
        check_commands(built)
    check_window(built.program)
