from apps import cards
from laidline.domain.fields import FieldSetting
from laidline.workflows.collections.field_settings import set_field
from laidline_dashboard.widgets.common.grid import Mark


def test_only_a_field_that_names_a_paper_marks_known_matches_unasked(page, full):
    def known(**parameters):
        app = page("compare", ms="relief", **parameters)
        return sum(card["mark"] == Mark.KNOWN for card in cards(app, "ranking.0"))

    assert known() == 2
    set_field(full, "papers", "sheet", FieldSetting(hidden=True))
    assert known() == 0 < known(group="maker")
