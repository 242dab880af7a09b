"""Read what a page shows, in Streamlit's AppTest."""

import json
import time
from xml.etree import ElementTree

from laidline.jobs import control


def cards(app, key):
    (grid,) = [c for c in app.get("bidi_component") if c.proto.id.endswith(f"-{key}")]
    return json.loads(grid.proto.json)["cards"]


def text(app):
    kinds = ("markdown", "caption", "info", "warning", "error", "success", "text", "subheader")
    shown = " ".join(element.value for kind in kinds for element in app.get(kind))
    return shown.replace("\\", "").replace("\u2060", "")


def press(app, label):
    (button,) = [button for button in app.button if button.label == label]
    assert not button.click().run().exception
    return app


def finish_jobs(ctx):
    for _ in range(2400):
        if not any(job.active for job in control.every(ctx)):
            break
        time.sleep(0.1)
    assert {job.state for job in control.every(ctx)} == {"done"}, control.every(ctx)


def tables(app):
    """Each table as rows of text, the header first."""
    shown = [ElementTree.fromstring(h.value) for h in app.html if 'class="table"' in h.value]
    return [[[cell.text or "" for cell in row] for row in each.iter("tr")] for each in shown]
