"""Add a simulated ruling, and a lamp's uneven light, to a picture of a surface."""

import numpy as np

PROFILES = {
    "waves": lambda turns: np.cos(2 * np.pi * turns),
    "wires": lambda turns: -np.exp(6 * np.cos(2 * np.pi * turns)),
    "wires under raking light": lambda turns: (
        np.sin(2 * np.pi * turns) * np.exp(3 * np.cos(2 * np.pi * turns))
    ),
    "stronger second harmonic": lambda turns: (
        0.6 * np.cos(2 * np.pi * turns) + np.cos(4 * np.pi * turns + 1)
    ),
}


def unevenly_lit(grey):
    """A third darker from one side to the other, and darker again towards the corners."""
    down, across = np.meshgrid(*(np.linspace(-1, 1, n) for n in grey.shape), indexing="ij")
    vignette = 1 / (1 + 0.12 * ((across - 0.15) ** 2 + down**2)) ** 2
    return (grey * (1 - 0.18 * across + 0.05 * down) * vignette).astype(np.float32)


def ruled(grey, spacing_px, degrees, strength, profile="waves", offset_px=0.0):
    """The lines run `degrees` anticlockwise from the horizontal, and have this RMS contrast."""
    down, across = np.meshgrid(*(np.arange(n) - (n - 1) / 2 for n in grey.shape), indexing="ij")
    angle = np.radians(degrees)
    distance = -across * np.sin(angle) - down * np.cos(angle)
    lines = PROFILES[profile]((distance - offset_px) / spacing_px)
    return (grey * (1 + strength * (lines - lines.mean()) / lines.std())).astype(np.float32)
