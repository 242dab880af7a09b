"""The commands and notebook calls that `everything.py` times. Start-up is included."""

import shlex
import subprocess
import sys

import numpy as np
import typer

import laidline
from common import DATA, note, timed
from laidline.cli.main import app
from laidline.tables.write import csv_bytes

SCALE = "--um-per-px 26"
RATED = 120

# In this order, twice over. `{n}` is the round, for what cannot be done twice under one name.
CALLS = {
    "--help": "--help",
    "search, an image": "search {query} -c references",
    "search, measurements": "search --measured thickness=0.25 --measured gloss=12 -c references",
    "report, PDF": "report {query} -c references --out report.pdf",
    "report, Word": "report {query} -c references --out report.docx",
    "study, 12 prints": "study prints -c references --out study.pdf",
    "groups, 12 prints": "groups -c prints --references references",
    "measure, a laid sheet": "measure {laid} --um-per-px 254",
    "same-sheet": "same-sheet {query} {query}",
    "lines, 12 prints": "lines -c prints",
    "twins": "twins -c references",
    "list": "list -c references",
    "dates": "dates -c references",
    "device": "device",
    "export": "export -c references --out catalogue.xlsx",
    "evaluate": "evaluate -c references --group-by bran",
    "distances": "distances -c references --out distances.npz",
    "calibrate": "calibrate -c references --group-by bran",
    "add, a corrected spreadsheet": "add notes{n}.csv -c references",
    "imports": "imports -c references",
    "undo-import": "undo-import -c references",
    "judgements import": "judgements import rated.csv -c references --name r{n} --kind ratings",
    "judgements export": "judgements export r{n} -c references --out judged.csv",
    "perception fit": "perception fit --judgements r{n} -c references -m relief --name p{n}",
    "train, 40 steps": "train -c references --name t{n} --steps 40",
    "models adapt": "models adapt -c references --name a{n}",
    "models combine": "models combine -c prints --name c{n} -m relief -m gabor",
    "models list": "models list",
    "models export": "models export a{n} --out model.safetensors",
    "models import": "models import model.safetensors --name i{n}",
    "models rename": "models rename i{n} --name j{n}",
    "models delete": "models delete j{n}",
    "pack": "pack -c references --out pack.laidline",
    "backup": "backup backup.zip",
    "restore": "restore backup.zip --workspace restored{n}",
    "check": "check",
    "demo": "demo --workspace demo{n}",
}


def _names(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _names(command, f"{name} ")
        else:
            yield prefix + name


def _seconds(call, workspace):
    words = shlex.split(call)
    if "--workspace" not in words and "--help" not in words:
        words += ["--workspace", workspace]
    command = [sys.executable, "-m", "laidline.cli.main", *words]
    ended, seconds = timed(subprocess.run, command, capture_output=True, cwd=workspace.parent)
    assert ended.returncode == 0, (call, ended.stderr.decode()[-500:])
    note(call, seconds)
    return seconds


def _write_tables(folder, ids):
    for n in range(2):
        rows = [[id, f"note {n}"] for id in ids]
        (folder / f"notes{n}.csv").write_bytes(csv_bytes([["catalog", "note"], *rows]))
    made_up = np.random.default_rng(0).random(RATED).tolist()
    rows = zip(ids, made_up, strict=False)
    (folder / "rated.csv").write_bytes(csv_bytes([["id", "simulated rating"], *rows]))


def import_times(folder):
    """Import the archive in this folder. Warm is adding the same folder again."""
    workspace = folder / "workspace"
    seconds = [_seconds(f"add references -c references {SCALE}", workspace) for _ in range(2)]
    _seconds(f"add prints -c prints --prints {SCALE}", workspace)
    return {"`add`, every image": seconds}


def times(workspace, folder):
    """Yield each command with its cold and warm seconds. `serve` is timed with the pages."""
    called = {label.partition(",")[0] for label in CALLS} | {"serve"}
    assert called >= set(_names(typer.main.get_command(app))), "a command is not timed"
    _write_tables(workspace.parent, [path.stem for path in folder.glob("references/*.png")])
    files = {"query": min(folder.glob("prints/*.png")), "laid": min(DATA.glob("laid/*.jpg"))}
    quoted = {name: shlex.quote(str(path)) for name, path in files.items()}
    rounds = [
        [_seconds(call.format(n=n, **quoted), workspace) for call in CALLS.values()]
        for n in range(2)
    ]
    yield from zip((f"`{label}`" for label in CALLS), *rounds, strict=True)


def notebook_times(workspace, folder):
    """Yield each method of `laidline.Collection` with its cold and warm seconds."""
    papers = laidline.Collection("references", workspace)
    queries = iter(folder.glob("prints/*.png"))
    calls = {
        "samples": papers.samples,
        "search, an image": lambda: papers.search(next(queries)),
        "search, measurements": lambda: papers.search(measured={"thickness": 0.25, "gloss": 12}),
        "vectors": papers.vectors,
        "distances": papers.distances,
        "evaluate": lambda: papers.evaluate("bran"),
    }
    for name, call in calls.items():
        yield f"Notebook: {name}", timed(call)[1], timed(call)[1]
