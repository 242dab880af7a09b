"""The commands, gathered. Each imports its workflow when it runs, so that `--help` is quick."""

import gc
import io
import pkgutil
import sys
from importlib import import_module

import typer

from laidline import cli, device
from laidline.cli.remedies import message
from laidline.errors import LaidlineError

app = typer.Typer(
    help="Compare the surface texture of historic papers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in pkgutil.iter_modules(cli.__path__):
    if module.name not in ("main", "refit"):
        commands = getattr(import_module(f"{cli.__name__}.{module.name}"), "app", None)
        if commands is not None:
            app.add_typer(commands)


def main() -> None:
    """Run the command line, and turn an expected failure into a message."""
    device.share_the_cores()
    from laidline.cli import output

    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(50_000)  # the default spends a third of a second on importing PyTorch
    try:
        # On Windows, Typer would take a note or a name with brackets for a pattern of files.
        app(windows_expand_args=False)
    except LaidlineError as error:
        output.fail(message(error), as_json="--json" in sys.argv)


if __name__ == "__main__":
    main()
