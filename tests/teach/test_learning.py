"""Learning a similarity and attributes from judgements."""

import csv
from itertools import combinations

import numpy as np
import pytest

from apps import cards, text
from laidline.analysis.matrices import spearman
from laidline.domain.filters import Filters
from laidline.domain.geometry import Scale
from laidline.domain.judgements import TEAM, Judgement, Task
from laidline.perception import forest, similarity
from laidline.perception.splits import Holdout, Pairs
from laidline.workflows.collections import deletion
from laidline.workflows.measuring import attributes, captures, derived_fields, spaces
from laidline.workflows.teach import judgements, perception, team_answers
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
    said = [Judgement("A", Task.MORE, f"p0-{n}.png", "p1-0.png", "bumpy", 1.0) for n in range(3)]
    team_answers.answer(full, "papers", said)
    status, _, messages = cli("perception", "fit", "--judgements", TEAM)
    assert status == 1 and '"bumpy" needs 27 more comparisons' in messages


def teach_bumpy(ctx, name, sign):
    """Learn "bumpy" from a set that calls rough papers more so, or with a sign of -1 less so."""
    said = [
        Judgement(name, Task.MORE, f"p{a}-0", f"p{b}-0", "bumpy", float(sign * np.sign(x - y)))
        for (a, x), (b, y) in combinations(enumerate(contrast(paper(n)) for n in range(12)), 2)
    ]
    judgements.keep(ctx, "papers", name, judgements.Reading(said, [], 0, []))
    perception.fit(ctx, "papers", name, "gabor")


def test_a_learned_field_holds_the_scores_of_the_judgements_that_it_names(ctx, page, tmp_path):
    add(ctx, sheets(tmp_path / "in", 12, 1))
    teach_bumpy(ctx, "one way", 1)
    first = derived_fields.listing(ctx, "papers").scores["bumpy (learned)"]
    teach_bumpy(ctx, "reversed", -1)
    both = derived_fields.listing(ctx, "papers").scores
    assert list(both) == ["bumpy (learned from one way)", "bumpy (learned from reversed)"]
    assert (both["bumpy (learned from one way)"] == first).all()
    assert both["bumpy (learned from reversed)"] == pytest.approx(100 - first, abs=0.2)

    def strip(name):
        app = page("perception", assessment=name, tab="Attributes")
        assert "Spearman" not in text(app)
        return [card["title"] for card in cards(app, "strip")]

    assert strip("one way")[0] == strip("reversed")[-1] == f"p{first.argmin()}-0"

    judgements.delete(ctx, "papers", "reversed")
    left = derived_fields.listing(ctx, "papers").scores
    assert list(left) == ["bumpy (learned)"] and (left["bumpy (learned)"] == first).all()
    judgements.delete(ctx, "papers", "one way")
    assert not derived_fields.listing(ctx, "papers").scores
    deletion.restore(ctx, deletion.binned(ctx)[0].key)
    assert (derived_fields.listing(ctx, "papers").scores["bumpy (learned)"] == first).all()


def test_a_model_no_better_than_its_method_says_so():
    assert perception.summary(0.6, 0.7) == (
        "On papers that it has not seen, it follows the judges well (0.60, where 1 is perfect), "
        "which is no better than the method alone (0.70)."
    )
    assert "is better than" in perception.summary(0.9, 0.7)


def test_random_numbers_learn_nothing_from_the_real_ratings(monkeypatch):
    monkeypatch.setattr(forest, "TREES", 12)

    def rows_of(name):
        return list(csv.DictReader(shared(name).read_text().splitlines()))

    split = {row["file"]: row["split"] for row in rows_of("materials/catalogue.csv")}
    rows = rows_of("judgements/materials-ratings.csv")
    names = (
        "surface_roughness",
        "pattern_complexity",
        "striped_pattern",
        "checkered_pattern",
        "scale_of_pattern",
    )
    alike = similarity.from_ratings(np.array([[row[n] for n in names] for row in rows], float))
    a, b = np.triu_indices(len(rows), 1)
    noise = np.random.default_rng(0).normal(size=(len(rows), 64))
    is_test = np.array([split[row["file"]] == "test" for row in rows])
    holdout = Holdout(families=np.arange(len(rows)), test=is_test)
    scored = similarity.score(noise, alike, Pairs(a, b, alike[a, b]).at_most(8000), holdout)
    assert abs(scored["images"].spearman) < 0.15
