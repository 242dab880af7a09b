"""A study tests each print's own date and maker, and prints are never evidence."""

import csv

import pytest

from apps import text
from laidline.reports import contents
from laidline.reports.document import Text
from laidline.workflows.explore import study
from laidline.workflows.identify import examinations
from support import add_catalogue


def studied(ctx, prints="box"):
    return study.study(ctx, study.StudyRequest(prints=prints, references=["papers"]))


def test_each_print_gets_its_own_claims_and_never_its_artist(box, cli, tmp_path):
    status, answer, messages = cli("study", "box", "-c", "papers", "--out", tmp_path / "s.docx")
    claims = {
        each["query"]: [(claim["claim"], claim["outcome"]) for claim in each["claims"]]
        for each in answer["findings"]
    }
    assert claims == {
        "1998.1": [("Claimed date, c. 1925", "not supported")],
        "1998.2": [("Claimed date, 1925", "supported"), ("Claimed maker, Alder", "uninformative")],
        "1998.3": [],
    }
    assert (status, answer["number"]) == (0, None) and answer["findings"][2]["dating"][
        "first"
    ] > 1940
    assert "1 is ruled out. If all were right, fewer than 1" in " ".join(messages.split())


@pytest.mark.parametrize(("makers", "expected"), [("Birch", 1), ("Man Ray", 0)])
def test_a_column_called_maker_counts_only_if_it_names_makers_of_paper(box, makers, expected):
    add_catalogue(box, f"id,Maker,thickness\n1,{makers},0.2", to="other", prints=True)
    assert len(studied(box, "other").examination.findings[0].claims) == expected


def test_a_date_that_cannot_be_read_is_named_and_stops_nothing(box):
    add_catalogue(box, "id,date,thickness\n1,12th Night 3,0.2", to="other", prints=True)
    (finding,) = studied(box, "other").examination.findings
    assert not finding.claims and "is not understood" in finding.observations[0]


def test_the_report_and_the_page_open_with_the_prints_in_doubt(box, page):
    made = studied(box)
    body = contents.document(made.examination).body
    words = [block.words for block in body if isinstance(block, Text)]
    assert words.index("In doubt: 1998.1.") < words.index("The examiner's opinion")
    key = examinations.save(box, made.examination, made.asked, sender="a")
    record = box.listing("box").records["1998.1"]
    assert f"[1998.1](print?c=box&p={record.key})" in text(page("examinations", e=str(key)))


def test_the_findings_go_back_under_the_catalogues_own_title_for_ids(box, cli, tmp_path):
    file = tmp_path / "findings.csv"
    assert cli("study", "box", "-c", "papers", "--out", file)[0] == 0
    rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
    assert [row["Object No"] for row in rows] == ["1998.1", "1998.2", "1998.3", "1998.4"]
    assert (
        rows[0]["Outcome of the date"] == "not supported" and int(rows[0]["Ruled out until"]) > 1930
    )
    assert rows[3]["Remarks"] == "It has no image or measurement to compare."
    before = studied(box).examination.findings
    assert cli("add", "--catalogue", file, "-c", "box")[0] == 0
    assert [each.claims for each in studied(box).examination.findings] == [
        each.claims for each in before
    ]


def test_prints_are_searched_when_named_but_date_nothing(box, cli, page):
    typed = ["--measured", "thickness=0.34", "--claimed-date", "1925"]
    assert cli("search", *typed)[1][0]["collection"] == "papers"
    (answer,) = cli("search", *typed, "-c", "box")[1]
    assert (answer["matches"][0]["id"], answer["dating"]) == ("1998.1", None)
    assert answer["claims"][0]["outcome"] == "cannot be assessed"
    assert page("search", c="box").selectbox(key="url.c").options == ["papers"]


def test_adding_prints_never_turns_the_references_into_prints(ctx, cli, tmp_path):
    add_catalogue(ctx, as_text := "id,date\n1,1930")
    (tmp_path / "box.csv").write_text(as_text)
    assert cli("add", "--catalogue", tmp_path / "box.csv", "--prints")[0] == 0
    kinds = {each.name: each.of_prints for each in ctx.collections()}
    assert kinds == {"papers": False, "Prints under study": True}
