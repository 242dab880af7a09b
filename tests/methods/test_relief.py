import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import capture_changes as changes
from laidline.methods import metrics, registry, relief
from laidline.methods.base import Weights, Windows, contrasts
from laidline.methods.capture import CaptureMeasures, marked_tiles
from laidline.methods.unlevelled_relief import UnlevelledRelief
from support import paper

RELIEF = registry.build(registry.built_in("relief"))
RELEASED = [
    [-5.7729, -5.0424, -4.6395, -5.043, -5.8073],
    [-5.7776, -5.047, -4.6527, -5.0216, -5.8582],
]
"""Every 29th statistic of a paper, plain and with a stroke, as the first release gave them."""
COUNT = 24
QUERIES = [paper(n, 1) for n in range(COUNT)]


def windows(*images):
    return Windows(np.rint(np.multiply(images, 257.0)).astype(np.uint16))


@pytest.fixture(scope="module")
def references():
    return RELIEF.describe(windows(*(paper(n) for n in range(COUNT))))


def found_first(references, queries):
    distances = RELIEF.distances(RELIEF.describe(windows(*queries)), references)
    return (distances.argmin(axis=1) == np.arange(COUNT)).mean()


@pytest.mark.parametrize("change", changes.EVERY, ids=lambda change: change.__name__)
def test_a_changed_capture_still_finds_its_paper(references, change):
    assert found_first(references, map(change, QUERIES)) >= 0.9


@pytest.mark.parametrize("change", changes.MARKS, ids=lambda change: change.__name__)
def test_a_mark_counts_for_less_than_another_area_of_the_sheet(change):
    vectors = RELIEF.describe(windows(paper(7), change(paper(7)), paper(7, 1)))
    _, marked, another_area = RELIEF.distances(vectors[:1], vectors)[0]
    assert marked < another_area


def test_marks_are_found_where_they_are_and_nowhere_else():
    places = marked_tiles(windows(changes.with_scale_bar(paper(7))))
    assert [(round(3 * left), round(3 * top)) for left, top, _ in places] == [(1, 2), (2, 2)]
    assert not any(window.marks.any() for window in windows(*QUERIES).levelled())


def test_contrast_is_read_back_and_counts_only_so_far():
    pixels = paper(2).astype(float)
    fainter = [pixels.mean() + share * (pixels - pixels.mean()) for share in (1, 0.3, 0.1)]
    vectors = RELIEF.describe(windows(*fainter, paper(8)))
    read = contrasts(RELIEF, vectors)
    assert read[:3] / read[0] == pytest.approx([1, 0.3, 0.1], rel=0.02)

    other = vectors[3:].repeat(3, axis=0)
    other[:, -5:] = vectors[:3, -5:]  # one pattern, at the three contrasts
    equal, faint, tenth = RELIEF.distances(vectors[:1], other)[0]
    assert faint == tenth == pytest.approx(equal * (1 + relief.CONTRAST_WEIGHT))


@pytest.mark.parametrize("side", [64, 128, 320])
def test_any_multiple_of_the_tile_is_a_window(side):
    vectors = RELIEF.describe(windows(paper(2, shape=(side, side)), np.full((side, side), 0)))
    assert vectors.shape == (2, 222)
    assert np.isfinite(vectors).all()


def test_relief_and_the_capture_checks_level_a_window_once(monkeypatch):
    one = windows(paper(1))
    RELIEF.describe(one)
    monkeypatch.setattr("laidline.methods.standard_tone.levelled", None)
    assert CaptureMeasures().describe(one).shape[0] == 1


@settings(max_examples=15)
@given(rows=st.integers(0, 40), columns=st.integers(0, 40), offset=st.floats(0, 100))
def test_distances_by_matrix_product_are_euclidean(rows, columns, offset):
    vectors = np.random.default_rng(rows).normal(offset, 1, (40, 217)).astype(np.float32)
    a = vectors[:rows]
    b = vectors[:columns]
    found = metrics.in_blocks(metrics.euclidean_by_product, a, b, rows=7, columns=16)
    np.testing.assert_allclose(found, cdist(a, b), rtol=1e-6, atol=0)


def test_a_few_images_adapt_relief_without_spoiling_it(references):
    adapted = RELIEF.fit(windows(*(paper(40 + n) for n in range(8))))
    assert isinstance(registry.build(adapted.weights), relief.Relief)
    queries = adapted.describe(windows(*QUERIES))
    known = adapted.describe(windows(*(paper(n) for n in range(COUNT))))
    assert (adapted.distances(queries, known).argmin(axis=1) == np.arange(COUNT)).mean() >= 0.9


def test_a_model_from_before_levelling_keeps_its_vectors():
    plain = {"centre": np.zeros(144, np.float32), "whitening": np.eye(144, dtype=np.float32)}
    method = registry.build(Weights("relief", plain))
    assert isinstance(method, UnlevelledRelief)
    vectors = method.describe(windows(paper(2), changes.with_stroke(paper(2))))
    assert vectors[:, ::29] == pytest.approx(np.array(RELEASED), abs=1e-3)
