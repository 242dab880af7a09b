"""Settle a row whose id names one record while its image lies in another.

An image never leaves a record that a catalogue has named, unless the user asks for that. A record
may take a new id, with all that it holds.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from laidline.domain.records import Record
from laidline.domain.text import unused
from laidline.errors import LaidlineError, Remedy
from laidline.tables.cell_merge import clashes, contradicted, united
from laidline.tables.image_rows import listed
from laidline.workflows.collections.adding.identities import holders
from laidline.workflows.collections.adding.named_images import Match
from laidline.workflows.collections.adding.record_plan import Move, RecordPlan


class Rehouser:
    """Finds the record that each id's rows go to, and gathers their images' records into it."""

    def __init__(
        self,
        plan: RecordPlan,
        matches_by_id: Mapping[str, Sequence[Match]],
        *,
        may_rename: bool,
        may_move: bool,
    ) -> None:
        self._plan = plan
        self._draft = plan.draft
        self._matches_by_id = matches_by_id
        self._may_rename = may_rename or may_move
        self._may_move = may_move
        self._set_aside: dict[str, str] = {}
        self._wanted_by: dict[str, set[str]] = defaultdict(set)
        """For each image, the ids of the rows that name it."""
        for id, matches in matches_by_id.items():
            for match in matches:
                for file in match.files:
                    self._wanted_by[file].add(id)

    def _wanting(self, record: Record) -> set[str]:
        """Return the ids of all the rows that name an image of this record."""
        files = self._draft.files_of(record.id)
        return {id for file in files for id in self._wanted_by.get(file, ())}

    def set_namesakes_aside(self) -> None:
        """Free each id that only stands in for another image, as `1` does for a stray 1.png."""
        for id, matches in self._matches_by_id.items():
            record = self._draft.records.get(id)
            own_files = self._draft.files_of(id)
            if record is None or record.has_own_id or not own_files:
                continue
            wanting = self._wanting(record)
            names_other_images = any(holders(self._draft, match) for match in matches)
            if id not in wanting and (wanting or (names_other_images and not record.claims)):
                taken = self._draft.records.keys() | self._matches_by_id.keys()
                aside = unused(own_files[0], taken)
                self._draft.rename(id, aside)
                self._set_aside[aside] = id

    def put_namesakes_back(self) -> None:
        """Give a record that was set aside its id again, if no row took that after all."""
        for aside, id in self._set_aside.items():
            if aside not in self._draft.records:
                continue
            if id in self._draft.records:
                self._plan.notes.append(
                    f'"{id}" is a row of the catalogue, so the image that '
                    f'had that id is now "{aside}".'
                )
            else:
                self._draft.rename(aside, id)

    def settle(self, id: str, cells: Mapping[str, str]) -> str:
        """Return the id of the record that these rows describe, or raise why they cannot."""
        matches = self._matches_by_id[id]
        found = {each.id: each for match in matches for each in holders(self._draft, match)}
        others = [record for record in found.values() if record.id != id]
        named = [record for record in others if record.has_own_id]
        sole = self._sole_record(id, list(found.values()), cells)
        if sole is not None and self._may_rename:
            self._plan.notes.append(f'"{sole.id}" gets the id "{id}", and keeps all that it has.')
            self._draft.rename(sole.id, id)
            named = []
        elif sole is not None:
            self._plan.notes.append(
                f'{self._rows(id)}: there is no "{id}", so it went to "{sole.id}", which has its '
                "file."
            )
            id = sole.id
            named = []
        if named and not self._may_move:
            file = next(f for f in self._draft.files_of(named[0].id) if id in self._wanted_by[f])
            raise LaidlineError(
                f'{self._rows(id)} gives {file} to "{id}", but it belongs to "{named[0].id}". '
                "The row was left out.",
                Remedy.MOVE_IMAGES,
            )
        self.gather(id, matches, cells)
        return id

    def _rows(self, id: str) -> str:
        return listed(match.row.claim.row for match in self._matches_by_id[id])

    def _sole_record(
        self, id: str, found: Sequence[Record], cells: Mapping[str, str]
    ) -> Record | None:
        """Return the one named record that rows with an unknown id can only be speaking of."""
        if id in self._draft.records:
            return None
        named = [record for record in found if record.has_own_id]
        if not found:
            waiting = {m.waiting for m in self._matches_by_id[id] if m.waiting and not m.files}
            named = [self._draft.records[each] for each in waiting if each in self._draft.records]
            named = [record for record in named if not contradicted(record, cells)]
        if len(named) != 1 or named[0].id in self._matches_by_id:
            return None
        return named[0] if self._wanting(named[0]) <= {id} else None

    def gather(self, id: str, matches: Sequence[Match], cells: Mapping[str, str]) -> None:
        """Bring what is known of the rows' images into the record of this id."""
        draft = self._draft
        found = {each.id: each for match in matches for each in holders(draft, match)}
        for match in matches:
            waiting = draft.records.get(match.waiting or "")
            if waiting and not waiting.has_own_id and waiting.id not in self._matches_by_id:
                found[waiting.id] = waiting
        found.pop(id, None)
        stand_ins = [record for record in found.values() if not record.has_own_id]
        _check_they_agree(draft.records.get(id, Record(id)), stand_ins, matches, cells)
        for record in stand_ins:
            if len(self._wanting(record)) <= 1 and record.id not in self._matches_by_id:
                draft.rename(record.id, id)
            else:  # its images part ways, and each takes along what was known of it
                target = draft.records.get(id, Record(id))
                draft.put(united(target, Record(id, record.fields, record.edited, key=target.key)))
        for match in matches:
            for file in match.files:
                holder = draft.holder(file)
                if holder and holder.id != id:
                    self._plan.moves.append(Move(file, holder.id, id))
            waiting = draft.records.get(match.waiting or "")
            if waiting and waiting.id != id and match.files:
                draft.drop_claims(waiting.id, match.row.claim.file)


def _check_they_agree(
    target: Record, others: Sequence[Record], matches: Sequence[Match], cells: Mapping[str, str]
) -> None:
    """Raise unless the records can become one without the loss of a value."""
    for record in others:
        for name in clashes(target, record):
            if name in record.edited or not cells.get(name):
                rows = listed(match.row.claim.row for match in matches)
                raise LaidlineError(
                    f'{rows} would make "{record.id}" part of "{target.id}", but they differ in '
                    f'"{name}", so it was left out. Make them agree first.'
                )
        target = united(target, record)
