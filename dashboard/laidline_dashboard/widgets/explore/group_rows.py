"""A group of prints as a row of images at equal magnification, with its closest reference."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

import streamlit as st

from laidline.domain.grouping import ClosestReference, Group, Member
from laidline.domain.listing import Item, Listing
from laidline.domain.records import Sample
from laidline.domain.text import counted
from laidline.figures.plates import Picture
from laidline.workflows.context import Context
from laidline.workflows.explore.groups.pictures import CommonWidth
from laidline.workflows.explore.groups.tree import PrintTree
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import grid
from laidline_dashboard.widgets.common.messages import plain

ACROSS = 9
MOST_SHOWN = 90
"""Of a larger group, the most typical prints and the doubtful ones are shown."""


def _sample(listing: Listing, key: int) -> Sample:
    return listing.samples[listing.position(key)]


def _shown_members(members: Sequence[Member]) -> list[Member]:
    needs_a_look = [each for each in members[MOST_SHOWN:] if each.doubt or each.moved_by]
    return [*members[:MOST_SHOWN], *needs_a_look[:MOST_SHOWN]]


@dataclass(frozen=True, kw_only=True)
class GroupRows:
    """Draws the groups of one tree."""

    ctx: Context
    tree: PrintTree
    width: CommonWidth
    passing: Container[str]
    """The ids of the prints that pass the filters."""

    def _card(self, listing: Listing, sample_key: int, lines: int) -> grid.Card:
        sample = _sample(listing, sample_key)
        card = grid.card(listing, Item(listing.records[sample.record], sample), lines)
        if self.width.is_whole(listing):
            return card
        return replace(card, image=grid.inline(self.width.picture(self.ctx, listing, sample)))

    def _member_card(self, member: Member, typical: Member) -> grid.Card:
        card = self._card(self.tree.prints, member.sample_key, 1)
        if member is not typical:
            pair = pages.address("pair", a=typical.sample_key, b=member.sample_key)
            card = replace(card, href=pair)
        if member.moved_by:
            return replace(card, badge="moved", lines=[*card.lines, f"by {member.moved_by}"])
        if member.doubt:
            return replace(card, mark=grid.Mark.DOUBT)
        return card

    def _reference_card(self, closest: ClosestReference, typical: Member) -> grid.Card:
        assert self.tree.references is not None
        card = self._card(self.tree.references.listing, closest.sample_key, 0)
        return replace(
            card,
            badge="reference",
            mark=grid.Mark.MATCH if closest.verdict == "match" else None,
            lines=[closest.standing, closest.date],
            href=pages.address("pair", a=typical.sample_key, b=closest.sample_key),
            keys=[],
        )

    def members(self, group: Group) -> list[Member]:
        """Return the group's prints that pass the filters."""
        return [member for member in group.members if member.id in self.passing]

    def cards(self, group: Group) -> list[grid.Card]:
        """Return the cards of a group's prints, and then of its closest reference."""
        typical = group.members[0]
        cards = [self._member_card(each, typical) for each in _shown_members(self.members(group))]
        if group.reference:
            cards.append(self._reference_card(group.reference, typical))
        return cards

    def draw(self, groups: Sequence[Group]) -> None:
        """Draw one group, or several prints that stand alone, as one row with one scale bar."""
        first, *rest = [card for group in groups for card in self.cards(group)]
        cards = [replace(first, width_mm=self.width.width_mm), *rest]
        grid.grid(cards, f"group.{groups[0].number}", ACROSS)
        self._doubts(groups)

    def _doubts(self, groups: Sequence[Group]) -> None:
        """Give each reason for doubt once, under the row. A card has no room for a sentence."""
        ids_by_doubt = defaultdict(list)
        for group in groups:
            for member in _shown_members(self.members(group)):
                if member.doubt:
                    ids_by_doubt[member.doubt].append(member.id)
        lines = [f"{', '.join(ids)}: {doubt}" for doubt, ids in ids_by_doubt.items()]
        if lines:
            st.caption("  \n".join(map(plain, lines)))

    def heading(self, group: Group) -> None:
        """Write a group's name and size, and what its closest reference says of its date."""
        facts = [counted(len(group.members), "print")]
        shown = len(_shown_members(self.members(group)))
        if shown < len(group.members):
            facts[0] += f" ({shown:,} shown)"
        if group.named_by:
            facts.append(f"named by {group.named_by}")
        closest = group.reference
        if closest and closest.verdict == "match":
            facts.append(f"matches {closest.id}. {closest.period}")
        elif closest:
            facts.append(f"closest to {closest.id}: {closest.standing}, so it gives no date")
        st.markdown(
            f"**{plain(group.name)}** :small[· {plain(' · '.join(facts))}]", width="stretch"
        )

    def _picture(self, listing: Listing, sample_key: int, caption: str) -> Picture:
        jpeg = self.width.picture(self.ctx, listing, _sample(listing, sample_key))
        return Picture(jpeg=jpeg, caption=caption, width_mm=self.width.width_mm)

    def pictures(self, groups: Sequence[Group]) -> list[Picture]:
        """Return the groups' images with captions, for a figure."""
        pictures = []
        for group in groups:
            for member in _shown_members(self.members(group)):
                caption = f"{group.name}: {member.id}"
                pictures.append(self._picture(self.tree.prints, member.sample_key, caption))
            if group.reference and self.tree.references:
                closest = group.reference
                caption = f"Reference, {closest.standing}: {closest.id}"
                references = self.tree.references.listing
                pictures.append(self._picture(references, closest.sample_key, caption))
        return pictures
