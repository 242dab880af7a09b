"""The workspaces of simulated papers that earlier releases wrote, and what 0.1.0 answered."""

import json
import zipfile
from dataclasses import asdict

from support import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "every-kind"
FORMAT_2 = FOLDER.with_name("format-2")
ANSWERS = json.loads((FOLDER / "answers.json").read_text())
BACKUP = FOLDER / "backup.zip"
QUERY = FOLDER / "query.png"
"""Another capture of the sheet whose records are 001a and 001b."""
REFERENCES = "Simulated references"
PRINTS = "Simulated prints"


def unpack(folder, fixture=FOLDER):
    """Put a fixture's workspace into `folder`, still in its old format, and return its root.

    Its one linked original is found while `folder` is the current directory.
    """
    with zipfile.ZipFile(fixture / "backup.zip") as backup:
        names = [name for name in backup.namelist() if name != "manifest.json"]
        backup.extractall(folder / "workspace", names)
    with zipfile.ZipFile(fixture / "beside.zip") as beside:
        beside.extractall(folder)
    return folder / "workspace"


def listed(ctx, name):
    return [
        {
            "id": record.id,
            "file": sample and sample.file,
            "view": sample and sample.view,
            "rig": sample and sample.rig,
            "box": sample and asdict(sample.box),
            "fields": dict(record.fields),
        }
        for record, sample in ctx.listing(name).items
    ]
