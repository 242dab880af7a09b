import os
import subprocess
import sys

import numpy as np
import pyarrow.parquet as pq
import pytest
import tifffile

from laidline.store import schema
from laidline.tables.listing import Filters
from laidline.workflows import spaces
from support import add, contents, paper, shared, write_files


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "laidline.cli.main", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "search" in done.stdout and not imported & {"torch", "numpy", "duckdb", "streamlit"}


def test_add_list_search_and_evaluate(cli, six_sheets, tmp_path):
    assert cli("list")[:2] == (0, [])
    status, added, _ = cli("add", six_sheets)
    assert (status, added["added"], added["unchanged"], added["refused"]) == (0, 18, 0, [])
    first = cli("list")[1][0]
    assert (first["id"], first["file"], first["fields"]["sheet"]) == ("p0-0", "p0-0.png", "s0")
    query = write_files(tmp_path, {"q.png": paper(2, 9)}) / "q.png"
    status, (new, stored), _ = cli("search", query, six_sheets / "p4-1.png", "-k", 3)
    assert (status, new["query"], new["verdict"]) == (0, "q.png", None)
    assert {match["id"] for match in new["matches"]} == {"p2-0", "p2-1", "p2-2"}
    assert stored["matches"][0]["file"] == "p4-1.png" and len(cli("list")[1]) == 18
    scores = cli("evaluate", "--group-by", "Sheet", "-m", "relief", "-m", "triplet")[1]
    assert [(s["method"], s["queries"], s["p_at_1"]) for s in scores] == [
        ("relief", 18, 1),
        ("triplet", 18, 1),
    ]


def test_exit_statuses(cli, full, six_sheets, tmp_path):
    write_files(tmp_path, {"bad.png": b"text", "wide.png": paper(0, shape=(192, 300))})
    status, answers, messages = cli("search", tmp_path / "bad.png", six_sheets / "p0-0.png")
    assert (status, len(answers)) == (1, 1) and "bad.png" in messages
    assert cli("search", tmp_path / "wide.png")[0] == 1
    assert cli("search", tmp_path / "wide.png", "--same-scale")[0] == 0
    assert cli("add", tmp_path / "absent")[0] == 1
    status, _, messages = cli("evaluate", "--group-by", "colour")
    assert status == 1 and "sheet, maker, date" in messages
    assert cli("search", tmp_path / "wide.png", "-k", 0)[0] == cli("add")[0] == 2
    add(full, six_sheets, to="second")
    assert "Choose a collection with -c" in cli("list")[2]


def test_a_broken_catalogue_is_refused_and_the_images_go_in(cli, tmp_path):
    status, added, _ = cli(
        "add", write_files(tmp_path / "in", {"a.png": 0, "catalogue.csv": 'id,x\na,"open'})
    )
    assert (status, added["added"], added["refused"][0]["file"]) == (1, 1, "catalogue.csv")


def test_names_and_fields_survive_a_locale_without_utf_8(ctx, tmp_path):
    folder = write_files(
        tmp_path / "in", {"é Ж.png": 0, "catalogue.csv": "file,maker\né ж,Lumière"}
    )
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in (["add", folder, "--link"], ["list"], ["check"]):
        subprocess.run([sys.executable, "-m", "laidline.cli.main", *command], env=plain, check=True)
    assert contents(ctx, "My papers") == {"é Ж.png": ("é Ж", {"maker": "Lumière"})}


def test_export_writes_the_vectors_that_search_uses(cli, full, tmp_path):
    assert cli("export", "--out", tmp_path / "v.parquet")[0] == 0
    table = pq.read_table(tmp_path / "v.parquet").to_pydict()
    assert table["id"][:2] == ["p0-0", "p0-1"]
    assert (np.array(table["vector"], np.float32) == spaces.space(full, "papers").vectors).all()


def test_a_workspace_from_a_newer_release_is_refused_untouched(cli, ctx):
    with ctx.workspace.writing() as db:
        db.execute("UPDATE format SET version = ?", [len(schema.MIGRATIONS) + 1])
    before = ctx.workspace.database.read_bytes()
    status, _, messages = cli("list")
    assert (
        status == 1
        and "newer Laidline" in messages
        and ctx.workspace.database.read_bytes() == before
    )


def test_the_demo_stays_apart_and_the_methods_disagree_on_it(cli, ctx, six_sheets):
    assert cli("demo")[1]["added"] == len(ctx.listing("demo").samples) == 120
    relief, triplet = cli("evaluate", "--group-by", "group", "-m", "relief", "-m", "triplet")[1]
    assert relief["queries"] == 90 and all(0.6 < each["map"] < 0.97 for each in (relief, triplet))
    assert relief["p_at_1"] != triplet["p_at_1"]
    assert cli("add", six_sheets, "-c", "demo")[0] == 1
    assert cli("add", six_sheets)[0] == 0 and len(cli("list")[1]) == 18


@pytest.mark.parametrize(
    ("folder", "method", "p_at_1", "mean_ap"),
    [
        ("surfaces", "relief", 0.91, 0.73),
        ("surfaces", "triplet", 0, 0.57),
        ("papers", "relief", 1, 0.98),
    ],
)
def test_real_textures(cli, folder, method, p_at_1, mean_ap):
    assert cli("add", shared(folder))[0] == 0
    (scores,) = cli("evaluate", "--group-by", "sheet", "-m", method)[1]
    assert scores["p_at_1"] >= p_at_1 and scores["map"] >= mean_ap


@pytest.mark.parametrize("method", ["relief", "triplet"])
def test_a_darker_copy_finds_its_original(cli, tmp_path, method):
    originals = sorted(shared("raking").glob("*.tif"))
    for path in originals:
        tifffile.imwrite(tmp_path / path.name, tifffile.imread(path) * np.float32(0.6))
    cli("add", *originals)
    answers = cli("search", *(tmp_path / path.name for path in originals), "-m", method)[1]
    assert [answer["matches"][0]["file"] for answer in answers] == [path.name for path in originals]


def test_the_awkward_files(cli, tmp_path):
    awkward = shared("awkward")
    others = write_files(
        tmp_path / "in", {f"{n}.png": paper(n, shape=(256, 256)) for n in range(12)}
    )
    status, added, _ = cli("add", awkward / "same" / "reference.png", others, awkward / "refuse")
    assert (status, added["added"]) == (1, 13)
    assert {each["file"] for each in added["refused"]} == {
        p.name for p in (awkward / "refuse").iterdir()
    }
    status, answers, _ = cli("search", *(awkward / "same").iterdir())
    assert status == 0
    for first, second, *_ in (answer["matches"] for answer in answers):
        assert first["file"] == "reference.png" and first["distance"] < second["distance"] / 4


def test_the_paperbase_catalogue(cli, ctx):
    assert cli("add", "--catalogue", shared("catalogues/paperbase.csv"), "-c", "yale")[0] == 0
    listing = ctx.listing("yale")
    assert len(listing.records) == 6898 and listing.headline[:2] == ["man", "year"]
    assert sum(listing.years_of(record).approximate for record in listing.records.values()) == 4076
    kodak = listing.passing(Filters(values={"man": ["Kodak"]}, ranges={"year": (1957, 1957)}))
    assert kodak[0] and 0 < kodak.sum() < 1000
