import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from apps import tables, text
from laidline.analysis import rig
from laidline.demo.camera import UM_PER_PX, photograph
from laidline.demo.papers import random_paper
from laidline.domain.geometry import Scale
from laidline.errors import LaidlineError
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, rig_check, second_rig
from laidline.workflows.identify.calibration import Case
from laidline.workflows.measuring import captures, spaces
from support import add, encoded, paper, shared, write_files

STIPPLED = random_paper(np.random.default_rng(5), "stippled")
PAPERS = 22


def stippled(place, magnification=1.0):
    rng = np.random.default_rng(place)
    return photograph(STIPPLED, (192, 192), rng, UM_PER_PX / magnification)


def cut(listing, images):
    files = {name: encoded(np.clip(a, 0, 255).astype(np.uint8)) for name, a in images.items()}
    return [captures.capture(listing, name, file, Scale()) for name, file in files.items()]


def darkened_corners(pixels):
    down, across = np.indices(pixels.shape) / 96 - 1
    return pixels * (1 - 0.25 * (down**2 + across**2))


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rig")
    ctx = Context.open(folder / "workspace")
    add(ctx, write_files(folder / "in", {f"p{n}.png": paper(n) for n in range(PAPERS)}))
    return ctx


def checked(ctx, *images):
    space = spaces.space(ctx, "papers")
    sheet = cut(space.listing, {f"{n}.png": image for n, image in enumerate(images)})
    return rig_check.check(ctx, space, sheet)


def test_a_steady_rig_is_good_enough(references):
    result = checked(references, stippled(0), stippled(1), stippled(2))
    assert [aspect.is_good for aspect in result.aspects] == [True] * 6
    assert result.sentence.startswith("The rig is good enough")
    assert max(result.between_captures) < min(result.to_papers)


@pytest.mark.parametrize(
    ("third", "aspect", "advice"),
    [
        (stippled(2) * 0.3, "Exposure", "lengthen"),
        (stippled(2) * 2.0, "Exposure", "shorten"),
        (darkened_corners(stippled(2)), "Evenness of light", "evenly"),
        (np.rot90(stippled(2)), "Direction of light", "lamp"),
        (ndimage.gaussian_filter(stippled(2), 1.5), "Focus", "focus"),
        (stippled(2, magnification=0.7), "Scale", "zoom"),
        (stippled(1) * 0.9, "Repeatability", "move the sheet"),
    ],
)
def test_the_sentence_names_what_to_change(references, third, aspect, advice):
    result = checked(references, stippled(0), stippled(1), third)
    assert result.to_change[0].name == aspect
    assert advice in result.sentence


def test_captures_of_different_papers_are_not_repeatable(references):
    result = checked(references, paper(32), paper(33), paper(34))
    assert result.aspects[-1].is_good is False


def test_two_captures_are_too_few(references):
    with pytest.raises(LaidlineError, match="3 to 12 captures"):
        checked(references, stippled(0), stippled(1))


@pytest.mark.parametrize("true", [0.7, 1.0, 1.4])
def test_magnification_is_read_from_the_texture(true):
    def measured(pixels):
        return rig.variants(pixels.astype(np.uint16) * 257, 1)

    pairs = [(measured(stippled(n, true)), measured(stippled(n + 5))) for n in range(3)]
    assert rig.magnification(pairs) == pytest.approx(true, rel=0.11)


def test_real_paper_out_of_focus_is_not_taken_for_magnified():
    paths = [shared("papers") / f"yale-02-{n}.png" for n in (1, 2)]
    sharp, other = (np.asarray(Image.open(path)).astype(np.uint16) * 257 for path in paths)
    soft = ndimage.gaussian_filter(other, 1.5)
    assert rig.magnification([(rig.variants(soft, 1), rig.variants(sharp, 1))]) == 1


def test_evenness_ignores_texture_and_a_label():
    ramp = np.linspace(0.3, 0.6, 240) + np.random.default_rng(0).normal(0, 0.05, (240, 240))
    ramp[:8, :60] = 1
    assert rig.evenness(ramp) == pytest.approx(0.53, abs=0.03)


def test_a_second_rig_joins_the_records_and_gets_its_own_verdicts(ctx, tmp_path):
    files = {f"p{n}.png": paper(n) for n in range(PAPERS)}
    rows = [f"00{n},p{n}.png,M{n}" for n in range(PAPERS)]
    files["catalogue.csv"] = "\n".join(["id,file,maker", *rows])
    add(ctx, write_files(tmp_path / "in", files))
    before = ctx.listing("papers")
    uploads = {f"P{n}.png": paper(n, 1) * 0.8 for n in range(PAPERS)}
    uploads |= {"stranger.png": paper(40), "again.png": paper(0)}

    pairs, problems = second_rig.paired(before, cut(before, uploads))
    assert [problem.split()[0] for problem in problems] == ["stranger.png", "again.png"]
    assert second_rig.magnification(ctx, before, pairs[:4]) == 1
    with pytest.raises(LaidlineError, match="Choose another name"):
        second_rig.register(ctx, "papers", "unnamed", pairs, Scale())
    for some in (pairs[:3], pairs[3:]):
        outcome = second_rig.register(ctx, "papers", "Studio", some, Scale())
        assert (outcome.added, outcome.refused) == (len(some), [])

    after = ctx.listing("papers")
    assert {id: record.fields for id, record in after.records.items()} == {
        id: record.fields for id, record in before.records.items()
    }
    assert after.collection.columns == before.collection.columns
    assert all(sorted(s.rig for s in own) == ["", "Studio"] for own in after.samples_of.values())
    assert second_rig.shared_sheets(after) == {"Studio": PAPERS}
    limits = calibration.for_case(ctx, spaces.space(ctx, "papers"), Case(rig="Studio"))
    assert limits.has_repeats


def test_the_page_asks_for_three_captures_and_then_judges(full, page):
    app = page("collections", tab="Check the rig")
    assert "Nothing that you upload here is kept" in text(app)
    files = [(f"{n}.png", encoded(paper(2, 5 + n)), "image/png") for n in range(3)]
    app.file_uploader[0].set_value(files[:2]).run()
    assert "Add 1 more capture" in text(app)
    app.file_uploader[0].set_value(files).run()
    assert "good enough" in text(app)
    assert [row[1].split() for row in tables(app)[0][1:]] == [["✓", "Good"]] * 6
