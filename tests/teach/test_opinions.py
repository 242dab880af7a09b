import numpy as np
import pytest

from laidline.analysis.judged import Opinions, isomap_filled
from laidline.analysis.retrieval import Retrieval
from laidline.domain.judgements import Judgement, Task

NAN = np.nan


def retrieval(*ranks, candidates=5):
    return Retrieval(
        np.arange(len(ranks)), [np.array(r) for r in ranks], np.full(len(ranks), candidates)
    )


def test_similarity_is_the_share_of_judges_who_saw_both():
    sorted_by = {"x": {"a": 1, "b": 1, "c": 2}, "y": {"a": 1, "b": 2}, "z": {"a": 5, "b": 5}}
    said = [
        Judgement(judge, Task.PILE, label, "", str(pile))
        for judge, piles in sorted_by.items()
        for label, pile in piles.items()
    ]
    pooled = Opinions(said, {label: [at] for at, label in enumerate("abcd")}, 4).pooled()
    assert pooled[0] == pytest.approx([1, 2 / 3, 0, NAN], nan_ok=True)


def test_isomap_grades_pairs_by_the_path_between_them():
    chain = np.eye(4) + 0.8 * (np.eye(4, k=1) + np.eye(4, k=-1))
    assert isomap_filled(chain)[0] == pytest.approx([1, 2 / 3, 1 / 3, 0], abs=1e-6)
