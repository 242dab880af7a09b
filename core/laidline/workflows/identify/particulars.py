"""What a new report's particulars start as, and what is remembered of them."""

from laidline.domain.actors import OWNER, Role
from laidline.domain.examination import Particulars
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.domain.text import words
from laidline.store import collections
from laidline.workflows.context import Context

_ACCESSION_FIELDS = ("accession number", "accession no", "accession", "object number", "inventory")
_ARTIST_FIELDS = ("artist", "photographer", "creator", "printmaker")
_TITLE_FIELDS = ("title", "object title")


def _setting_name(what: str, person: str) -> str:
    return f"report {what} of {person}"


def remembered(ctx: Context) -> Particulars:
    """Return the institution and examiner that this person last gave.

    Someone who has given none gets the owner's institution, and the name on their link.
    """

    def setting(what: str, person: str) -> str | None:
        return collections.setting(ctx.workspace, _setting_name(what, person))

    institution = setting("institution", ctx.actor.name)
    if institution is None:
        institution = setting("institution", OWNER.name) or ""
    examiner = setting("examiner", ctx.actor.name)
    if examiner is None:
        examiner = "" if ctx.actor.name == OWNER.name else ctx.actor.name
    return Particulars(institution=institution, examiner=examiner)


def remember(ctx: Context, given: Particulars) -> None:
    """Keep the institution and examiner for this person's next report. A viewer stores nothing."""
    known = remembered(ctx)
    unchanged = (given.institution, given.examiner) == (known.institution, known.examiner)
    if unchanged or not ctx.may(Role.EDITOR):
        return
    with ctx.workspace.writing() as db:
        collections.put_setting(db, _setting_name("institution", ctx.actor.name), given.institution)
        collections.put_setting(db, _setting_name("examiner", ctx.actor.name), given.examiner)


def of_object(listing: Listing, record: Record) -> Particulars:
    """Return what its catalogue says of a stored print."""
    values = {words(name): record.fields.get(name, "") for name in listing.visible_fields}

    def first_of(names: tuple[str, ...]) -> str:
        return next((values[name] for name in names if values.get(name)), "")

    return Particulars(
        accession_number=first_of(_ACCESSION_FIELDS) or record.id,
        artist=first_of(_ARTIST_FIELDS),
        title=first_of(_TITLE_FIELDS),
    )
