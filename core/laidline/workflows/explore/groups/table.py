"""The groups as a table, with one row for each print."""

from laidline.domain.grouping import Grouping
from laidline.tables.write import Rows

_HEADER = ("id", "group", "name", "prints in the group", "doubt", "decided by", "named by")
_REFERENCE_HEADER = ("closest reference", "verdict", "distance", "date of the reference")


def rows(grouping: Grouping) -> Rows:
    """Yield the header, and then the prints group by group."""
    yield [*_HEADER, *(_REFERENCE_HEADER if grouping.references else ())]
    for group in grouping.groups:
        closest = group.reference
        of_reference: list[object] = []
        if closest:
            of_reference = [closest.id, closest.standing, closest.distance, closest.date]
        elif grouping.references:
            of_reference = [""] * len(_REFERENCE_HEADER)
        for member in group.members:
            of_group = [group.number, group.name, len(group.members)]
            of_member = [member.doubt, member.decided_by, group.named_by]
            yield [member.id, *of_group, *of_member, *of_reference]
