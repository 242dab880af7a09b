import csv

import numpy as np
import pytest

from laidline.analysis.matrices import spearman
from laidline.domain.filters import Filters
from laidline.domain.geometry import Scale
from laidline.domain.judgements import Judgement, Task
from laidline.perception import forest, similarity
from laidline.perception.splits import Pairs
from laidline.workflows.measuring import attributes, captures, derived_fields, spaces
from laidline.workflows.teach import judging, perception
from support import add, encoded, paper, shared, sheets, write_files


def contrast(pixels):
    return float(np.diff(pixels.astype(float), axis=0).std())


@pytest.fixture
def rated(cli, ctx, tmp_path):
    add(ctx, sheets(tmp_path / "in", 36, 1))
    table = "file,rough\n" + "\n".join(
        f"p{n}-0,{np.log(contrast(paper(n))):.3f}" for n in range(36)
    )
    cli(
        "judgements",
        "import",
        write_files(tmp_path, {"r.csv": table}) / "r.csv",
        "--name",
        "r",
        "--kind",
        "ratings",
    )
    return ctx


@pytest.mark.parametrize("form", [(), ("--concatenated",)])
def test_a_fit_gives_scores_a_symmetric_model_and_an_attribute_for_anything(
    cli, rated, tmp_path, form
):
    status, rows, _ = cli(
        "perception", "fit", "--judgements", "r", "-m", "gabor", "--test", "maker=Maker B", *form
    )
    scores = {(row["target"], row["split"]): row["spearman"] for row in rows}
    assert status == 0 and len(scores) == 4 and scores["rough", "images"] > 0.8
    distances = spaces.space(rated, "papers", "r-gabor").rows(np.arange(36))
    assert (
        (distances == distances.T).all() and not np.diag(distances).any() and distances.max() <= 1
    )

    add(rated, write_files(tmp_path / "more", {f"later{n}.png": paper(n, 9) for n in range(10)}))
    listing = derived_fields.listing(rated, "papers")
    own = listing.scores["rough (learned)"]
    upload = captures.capture(listing, "q", encoded(paper(2, 9)), Scale())
    assert attributes.of_capture(rated, listing, upload) == {"rough (learned)": own[38]}
    assert spearman(own[36:], np.array([contrast(paper(n, 9)) for n in range(10)])) > 0.8
    assert (
        listing.ordered(
            listing.passing(Filters(ranges={"rough (learned)": (50, 100)})), "rough (learned)"
        )[-1]
        == np.flatnonzero(own == own.max())[-1]
    )


def test_too_few_judgements_say_how_many_more(cli, full):
    judging.answer(
        full,
        "papers",
        [Judgement("A", Task.MORE, f"p0-{n}.png", "p1-0.png", "bumpy", 1.0) for n in (0, 1, 2)],
    )
    judging.answer(
        full, "papers", [Judgement("a", Task.MORE, "p1-0.png", "p0-0.png", "bumpy", 1.0)]
    )  # a double press
    judging.answer(
        full,
        "papers",
        [Judgement("B", Task.MORE, "p1-0.png", f"p0-{n}.png", "bumpy", -n) for n in (0, 1)],
    )
    status, _, messages = cli("perception", "fit", "--judgements", judging.TEAM)
    assert status == 1 and '"bumpy" needs 25 more comparisons' in messages
    assert judging.agreement(judging.answers(full, "papers")) == [
        ("A", "B", "share of equal comparisons", 2, 0.5)
    ]


def test_a_model_no_better_than_the_raw_distance_says_so():
    assert "no better than the raw distance (0.70)" in perception.verdict_on(
        similarity.Scored(0.6, 0.1, 0.7, [])
    )


def test_random_numbers_learn_nothing_from_the_real_ratings():
    test = {
        r["file"]: r["split"] == "test"
        for r in csv.DictReader(shared("materials/catalogue.csv").read_text().splitlines())
    }
    rows = list(csv.DictReader(shared("judgements/materials-ratings.csv").read_text().splitlines()))
    names = (
        "surface_roughness",
        "pattern_complexity",
        "striped_pattern",
        "checkered_pattern",
        "scale_of_pattern",
    )
    alike, (a, b) = (
        similarity.from_ratings(np.array([[r[n] for n in names] for r in rows], float)),
        np.triu_indices(len(rows), 1),
    )
    noise, held = (
        np.random.default_rng(0).normal(size=(len(rows), 64)),
        np.array([test[r["file"]] for r in rows]),
    )
    pairs = Pairs(a, b, alike[a, b]).at_most(8000)
    assert (
        abs(
            similarity.score(noise, alike, pairs, np.arange(len(rows)), held, forest.SYMMETRIC, 25)[
                "images"
            ].spearman
        )
        < 0.15
    )
