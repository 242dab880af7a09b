"""The commands, gathered. Each imports its workflow when it runs, so that `--help` is quick."""

import gc
import sys

import typer

from laidline.cli import collection, compare, judge, keeping, learn, serve, verdicts
from laidline.errors import LaidlineError

app = typer.Typer(
    help="Compare the surface texture of historic papers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (
    serve.app,
    collection.app,
    verdicts.app,
    compare.app,
    learn.app,
    judge.app,
    keeping.app,
):
    app.add_typer(commands)


def main() -> None:
    from laidline.cli import output

    gc.set_threshold(50_000)  # the default spends a third of a second on importing PyTorch
    try:
        app()
    except LaidlineError as error:
        output.fail(str(error), as_json="--json" in sys.argv)


if __name__ == "__main__":
    main()
