"""Back a workspace up, and restore one."""

import zipfile
from pathlib import Path

from laidline.domain.actors import Role
from laidline.errors import LaidlineError, Remedy
from laidline.progress import Progress, silent
from laidline.store import archive
from laidline.store.files import replacing
from laidline.store.workspace import explained
from laidline.workflows.context import Context


def backup(ctx: Context, file: Path, progress: Progress = silent) -> tuple[int, int]:
    """Gives the number of files in it, and of linked originals, which stay where they are."""
    ctx.require(Role.OWNER, "make a backup")
    file = file.expanduser().resolve()
    if not file.parent.is_dir() or file.is_dir() or file.is_relative_to(ctx.workspace.root):
        raise LaidlineError(f"{file}: name a file in a folder that exists, outside the workspace.")
    if file.exists() and not zipfile.is_zipfile(file):
        raise LaidlineError(f"{file} is there already, and is not a backup. Choose another name.")
    with explained(ctx.workspace.root), replacing(file, private=True) as opened:
        count = archive.write(ctx.workspace, opened, progress)
    return count, sum(s.linked for c in ctx.collections() for s in ctx.listing(c.name).samples)


def restore(ctx: Context, file: Path, progress: Progress = silent) -> int:
    ctx.require(Role.OWNER, "restore a backup")
    if not file.is_file():
        raise LaidlineError(f"{file}: there is no such file.")
    with explained(ctx.workspace.root), ctx.workspace.lock("images"):
        if not archive.is_empty(ctx.workspace):
            raise LaidlineError("This workspace is not empty.", Remedy.USE_NEW_WORKSPACE)
        try:
            return archive.restore(ctx.workspace, file, progress)
        except LaidlineError as error:
            raise LaidlineError(f"Nothing was restored from {file.name}: {error}") from error
