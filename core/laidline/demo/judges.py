"""Simulated judgements of the demo, from the simulator's own settings. No person made them."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from laidline.demo.collection import Specimen
from laidline.demo.papers import Paper
from laidline.domain.judgements import Judgement, Task

SIMULATED_JUDGES = "simulated judges"
JUDGES, COMPARISONS = 4, 90


def _looks(paper: Paper) -> dict[str, float]:
    return {
        "bumpy": paper.stipple_slope
        + paper.formation_slope
        + paper.pattern_slope * (paper.finish == "silk"),
        "repetitive": paper.pattern_slope,
        "webbed": paper.fibre_slope,
    }


def simulated_judgements(specimens: Sequence[Specimen]) -> list[Judgement]:
    rng, ids, said = np.random.default_rng(0), [s.id for s in specimens], list[Judgement]()
    names = list(_looks(specimens[0].paper))
    looks = np.log(np.array([list(_looks(s.paper).values()) for s in specimens]) + 0.01)
    looks /= looks.std(0)
    for judge in (f"simulated judge {n + 1}" for n in range(JUDGES)):
        seen = looks + rng.normal(0, 0.2, looks.shape)
        piles = fclusterdata(seen, rng.integers(5, 12), "maxclust", method="ward")
        said += [
            Judgement(judge, Task.PILE, id, "", str(pile))
            for id, pile in zip(ids, piles, strict=True)
        ]
        for column, name in enumerate(names):
            for a, b in (rng.choice(len(ids), 2, replace=False) for _ in range(COMPARISONS)):
                gap = seen[a, column] - seen[b, column]
                said.append(
                    Judgement(
                        judge,
                        Task.MORE,
                        ids[a],
                        ids[b],
                        name,
                        float(np.sign(gap) * (abs(gap) > 0.2)),
                    )
                )
    return said
