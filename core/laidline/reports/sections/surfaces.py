"""Why two papers look alike: their surfaces measured side by side."""

from dataclasses import replace

from laidline.domain.finding import Finding
from laidline.domain.surface import SurfaceComparison
from laidline.figures.relief import relief_chart
from laidline.reports.document import Block, Chart, Plate, Table, Text, shortened, titled
from laidline.reports.sections import pictures


def _rulings(finding: Finding, comparison: SurfaceComparison) -> list[Block]:
    """Return the two windows with their rulings drawn on, if either has one."""
    surfaces = (comparison.first, comparison.second)
    if not any(surface.rulings for surface in surfaces):
        return []
    marked = [
        replace(picture, lines=surface.ruling_marks(comparison.window_px), turn=0)
        for picture, surface in zip(pictures.pair(finding), surfaces, strict=True)
    ]
    caption = (
        "The strokes lie on the strongest ruling that was found, for the eye to check. "
        f"{pictures.scale_sentence(finding)}"
    )
    return [Plate(name="The rulings", pictures=marked, across=2, caption=caption, width_share=0.7)]


def side_by_side(finding: Finding) -> list[Block]:
    """Return the measures of the query and its closest paper, their relief, and their rulings."""
    comparison = finding.surfaces
    if comparison is None:
        return []
    table = Table(
        header=["", "This sheet", shortened(comparison.second_name), ""],
        rows=[[row.label, row.first, row.second, row.agreement] for row in comparison.rows],
        widths=(2, 3, 3, 1),
    )
    relief = Chart(
        name="Relief against feature size",
        figure=relief_chart(comparison),
        caption=comparison.caption,
    )
    blocks = [Text(comparison.sentence), table, relief, *_rulings(finding, comparison)]
    return titled("The two surfaces", blocks)
