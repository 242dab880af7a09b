"""The workspace of simulated papers that release 0.1.0 wrote, and what that release answered."""

import json
import zipfile

from support import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "every-kind"
ANSWERS = json.loads((FOLDER / "answers.json").read_text())
BACKUP = FOLDER / "backup.zip"
QUERY = FOLDER / "query.png"
"""Another capture of the sheet whose records are 001a and 001b."""
REFERENCES = "Simulated references"
PRINTS = "Simulated prints"


def unpack(folder):
    """Put the workspace into `folder`, still in format 1, and return its root.

    Its one linked original is found while `folder` is the current directory.
    """
    with zipfile.ZipFile(BACKUP) as backup:
        names = [name for name in backup.namelist() if name != "manifest.json"]
        backup.extractall(folder / "workspace", names)
    with zipfile.ZipFile(FOLDER / "beside.zip") as beside:
        beside.extractall(folder)
    return folder / "workspace"
