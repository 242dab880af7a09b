"""Who is acting, and what their role lets them do."""

from dataclasses import dataclass
from enum import IntEnum


class Role(IntEnum):
    """What a person may do. Each role may do all that the roles below it may."""

    VIEWER = 1
    EDITOR = 2
    OWNER = 3


@dataclass(frozen=True)
class Actor:
    """Who is acting. `collections` holds the keys they may see; None means all."""

    name: str
    role: Role
    collections: frozenset[int] | None = None


OWNER = Actor("Owner", Role.OWNER)
