"""Verdicts on a collection that holds some papers many times."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from laidline.domain.actors import Actor, Role
from laidline.domain.fields import FieldSetting
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.errors import NotAllowedError
from laidline.identify.twins import seen_twins
from laidline.reports.hidden_fields import without_hidden_fields
from laidline.store import collections
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, search, shared_papers
from laidline.workflows.measuring import captures, spaces, twins
from support import add, add_catalogue, encoded, paper, write_files

VELOX = [f"p2-{capture}" for capture in range(4)]
"""One paper in four records. The catalogue also names a twin for paper 5, and none for paper 9."""


@pytest.fixture(scope="module")
def _template(tmp_path_factory):
    places = [(n, 0) for n in range(24)] + [(2, 1), (2, 2), (2, 3), (5, 1), (9, 1)]
    names = {2: "Kodak,Velox,F", 5: "Agfa,Brovira,111", 9: "Ilford,,"}
    rows = [
        f"p{n}-{c}.png,{names.get(n, f'Mill,B{n},A')},{1931 + 9 * c},box {n}" for n, c in places
    ]
    files = {f"p{n}-{c}.png": paper(n, c) for n, c in places}
    files["catalogue.csv"] = "\n".join(["file,man,bran,surf,year,shelf", *rows])
    ctx = Context.open(tmp_path_factory.mktemp("template"))
    add(ctx, write_files(tmp_path_factory.mktemp("in"), files))
    return ctx.workspace.root


@pytest.fixture
def twinned(ctx, _template):
    shutil.copytree(_template, ctx.workspace.root, dirs_exist_ok=True)
    return ctx


def shared_ids(ctx):
    listing = ctx.listing("papers")
    return sorted(ids for _, ids in shared_papers.every(listing, twins.papers_of(ctx, listing)))


def hide(ctx, *names):
    settings = dict.fromkeys(names, FieldSetting(hidden=True))
    key = ctx.collection("papers").key
    with ctx.workspace.writing() as db:
        collections.update(db, key, field_settings=settings)


def seen_among(points):
    count = len(points)
    return seen_twins(lambda rows: cdist(points[rows], points), np.ones(count), np.arange(count))


@pytest.mark.parametrize("sizes", [[2], [2, 2, 3], [14, 6, 2]])
def test_groups_of_any_size_that_stand_apart_are_seen_as_twins(sizes):
    rng = np.random.default_rng(0)
    truth = np.repeat(np.arange(len(sizes) + 30), [*sizes, *[1] * 30])
    points = rng.normal(0, 0.3, (len(truth), 100))[truth] + rng.normal(0, 0.07, (len(truth), 100))
    seen = seen_among(points)
    assert (np.equal.outer(seen, seen) == np.equal.outer(truth, truth)).all()


@pytest.mark.parametrize("count", [1, 2, 5, 6, 200])
def test_papers_that_are_all_equally_unlike_have_no_twins(count):
    points = np.random.default_rng(0).normal(0, 0.3, (count, 100))
    assert seen_among(points).tolist() == list(range(count))


def test_twins_come_from_the_catalogue_and_from_the_images(twinned, ask):
    assert shared_ids(twinned) == [VELOX, ["p5-0", "p5-1"], ["p9-0", "p9-1"]]
    findings = [ask(paper(number, 9)) for number in range(12)]
    assert {finding.calibration.groups for finding in findings} == {24}
    assert all(finding.closest.id.startswith(f"p{n}-") for n, finding in enumerate(findings))
    assert [finding.verdict for finding in findings].count("match") >= 11


def test_a_result_is_about_the_paper_and_its_twins_fold_into_one_row(twinned, ask):
    finding = ask(paper(2, 9), count=5)
    assert "the surface of 4 references: Kodak Velox F, 1931 to 1958." in finding.sentence
    assert "weak evidence" in finding.sentence
    assert sorted(match.id for match in finding.matches[:4]) == VELOX
    first, *others = finding.rows
    assert [first.id, *(twin.id for twin in first.paper.twins)] == [
        match.id for match in finding.matches[:4]
    ]
    assert len(others) == 4 and others[0].id == finding.matches[4].id
    assert "the 1930s to the 1950s" in finding.range_of_dates
    assert "weak evidence" not in ask(paper(5, 9)).sentence


def test_the_json_still_lists_records(twinned, cli, tmp_path):
    query = write_files(tmp_path, {"q.png": paper(2, 9)}) / "q.png"
    (answer,) = cli("search", query, "-k", 29)[1]
    shared_by = {match["id"]: match["shared_by"] for match in answer["matches"]}
    assert sorted(list(shared_by)[:4]) == VELOX and len(shared_by) == 29
    assert [shared_by[id] for id in ("p2-3", "p5-0", "p9-1", "p0-0")] == [4, 2, 2, 1]


def test_the_command_shows_what_was_taken_and_changes_it(twinned, cli):
    status, shown, _ = cli("twins")
    assert (status, shown["ties"], shown["is_chosen"]) == (0, [["man", "bran", "surf"]], False)
    assert (shown["records"], shown["by_catalogue"], shown["papers"]) == (29, 25, 24)
    assert shown["twins"][0] == {"ids": VELOX, "name": "Kodak Velox F", "period": "1931 to 1958"}

    chosen = cli("twins", "--by", "SHELF")[1]
    assert (chosen["ties"], chosen["is_chosen"], chosen["by_catalogue"]) == ([["shelf"]], True, 24)
    assert cli("twins")[1] == chosen
    assert cli("twins", "--by", "man", "--by", "surf")[1]["papers"] == 4
    unaided = cli("twins", "--by-images")[1]
    assert (unaided["ties"], unaided["by_catalogue"], unaided["papers"]) == ([], 29, 24)
    assert cli("twins", "--by-names")[1] == shown


def test_a_refused_choice_changes_nothing(twinned, cli):
    assert cli("twins", "--by", "shelf", "--by-images")[0] == 2
    assert cli("twins", "--by", "no such field")[0] == 1
    assert cli("twins", "--by", "view")[0] == 1
    with pytest.raises(NotAllowedError):
        shared_papers.choose(replace(twinned, actor=Actor("Bo", Role.VIEWER)), "papers", ["shelf"])
    assert twinned.collection("papers").twins_by is None


def test_a_hidden_field_joins_twins_but_never_names_their_paper(twinned, ask):
    earlier = ask(paper(2, 9))
    hide(twinned, "bran", "year")
    only_these = frozenset([twinned.collection("papers").key])
    viewer = replace(twinned, actor=Actor("Bo", Role.VIEWER, only_these))
    space = spaces.space(viewer, "papers")
    query = captures.capture(space.listing, "q.png", encoded(paper(2, 9)), Scale())
    fresh = search.finding_for(viewer, space, [query], Question())
    for finding in (fresh, without_hidden_fields(earlier, viewer.collection("papers"))):
        assert "the surface of 4 references" in finding.sentence
        shown = repr([finding.sentence, finding.rows, finding.matches, finding.closest])
        assert "Velox" not in shown and "'1958'" not in shown and "to 1958" not in shown
    assert "Velox" not in repr(shared_papers.every(space.listing, space.papers))
    assert shared_papers.summary(space.listing, space.papers).ties == [
        ["man", "a hidden field", "surf"]
    ]


@pytest.fixture
def all_twice(single, tmp_path):
    """A second place on each of 24 sheets. No field has a name that would tell."""
    again = {f"p{n}-1.png": paper(n, 1) for n in range(24)}
    add(single, write_files(tmp_path / "again", again))
    return single


def test_twins_that_only_the_images_show_are_never_repeats(all_twice, ask):
    assert len(shared_ids(all_twice)) >= 18
    assert ask(paper(2, 9)).verdict == "match"
    absent = ask(paper(32))
    assert absent.verdict != "none" and not absent.calibration.has_repeats

    rows = [f"p{n}-{c}.png,t{n}" for n in range(19) for c in range(2)]
    add_catalogue(all_twice, "\n".join(["file,twice", *rows]))
    with pytest.raises(calibration.TooFewGroupsError, match="there are 19"):
        calibration.calibrate(all_twice, "papers", "twice")


def test_calibrated_groups_join_the_twins_and_do_not_replace_them(all_twice):
    rows = [f"p{n}-{c}.png,t{n},{'g' * (n < 2)}" for n in range(24) for c in range(2) if n != 2]
    add_catalogue(all_twice, "\n".join(["file,twice,group", *rows]))
    made = calibration.calibrate(all_twice, "papers", "twice")
    assert (made.repeated, made.groups) == (23, 23)
    shared = shared_ids(all_twice)
    assert ["p0-0", "p0-1", "p1-0", "p1-1"] in map(sorted, shared)
    assert ["p2-0", "p2-1"] in shared
