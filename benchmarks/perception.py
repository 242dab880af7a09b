"""Learning from the real ratings of `materials`, on the authors' test images.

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

SEEDS = range(3)
FIVE = [
    "surface_roughness",
    "pattern_complexity",
    "striped_pattern",
    "checkered_pattern",
    "scale_of_pattern",
]


def by_number_of_answers(vectors, wanted, test):
    """Print the scores after so many answers, drawn from the pairs that the ratings imply."""

    def drawn(pairs, count, seed):
        training = pairs[~test[pairs.a] & ~test[pairs.b]]
        return training[np.random.default_rng(seed).permutation(len(training))[:count]]

    def attribute(pairs, count, seed):
        scores = vectors @ ranksvm.fit(vectors, drawn(pairs, count, seed))
        return spearman(scores[test], ranksvm.standing(pairs, len(test))[test])

    def likeness(count, seed):
        pairs = wanted.similarity
        answers = drawn(pairs, count, seed)
        model, _ = similarity.fit(vectors, answers, forest.SYMMETRIC, similarity.DIMENSIONS)
        held = pairs[test[pairs.a] & test[pairs.b]]
        points = forest.project(model, vectors)
        predicted = forest.predict(model, points[held.a], points[held.b], forest.SYMMETRIC)
        return spearman(predicted, held.values)

    row("Answers", "One attribute", "Similarity")
    for count in (30, 60, 120, 250, 500, 1000, 4000):
        each_attribute = wanted.attributes.values()
        attributes = [attribute(pairs, count, seed) for pairs in each_attribute for seed in SEEDS]
        similarities = [likeness(count, seed) for seed in SEEDS]
        row(count, f"{np.mean(attributes):.2f}", f"{np.mean(similarities):.2f}")


def five_ratings():
    """Return the ratings of five attributes, as a CSV file."""
    text = (DATA / "judgements" / "materials-ratings.csv").read_text()
    columns = ["file", *FIVE]
    rows = [[rated[name] for name in columns] for rated in csv.DictReader(text.splitlines())]
    return csv_bytes([columns, *rows])


with scratch(materials=DATA / "materials") as ctx:
    listing = ctx.listing("materials")
    reading = judgements.read(listing, "five.csv", five_ratings(), "ratings", "participants")
    judgements.keep(ctx, "materials", "five", reading)
    settings = perception.Settings(test=("split", "test"))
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
        card, seconds = timed(perception.fit, ctx, "materials", "five", method, settings)
        alike = card["similarity"]
        figures = (
            np.mean([scores["images"]["spearman"] for scores in card["attributes"].values()]),
            alike["images"]["spearman"],
            alike["images"]["raw_spearman"],
            alike["pairs"]["spearman"],
        )
        row(f"`{method}`", *(f"{figure:.3f}" for figure in figures), f"{seconds:.0f}")

    learned = spaces.space(ctx, "materials", card["model"])
    many = np.resize(learned.vectors, (7000, learned.vectors.shape[1]))
    _, seconds = timed(learned.method.distances, many[:1], many)
    print(f"One query against 7,000 by the learned similarity: {seconds:.2f} s")

    wanted = teachable.targets(listing, reading.judgements)
    by_number_of_answers(vectors, wanted, listing.column("split").holds(["test"]))
