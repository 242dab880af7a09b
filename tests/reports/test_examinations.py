import io
import shutil
import subprocess

import docx
import pytest

from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.reports import study, word
from laidline.workflows.collections import edit
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, examinations, examine
from laidline.workflows.measuring import captures, spaces
from support import add, encoded, need, paper, sheets, write_files

ABSENT = 27


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    ctx = Context.open(tmp_path_factory.mktemp("template"))
    add(ctx, sheets(tmp_path_factory.mktemp("in"), 24, 3))
    calibration.calibrate(ctx, "papers", "sheet")
    return ctx.workspace.root


@pytest.fixture
def calibrated(ctx, template):
    shutil.copytree(template, ctx.workspace.root, dirs_exist_ok=True)
    return ctx


def test_a_saved_examination_stays_as_it_was_and_a_rerun_says_what_changed(calibrated, tmp_path):
    space = spaces.space(calibrated, "papers")
    query = [captures.capture(space.listing, "q.png", encoded(paper(2, 9)), Scale())]
    finding = examinations.illustrated(
        calibrated, examine.examine(calibrated, space, query, Question()).finding, query
    )
    made = examinations.examination(calibrated, "Print", [finding], "Seen in daylight.")
    key = examinations.save(calibrated, made, Question(), query)
    assert examinations.rerun(calibrated, key) == []
    edit.edit(calibrated, "papers", space.listing.records["p2-0"], {"date": "1999"})
    add(calibrated, write_files(tmp_path / "in", {"later.png": paper(2, 8)}))
    assert examinations.load(Context.open(), key) == made
    changes = " ".join(examinations.rerun(calibrated, key))
    assert (
        "later is new among the closest" in changes
        and 'date of p2-0 was "1920" and is "1999"' in changes
    )


def test_the_pdf_holds_all_that_is_needed_in_any_alphabet(calibrated, cli, tmp_path):
    need(shutil.which("pdftotext"), "needs pdftotext, from poppler")
    name = "Lumière Ωμέγα Жуков <b>&"
    edit.edit(calibrated, "papers", calibrated.listing("papers").records["p2-0"], {"maker": name})
    query = write_files(tmp_path, {"q.png": paper(2, 9)}) / "q.png"
    assert cli("report", query, "--out", tmp_path / "r.pdf", "--notes", "<img src=x> mine")[0] == 0
    text = subprocess.run(
        ["pdftotext", tmp_path / "r.pdf", "-"], capture_output=True, check=True
    ).stdout.decode()
    wanted = (
        name,
        "<img src=x> mine",
        "Interpretation: match",
        "relief-1-",
        "revision",
        captures.sha256_of(query),
        "95% limits",
    )
    assert (
        all(part in " ".join(text.split()) for part in wanted) and "authentic" not in text.lower()
    )


def test_a_study_has_a_row_for_each_sheet_and_ignores_what_is_claimed_for_them(
    calibrated, tmp_path
):
    files = {
        "a.png": paper(2, 8),
        "b.png": paper(2, 9),
        "c.png": paper(ABSENT),
        "catalogue.csv": "id,date\na,1777\nb,1777\nc,1777",
    }
    add(calibrated, write_files(tmp_path / "in", files), to="prints")
    made = examinations.study(calibrated, "prints", ["papers"])
    assert [row[2] for row in study.rows(made.findings)] == ["Match", "Match", "No match"]
    assert study.groups(made.findings) == {"sheet s2 of papers": ["a", "b"]}
    document = docx.Document(io.BytesIO(word.word(made)))
    assert {"Summary", "Results", "Groups", "Figures", "Credits", "Limits"} <= {
        p.text for p in document.paragraphs
    }
    assert (
        "1777" not in document.element.xml.replace("w:w=", "").split("<w:tbl>")[1]
        and len(document.inline_shapes) > 3
    )
