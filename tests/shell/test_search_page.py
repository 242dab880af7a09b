"""What the Search page shows beside a result, or in place of one."""

from dataclasses import replace

from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.reports.sections.pictures import with_neighbours
from laidline.workflows.identify import search
from laidline.workflows.identify.illustrations import illustrated
from laidline.workflows.measuring import captures, spaces
from support import add_catalogue, encoded, paper


def test_a_mistyped_measurement_is_explained_under_its_box(page, ctx):
    rows = "".join(f"p{number},0.{number + 11}\n" for number in range(12))
    add_catalogue(ctx, f"id,thickness\n{rows}")
    app = page("search", **{"m.thickness": "thick"})
    (column,) = [each for each in app.columns if each.error]
    assert "thickness" in [box.label for box in column.text_input]
    assert not app.info


def test_a_figure_of_simulated_papers_says_so_under_each(full):
    space = spaces.space(full, "papers")
    sheet = [captures.capture(space.listing, "q.png", encoded(paper(2, 9)), Scale())]
    (finding,) = illustrated(full, [search.finding_for(full, space, sheet, Question(count=2))])
    simulated = replace(finding, searched=replace(finding.searched, simulated=True))
    labelled = ["(simulated)" in each.caption for each in with_neighbours(simulated)]
    assert labelled == [False, True, True]
    assert not any("simulated" in each.caption for each in with_neighbours(finding))
