"""Simulated judgements of the demo, from the simulator's own settings. No person made them."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from laidline.demo.collection import Specimen
from laidline.demo.papers import Paper
from laidline.domain.arrays import Floats
from laidline.domain.judgements import Judgement, Task

SIMULATED_JUDGES = "simulated judges"
JUDGES = 4
COMPARISONS = 90
"""Of each judge, on each attribute."""
_NOISE = 0.2
"""How far a judge's eye strays, and the least gap that it sees, in standard deviations."""


def _looks(paper: Paper) -> dict[str, float]:
    """Return how much of each attribute a simulated paper truly has."""
    bumpy = paper.stipple_slope + paper.formation_slope
    if paper.finish == "silk":
        bumpy += paper.pattern_slope
    return {"bumpy": bumpy, "repetitive": paper.pattern_slope, "webbed": paper.fibre_slope}


def _comparisons(
    judge: str, ids: Sequence[str], name: str, seen: Floats, rng: np.random.Generator
) -> list[Judgement]:
    said = []
    for _ in range(COMPARISONS):
        a, b = rng.choice(len(ids), 2, replace=False)
        gap = seen[a] - seen[b]
        value = float(np.sign(gap)) if abs(gap) > _NOISE else 0.0
        said.append(Judgement(judge, Task.MORE, ids[a], ids[b], attribute=name, value=value))
    return said


def simulated_judgements(specimens: Sequence[Specimen]) -> list[Judgement]:
    """Return the piles and comparisons of a few simulated judges, each with an eye of its own."""
    rng = np.random.default_rng(0)
    ids = [specimen.id for specimen in specimens]
    names = list(_looks(specimens[0].paper))
    looks = np.log(np.array([list(_looks(each.paper).values()) for each in specimens]) + 0.01)
    looks /= looks.std(0)
    said = []
    for number in range(1, JUDGES + 1):
        judge = f"simulated judge {number}"
        seen = looks + rng.normal(0, _NOISE, looks.shape)
        piles = fclusterdata(seen, rng.integers(5, 12), "maxclust", method="ward")
        for id, pile in zip(ids, piles, strict=True):
            said.append(Judgement(judge, Task.PILE, id, attribute=str(pile)))
        for column, name in enumerate(names):
            said += _comparisons(judge, ids, name, seen[:, column], rng)
    return said
