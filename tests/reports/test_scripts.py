import io
import unicodedata

import docx
import pytest
from plotly import graph_objects as go

from apps import press, text
from laidline.domain.examination import Particulars
from laidline.domain.question import Question
from laidline.errors import LaidlineError
from laidline.reports.document import Chart, Document, Text
from laidline.reports.files import report_file
from laidline.reports.render.pdf import pdf
from laidline.reports.render.scripts import chart_caption
from laidline.reports.render.word import word
from laidline.workflows.identify import examinations
from printed import pdf_text, word_text
from support import paper, write_files

HEBREW = "נוף בירושלים"


def document_of(words):
    return Document(title="", author="", footer="", first_page=[], body=[Text(words)])


@pytest.mark.parametrize("name", ["נוף", "محمد", "١٩٢٥", "हिन्दी", "ภาพ", "ລາວ", "ወረቀት"])
def test_a_script_that_a_pdf_would_spoil_is_sent_to_word(name):
    document = document_of(f"Title: {name} 1925")
    with pytest.raises(LaidlineError, match=f'"{name}" correctly.*Word file'):
        pdf(document)
    assert name in word_text(word(document))


def test_a_file_name_from_a_mac_is_printed_whole():
    name = "Lumière Việt 한국"
    assert name in pdf_text(pdf(document_of(unicodedata.normalize("NFD", name))))


def test_a_refused_pdf_is_not_written(calibrated, cli, tmp_path):
    query = write_files(tmp_path, {"q.png": paper(2, 9)}) / "q.png"
    status, said, _ = cli("report", query, "--out", tmp_path / "r.pdf", "--title", HEBREW)
    assert (status, "Word file" in said["error"]) == (1, True)
    assert not (tmp_path / "r.pdf").exists()


def test_a_saved_examination_says_why_it_gives_no_pdf(page, calibrated, examine):
    made, sheet = examine(calibrated, particulars=Particulars(title=HEBREW))
    asked = examinations.Asked(question=Question())
    examinations.save(calibrated, made, asked, captures=sheet, sender="a tab")
    assert "as a Word file" in text(press(page("examinations"), "Draft PDF"))


@pytest.mark.parametrize(
    "is_right_to_left, runs",
    [
        (False, [("Plain words.", None)]),
        (True, [(f"{HEBREW}, 1925.", True)]),
        (True, [(f"{HEBREW} (", True), ("Leica M3", None), (").", True)]),
        (True, [(f"{HEBREW} ", True), ("Agfa (BN 1)", None), (".", True)]),
        (False, [(HEBREW, True), (" is written on the verso.", None)]),
    ],
)
def test_word_is_told_which_way_each_paragraph_and_run_goes(is_right_to_left, runs):
    content = word(document_of("".join(words for words, _ in runs)))
    (paragraph,) = docx.Document(io.BytesIO(content)).paragraphs
    assert bool(paragraph._p.xpath("w:pPr/w:bidi")) == is_right_to_left
    assert [(run.text, run.font.rtl) for run in paragraph.runs] == runs


@pytest.mark.parametrize("label, warns", [("Agfa 富士", False), (HEBREW, False), ("ภาพ", True)])
def test_a_chart_says_so_if_it_lacks_letters(label, warns):
    chart = Chart(name="Dates", figure=go.Figure(go.Bar(x=[1], y=[label])), caption="Dates.")
    assert ("drawn as boxes" in chart_caption(chart)) == warns


def test_word_opens_a_report_in_its_current_mode_with_every_picture_described(template, examine):
    file = docx.Document(io.BytesIO(report_file(examine(template)[0], ".docx")))
    assert file.settings.element.xpath("//*[@w:name='compatibilityMode']/@w:val") == ["15"]
    described = [shape._inline.docPr.get("descr") for shape in file.inline_shapes]
    assert all(described)
    assert described[0].endswith("surface: The sheet examined: q.png")
    assert any(each.startswith("Chart: Relief against feature size.") for each in described)
