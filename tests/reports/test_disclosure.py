import struct
from dataclasses import replace

import numpy as np
import pytest
from PIL.PngImagePlugin import PngInfo

import released
from laidline.domain.edition import Edition
from laidline.domain.finding import AreaUsed, Magnification
from laidline.domain.geometry import Box, Scale
from laidline.imaging.display import area_picture
from laidline.reports import contents
from laidline.reports.document import Plate, Table
from laidline.reports.files import report_file
from laidline.reports.sections import pictures
from laidline.workflows.context import Context
from laidline.workflows.explore.study import StudyRequest, study
from laidline.workflows.identify import examinations
from laidline.workflows.measuring import captures
from printed import pdf_text, word_text
from support import add, encoded, paper, write_files

PLAIN = "In grey, lighting evened, contrast stretched."
WITH_A_BAR = "In grey, resampled, lighting evened, contrast stretched, scale bar added."


@pytest.fixture(scope="module")
def made(template, examine):
    return examine(template)[0]


def with_gamma(pixels):
    """Return a PNG that shows the same tones as `pixels`, by a curve of its own."""
    light = ((pixels / 255 + 0.055) / 1.055) ** 2.4
    chunks = PngInfo()
    chunks.add(b"gAMA", struct.pack(">I", 50_000))
    return encoded(np.round(65535 * np.sqrt(light)).astype(np.uint16), pnginfo=chunks)


def disclosures(made):
    plates = [each for each in contents.document(made).figures if isinstance(each, Plate)]
    return {plate.name: [each.disclosure for each in plate.pictures] for plate in plates}


def citations(made):
    *_, table = [each for each in contents.document(made).body if isinstance(each, Table)]
    return dict(table.rows)


@pytest.mark.parametrize("suffix, read", [(".pdf", pdf_text), (".docx", word_text)])
def test_a_report_on_one_plain_capture_discloses_under_every_picture(made, suffix, read):
    pair, neighbours, *_ = disclosures(made).values()
    assert pair == [WITH_A_BAR, WITH_A_BAR]
    assert neighbours == [WITH_A_BAR, *[PLAIN] * len(made.findings[0].rows)]
    assert read(report_file(made, suffix)).count(PLAIN) == len(neighbours) - 1


def test_a_crop_a_turn_and_a_declared_tone_curve_are_disclosed(template, examine):
    wide = np.pad(np.rot90(paper(2, 9)), [(0, 0), (8, 8)], "edge")
    file = with_gamma(wide)
    sheet = [captures.capture(template.listing("papers"), "q.png", file, Scale(same=True))]
    whole, window = disclosures(examine(template, sheet=sheet)[0])["The captures"]
    assert whole == (
        "In grey, tone curve changed, resampled, contrast stretched, outlines added, "
        "scale bar added."
    )
    assert window == (
        "In grey, tone curve changed, cropped, resampled, lighting evened, contrast stretched, "
        "turned 270° anticlockwise, scale bar added."
    )


@pytest.mark.parametrize(
    "width, left_out, said",
    [
        (256, 0, "In grey, contrast stretched."),
        (300, 0.1, "In grey, cropped, contrast stretched, tinted where left out."),
    ],
)
def test_an_area_is_called_cropped_or_tinted_only_if_it_is(made, width, left_out, said):
    (finding,) = made.findings
    capture = replace(finding.captures[0], width=width, box=Box((width - 192) // 2, 0, 192))
    jpeg = area_picture(np.ones((192, 256), np.uint16), np.zeros((192, 256), bool))
    area = AreaUsed(picture=jpeg, windows=1.3, left_out=left_out)
    assert pictures.area_used(finding, capture, area).disclosure == said


@pytest.mark.parametrize("times", [0.7, 1.4])
def test_another_magnification_is_cropped_or_repeated(made, times):
    (finding,) = made.findings
    magnified = Magnification(
        times=times, closest=finding.closest, convincing=True, picture=finding.captures[0].picture
    )
    said = pictures.pair(replace(finding, magnification=magnified))[0].disclosure
    assert ("cropped" in said, "repeated" in said) == (times < 1, times > 1)


def test_a_study_discloses_each_print_of_a_group_by_its_own_file(calibrated, tmp_path):
    files = {"a.png": paper(2, 8), "b.png": with_gamma(paper(2, 9)), "c.png": 27}
    add(calibrated, write_files(tmp_path / "prints", files), to="prints", scale=Scale(26.0))
    request = StudyRequest(prints="prints", references=["papers"])
    said = disclosures(study(calibrated, request).examination)
    retoned = "In grey, tone curve changed, lighting evened, contrast stretched."
    assert said["Group 1"] == [WITH_A_BAR, retoned, PLAIN]
    assert said["The papers closest to a in papers"] == [WITH_A_BAR, PLAIN, PLAIN, PLAIN]


def test_an_earlier_release_says_what_it_did_not_record_and_cites_its_own_version(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    ctx = Context.open(released.unpack(tmp_path))
    saved = examinations.load(ctx, examinations.every(ctx)[0].key)
    query, *_, reference = (each.disclosure for each in pictures.with_neighbours(saved.findings[0]))
    assert query.endswith("Not known whether tone curve changed.")
    assert "contrast stretched. Not known whether tone curve changed or cropped" in reference
    assert citations(saved)["The program"] == "Laidline, version 0.1.0 [computer software]."


def test_the_references_are_cited_by_name_revision_credit_and_licence(made):
    (finding,) = made.findings
    assert "No credit or licence is recorded" in citations(made)["The references"]
    credit = Edition(title="Papers, 2nd edition", credit="A lab", licence="CC BY").credit_line
    searched = replace(finding.searched, revision=7, simulated=True, credit=credit)
    made = replace(made, findings=[replace(finding, searched=searched)], time="2026-05-03T12:00")
    assert citations(made)["The references"] == (
        "papers (simulated), revision 7, searched on 3 May 2026.\n"
        "Papers, 2nd edition · A lab · CC BY"
    )
