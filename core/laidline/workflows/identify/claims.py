"""Test a claimed date or maker against the references."""

from collections.abc import Sequence

from laidline.analysis import claims
from laidline.domain.claims import ClaimResult
from laidline.domain.column_names import maker_field
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.domain.text import folded
from laidline.domain.years import years
from laidline.errors import LaidlineError


def group_of(listing: Listing, record: Record) -> str:
    return record.fields.get(listing.collection.level or "") or record.id


def weigh_claims(
    listing: Listing, date: str, maker: str, convincing: Sequence[Record], allowed: Sequence[Record]
) -> list[ClaimResult]:
    """Only the references supply dates and makers. Each known group counts once."""
    field, claimed, weighed = maker_field(listing.collection.fields) or "", years(date), []

    def date_agrees(record: Record) -> bool | None:
        own = listing.years_of(record)
        return claims.overlaps(own, claimed) if own and claimed else None

    def maker_agrees(record: Record) -> bool | None:
        return folded(record.fields[field]) == folded(maker) if field in record.fields else None

    for what, claim, agrees in (
        ("date", date, date_agrees),
        ("maker", maker, maker_agrees),
    ):
        if not claim.strip():
            continue
        if what == "date" and claimed is None:
            raise LaidlineError(
                f'"{claim}" is not clearly a date. Write it as 1935, c. 1935, 1930s or 1922-25.'
            )
        sides = [
            [a for _, a in {(folded(group_of(listing, r)), agrees(r)) for r in records}]
            for records in (convincing, allowed)
        ]
        weighed.append(claims.weigh(f"Claimed {what}, {claim.strip()}", *sides))
    return weighed
