"""What the bundle's programs run: the command line, the window alone, or the reader of SPSS and Stata files."""

import sys
from pathlib import Path

from nbexplorer import cli
from nbexplorer.io.cells import readstat_process

if sys.argv[1:2] == [readstat_process.BUNDLE_FLAG]:
    readstat_process.main(*sys.argv[2:])
elif Path(sys.executable).stem == "nbexplorer-window":
    sys.exit(cli.window_main())
else:
    sys.exit(cli.main())
