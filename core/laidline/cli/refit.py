"""`python -m laidline.cli.refit`: for maintainers, so not among the commands."""

from laidline.cli.output import progress_bars
from laidline.workflows.shipped import rebuild

if __name__ == "__main__":
    with progress_bars() as progress:
        rebuild(progress)
