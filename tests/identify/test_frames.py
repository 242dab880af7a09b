"""A search uses all the clear paper in a frame."""

import shutil

import numpy as np
import pytest

from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.workflows.collections import reframe
from laidline.workflows.context import Context
from laidline.workflows.identify import search
from laidline.workflows.measuring import areas, captures, spaces
from support import add, encoded, paper, write_files

WIDE = (192, 576)
"""Three windows side by side."""


@pytest.fixture(scope="module")
def _template(tmp_path_factory):
    ctx = Context.open(tmp_path_factory.mktemp("template"))
    files = {f"p{n}.png": paper(n, 0, WIDE) for n in range(6)}
    add(ctx, write_files(tmp_path_factory.mktemp("in"), files))
    return ctx.workspace.root


@pytest.fixture(autouse=True)
def _frames(ctx, _template):
    shutil.copytree(_template, ctx.workspace.root, dirs_exist_ok=True)


def with_sides(pixels, sides):
    changed = sides.copy()
    changed[:, 192:384] = pixels[:, 192:384]
    return changed


def distances(finding):
    return {match.id: match.distance for match in finding.matches}


def test_the_default_reads_the_whole_frame_and_a_published_method_its_window(ask):
    query = paper(2, 9, WIDE)
    other_sides = with_sides(query, paper(2, 8, WIDE))
    whole = ask(query)
    assert whole.closest.id == "p2" and whole.captures[0].area.windows == pytest.approx(3)
    assert distances(whole) != distances(ask(other_sides))
    published = ask(query, method="gabor")
    assert published.captures[0].area is None
    assert distances(published) == distances(ask(other_sides, method="gabor"))


def test_a_pasted_picture_is_left_out_of_the_clear_area(ask):
    clear = paper(2, 9, WIDE)
    pasted = clear.copy()
    down, across = np.indices((192, 128))
    pasted[:, :128] = 110 + 90 * np.sin(down / 9) * np.cos(across / 13)
    finding = ask(pasted)
    area = finding.captures[0].area
    assert (area.left_out, area.windows) == pytest.approx((2 / 9, 7 / 3))
    assert area.sentence in finding.observations
    assert distances(finding) == pytest.approx(distances(ask(clear)), rel=0.2)


def test_a_query_whose_window_was_moved_is_used_alone(ctx):
    space = spaces.space(ctx, "papers")

    def searched(pixels):
        query = captures.capture(space.listing, "q.png", encoded(pixels), Scale(), (96, 96))
        return search.finding_for(ctx, space, [query], Question())

    pixels = paper(2, 9, WIDE)
    moved = searched(pixels)
    assert moved.closest.id == "p2" and moved.captures[0].area is None
    assert any(note.startswith("Only the window was compared") for note in moved.observations)
    pixels[:, 192:] = paper(3, 9, WIDE)[:, 192:]
    assert distances(searched(pixels)) == distances(moved)


def test_a_reference_whose_window_was_moved_is_used_alone_until_it_is_moved_back(ctx, ask):
    before = distances(ask(paper(2, 9, WIDE)))
    key = ctx.listing("papers").samples_of["p2"][0].key
    reframe.move_window(ctx, "papers", key, (96, 96))
    listing = ctx.listing("papers")
    assert areas.of_stored(ctx, listing, listing.samples_of["p2"][0]) is None
    finding = ask(paper(2, 9, WIDE))
    assert finding.closest.id == "p2" and finding.closest.distance != before["p2"]

    reframe.move_window(ctx, "papers", key, (288, 96))
    assert distances(ask(paper(2, 9, WIDE))) == pytest.approx(before)
