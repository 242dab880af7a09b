import io
import os
import re
import subprocess
import sys
from dataclasses import replace

import docx
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

from laidline.domain.edition import Edition
from laidline.domain.examination import MAX_PARTICULAR, Particulars
from laidline.domain.fields import FieldSetting
from laidline.domain.geometry import Scale
from laidline.domain.printable import printable
from laidline.domain.question import Question
from laidline.domain.treatment import Treatment
from laidline.errors import LaidlineError
from laidline.figures.plates import annotated
from laidline.reports import contents
from laidline.reports.disclosure import DisclosedPicture
from laidline.reports.document import Document, Plate, Style, Table, Text
from laidline.reports.files import report_file
from laidline.reports.render.page_fit import fitted
from laidline.reports.render.pdf import pdf
from laidline.reports.render.word import word
from laidline.store import collections
from laidline.store.files import sha256_of
from laidline.workflows.collections import edit
from laidline.workflows.measuring import captures
from printed import pdf_pages, pdf_text, word_text
from support import encoded, paper, write_files

PARTICULARS = Particulars(
    institution="Museum of Paper",
    examiner="The conservator",
    accession_number="1998.10",
    artist="Unknown artist",
    title="Pears <b>& apples",
    question="Is it of the 1920s?",
)


@pytest.fixture(scope="module")
def made(template, examine):
    question = Question(count=24, claimed_date="1920s", claimed_maker="Maker B")
    return examine(template, question, notes="<img src=x> mine", particulars=PARTICULARS)[0]


@pytest.fixture(scope="module")
def pages(made):
    return pdf_pages(report_file(made, ".pdf"))


def texts_of(document):
    for block in (*document.first_page, *document.body):
        if isinstance(block, Text):
            yield block.words
        elif isinstance(block, Table):
            yield from (cell for row in (block.header, *block.rows) for cell in row)
        else:
            yield block.caption
            yield from (picture.caption for picture in getattr(block, "pictures", ()))


def unspaced(text):
    return "".join(text.split())


def test_page_one_stands_alone(made, pages):
    (finding,) = made.findings
    assert finding.verdict == "match"
    wanted = [
        *vars(PARTICULARS).values(),
        finding.sentence,
        finding.error_rate,
        *(claim.headline for claim in finding.claims),
        f"Its closest paper: {finding.closest.id}",
        "each picture is 4.99 mm wide",
    ]
    assert [part for part in wanted if unspaced(part) not in unspaced(pages[0])] == []
    assert "page 2 Observations" in pages[1]
    query, closest = contents.document(made).figures[0].pictures
    assert query.width_mm == closest.width_mm == pytest.approx(192 * 0.026)


def test_the_longest_particulars_still_fit_page_one(made):
    longest = ("Wide words " * 30)[:MAX_PARTICULAR]
    crowded = replace(made, particulars=Particulars(**dict.fromkeys(vars(PARTICULARS), longest)))
    document = replace(contents.document(crowded), body=[Text("Observations")])
    first, second = pdf_pages(pdf(document))
    assert "Its closest paper" in first
    assert second.endswith("page 2 Observations")


def test_page_ones_pictures_make_room_for_its_words(made):
    plate = contents.document(made).first_page[-1]
    shares = [fitted([*[Text("A line.")] * lines, plate])[-1].width_share for lines in (0, 30, 60)]
    assert shares == sorted(set(shares), reverse=True)
    assert shares[-1] > 0.4


def test_observation_interpretation_and_notes_stand_apart_in_that_order(made):
    body = contents.document(made).body
    headings = [each.words for each in body if getattr(each, "style", None) is Style.HEADING]
    assert headings == [
        "Observations",
        "Interpretation",
        "The examiner's notes",
        "Limits",
        "Appendix: to repeat this examination",
    ]


def test_pdf_and_word_hold_every_word_and_picture_of_the_document(made, pages):
    document = contents.document(made)
    content = word(document)
    without_footers = [re.sub(r"1998\.10 · .*? · page \d+", "", page) for page in pages]
    for printed in (unspaced("".join(without_footers)), unspaced(word_text(content))):
        assert [text for text in texts_of(document) if unspaced(text) not in printed] == []
        assert "Claimeddate,1920s" in printed
        assert "authentic" not in printed.lower()
    pictures = sum(len(getattr(figure, "pictures", [figure])) for figure in document.figures)
    assert len(docx.Document(io.BytesIO(content)).inline_shapes) == pictures


def test_a_ruling_is_drawn_on_the_window_that_has_it(calibrated, examine):
    stripes = 1 + 0.12 * np.sin(2 * np.pi * np.arange(192) / 24)
    ruled = np.clip(paper(2, 9) * stripes, 0, 255).astype(np.uint8)
    sheet = [captures.capture(calibrated.listing("papers"), "q.png", encoded(ruled), Scale())]
    made = examine(calibrated, Question(turns=False), sheet)[0]
    (rulings,) = [each for each in contents.document(made).figures if each.name == "The rulings"]
    across = [left for left, _, right, _ in rulings.pictures[0].lines if abs(left - right) < 0.01]
    assert np.abs(np.diff(across)) == pytest.approx([24 / 192] * (len(across) - 1), rel=0.03)
    assert len(across) >= 7


def test_a_turned_query_is_shown_as_it_was_compared(calibrated, examine):
    def shown(pixels):
        sheet = [captures.capture(calibrated.listing("papers"), "q.png", encoded(pixels), Scale())]
        query = contents.document(examine(calibrated, sheet=sheet)[0]).figures[0].pictures[0]
        return np.asarray(Image.open(io.BytesIO(annotated(query))), float).ravel()

    assert np.corrcoef(shown(paper(2, 9)), shown(np.rot90(paper(2, 9))))[0, 1] > 0.95


def test_every_neighbour_of_the_page_is_listed_and_pictured(made):
    rows = made.findings[0].rows
    plates = [figure for figure in contents.document(made).figures if isinstance(figure, Plate)]
    neighbours = plates[1].pictures[1:]
    assert len(made.findings[0].matches) == 24 and len(rows) >= 20
    assert [picture.caption.split()[1] for picture in neighbours] == [each.id for each in rows]
    assert all(picture.jpeg for picture in neighbours)


def test_fields_stand_under_their_labels_with_the_credit_and_hidden_ones_not_at_all(
    calibrated, examine
):
    key = calibrated.collection("papers").key
    with calibrated.workspace.writing() as db:
        collections.update(
            db,
            key,
            field_settings={"maker": FieldSetting(hidden=True), "date": FieldSetting(label="Made")},
            edition=Edition(credit="Lent by another lab", licence="CC BY"),
        )
    document = contents.document(examine(calibrated)[0])
    text = " ".join(texts_of(document))
    assert "Made: 1920" in text
    assert "Maker A" not in text
    assert "Lent by another lab · CC BY" in " ".join(texts_of(replace(document, body=[])))


def test_the_command_prints_any_alphabet_and_remembers_who_examines(calibrated, cli, tmp_path):
    name = "Lumière Ωμέγα Жуков 富士フイルム 乐凯 <b>&"
    for id in ("p2-0", "p2-1", "p2-2"):
        edit.edit(calibrated, "papers", calibrated.listing("papers").records[id], {"maker": name})
    query = write_files(tmp_path, {"q.png": paper(2, 9)}) / "q.png"
    who = ["--institution", "東京の美術館", "--examiner", "The conservator"]
    assert cli("report", query, "--out", tmp_path / "r.docx", *who, "--artist", "Nobody")[0] == 0
    status, said, _ = cli("report", query, "--out", tmp_path / "r.pdf", "-k", 3)
    assert (status, said["findings"][0]["verdict"]) == (0, "match")
    text = pdf_text((tmp_path / "r.pdf").read_bytes())
    wanted = (name, "東京の美術館", "The conservator", "relief-", "revision", sha256_of(query))
    assert [part for part in wanted if unspaced(part) not in unspaced(text)] == []
    assert "Nobody" not in text
    fonts = subprocess.check_output(["pdffonts", tmp_path / "r.pdf"], text=True)
    assert re.search(r"NotoSansCJK\S+ +TrueType +\S+ +yes", fonts), "the font is not embedded"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a file name")
def test_a_file_name_in_latin_1_is_reported_on(calibrated, cli, tmp_path):
    name = os.fsdecode("Lumière.png".encode("latin-1"))
    query = write_files(tmp_path, {name: paper(2, 9)}) / name
    assert cli("report", query, "--out", tmp_path / "r.docx", "--examiner", name, "-k", 1)[0] == 0
    assert "Lumi\ufffdre.png" in word_text((tmp_path / "r.docx").read_bytes())


def test_a_refused_report_writes_and_remembers_nothing(calibrated, cli, tmp_path):
    query = write_files(tmp_path, {"q.png": paper(2, 9)}) / "q.png"
    before = (query.read_bytes(), calibrated.workspace.stamp())
    assert cli("report", query, "--out", query)[0] == 2
    long = ["--examiner", "Someone", "--title", "x" * (MAX_PARTICULAR + 1)]
    status, said, _ = cli("report", query, "--out", tmp_path / "r.pdf", *long)
    assert (status, "The title is over the limit" in said["error"]) == (1, True)
    assert not (tmp_path / "r.pdf").exists()
    assert (query.read_bytes(), calibrated.workspace.stamp()) == before


def document_of(text):
    picture = DisclosedPicture(jpeg=b"", treatment=Treatment(), caption=text)
    blocks = [
        *(Text(text, style) for style in Style),
        Table(header=[text, text], rows=[[text, text]], widths=(1, 3)),
        Plate(name=text, pictures=[picture], across=4, caption=text),
    ]
    return Document(title=text, author=text, footer=text, first_page=blocks, body=blocks)


@settings(max_examples=15)
@given(st.text(st.characters(exclude_categories=()), max_size=30))
@example("a\ufffe\uffff\x00\x0b\x1b\udce8 </para><font name=x>&#0; {0} %s")
def test_no_text_crashes_a_report(text):
    document = document_of(f"before {text} after")
    try:
        printed = pdf_text(pdf(document))
    except LaidlineError as refusal:
        assert "Word file" in refusal.cause
    else:
        assert printed.count("before") == printed.count("after") > 20
    assert unspaced(printable(text)) in unspaced(word_text(word(document)))


def test_an_endless_id_label_and_value_cost_page_one_nothing(made):
    endless = "a long\ntext " * 150
    (finding,) = made.findings
    closest = replace(finding.closest, id=endless, fields={"maker": endless + "the end"})
    searched = replace(finding.searched, labels={"maker": endless})
    finding = replace(finding, matches=[closest], judged=closest, searched=searched)
    pages = pdf_pages(report_file(replace(made, findings=[finding]), ".pdf"))
    assert pages[0].count("a long") < 20
    assert "the end" in " ".join(pages)


@pytest.mark.parametrize("cell", ["word " * 3000, "x" * 15_000, "紙" * 5000, "line\n" * 200])
def test_a_cell_longer_than_a_page_runs_on(cell):
    table = Table(header=["Paper", "Record"], rows=[["17a", cell + " end"]], widths=(1, 4))
    pages = pdf_pages(pdf(replace(document_of("a"), first_page=[], body=[table])))
    assert len(pages) > 1
    assert "end" in unspaced(pages[-1])
