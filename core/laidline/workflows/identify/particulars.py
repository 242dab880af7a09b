"""What a print's record says of it, and what is remembered of a report's particulars."""

from collections.abc import Iterable, Sequence

from laidline.cache import derived
from laidline.domain.actors import OWNER, Role
from laidline.domain.column_names import maker_field, named
from laidline.domain.examination import MAX_PARTICULAR, Particulars
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.domain.text import stated, unaccented
from laidline.store import collections
from laidline.workflows.context import Context
from laidline.workflows.measuring.query_values import field_named

_OF_THE_OBJECT = ("accession", "artist", "title")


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

    def first_of(role: str) -> str:
        cells = (record.fields.get(name) for name in named(role, listing.visible_fields))
        return next(filter(None, cells), "")[:MAX_PARTICULAR]

    accession_number, artist, title = map(first_of, _OF_THE_OBJECT)
    return Particulars(accession_number=accession_number or record.id, artist=artist, title=title)


def _makers(listing: Listing) -> set[str]:
    field = maker_field(listing.visible_fields)
    return {unaccented(stated(name)) for name in listing.column(field).labels} if field else set()


@derived
def maker_field_of(prints: Listing, references: Sequence[Listing]) -> str | None:
    """Return the field that names the maker of each print's paper, and never its artist.

    Museums call the artist "Maker", so that title counts only if it names a maker of references.
    """
    for title in named("paper's maker", prints.visible_fields):
        return title
    shared = _makers(prints) & {name for each in references for name in _makers(each)}
    return maker_field(prints.visible_fields) if shared - {""} else None


def claims_of(prints: Listing, record: Record, references: Sequence[Listing]) -> tuple[str, str]:
    """Return the date and the paper's maker that a print's record claims."""
    captions = prints.captions_of(record)
    maker = captions.get(maker_field_of(prints, references) or "", "")
    return prints.shown_date(record), maker if stated(maker) else ""


def reported_fields(prints: Listing, measured: Iterable[str]) -> list[str]:
    """Return the fields of some prints that a report shows, given the names of its measurements."""
    roles = (*_OF_THE_OBJECT, "maker")
    titles = [title for role in roles for title in named(role, prints.visible_fields)]
    columns = prints.collection.columns
    own = [field_named(prints, name, prints.visible_fields) for name in measured]
    return [*titles, *columns.of_the_date, *filter(None, (columns.approximate, *own))]
