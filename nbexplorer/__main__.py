import sys

from nbexplorer.cli import main

sys.exit(main())
