"""The demo: 120 samples shaped like the first paper's test set, and sheets in four views."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from laidline.demo.camera import photograph
from laidline.demo.measurements import simulated_measurements
from laidline.demo.papers import FINISHES, Paper, random_paper, varied

SHAPE = (512, 640)
SHEETS = 24
SHEET_PX = 192
SHEET_UM_PER_PX = 20.0
VIEWS = ("rr", "rt", "vr", "vt")
_DEMO = 1
_FITTING = 2
"""The first number of every seed. Nothing that ships is fitted on a paper of the demo."""

_DRIFT = {"sheet": 0.0, "package": 0.08, "designation": 0.2}
"""How much the papers of one group vary, by what they share."""
_GROUPS_A_LEVEL = 3
_GROUP_SIZE = 10
_GROUP_FINISHES = (
    "matte",
    "stippled",
    "wove",
    "matte",
    "silk",
    "smooth",
    "matte",
    "laid",
    "stippled",
)
_MAKERS = ("Aldermere", "Brackenfold", "Corvane", "Dunmarrow", "Elstowick")
_PAPERS_OF_PRINTS = (3, 3, 8, 16, SHEETS, SHEETS + 3)
MISDATED_PRINT = "print-3"
_MISDATED_AS = "c. 1925"


@dataclass(frozen=True)
class Specimen:
    """One simulated paper of the test set, with its catalogue entry."""

    id: str
    paper: Paper
    fields: dict[str, str]
    seed: int

    def image(self, capture: int = 0) -> NDArray[np.uint8]:
        """Return a photograph. Each number gives another area of the sheet."""
        return photograph(self.paper, SHAPE, np.random.default_rng([_DEMO, self.seed, capture]))


def _fields(product: int, paper: Paper, year: int) -> dict[str, str]:
    dates = (str(year), f"c. {year}", f"{year // 10}0s", f"c. {year}")
    return {
        "maker": f"{_MAKERS[product % len(_MAKERS)]} (simulated)",
        "date": dates[(year + product) % len(dates)],
        "finish": paper.finish,
        "designation": f"D{product + 1:02}",
    }


def _products(rng: np.random.Generator) -> list[Paper]:
    """Return the product of each group, then 30 others."""
    products = [random_paper(rng, finish) for finish in _GROUP_FINISHES]
    products[3] = varied(products[0], 0.2, rng)
    products[6] = varied(products[0], 0.25, rng)
    # Half of the others are near relatives of a group, as real products are.
    products += [varied(products[n % len(_GROUP_FINISHES)], 0.22, rng) for n in range(15)]
    products += [random_paper(rng, FINISHES[n % len(FINISHES)]) for n in range(15)]
    return products


def _group_fields(product: int, member: int, level: str | None) -> dict[str, str]:
    """Return the fields that say what a specimen shares with others. `level` is what that is."""
    package = f"P{product + 1:02}"
    sheet = f"S{product + 1:02}"
    if level == "designation":
        package += f"-{member + 1}"
    if level in ("package", "designation"):
        sheet += f"-{member + 1}"
    return {
        "package": package,
        "sheet": sheet,
        "group": f"same {level} {product % _GROUPS_A_LEVEL + 1}" if level else "",
        "level": f"same {level}" if level else "other",
        "origin": "simulated",
    }


def specimens() -> list[Specimen]:
    """Return three groups of ten each of one sheet, package and designation, and 30 others."""
    rng = np.random.default_rng([_DEMO, 0])
    made: list[Specimen] = []
    for number, product in enumerate(_products(rng)):
        is_group = number < len(_GROUP_FINISHES)
        level = list(_DRIFT)[number // _GROUPS_A_LEVEL] if is_group else None
        first_year = int(rng.integers(1905, 1966)) + 5
        for member in range(_GROUP_SIZE if is_group else 1):
            year = first_year + member if level == "designation" else first_year
            fields = _fields(number, product, year) | _group_fields(number, member, level)
            fields |= simulated_measurements(number, product.finish, year, member)
            paper = varied(product, _DRIFT[level] if level else 0.0, rng)
            serial = len(made) + 1
            made.append(Specimen(f"sim-{serial:03}", paper, fields, serial))
    return made


def _view(paper: Paper, sheet: int, capture: int, view: str) -> NDArray[np.uint8]:
    if view[0] == "v":  # the back is uncoated
        own = np.random.default_rng([_DEMO, 1000, sheet])
        paper = random_paper(own, ("wove", "matte", "wove", "laid")[sheet % 4])
    rng = np.random.default_rng([_DEMO, 1000 + sheet, capture, VIEWS.index(view)])
    return photograph(paper, (SHEET_PX, SHEET_PX), rng, SHEET_UM_PER_PX, turn=int(view[1] == "t"))


@dataclass(frozen=True)
class Sheet:
    """One capture of a sheet, in all four views."""

    id: str
    paper: Paper
    fields: dict[str, str]
    number: int
    capture: int

    def image(self, view: str) -> NDArray[np.uint8]:
        """Return the photograph of one view."""
        return _view(self.paper, self.number, self.capture, view)


def sheet(number: int, capture: int, id: str = "") -> Sheet:
    """Return one capture of a sheet. Numbers from `SHEETS` on are not among the references."""
    rng = np.random.default_rng([_DEMO, 2000, number])
    paper = random_paper(rng, FINISHES[number % len(FINISHES)])
    year = int(rng.integers(1910, 1966))
    name = f"R{number + 1:02}"
    fields = _fields(number, paper, year) | {"sheet": name, "origin": "simulated"}
    del fields["designation"]
    fields |= simulated_measurements(2000 + number, paper.finish, year, capture)
    return Sheet(id or f"{name}{'ab'[capture % 2]}", paper, fields, number, capture)


def reference_sheets() -> list[Sheet]:
    """Return the references, each captured twice so that a calibration has known groups."""
    return [sheet(number, capture) for number in range(SHEETS) for capture in range(2)]


def prints() -> list[Sheet]:
    """Return six prints with their claimed dates and measurements.

    Four are on papers among the references, two of them on the same one. One is misdated.
    """
    made = []
    for serial, number in enumerate(_PAPERS_OF_PRINTS, 1):
        own = sheet(number, 9 + serial, f"print-{serial}")
        unknown = ("maker", "finish", "sheet")
        fields = {name: cell for name, cell in own.fields.items() if name not in unknown}
        if own.id == MISDATED_PRINT:
            fields |= {"date": _MISDATED_AS, "origin": "simulated, and misdated on purpose"}
        made.append(replace(own, fields=fields))
    return made


def fitting_window(number: int) -> NDArray[np.uint16]:
    """Return the 512² window of one of the papers that the shipped weights are fitted on."""
    rng = np.random.default_rng([_FITTING, number])
    paper = random_paper(rng, FINISHES[number % len(FINISHES)])
    return photograph(paper, (512, 512), rng).astype(np.uint16) * np.uint16(257)
