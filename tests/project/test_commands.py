import io
import os
import subprocess
import sys

import numpy as np
import pyarrow.parquet as pq
import pytest

from laidline.cli import options, output
from laidline.cli.main import main
from laidline.workflows.measuring import spaces
from support import add, contents, paper, write_files


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "laidline.cli.main", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "search" in done.stdout and not imported & {"torch", "numpy", "duckdb", "streamlit"}


def test_a_pipe_in_a_windows_code_page_takes_every_letter(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1250")
    monkeypatch.setattr(sys, "stdout", pipe)
    monkeypatch.setattr(sys, "argv", ["laidline", "--help"])
    with pytest.raises(SystemExit):
        main()
    output.say("Łódź 和")
    assert pipe.buffer.getvalue().decode("cp1250").splitlines()[-1] == "Łódź \\u548c"


def test_on_windows_only_a_star_or_a_question_mark_stands_for_other_files(tmp_path, monkeypatch):
    names = ["a 1.png", "a 2.png", "a [1].png"]
    write_files(tmp_path, dict.fromkeys(names, ""))
    monkeypatch.setattr(sys, "platform", "win32")
    for given, meant in [("*.png", names), ("a ?.png", names[:2]), ("a [1]*", names[2:])]:
        assert options.expand_wildcards([tmp_path / given]) == [tmp_path / name for name in meant]
    assert options.expand_wildcards([tmp_path / "a [2].png"]) == [tmp_path / "a [2].png"]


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
    assert "Choose one with -c" in cli("list")[2]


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
