import math

import numpy as np
import pytest
import torch

from laidline.analysis import mixture
from laidline.methods import combined, gabor, hwt, lbp, lri, metrics, pasfa, pcanet, registry
from laidline.methods.base import Weights, Windows
from support import paper


def one(pixels):
    return Windows(np.asarray(pixels)[None].astype(np.uint16) * 257)


def rows(*values):
    return np.array(values, np.float32)


def test_distances_worked_by_hand():
    a, b = rows([0.5, 0.5, 0]), rows([0, 0.5, 0.5])
    assert metrics.chi_squared(a, b)[0, 0] == metrics.city_block(a, b)[0, 0] == 1
    assert metrics.jensen_shannon(a, b)[0, 0] == pytest.approx(math.log(2) / 2)


@pytest.mark.parametrize(
    ("run", "index"),
    [([120, 120, 100, 120], 2), ([100, 105, 80, 80], 0), ([80] * 4, -4), ([120, 80, 80, 80], 1)],
)
def test_the_radius_index(run, index):
    grey = np.full((9, 9), 100, np.float32)
    grey[4, 5:] = run
    assert lri.radius_index(grey, (0, 1), 10).item() == index


def test_wavelet_shares_ignore_gain_follow_a_transpose_and_are_flat_for_noise():
    grey = paper(4, shape=(256, 256)).astype(np.float32)
    shares = hwt.energy_shares(grey)
    assert hwt.energy_shares(3 * grey + 40) == pytest.approx(shares, abs=1e-3)
    assert hwt.energy_shares(grey.T) == pytest.approx(shares.T, abs=1e-3)
    noise = hwt.energy_shares(np.random.default_rng(0).standard_normal((1024, 1024), np.float32))
    assert noise.shape == (7, 7) and np.ptp(noise[2:, 2:]) < 0.25


@pytest.mark.parametrize("step", pasfa.STEPS)
def test_the_relative_area_of_a_plane(step):
    down, across = np.indices((128, 128), np.float32)
    assert pasfa.relative_area(2 * down + 0.5 * across, step) == pytest.approx(math.sqrt(5.25))


def test_a_grating_lights_one_gabor_band_evenly():
    stripes = np.tile(128 + 25.6 * np.cos(2 * np.pi * np.arange(256) * 45 / 256), (256, 1)).round()
    means, spreads = gabor.Gabor(Weights("gabor")).describe(one(stripes)).reshape(2, 4, 6)
    assert means.max() == means[1, 0] == pytest.approx(0.1, abs=0.003)  # half of the 20% contrast
    assert spreads[1, 0] < 0.003


def test_binary_patterns_of_a_ramp_and_of_a_turned_paper():
    method = lbp.Lbp(Weights("lbp"))
    ramp = Windows((np.indices((64, 64)) * [[[300]], [[100]]]).sum(0)[None].astype(np.uint16))
    assert len(lbp.CODES) == 36 and method.describe(ramp)[0, lbp.CODES.index(0b1111)] == 1
    assert method.describe(one(np.rot90(paper(1)))) == pytest.approx(
        method.describe(one(paper(1))), abs=2e-3
    )


def test_pcanet_learns_stripes_and_counts_signs():
    stripes = torch.sin(torch.arange(64.0) * 2 * math.pi / 7).expand(1, 1, 64, 64)
    first = pcanet.leading_filters(stripes)[0, 0]
    assert first.numpy() == pytest.approx(first[:1].expand(7, 7).numpy(), abs=1e-5)
    responses = -torch.ones(1, 8, 2, 2)
    responses[0, [0, 2], 0, 0] = 1
    assert pcanet.sign_histograms(responses)[0, [0, 5]].tolist() == [0.75, 0.25]


def test_the_combined_distance_worked_by_hand():
    parts = [registry.build(Weights(kind)) for kind in ("gabor", "hwt")]
    shares = [
        combined.Share(name="a", length=2, weight=0.75, log_mean=1.0, log_sd=0.5),
        combined.Share(name="b", length=1, weight=0.25, log_mean=0.0, log_sd=2.0),
    ]
    method = combined.Combined(combined.combine(parts, shares))
    expected = math.exp(0.75 * (math.log(5) - 1) / 0.5 + 0.25 * math.log(2) / 2)
    assert method.distances(rows([0, 0, 0]), rows([3, 4, 2], [0, 0, 0]))[0] == pytest.approx(
        [expected, 0]
    )


def test_learned_weights_leave_out_a_useless_method():
    rng, groups = np.random.default_rng(0), np.arange(120) // 4
    useful = [rng.normal(size=(30, 4))[groups] + rng.normal(0, 0.5, (120, 4)) for _ in range(2)]
    logs = [
        mixture.standardised(metrics.euclidean(v, v))[0]
        for v in (*useful, rng.normal(size=(120, 4)))
    ]
    mix = mixture.mix(logs, groups, np.arange(120))
    assert mix.weights[2] < 0.05 and mix.held_out_map > max(mix.alone_map) + 0.1
