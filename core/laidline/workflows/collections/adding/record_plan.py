"""What an import would do to the records, and what the user should be told about it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from laidline.domain.records import Statement
from laidline.errors import LaidlineError
from laidline.tables.cell_merge import Change
from laidline.workflows.collections.adding.draft import Draft


class Move(NamedTuple):
    """An image that leaves one record for another."""

    file: str
    old_record: str
    new_record: str


@dataclass(kw_only=True)
class RecordPlan:
    """The records as they would become, with an account of how."""

    draft: Draft
    spoken_of: list[str] = field(default_factory=list)
    """The ids of the records that the catalogue's rows went to."""
    joined: list[str] = field(default_factory=list)
    """The images that a row has found, in this catalogue or in an earlier one."""
    without_row: list[str] = field(default_factory=list)
    """The images that get a record of their own."""
    moves: list[Move] = field(default_factory=list)
    no_longer_named: dict[str, str] = field(default_factory=dict)
    """The record of each image that this catalogue named last time, and has now replaced."""
    changes: list[Change] = field(default_factory=list)
    said: dict[str, Statement] = field(default_factory=dict)
    """By record: what the catalogue says, where it has not said the same before."""
    gives_ids: bool = False
    """Whether the catalogue's column of ids holds the collection's ids."""
    has_own_numbering: bool = False
    """Whether it has a column of ids that are not the collection's."""
    sample_keys: dict[str, int] = field(default_factory=dict)
    """The key that each new image had before it went to the bin, by name."""
    problems: list[LaidlineError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
