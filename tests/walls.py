"""Read the Map's wall, in Streamlit's AppTest and in a browser."""

import gzip
import json

from starlette.requests import Request

from laidline_dashboard import wall_files

_SPOTS = """({ wall }) => {
  const { camera, positions } = wall.stage.frame;
  const { left, top } = wall.floor.getBoundingClientRect();
  return Object.fromEntries([...wall.table.units].map((unit) => {
    const [x, y] = camera.toScreen(positions[2 * unit], positions[2 * unit + 1]);
    return [wall.table.titleOf(unit), [left + x, top + y]];
  }));
}"""


def wall_data(app):
    """What the page tells its wall."""
    (wall,) = [c for c in app.get("bidi_component") if c.proto.id.endswith("-wall")]
    return json.loads(wall.proto.json)


def wall_table(ctx, app):
    """The table that the wall then fetches."""
    path, _, query = wall_data(app)["table"].partition("?")
    answer = wall_files.ANSWERS[path](ctx, Request({"type": "http", "query_string": query}))
    return json.loads(gzip.decompress(answer.body))


def still(page):
    """Wait until the wall has its pictures and has stopped moving, and give its element."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.wait_for_selector(".wall[aria-busy=false]")


def spots(page):
    """Where in the window each paper stands, by its title."""
    return still(page).evaluate(_SPOTS)


def click(page, name):
    page.locator(".wall").get_by_role("button", name=name, exact=True).click()
