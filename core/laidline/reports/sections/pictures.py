"""The photographs of a finding. Windows all cover the same width of paper."""

import math
from dataclasses import replace

from laidline.domain.finding import AreaUsed, Finding, Neighbour, QueryImage
from laidline.reports.disclosure import DisclosedPicture
from laidline.reports.document import shortened
from laidline.reports.sections import treatments


def named_with_view(name: str, view: str) -> str:
    """Return the name of an image or a record, with its view if it has one."""
    return shortened(f"{name} ({view})" if view else name)


def headline_values(finding: Finding, neighbour: Neighbour) -> str:
    """Return the few values that say what a reference is, such as its maker and date."""
    values = [neighbour.fields.get(name, "") for name in finding.searched.headline]
    return shortened(" · ".join(value for value in values if value))


def evenly_across(count: int) -> int:
    """Return how many of `count` pictures to put in a row, from 4 to 6, so that rows are full."""
    rows = math.ceil(count / 6)
    return max(math.ceil(count / rows), 4)


def scale_sentence(finding: Finding) -> str:
    """Say at what magnification the windows of a finding are shown."""
    width_mm = finding.searched.window_mm
    if width_mm is None:
        return "Shown at equal magnification. The scale is not recorded, so there is no scale bar."
    return f"Shown at equal magnification: each picture is {width_mm:.3g} mm wide."


def window(finding: Finding, capture: QueryImage, caption: str) -> DisclosedPicture:
    """Return the window of one capture as it was compared, with its scale bar."""
    return DisclosedPicture(
        jpeg=capture.picture,
        treatment=treatments.of_window(finding, capture),
        caption=caption,
        width_mm=finding.searched.window_mm,
        turn=finding.turn,
    )


def reference(finding: Finding, neighbour: Neighbour, caption: str) -> DisclosedPicture:
    """Return the window of a reference, without a scale bar."""
    treatment = treatments.of_reference(finding, neighbour)
    return DisclosedPicture(jpeg=neighbour.picture, treatment=treatment, caption=caption)


def place_of_view(finding: Finding, neighbour: Neighbour) -> int:
    """Return which capture is in the view that a reference is pictured in, or else 0."""
    views = [capture.view for capture in finding.captures]
    return views.index(neighbour.view) if neighbour.view in views else 0


def query_beside(finding: Finding, neighbour: Neighbour) -> DisclosedPicture:
    """Return the picture of the query that is best set beside a reference's."""
    capture = finding.captures[place_of_view(finding, neighbour)]
    caption = f"The sheet examined: {named_with_view(capture.name, capture.view)}"
    return window(finding, capture, caption)


def whole_capture(capture: QueryImage) -> DisclosedPicture:
    """Return a whole photograph, with its window outlined."""
    box = capture.box
    outline = (box.left / capture.width, box.top / capture.width, box.side / capture.width)
    return DisclosedPicture(
        jpeg=capture.overview,
        treatment=treatments.of_overview(capture),
        caption=f"The whole of {shortened(capture.name)}, with its window outlined",
        width_mm=capture.um_per_px * capture.width / 1000 if capture.um_per_px else None,
        squares=[outline],
    )


def area_used(finding: Finding, capture: QueryImage, area: AreaUsed) -> DisclosedPicture:
    """Return the part of a frame that was compared."""
    caption = f"The area compared of {shortened(capture.name)}: {area.windows:.1f} times its window"
    treatment = treatments.of_area(finding, capture, area)
    return DisclosedPicture(jpeg=area.picture, treatment=treatment, caption=caption)


def pair(finding: Finding) -> list[DisclosedPicture]:
    """Return the query and the paper that the conclusion speaks of. Without an image, nothing."""
    closest = finding.closest
    if closest is None or not finding.captures:
        return []
    query = query_beside(finding, closest)
    if finding.magnification:
        closest = finding.magnification.closest
        query = replace(
            query,
            jpeg=finding.magnification.picture,
            treatment=treatments.of_magnified(finding, finding.magnification),
            caption=f"{query.caption}, brought to the references' magnification",
            turn=0,
        )
    lines = [
        f"Its closest paper: {named_with_view(closest.id, closest.view)}",
        headline_values(finding, closest) if closest.picture else "It has no image.",
    ]
    caption = "\n".join(lines).strip()
    return [query, replace(reference(finding, closest, caption), width_mm=query.width_mm)]


def with_neighbours(finding: Finding) -> list[DisclosedPicture]:
    """Return the query and each neighbour that has a picture. The first bears the scale bar."""
    label = " (simulated)" if finding.searched.simulated else ""
    shown = [
        reference(finding, neighbour, f"{rank}. {shortened(neighbour.id)}{label}")
        for rank, neighbour in enumerate(finding.rows, 1)
        if neighbour.picture
    ]
    if not shown:
        return []
    if finding.captures:
        query = query_beside(finding, finding.rows[0])
        shown.insert(0, replace(query, caption="This sheet"))
    else:
        shown[0] = replace(shown[0], width_mm=finding.searched.window_mm)
    return shown
