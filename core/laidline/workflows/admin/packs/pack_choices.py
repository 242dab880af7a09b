"""What goes into a pack: what the user asks for, and otherwise what was chosen last time."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from laidline.cache import derived
from laidline.domain.edition import Choice, Edition
from laidline.domain.listing import Listing
from laidline.domain.text import find, in_a_list
from laidline.errors import LaidlineError, Remedy
from laidline.store import editions
from laidline.workflows.collections.adding.editions import received
from laidline.workflows.context import Context

NOT_RECORDED = (
    "An earlier release packed this collection, and kept no record of which fields it left out."
)


@dataclass(frozen=True, kw_only=True)
class Contents:
    """What the user wants in a pack. None means as last time."""

    title: str | None = None
    credit: str | None = None
    licence: str | None = None
    fields: Sequence[str] | None = None
    originals: bool = False


@dataclass(frozen=True, kw_only=True)
class Usual:
    """What a collection's next pack holds, unless the user says otherwise."""

    own: Edition
    inherited: Edition
    """The credit and licence that the collection came with, which every pack of it carries."""
    packable: list[str]
    """The fields that are not hidden."""
    fields: list[str] | None
    """None if the user has to be asked."""
    new: list[str]
    """The fields that stay out only because nobody has chosen them yet."""
    withheld: tuple[str, ...]


def usual(ctx: Context, listing: Listing) -> Usual:
    """Return what the last pack held. Once a field has been withheld, no new one goes unasked."""
    collection = listing.collection
    last = editions.last_choice(ctx.workspace, collection.key)
    entry = received.source_of(ctx, listing)
    inherited = editions.credit(ctx.workspace, collection.key, entry) if entry else Edition()
    own = collection.edition or Edition(title=collection.name)
    if entry and last and last.edition:  # the collection itself shows the other lab's credit
        own = last.edition
    packable = [name for name in collection.fields if not listing.setting(name).hidden]
    fields = packable if last or not packable else None
    new = []
    if last and last.withheld:
        fields = [name for name in packable if name in last.sent]
        new = [name for name in packable if name not in (*last.sent, *last.withheld)]
    return Usual(
        own=Edition(title=own.title) if own == inherited else own,
        inherited=inherited,
        packable=packable,
        fields=fields,
        new=new,
        withheld=last.withheld if last else (),
    )


def _fields(before: Usual, wanted: Sequence[str] | None) -> list[str]:
    if wanted is None:
        if before.fields is None:
            cause = f"{NOT_RECORDED} It has: {', '.join(before.packable)}."
            raise LaidlineError(cause, Remedy.CHOOSE_FIELDS)
        return before.fields
    for name in wanted:
        if find(name, before.packable) is None:
            raise LaidlineError(
                f'"{name}" is hidden, or is not a field. These can be packed: '
                f"{', '.join(before.packable) or 'none'}."
            )
    return [name for name in before.packable if find(name, wanted)]


def choice(listing: Listing, before: Usual, contents: Contents) -> Choice:
    """Return what goes into this pack, as it is to be remembered."""
    own = Edition.checked(
        title=before.own.title if contents.title is None else contents.title,
        credit=before.own.credit if contents.credit is None else contents.credit,
        licence=before.own.licence if contents.licence is None else contents.licence,
    )
    sent = _fields(before, contents.fields)
    left_out = [name for name in listing.collection.fields if name not in sent]
    withheld = tuple(dict.fromkeys((*before.withheld, *left_out)))
    return Choice(edition=own, sent=tuple(sent), withheld=withheld)


def notes(before: Usual, sent: Sequence[str]) -> list[str]:
    """Name the fields that stay out, though they are not hidden."""
    left_out = [name for name in before.packable if name not in sent]
    groups = {
        "Withheld": [name for name in left_out if name not in before.new],
        "New, and withheld until chosen": [name for name in left_out if name in before.new],
    }
    return [f"{words}: {in_a_list(names)}." for words, names in groups.items() if names]


@derived
def digest(listing: Listing) -> str:
    """Return a hash that changes with all that a pack takes from a collection."""
    settings = replace(listing.collection, name="", edition=None, revision=0)
    state = (settings, list(listing.records.values()), listing.samples)
    return hashlib.sha256(repr(state).encode()).hexdigest()
