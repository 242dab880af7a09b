import pytest

from catalogues import as_csv, history
from laidline.domain.collection import Columns
from laidline.domain.geometry import Scale
from laidline.errors import LaidlineError
from laidline.reports import contents
from laidline.reports.document import Style, Table
from laidline.reports.files import report_file
from laidline.reports.sections import groups
from laidline.reports.sections import study as sections
from laidline.workflows.collections import deletion, edit
from laidline.workflows.explore import study
from laidline.workflows.explore.groups import changes
from laidline.workflows.identify import examinations, rerun
from printed import pdf_pages, word_text
from support import add, add_catalogue, paper, write_files

ABSENT = 27


@pytest.fixture
def prints(calibrated, tmp_path):
    files = {
        "a.png": paper(2, 8),
        "b.png": paper(2, 9),
        "c.png": paper(ABSENT),
        "catalogue.csv": "id,date\na,1777\nb,1777\nc,1777\nbare,1777",
    }
    add(calibrated, write_files(tmp_path / "in", files), to="prints", scale=Scale(26.0))
    return calibrated


def studied(ctx, *references):
    return study.study(ctx, study.StudyRequest(prints="prints", references=references))


def column(examination, title):
    table = sections.table(examination)
    return [row[table.header.index(title)] for row in table.rows]


def test_it_has_the_groups_and_one_table_and_takes_no_claim_as_evidence(prints):
    made = studied(prints, "papers").examination
    assert [sorted(group.ids) for group in made.grouping.groups] == [["a", "b"], ["c"]]
    assert column(made, "Group") == ["Group 1", "Group 1", "alone"]
    assert [verdict == "Match" for verdict in column(made, "Verdict")] == [True, True, False]
    assert made.remarks == ["With no image or measurement to compare in papers: bare."]
    body = contents.document(made).body
    headings = [each.words for each in body if getattr(each, "style", None) is Style.HEADING]
    assert headings[1:5] == ["What was found", "The examiner's opinion", "Groups", "Results"]
    pages = pdf_pages(report_file(made, ".pdf"))
    assert made.grouping.summary in pages[0]
    assert all(cell in " ".join(pages[:2]) for cell in column(made, "Closest paper"))
    assert "No claimed date could be tested" in pages[0]
    assert all((each.dating.first or 1900) >= 1900 for each in made.findings if each.dating)


def test_page_one_says_who_moved_a_print(prints):
    grouping = studied(prints, "papers").examination.grouping
    member = grouping.groups[0].members[0]
    changes.move(prints, grouping, member, None)
    pages = pdf_pages(report_file(studied(prints, "papers").examination, ".pdf"))
    assert f"{member.id} was set apart by {prints.actor.name}." in pages[0]


def test_a_print_has_a_row_in_each_collection_and_no_table_mixes_their_distances(prints, tmp_path):
    files = write_files(tmp_path / "more", {"x.png": paper(2, 7), "y.png": 5})
    add(prints, files, to="others", scale=Scale(26.0))
    made = studied(prints, "papers", "others").examination
    assert column(made, "Sheet") == ["a", "a", "b", "b", "c", "c"]
    assert column(made, "References") == ["papers", "others"] * 3
    tables = [block for block in contents.document(made).body if isinstance(block, Table)]
    listed = [{row[1] for row in table.rows} for table in tables if "Distance" in table.header]
    assert len(listed) == 6
    assert all(ids == {"x", "y"} or ids.isdisjoint({"x", "y"}) for ids in listed)


def test_a_long_study_says_what_it_leaves_out_and_keeps_every_row(prints, monkeypatch):
    monkeypatch.setattr(contents, "MOST_SHEETS_IN_FULL", 2)
    monkeypatch.setattr(groups, "MOST_PICTURED", 1)
    made = studied(prints, "papers").examination
    text = word_text(report_file(made, ".docx"))
    assert "These are the first 2." in text
    assert "Only the first 1 prints are pictured." in text
    assert ("b, in papers" in text, "c, in papers" in text) == (True, False)
    assert column(made, "Sheet") == ["a", "b", "c"]


def test_a_saved_study_tells_when_its_groups_have_changed(prints):
    made = studied(prints, "papers")
    key = examinations.save(prints, made.examination, made.asked, sender="a job")
    assert examinations.load(prints, key) == made.examination
    assert study.changes_of_groups(prints, key) + rerun.changes(prints, key) == []
    deletion.delete(prints, "prints", ids=["b"])
    assert study.changes_of_groups(prints, key) == [
        "These are no longer a group as they were: a, b"
    ]


@pytest.fixture
def measured(ctx):
    """References and prints that have measurements and no images. The prints' dates are false."""
    columns = history(300)
    add_catalogue(ctx, as_csv(columns))
    two = {name: cells[:2] for name, cells in columns.items()}
    add_catalogue(ctx, as_csv(two | {"date": ["1777", "1777"]}), to="prints")
    return ctx


def test_prints_and_references_without_images_are_studied_by_their_measurements(measured):
    made = studied(measured, "papers")
    first = next(iter(measured.listing("papers").records))
    (of_a, _) = made.examination.findings
    assert (of_a.closest.id, of_a.verdict, of_a.dating.has_range) == (first, None, True)
    assert (
        column(made.examination, "Likely years")[0] == f"{of_a.dating.first} to {of_a.dating.last}"
    )
    assert f"at least {of_a.dating.trial.held:.0%} of the time" in word_text(
        report_file(made.examination, ".docx")
    )

    key = examinations.save(measured, made.examination, made.asked, sender="a job")
    record = measured.listing("prints").records["r0"]
    edit.edit(measured, "prints", record, {"date": "1990"})
    (change,) = rerun.changes(measured, key)
    assert 'is now "Claimed date, 1990' in change
    edit.edit(measured, "prints", measured.listing("prints").records["r0"], {"thickness": "0.123"})
    assert any("what was measured" in line for line in rerun.changes(measured, key))


def test_a_saved_study_finds_its_prints_after_their_ids_have_changed_places(ctx):
    add_catalogue(ctx, as_csv(history(300)))
    add_catalogue(ctx, "id,file,thickness\n1,a.png,0.15\n2,b.png,0.35", to="prints")
    made = studied(ctx, "papers")
    key = examinations.save(ctx, made.examination, made.asked, sender="a job")
    for rows in ("3,a.png", "1,b.png", "2,a.png"):
        add_catalogue(ctx, f"id,file\n{rows}", to="prints", columns=Columns(id="id"))
    assert ctx.listing("prints").records["1"].fields == {"thickness": "0.35"}
    assert rerun.changes(ctx, key) == []


def test_a_report_by_measurements_has_them_on_page_one(measured, cli, tmp_path):
    out = tmp_path / "r.pdf"
    status, said, _ = cli("report", "-c", "papers", "--measured", "thickness=0.25", "--out", out)
    assert (status, said["findings"][0]["verdict"]) == (0, None)
    assert "This sheet 0.25" in pdf_pages(out.read_bytes())[0]


def test_the_command_writes_a_study_and_refuses_the_prints_as_references(prints, cli, tmp_path):
    out = tmp_path / "study.docx"
    status, said, _ = cli("study", "prints", "-c", "papers", "--out", out, "--artist", "Unknown")
    assert (status, [each["query"] for each in said["findings"]]) == (0, ["a", "b", "c"])
    assert "Artist Unknown" in word_text(out.read_bytes())
    with pytest.raises(LaidlineError, match="other than the prints"):
        studied(prints, "papers", "PRINTS")
