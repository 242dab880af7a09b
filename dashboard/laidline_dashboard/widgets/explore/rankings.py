"""One query and its closest papers, as a row of cards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from laidline.domain.capture import Capture
from laidline.domain.finding import distance_text
from laidline.workflows.explore import compare
from laidline.workflows.explore.compare import Standings
from laidline_dashboard.widgets.common import grid
from laidline_dashboard.widgets.explore.cards import pair_address, unit_card
from laidline_dashboard.widgets.identify import queries

TOP = 8
HEADER = ("query", "method", "rank", "id", "file", "distance")


@dataclass(frozen=True)
class RankingRow:
    """A sheet, and how one method ranks the collection for it."""

    sheet: Sequence[Capture]
    standings: Standings

    @property
    def top(self) -> list[int]:
        """The units that are shown, the closest first."""
        return self.standings.top(TOP)

    @property
    def _own(self) -> int | None:
        return compare.own_unit(self.standings.panel, self.sheet)

    def _query_card(self) -> grid.Card:
        panel = self.standings.panel
        if self._own is None:
            card = queries.query_card(panel.listings[0], self.sheet[0])
        else:
            card = unit_card(panel, self._own, 0, sample=self.sheet[0].sample)
        return replace(card, mark=grid.Mark.THIS, keys=[])

    def _is_known_match(self, at: int, field: str | None) -> bool:
        if self._own is None or field is None:
            return False
        codes = self.standings.panel.column(field).codes
        return bool(codes[at] and codes[at] == codes[self._own])

    def draw(self, key: str, known_by: str | None, notes: Mapping[int, Sequence[str]]) -> None:
        """Draw the cards. A match by the field `known_by` is marked, and `notes` go by unit."""
        found = self.standings
        cards = [self._query_card()]
        for rank, at in enumerate(self.top, 1):
            is_known = self._is_known_match(at, known_by)
            card = unit_card(
                found.panel,
                at,
                sample=found.sample_of(at),
                badge=str(rank),
                mark=grid.Mark.KNOWN if is_known else None,
                lines=[" · ".join([distance_text(found.distances[at]), *notes.get(at, ())])],
            )
            if self._own is not None:
                card = replace(card, href=pair_address(found.panel, self._own, at))
            cards.append(card)
        grid.grid(cards, key, TOP + 1)

    def numbers(self) -> list[list[object]]:
        """Return what is shown as rows of a table, under `HEADER`."""
        found = self.standings
        query = self.sheet[0]
        name = query.sample.record if query.sample else query.name
        rows: list[list[object]] = []
        for rank, at in enumerate(self.top, 1):
            sample = found.sample_of(at)
            distance = float(found.distances[at])
            rows.append([name, found.panel.method, rank, sample.record, sample.file, distance])
        return rows
