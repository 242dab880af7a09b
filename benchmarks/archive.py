"""A stand-in for a real archive: Paperbase's catalogue, with a real texture for each record.

Each paper that the catalogue names gets one of the surfaces in `frames`, and each of its records
another place on that surface. So the fields, blanks and twins are real, and every image differs.
"""

import csv
import zlib

import numpy as np
from imagecodecs import imread, png_encode

from common import DATA
from laidline.tables.write import csv_bytes

SIDE_PX = 192
PRINTS = 12
CLAIMED = ("catalog", "year", "man", "thickness", "gloss")


def _records(count):
    with (DATA / "catalogues" / "paperbase.csv").open(encoding="utf-8") as file:
        records = list(csv.DictReader(file))
    drawn = np.random.default_rng(count).permutation(max(count, len(records)))[:count]
    for number in np.sort(drawn).tolist():
        lap, row = divmod(number, len(records))
        yield records[row] | {"catalog": records[row]["catalog"] + "-again" * lap}


def _write(folder, records, names, surfaces):
    folder.mkdir(parents=True)
    rng = np.random.default_rng(len(records))
    for record in records:
        product = "|".join(record[name] for name in ("man", "bran", "surf"))
        surface = surfaces[zlib.crc32(product.encode()) % len(surfaces)]
        top, left = rng.integers(0, np.array(surface.shape) - SIDE_PX)
        place = surface[top : top + SIDE_PX, left : left + SIDE_PX]
        noise = rng.normal(0, 1, place.shape)
        pixels = np.clip(place + noise, 0, 255).astype(np.uint8)
        (folder / f"{record['catalog']}.png").write_bytes(png_encode(pixels, level=1))
    rows = [[record[name] for name in names] for record in records]
    (folder / "catalogue.csv").write_bytes(csv_bytes([names, *rows]))


def write(folder, count):
    """Write `count` records under `references`, and a dozen more under `prints`."""
    surfaces = [imread(path) for path in sorted((DATA / "frames").glob("*.png"))]
    records = list(_records(count + PRINTS))
    prints = records[:: len(records) // PRINTS][:PRINTS]
    references = [record for record in records if record not in prints]
    _write(folder / "references", references, list(records[0]), surfaces)
    _write(folder / "prints", prints, CLAIMED, surfaces)
