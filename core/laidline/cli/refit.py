"""`python -m laidline.cli.refit [relief]`: for maintainers, so not among the commands."""

import sys

from laidline.cli.output import progress_bars
from laidline.workflows.teach import shipped

if __name__ == "__main__":
    with progress_bars() as progress:
        shipped.rebuild_relief(progress)
        if "relief" not in sys.argv[1:]:
            shipped.rebuild_triplet(progress)
