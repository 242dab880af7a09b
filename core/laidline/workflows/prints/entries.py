"""Comment on a print, and attach files to it."""

from pathlib import PurePosixPath

from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.printable import printable
from laidline.domain.records import Record
from laidline.errors import LaidlineError, NotFoundError
from laidline.imaging.previews import preview
from laidline.store import bin, file_entries, history
from laidline.workflows.context import Context

MAX_COMMENT = 5_000
MAX_ATTACHMENT_MB = 25
_LONGEST_NAME = 200

FileEntry = file_entries.Entry


def every(ctx: Context) -> list[FileEntry]:
    """Return the comments and attachments that this person may see, the oldest first."""
    visible = {collection.key for collection in ctx.collections()}
    return [each for each in file_entries.every(ctx.workspace) if each.collection in visible]


def of_print(ctx: Context, prints: Listing, record: Record) -> list[FileEntry]:
    """Return one print's comments and attachments, the oldest first."""
    key = prints.collection.key
    return [each for each in every(ctx) if each.collection == key and each.record in record.keys]


def _add(ctx: Context, prints: Listing, record: Record, words: str, content: bytes | None) -> None:
    key = prints.collection.key
    picture = preview(content) if content else b""
    with ctx.workspace.writing() as db:
        file_entries.add(db, key, record.key, ctx.actor.name, words, content, picture)
        what = "Commented" if content is None else f'Attached "{words}"'
        history.note(db, ctx.actor.name, key, what, [record.id])


def comment(ctx: Context, prints: Listing, record: Record, text: str) -> None:
    """Add a comment under this person's name."""
    ctx.require(Role.EDITOR, "comment on a print")
    text = printable(text).strip()
    if not text:
        raise LaidlineError("The comment is empty.")
    if len(text) > MAX_COMMENT:
        raise LaidlineError(f"A comment has at most {MAX_COMMENT:,} characters. Attach a file.")
    _add(ctx, prints, record, text, None)


def attach(ctx: Context, prints: Listing, record: Record, name: str, content: bytes) -> None:
    """Keep a file of any kind with a print. Two of one name are both kept."""
    ctx.require(Role.EDITOR, "attach a file")
    name = " ".join(printable(PurePosixPath(name.replace("\\", "/")).name).split())[-_LONGEST_NAME:]
    if not content:
        raise LaidlineError(f"{name} is empty.")
    if len(content) > MAX_ATTACHMENT_MB * 1_000_000:
        raise LaidlineError(
            f"{name} is over the limit of {MAX_ATTACHMENT_MB} MB for an attachment."
        )
    _add(ctx, prints, record, name or "attachment", content)


def _visible(ctx: Context, key: int) -> FileEntry:
    for entry in every(ctx):
        if entry.key == key:
            return entry
    raise NotFoundError("That is no longer in the print's file. It may be in the bin.")


def content_of(ctx: Context, key: int) -> bytes:
    """Return an attachment as it was given."""
    return file_entries.content(ctx.workspace, _visible(ctx, key).key)


def previews_of(ctx: Context, attachments: list[FileEntry]) -> dict[int, bytes]:
    """Return the small picture of each attachment by its key. It is empty where there is none."""
    return file_entries.previews(ctx.workspace, [each.key for each in attachments])


def delete(ctx: Context, key: int, id: str) -> None:
    """Move a comment or an attachment of the print with that id to the bin."""
    ctx.require(Role.EDITOR, "change a print's file")
    entry = _visible(ctx, key)
    what = f"A comment by {entry.who}" if entry.size is None else f'The attachment "{entry.words}"'
    with ctx.workspace.writing() as db:
        file_entries.set_binned(db, key, True)
        bin.mark(db, entry.collection, f"{what} on {id}", ctx.actor.name, file_entries.KIND, key)
