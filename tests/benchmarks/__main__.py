"""python -m tests.benchmarks [GROUP...]: nbexplorer beside its peers, as ratios of medians from one run."""

import argparse
import compileall
import tempfile
from pathlib import Path

import nbexplorer
from tests.benchmarks import (
    counts,
    em,
    exports,
    learning,
    methods,
    networks,
    reading,
    sampling,
    scaling,
    scoring,
    text,
    views,
    window,
)

GROUPS = {
    "reading": reading.run,
    "counts": counts.run,
    "scoring": scoring.run,
    "exports": exports.run,
    "learning": learning.run,
    "em": em.run,
    "networks": networks.run,
    "sampling": sampling.run,
    "window": window.run,
    "views": views.run,
    "text": text.run,
    "scaling": scaling.run,
    "methods": methods.run,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
compileall.compile_dir(Path(nbexplorer.__file__).parent, quiet=1)  # as pip has done for the peers
print("| Work | nbexplorer | Beside | Ratio |\n|---|--:|---|--:|")
with tempfile.TemporaryDirectory() as folder:
    for name in parser.parse_args().groups or GROUPS:
        for line in GROUPS[name](Path(folder)):
            print(line, flush=True)
