"""How a search of today differs from the same search as it was saved."""

import re
from collections.abc import Iterator

from laidline.domain.claims import DATE, MAKER, ClaimResult
from laidline.domain.finding import Finding, distance_text
from laidline.domain.grouping import Grouping
from laidline.domain.verdict import Calibration

_SPACING = re.compile("[ _]")


def _change(what: str, before: object, after: object) -> Iterator[str]:
    if before != after:
        yield f'{what} was "{before}" and is now "{after}"'


def _change_of_wording(what: str, before: str, after: str) -> Iterator[str]:
    """A field that was saved as `baseColour` is now written `base colour`, which is no change."""
    if _SPACING.sub("", before).casefold() != _SPACING.sub("", after).casefold():
        yield from _change(what, before, after)


def _anachronisms(claim: ClaimResult) -> str:
    return ", ".join(each.observed for each in claim.anachronisms if each.telling) or "none"


def _claim(finding: Finding, subject: str) -> ClaimResult:
    own = (claim for claim in finding.claims if claim.subject == subject)
    return next(own, ClaimResult(f"Claimed {subject}", "none", ""))


def _measured(finding: Finding) -> str:
    return ", ".join(f"{each.label} {each.shown}" for each in finding.measurements) or "nothing"


def _conclusion_changes(old: Finding, new: Finding) -> Iterator[str]:
    yield from _change("the verdict", old.headline, new.headline)
    for subject in (DATE, MAKER):
        was, now = (_claim(finding, subject) for finding in (old, new))
        yield from _change("the test of a claim", was.headline, now.headline)
        yield from _change_of_wording(
            "what is too late for the claim", _anachronisms(was), _anachronisms(now)
        )
    if old.dating:
        today_dating = new.dating.sentence if new.dating else ""
        yield from _change_of_wording("the dating", old.dating.sentence, today_dating)
    if old.convincing and new.convincing:
        yield from _change("the period of the matches", old.range_of_dates, new.range_of_dates)
    yield from _change_of_wording("what was measured", _measured(old), _measured(new))
    yield from _change("the query's turn", f"{90 * old.turn}°", f"{90 * new.turn}°")


def _thresholds(calibration: Calibration) -> str:
    limits = (calibration.match_below, calibration.none_above)
    return " and ".join(distance_text(limit) for limit in limits if limit is not None)


def _setting_changes(old: Finding, new: Finding) -> Iterator[str]:
    if old.searched.references != new.searched.references:
        yield f"{old.searched.references:,} references have become {new.searched.references:,}"
    if old.searched.fingerprint != new.searched.fingerprint:
        yield "the method has changed, so its distances cannot be set against the saved ones"
    elif old.calibration and new.calibration:
        yield from _change(
            "the limit of each verdict", _thresholds(old.calibration), _thresholds(new.calibration)
        )
    if old.verdict == new.verdict:
        yield from _change("the error rate", old.error_rate, new.error_rate)


def _neighbour_changes(old: Finding, new: Finding) -> Iterator[str]:
    has_keys = all(neighbour.record_key for neighbour in old.matches)
    before, after = (
        {each.record_key if has_keys else each.id: each for each in finding.matches}
        for finding in (old, new)
    )
    yield from (f"{after[key].id} is new among the closest" for key in after if key not in before)
    gone = [before[key].id for key in before if key not in after]
    yield from (f"{id} is no longer among the closest" for id in gone)
    kept = [key for key in before if key in after]
    order_then = ", ".join(after[key].id for key in kept)
    order_today = ", ".join(after[key].id for key in after if key in before)
    yield from _change("the order", order_then, order_today)
    for key in kept:
        was, now = before[key], after[key]
        id = now.id
        if was.id != id:
            yield f"{was.id} now has the id {id}"
        if old.searched.fingerprint == new.searched.fingerprint:
            yield from _change(
                f"the distance of {id}", distance_text(was.distance), distance_text(now.distance)
            )
        for name in was.fields | now.fields:
            what = f"{new.searched.label(name)} of {id}"
            yield from _change(what, was.fields.get(name, ""), now.fields.get(name, ""))


def differences(old: Finding, new: Finding) -> list[str]:
    """Return a clause for each difference, those in the conclusion first."""
    return [
        *_conclusion_changes(old, new),
        *_setting_changes(old, new),
        *_neighbour_changes(old, new),
    ]


def group_differences(old: Grouping, new: Grouping) -> list[str]:
    """Return a sentence for each group of prints that has gone, and for each that is new."""

    def shared(grouping: Grouping) -> dict[frozenset[int], str]:
        return {
            frozenset(member.sample_key for member in group.members): ", ".join(sorted(group.ids))
            for group in grouping.groups
            if len(group.ids) > 1
        }

    before = shared(old)
    after = shared(new)
    return [
        *(
            f"These are no longer a group as they were: {before[k]}"
            for k in before
            if k not in after
        ),
        *(f"These are now a group: {after[k]}" for k in after if k not in before),
    ]
