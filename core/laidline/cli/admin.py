"""Commands that keep a workspace safe."""

from pathlib import Path

import typer

from laidline.cli import options as o
from laidline.cli import output

app = typer.Typer()


@app.command()
def backup(file: Path, workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """Verify the workspace and write it to one .zip file. The server may keep running."""
    from laidline.workflows.admin import backups

    with output.progress_bars() as progress:
        made = backups.back_up_folder(workspace, file, progress)
    for note in made.notes:
        output.warn(note)
    if as_json:
        output.emit({"file": str(file), "files": made.files, "linked": made.linked})
    else:
        output.say(f"Backed up {made.files:,} files to {file}.")


@app.command()
def restore(file: Path, workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """Fill a new or empty workspace from a backup."""
    from laidline.workflows.admin import backups

    with output.progress_bars() as progress:
        files = backups.restore_folder(workspace, file, progress)
    if as_json:
        output.emit({"files": files})
    else:
        output.say(f"Restored {files:,} files.")


@app.command()
def check(workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """Verify hashes and rows, rebuild what can be derived, and name what cannot."""
    from laidline.workflows.admin import health_check

    with output.progress_bars() as progress:
        found = health_check.check(o.context(workspace), progress)
    for line in found.lines:
        output.warn(line)
    if as_json:
        output.emit({"ok": not found.problems, **vars(found)})
    else:
        output.say(found.summary)
    raise typer.Exit(1 if found.problems else 0)
