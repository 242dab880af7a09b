"""Every way of asking gives the same order for the same query."""

import numpy as np
import pytest

import laidline
from apps import cards
from laidline.domain.question import Question
from laidline.workflows.explore import study
from laidline.workflows.identify import search
from laidline.workflows.measuring import captures, spaces
from support import add, encoded, paper, write_files

VIEWS = {"rr": 0, "vr": 1}


def views_of(name, number, capture, turn=0):
    return {
        f"{name}_{view}.png": np.ascontiguousarray(
            np.rot90(paper(2 * number + side, capture), turn)
        )
        for view, side in VIEWS.items()
    }


@pytest.fixture
def turned_print(ctx, tmp_path):
    """Eight references in two views, and the files of a print that lay a quarter turn round."""
    files = {}
    for number in range(8):
        files |= views_of(f"r{number}", number, 0)
    ids = "\n".join(["id", *(f"r{number}" for number in range(8))])
    add(ctx, write_files(tmp_path / "references", {**files, "catalogue.csv": ids}))
    own = views_of("print", 3, 9, turn=1)
    folder = write_files(tmp_path / "prints", {**own, "catalogue.csv": "id\nprint"})
    add(ctx, folder, to="prints")
    return [folder / name for name in own]


def uploaded(app, paths):
    for path in paths:
        app.file_uploader[0].upload(path.name, path.read_bytes())
    return app.run()


def test_the_command_the_notebook_the_page_and_a_study_agree(ctx, cli, page, turned_print):
    (answer,) = cli("search", *turned_print, "--one-sheet", "-c", "papers", "-k", 8)[1]
    order = [match["id"] for match in answer["matches"]]
    distances = [match["distance"] for match in answer["matches"]]
    assert (order[0], answer["turn"], len(set(order))) == ("r3", 3, 8)
    assert distances == sorted(distances)

    notebook = laidline.Collection("papers").search(*turned_print, count=8)
    assert [(m.id, m.distance) for m in notebook.matches] == list(
        zip(order, distances, strict=True)
    )

    app = uploaded(page("search", c="papers"), turned_print)
    assert [card["title"] for card in cards(app, "matches.0")] == order

    stored = str(ctx.listing("prints").samples[0].key)
    app = page("search", c="papers", source="Sample", home="prints", s=stored)
    assert [card["title"] for card in cards(app, "matches.0")] == order

    request = study.StudyRequest(prints="prints", references=["papers"])
    (studied,) = study.study(ctx, request).examination.findings
    assert [match.id for match in studied.matches] == order[: len(studied.matches)]


def test_a_stored_sample_lies_as_far_in_a_search_as_in_the_matrix(full):
    space = spaces.space(full, "papers")
    sheet = captures.sheet_of(full, space.listing, space.listing, "p2-1")
    finding = search.finding_for(full, space, sheet, Question(count=50))
    ids = [row.id for row in laidline.Collection("papers").samples()]
    row = dict(zip(ids, laidline.Collection("papers").distances()[ids.index("p2-1")], strict=True))
    del row["p2-1"]
    assert {match.id: match.distance for match in finding.matches} == pytest.approx(row, rel=1e-5)


def test_each_of_several_collections_gives_its_own_verdict(single, cli, page, six_sheets, tmp_path):
    add(single, six_sheets / "p2-1.png", six_sheets / "p3-1.png", to="few")
    query = write_files(tmp_path, {"q.png": paper(2, 9)}) / "q.png"
    answers = cli("search", query, "-c", "papers", "-c", "FEW", "-c", "few")[1]
    found = [(each["collection"], each["matches"][0]["id"], each["verdict"]) for each in answers]
    assert found == [("papers", "p2-0", "match"), ("few", "p2-1", None)]

    app = page("search", c="papers", also="few")
    app.file_uploader[0].upload("q.png", encoded(paper(2, 9))).run()
    assert [cards(app, f"matches.{n}")[0]["title"] for n in (0, 1)] == ["p2-0", "p2-1"]
