"""Simulated measurements for the demo's papers. They follow a made-up history, not a real one."""

import numpy as np

BRIGHTENED_FROM = 1955
"""From this year the simulated makers add a brightener, which fluoresces."""

_SEED = (1, 3000)
_GLOSS_OF_FINISH = {"smooth": 70, "matte": 6, "stippled": 18, "silk": 32, "laid": 4, "wove": 9}
_OLDEST_COLOUR = np.array([226, 208, 168])
_NEWEST_COLOUR = np.array([246, 244, 236])
_OLDEST_YEAR = 1905
_NEWEST_YEAR = 1980


def simulated_measurements(product: int, finish: str, year: int, reading: int) -> dict[str, str]:
    """Return one reading of a product's thickness, gloss, colour and fluorescence, as cells.

    Readings of one product differ only as an instrument's would. Later products are whiter and
    thicker.
    """
    of_product = np.random.default_rng([*_SEED, product])
    of_reading = np.random.default_rng([*_SEED, product, reading + 1])
    newness = (year - _OLDEST_YEAR) / (_NEWEST_YEAR - _OLDEST_YEAR)

    thickness_mm = 0.15 + 0.22 * newness + of_product.normal(0, 0.02)
    gloss = _GLOSS_OF_FINISH[finish] * of_product.uniform(0.8, 1.25)
    whiteness = np.clip(newness + of_product.normal(0, 0.06), 0, 1)
    colour = _OLDEST_COLOUR + whiteness * (_NEWEST_COLOUR - _OLDEST_COLOUR)
    fluorescence = of_product.uniform(0.1, 0.4)
    if year >= BRIGHTENED_FROM:
        fluorescence = of_product.uniform(2, 5)

    def as_read(value: float) -> float:
        return value * of_reading.normal(1, 0.01)

    return {
        "thickness (mm)": f"{as_read(thickness_mm):.3f}",
        "gloss": f"{as_read(gloss):.1f}",
        "base colour": f"#{colour.round().astype(np.uint8).tobytes().hex()}",
        "fluorescence": f"{as_read(fluorescence):.2f}",
    }
