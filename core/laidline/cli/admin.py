"""Commands that keep a workspace safe."""

from pathlib import Path

import typer

from laidline.cli import options as o
from laidline.cli import output

app = typer.Typer()


@app.command()
def backup(file: Path, workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """Write the whole workspace to one zip file. The server may keep running."""
    from laidline.workflows.admin import backups

    with output.progress_bars() as progress:
        files, linked = backups.backup(o.context(workspace), file, progress)
    if linked:
        output.warn(f"{linked:,} originals were added with --link, and are not in the backup.")
    if as_json:
        return output.emit({"file": str(file), "files": files, "linked": linked})
    return output.say(f"Backed up {files:,} files to {file}.")


@app.command()
def restore(file: Path, workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """Fill an empty workspace from a backup."""
    from laidline.workflows.admin import backups

    with output.progress_bars() as progress:
        files = backups.restore(o.context(workspace), file, progress)
    return output.emit({"files": files}) if as_json else output.say(f"Restored {files:,} files.")


@app.command()
def check(workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """Verify hashes and rows, rebuild what can be derived, and name what cannot."""
    from laidline.workflows.admin import checking

    with output.progress_bars() as progress:
        found = checking.check(o.context(workspace), progress)
    for line in [*(f"Rebuilt {each}" for each in found.rebuilt), *found.problems]:
        output.warn(line)
    if as_json:
        output.emit({"ok": not found.problems, **vars(found)})
    else:
        output.say(found.summary)
    raise typer.Exit(1 if found.problems else 0)
