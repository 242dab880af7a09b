"""Which prints of a study are on the same paper, in words and in pictures."""

from dataclasses import replace

from laidline.domain.examination import Examination
from laidline.domain.finding import Finding
from laidline.domain.grouping import Group, Grouping, Member
from laidline.reports.disclosure import DisclosedPicture
from laidline.reports.document import Block, Plate, Style, Text, paragraphs, shortened, titled
from laidline.reports.sections import pictures, treatments

MOST_PICTURED = 200


def group_sentence(group: Group) -> str:
    """Return a group's name, its prints and its closest reference."""
    sentence = f"{group.name}: {', '.join(group.ids)}."
    reference = group.reference
    if reference:
        sentence += f" Closest reference: {reference.id} ({reference.standing}). {reference.period}"
    return sentence.strip()


def shared_groups(examination: Examination) -> list[Group]:
    """Return the groups that have more than one print."""
    groups = examination.grouping.groups if examination.grouping else ()
    return [group for group in groups if len(group.members) > 1]


def changes_by_hand(grouping: Grouping) -> list[str]:
    """Return a sentence for each print whose group a person decided, and not its texture."""
    sentences = []
    for group in grouping.groups:
        change = f"placed in {group.name}" if len(group.members) > 1 else "set apart"
        for member in group.members:
            if member.moved_by:
                sentences.append(f"{member.id} was {change} by {member.moved_by}.")
    return sentences


def in_words(examination: Examination) -> list[Block]:
    """Return which prints are on the same paper, in words."""
    grouping = examination.grouping
    if grouping is None:
        return []
    listed = [group_sentence(group) for group in shared_groups(examination)]
    blocks = [
        Text(grouping.summary, Style.ANSWER),
        *paragraphs(*listed, style=Style.BULLET),
        *paragraphs(grouping.basis, " ".join(changes_by_hand(grouping)), *grouping.notes),
    ]
    return titled("Groups", blocks, Style.HEADING)


def _member_caption(member: Member) -> str:
    if member.moved_by:
        return f"{member.id} (placed here by {member.moved_by})"
    return f"{member.id} (doubtful)" if member.doubt else member.id


def _group_plate(group: Group, finding_of: dict[str, Finding]) -> list[Block]:
    members = [member for member in group.members if member.id in finding_of]
    shown: list[DisclosedPicture] = []
    for member in members:
        finding = finding_of[member.id]
        pictured = [each for each in finding.captures if each.sample_key == member.sample_key]
        capture = (pictured or finding.captures)[0]
        shown.append(
            DisclosedPicture(
                jpeg=capture.picture,
                treatment=treatments.of_window(finding, capture),
                caption=shortened(_member_caption(member)),
                width_mm=None if shown else finding.searched.window_mm,
            )
        )
    if not shown:
        return []
    first = finding_of[members[0].id]
    closest = first.closest
    if group.reference and closest and closest.id == group.reference.id:
        caption = f"Reference {shortened(closest.id)} ({group.reference.standing})"
        shown.append(pictures.reference(first, closest, caption))
    doubts = [f"{member.id}: {member.doubt}" for member in group.members if member.doubt]
    caption = " ".join([pictures.scale_sentence(first), *doubts])
    plate = Plate(name=group.name, pictures=shown, across=5, caption=caption)
    return titled(group.name, [plate])


def in_pictures(examination: Examination) -> list[Block]:
    """Return each group as a row of its prints, all cut for one collection and so at one scale."""
    pictured = [finding for finding in examination.findings if finding.captures]
    if not pictured:
        return []
    key = pictured[0].searched.collection_key
    finding_of = {each.title: each for each in pictured if each.searched.collection_key == key}
    blocks: list[Block] = []
    room = MOST_PICTURED
    for group in shared_groups(examination):
        blocks += _group_plate(replace(group, members=group.members[:room]), finding_of)
        room -= len(group.members)
        if room < 0:
            blocks.append(Text(f"Only the first {MOST_PICTURED} prints are pictured."))
            break
    return titled("The groups in pictures", blocks, Style.HEADING)
