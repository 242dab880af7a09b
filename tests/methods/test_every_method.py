import itertools

import numpy as np
import pytest
import torch
from PIL import Image

from laidline.demo import collection
from laidline.errors import LaidlineError
from laidline.methods import broad_tone, registry, tensors, weights_file
from laidline.methods.base import Weights, Windows, fingerprint
from laidline.methods.triplet import Network
from laidline.training.loss import all_triplets_loss, triplet_loss
from support import paper

PLAIN = [name for name, kind in registry.KINDS.items() if kind.listed and not kind.slow]


def windows(*images, reduction=1):
    return Windows(np.stack(images).astype(np.uint16) * 257, reduction)


def built(name):
    return registry.build(registry.built_in(name))


def test_the_shipped_network_is_the_papers():
    assert sum(p.numel() for p in Network().parameters()) == 171_152
    assert sum(a.size for a in registry.built_in("triplet").arrays.values()) == 171_152


def test_the_fast_loss_equals_a_slow_loop():
    vectors = torch.nn.functional.normalize(
        torch.randn(5, 3, 4, generator=torch.manual_seed(1)), dim=2
    )
    tiles = list(itertools.product(range(5), range(3)))
    losses = [
        triplet_loss(vectors[a][None], vectors[p][None], vectors[n][None]).item()
        for a, p, n in itertools.product(tiles, repeat=3)
        if a != p and a[0] == p[0] != n[0]
    ]
    assert all_triplets_loss(vectors).item() == pytest.approx(
        np.mean([x for x in losses if x > 0]), rel=1e-5
    )


def test_the_loss_uses_squared_distances():
    anchor, positive, negative = torch.tensor([[[0.0, 0]], [[0.5, 0]], [[0, 0.6]]])
    assert triplet_loss(anchor, positive, negative).item() == pytest.approx(0.25 - 0.36 + 0.5)


@pytest.mark.parametrize("name", PLAIN)
def test_vectors_are_equal_whatever_the_batch(name):
    method, batch = built(name), windows(*(paper(n) for n in range(6)))
    alone = np.concatenate([method.describe(batch[n : n + 1]) for n in range(6)])
    assert method.describe(batch) == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("name", PLAIN)
def test_distances_are_finite_symmetric_and_the_same_in_any_block(name):
    nearly_flat = np.full((192, 192), 200)
    nearly_flat[5, 5] = 201
    half_black = paper(1) * (np.arange(192) < 60)
    method = built(name)
    vectors = method.describe(windows(paper(0), paper(3), nearly_flat, half_black))
    whole = method.distances(vectors, vectors)
    assert np.isfinite(whole).all() and (whole >= 0).all()
    assert (np.diag(whole) == 0).all() and whole == pytest.approx(whole.T, rel=1e-12)
    assert method.distances(vectors[1:2], vectors[2:3])[0, 0] == whole[1, 2]


@pytest.mark.parametrize("name", ["relief", "triplet"])
def test_exposure_changes_nothing(name):
    bright = windows(paper(1))
    dark = Windows((bright.pixels * 0.6).round().astype(np.uint16))
    method = built(name)
    assert method.describe(dark) == pytest.approx(method.describe(bright), abs=0.02)


def test_the_reduction_is_pillows_bicubic():
    pixels = paper(2, shape=(512, 512))
    expected = Image.fromarray(pixels.astype(np.float32) / 255).resize(
        (128, 128), Image.Resampling.BICUBIC
    )
    reduced = tensors.reduced(windows(pixels, reduction=4), torch.device("cpu"))[0]
    np.testing.assert_allclose(reduced.numpy(), expected, atol=1e-5)
    in_numpy = broad_tone.reduce_window(pixels.astype(np.uint16) * 257, 4)
    np.testing.assert_allclose(in_numpy, expected, atol=1e-5)


def test_other_weights_give_another_fingerprint():
    shipped = registry.built_in("relief")
    other = Weights("relief", {**shipped.arrays, "whitening": shipped.arrays["whitening"] * 2})
    assert fingerprint(registry.build(other)) != fingerprint(built("relief"))


def test_a_weights_file_holds_arrays_and_json_only():
    for name in ("relief", "triplet"):
        _, card = weights_file.loads((registry.FITTED / f"{name}.safetensors").read_bytes())
        assert card["simulated"] is True
    with pytest.raises(LaidlineError, match="not a whole Laidline model"):
        weights_file.loads(b"\x80\x04cos\nsystem\n.")


def test_the_demo_is_shaped_like_the_papers_test_set():
    specimens = collection.specimens()
    groups = [specimen.fields["group"] for specimen in specimens]
    assert [len(list(g)) for _, g in itertools.groupby(groups)] == [10] * 9 + [30]
    for level, start, distinct in (
        ("sheet", 0, 1),
        ("package", 30, 1),
        ("sheet", 30, 10),
        ("package", 60, 10),
    ):
        assert len({s.fields[level] for s in specimens[start : start + 10]}) == distinct
    assert all("simulated" in specimen.fields["maker"] for specimen in specimens)
    assert (specimens[0].image() == specimens[0].image()).all()
