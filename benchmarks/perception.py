"""Learning from the real ratings of `materials`, on the authors' test images, over `cnn`.

python benchmarks/perception.py
"""

import csv

import numpy as np

from common import DATA, row, scratch, timed
from laidline.analysis.matrices import spearman
from laidline.perception import forest, ranksvm, similarity
from laidline.tables.write import csv_bytes
from laidline.workflows.measuring import spaces
from laidline.workflows.teach import judgements, perception, teachable

FIVE = [
    "surface_roughness",
    "pattern_complexity",
    "striped_pattern",
    "checkered_pattern",
    "scale_of_pattern",
]


def by_number_of_answers(vectors, wanted, test):
    """Answers are drawn from the pairs of training images that the ratings imply."""

    def drawn(pairs, count, seed):
        own = pairs[~test[pairs.a] & ~test[pairs.b]]
        return own[np.random.default_rng(seed).permutation(len(own))[:count]]

    def attribute(pairs, count, seed):
        scores = vectors @ ranksvm.fit(vectors, drawn(pairs, count, seed))
        return spearman(scores[test], ranksvm.standing(pairs, len(test))[test])

    def likeness(count, seed):
        model, _ = similarity.fit(
            vectors, drawn(wanted.similarity, count, seed), forest.SYMMETRIC, 25
        )
        held, points = (
            wanted.similarity[test[wanted.similarity.a] & test[wanted.similarity.b]],
            forest.project(model, vectors),
        )
        return spearman(
            forest.predict(model, points[held.a], points[held.b], forest.SYMMETRIC), held.values
        )

    row("Answers", "One attribute", "Similarity")
    for count in (30, 60, 120, 250, 500, 1000, 4000):
        one = np.mean(
            [
                attribute(pairs, count, seed)
                for pairs in wanted.attributes.values()
                for seed in range(3)
            ]
        )
        row(count, f"{one:.2f}", f"{np.mean([likeness(count, seed) for seed in range(3)]):.2f}")


with scratch(materials=DATA / "materials") as ctx:
    ratings = list(
        csv.DictReader((DATA / "judgements" / "materials-ratings.csv").read_text().splitlines())
    )
    table = csv_bytes(
        [["file", *FIVE], *([r["file"], *(r[name] for name in FIVE)] for r in ratings)]
    )
    listing = ctx.listing("materials")
    judgements.keep(
        ctx,
        "materials",
        "five",
        reading := judgements.read(listing, "five.csv", table, "ratings", "participants"),
    )
    row(
        "Features",
        "Attributes",
        "Similarity",
        "Raw distance",
        "Similarity by pair (optimistic)",
        "Fit, s",
    )
    for method in ("relief", "cnn"):
        vectors = spaces.space(ctx, "materials", method).vectors
        card, seconds = timed(
            perception.fit,
            ctx,
            "materials",
            "five",
            method,
            perception.Settings(test=("split", "test")),
        )
        mean, alike = (
            np.mean([own["images"]["spearman"] for own in card["attributes"].values()]),
            card["similarity"],
        )
        figures = (
            mean,
            alike["images"]["spearman"],
            alike["images"]["raw_spearman"],
            alike["pairs"]["spearman"],
        )
        row(f"`{method}`", *(f"{figure:.3f}" for figure in figures), f"{seconds:.0f}")
    learned = spaces.space(ctx, "materials", card["model"])
    many = np.resize(learned.vectors, (7000, learned.vectors.shape[1]))
    print(
        "One query against 7,000 by the learned similarity: "
        f"{timed(learned.method.distances, many[:1], many)[1]:.2f} s"
    )
    by_number_of_answers(
        vectors,
        teachable.targets(listing, reading.judgements),
        listing.column("split").holds(["test"]),
    )
