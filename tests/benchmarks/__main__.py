"""python -m tests.benchmarks [GROUP...]: nbexplorer beside its peers, as ratios of medians from one run."""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks import counts, scaling, text, window

GROUPS = {"counts": counts.run, "window": window.run, "text": text.run, "scaling": scaling.run}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
print("| Work | nbexplorer | Beside | Ratio | Aim | Met |\n|---|--:|---|--:|--:|---|")
with tempfile.TemporaryDirectory() as folder:
    for name in parser.parse_args().groups or GROUPS:
        for line in GROUPS[name](Path(folder)):
            print(line, flush=True)
