"""Show or choose the device that the networks run on."""

from typing import Annotated

import typer

from laidline import device
from laidline.cli import options as o
from laidline.cli import output

app = typer.Typer()


@app.command("device")
def show_or_choose(
    name: Annotated[
        str | None, typer.Argument(help="auto, cpu, cuda, cuda:1 or mps. It is kept.")
    ] = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Show or choose what the networks run on, for all workspaces on this computer."""
    if name is not None:
        device.choose(name.lower())
    choices = device.choices()
    in_use = str(device.best_device())
    chosen = device.chosen()
    if as_json:
        output.emit(
            {"chosen": chosen, "in_use": in_use, "choices": [*choices], "note": device.notice()}
        )
        return
    rows = [("chosen" if each == chosen else "", each, words) for each, words in choices.items()]
    output.table(["", "device", "what it is"], rows)
    output.say(f"Laidline is using {choices[in_use]}.")
