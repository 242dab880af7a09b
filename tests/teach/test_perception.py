"""The mathematics of learning from judgements, and the choice of questions."""

from collections import Counter

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn.ensemble import RandomForestRegressor

from laidline.domain.judgements import Judgement, Task
from laidline.perception import forest, questions, ranksvm, similarity, splits
from laidline.perception.splits import Holdout, Pairs

LOOKS = np.random.default_rng(0).normal(size=(150, 3))
A, B = np.triu_indices(150, 1)
ALIKE = Pairs(A, B, similarity.from_ratings(LOOKS)[A, B])


def test_the_ranksvm_minimises_its_objective():
    rng = np.random.default_rng(2)
    x = rng.normal(size=(12, 4))
    pairs = Pairs(*rng.integers(12, size=(2, 40)), rng.integers(-1, 2, 40).astype(float))

    def objective(w):
        gaps = [
            (w @ (x[a] - x[b]), y) for a, b, y in zip(pairs.a, pairs.b, pairs.values, strict=True)
        ]
        return w @ w / 2 + 0.05 * sum(max(0, 1 - y * gap) ** 2 if y else gap**2 for gap, y in gaps)

    assert ranksvm.solve(x, pairs) == pytest.approx(minimize(objective, np.zeros(4)).x, abs=1e-4)


def test_the_stored_forest_predicts_as_scikit_learns(monkeypatch):
    grown = []
    fit = RandomForestRegressor.fit
    monkeypatch.setattr(
        RandomForestRegressor, "fit", lambda *arguments: grown.append(fit(*arguments)) or grown[0]
    )
    points = LOOKS.astype(np.float32)
    model = forest.grow(points, ALIKE.at_most(500), forest.SYMMETRIC)
    a, b = np.random.default_rng(3).normal(size=(2, 50, 3)).astype(np.float32)
    assert forest.predict(model, a, b, forest.SYMMETRIC) == pytest.approx(
        grown[0].predict(np.column_stack([np.abs(a - b), a + b, np.linalg.norm(a - b, axis=1)])),
        abs=1e-6,
    )


def test_no_relative_of_a_test_image_is_trained_on():
    families = np.arange(150) // 3
    for split in [
        *splits.by_image(ALIKE, Holdout(families=families)),
        *splits.by_image(ALIKE, Holdout(families=families, test=np.arange(150) % 30 == 0)),
    ]:
        assert len(split.test) and not set(families[split.train.items]) & set(
            families[split.test.items]
        )


def test_random_features_score_nothing_on_unseen_images_but_flatter_by_pair(monkeypatch):
    monkeypatch.setattr(forest, "TREES", 12)
    noise = np.random.default_rng(1).normal(size=(150, 40))
    holdout = Holdout(families=np.arange(150))
    scored = similarity.score(
        noise, cdist(noise, noise), ALIKE.at_most(4000), holdout, form=forest.CONCATENATED
    )
    assert abs(scored["images"].spearman) < 0.15 and scored["pairs"].spearman > 0.4
    attribute = [
        ranksvm.score(noise, ranksvm.from_ratings(column), holdout)["images"].spearman
        for column in LOOKS.T
    ]
    assert abs(np.mean(attribute)) < 0.15


LABELS = [f"{n}.png" for n in range(30)]


def test_questions_spread_evenly_and_some_are_shared_between_judges():
    said = []
    for judge in ["a"] * 45 + ["b"] * 8:
        said.append(Judgement(judge, Task.SIMILARITY, *questions.next_pair(LABELS, said, judge)))
    assert set(Counter(label for j in said[:45] for label in (j.a, j.b)).values()) == {3}
    own, other = ({frozenset((j.a, j.b)) for j in part} for part in (said[:45], said[45:]))
    assert (len(own), len(other)) == (45, 8) and len(own & other) >= 2


def test_a_second_judge_gets_the_first_judges_batch_and_then_a_fresh_one():
    said = []
    for turn, judge in enumerate("abb"):
        for _ in range(questions.BATCH):
            said.append(
                Judgement(
                    judge, Task.PILE, questions.current_batch(LABELS, said, judge)[1], round=turn
                )
            )
    first, shared, fresh = ({j.a for j in said if j.round == turn} for turn in range(3))
    assert first == shared and len(fresh) == 12 and not fresh & first
