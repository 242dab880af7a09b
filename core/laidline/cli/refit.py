"""`python -m laidline.cli.refit [relief]`: for maintainers, so not among the commands."""

import sys

from laidline.cli.output import progress_bars
from laidline.workflows.teach.shipped import rebuild

if __name__ == "__main__":
    with progress_bars() as progress:
        rebuild(progress, relief_only="relief" in sys.argv[1:])
