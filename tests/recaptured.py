"""Simulate a second capture of one place: from a real picture, or from a relief under a lamp."""

import numpy as np
from scipy import ndimage


def view(grey, shape, middle, degrees=0.0, zoom=1.0):
    """A frame around a (down, across) place, in which the paper is turned anticlockwise."""
    angle = np.radians(degrees)
    matrix = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) / zoom
    offset = np.subtract(middle, 0.5) - matrix @ (np.subtract(shape, 1) / 2)
    return ndimage.affine_transform(grey, matrix, offset, shape, order=3, mode="constant")


def retaken(grey, rng):
    """Another tone curve, fall-off, focus and noise."""
    ramp = 1 + rng.uniform(-0.2, 0.2) * np.linspace(-1, 1, grey.shape[1])
    toned = (np.clip(grey, 0, 1) * ramp) ** rng.uniform(0.5, 1.8)
    toned = ndimage.gaussian_filter(toned, rng.uniform(0, 0.9))
    grain = (toned - ndimage.uniform_filter(toned, 15)).std()
    return (toned + rng.normal(0, rng.uniform(0.1, 0.5) * grain, grey.shape)).astype(np.float32)


def relief(seed, shape=(384, 384), sigma_px=1.0):
    heights = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), sigma_px)
    return heights / heights.std()


def lit(heights, lamp_degrees=0.0):
    down, across = np.gradient(heights)
    angle = np.radians(lamp_degrees)
    return (0.5 + 0.08 * (down * np.cos(angle) + across * np.sin(angle))).astype(np.float32)
