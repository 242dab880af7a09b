"""How a search of today differs from the same search as it was saved."""

from laidline.domain.finding import Finding, distance_text


def differences(old: Finding, new: Finding) -> list[str]:
    found = []
    if old.verdict != new.verdict:
        found.append(f'the verdict was "{old.headline}" and is now "{new.headline}"')
    if old.searched.references != new.searched.references:
        found.append(
            f"{old.searched.references:,} references have become {new.searched.references:,}"
        )
    if old.searched.fingerprint != new.searched.fingerprint:
        found.append("the method has changed")
    before, after = ({close.id: close for close in each.matches} for each in (old, new))
    found += [
        f"{id} is new among the closest, at {distance_text(after[id].distance)}"
        for id in after
        if id not in before
    ]
    found += [f"{id} is no longer among the closest" for id in before if id not in after]
    for a, b in ((before[id], after[id]) for id in before if id in after):
        if distance_text(a.distance) != distance_text(b.distance):
            found.append(
                f"{a.id} was at {distance_text(a.distance)} and is at {distance_text(b.distance)}"
            )
        names = [
            name for name in {**a.fields, **b.fields} if a.fields.get(name) != b.fields.get(name)
        ]
        found += [
            f'{name} of {a.id} was "{a.fields.get(name, "")}" and is "{b.fields.get(name, "")}"'
            for name in names
        ]
    if old.calibration and new.calibration:
        limits = [
            f"{distance_text(c.match_below)} and {distance_text(c.none_above)}"
            for c in (old.calibration, new.calibration)
        ]
        found += [f"the thresholds were {limits[0]}, and are {limits[1]}"] * (
            limits[0] != limits[1]
        )
    return found
