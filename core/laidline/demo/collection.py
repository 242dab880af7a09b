"""The demo: 120 samples shaped like the first paper's test set, and sheets in four views."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from laidline.demo.camera import photograph
from laidline.demo.papers import FINISHES, Paper, random_paper, varied

SHAPE = (512, 640)
SHEETS, SHEET_PX, SHEET_UM_PER_PX = 24, 192, 20.0
VIEWS = ("rr", "rt", "vr", "vt")
_DEMO, _FITTING = 1, 2
"""The first number of every seed. Nothing that ships is fitted on a paper of the demo."""

_DRIFT = {"sheet": 0.0, "package": 0.08, "designation": 0.2}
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


@dataclass(frozen=True)
class Specimen:
    id: str
    paper: Paper
    fields: dict[str, str]
    seed: int

    def image(self, capture: int = 0) -> NDArray[np.uint8]:
        """Each number gives another area of the sheet."""
        return photograph(self.paper, SHAPE, np.random.default_rng([_DEMO, self.seed, capture]))


def _fields(product: int, paper: Paper, year: int) -> dict[str, str]:
    dates = (str(year), f"c. {year}", f"{year // 10}0s", f"c. {year}")
    return {
        "maker": f"{_MAKERS[product % len(_MAKERS)]} (simulated)",
        "date": dates[(year + product) % len(dates)],
        "finish": paper.finish,
        "designation": f"D{product + 1:02}",
    }


def specimens() -> list[Specimen]:
    """Three groups of ten each from one sheet, one package and one designation, and 30 others."""
    rng = np.random.default_rng([_DEMO, 0])
    products = [random_paper(rng, finish) for finish in _GROUP_FINISHES]
    products[3], products[6] = varied(products[0], 0.2, rng), varied(products[0], 0.25, rng)
    # Half of the others are near relatives of a group, as real products are.
    products += [varied(products[i % 9], 0.22, rng) for i in range(15)]
    products += [random_paper(rng, FINISHES[i % len(FINISHES)]) for i in range(15)]
    made: list[Specimen] = []
    for number, product in enumerate(products):
        level = list(_DRIFT)[number // 3] if number < 9 else None
        start = int(rng.integers(1905, 1966)) + 5
        for member in range(10 if level else 1):
            package = f"P{number + 1:02}" + (f"-{member + 1}" if level == "designation" else "")
            fields = _fields(number, product, start + member * (level == "designation")) | {
                "package": package,
                "sheet": f"S{number + 1:02}"
                + (f"-{member + 1}" if _DRIFT.get(level or "") else ""),
                "group": f"same {level} {number % 3 + 1}" if level else "",
                "level": f"same {level}" if level else "other",
                "origin": "simulated",
            }
            paper = varied(product, _DRIFT.get(level or "", 0.0), rng)
            made.append(Specimen(f"sim-{len(made) + 1:03}", paper, fields, len(made) + 1))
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
        return _view(self.paper, self.number, self.capture, view)


def sheet(number: int, capture: int, id: str = "") -> Sheet:
    """Numbers from `SHEETS` on are not among the references."""
    rng = np.random.default_rng([_DEMO, 2000, number])
    paper, year = random_paper(rng, FINISHES[number % len(FINISHES)]), int(rng.integers(1910, 1966))
    fields = _fields(number, paper, year) | {"sheet": f"R{number + 1:02}", "origin": "simulated"}
    del fields["designation"]
    return Sheet(id or f"{fields['sheet']}{'ab'[capture % 2]}", paper, fields, number, capture)


def reference_sheets() -> list[Sheet]:
    """Each captured twice, which is what a calibration needs."""
    return [sheet(number, capture) for number in range(SHEETS) for capture in range(2)]


def prints() -> list[Sheet]:
    """Four on papers among the references, two of them on the same one, and two that are not."""
    made = [
        sheet(n, 10 + k, f"print-{k + 1}") for k, n in enumerate((3, 3, 10, 16, SHEETS, SHEETS + 3))
    ]
    return [replace(each, fields={"origin": "simulated"}) for each in made]


def fitting_window(number: int) -> NDArray[np.uint16]:
    """The 512 window of one of the papers that the shipped weights are fitted on."""
    rng = np.random.default_rng([_FITTING, number])
    paper = random_paper(rng, FINISHES[number % len(FINISHES)])
    return photograph(paper, (512, 512), rng).astype(np.uint16) * np.uint16(257)
