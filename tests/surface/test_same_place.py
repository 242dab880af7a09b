import numpy as np
import pytest
from docx import Document

from apps import text
from recaptured import retaken, view
from support import add, paper, write_files

PHRASE = "the same place on the same sheet"


@pytest.fixture
def captures(ctx, tmp_path):
    sheets = [np.float32(paper(n, 0, (256, 256)) / 255) for n in range(4)]
    again = retaken(view(sheets[1], (192, 192), (140, 135), 2), np.random.default_rng(0))
    files = {f"in/p{n}.png": np.uint8(255 * sheet[:192, :192]) for n, sheet in enumerate(sheets)}
    files |= {"again.png": np.uint8(255 * again.clip(0, 1)), "elsewhere.png": paper(1, 1)}
    add(ctx, write_files(tmp_path, files) / "in")
    return tmp_path


def test_a_search_says_where_it_is_the_same_place_and_where_a_copy(cli, captures):
    queries = (captures / name for name in ("again.png", "elsewhere.png", "in/p2.png"))
    _, (again, elsewhere, copy), _ = cli("search", *queries)
    assert (again["same_place"]["id"], again["same_place"]["copy"]) == ("p1", False)
    assert PHRASE in again["notes"][0]
    assert elsewhere["same_place"] is None
    assert copy["same_place"]["copy"] and PHRASE not in " ".join(copy["notes"])


def test_the_report_holds_the_proof(cli, captures):
    assert cli("report", captures / "again.png", "--out", captures / "report.docx")[0] == 0
    words = " ".join(each.text for each in Document(captures / "report.docx").paragraphs)
    assert PHRASE in words and "Purple is where it does not" in words


def test_side_by_side_compares_stored_captures(ctx, page, captures):
    add(ctx, captures / "again.png", to="prints")
    (again,), references = ctx.listing("prints").samples, ctx.listing("papers").samples_of
    assert PHRASE in text(page("pair", q="same", a=references["p1"][0].key, b=again.key)).lower()
    other = text(page("pair", q="same", a=references["p0"][0].key, b=again.key))
    assert "does not mean another sheet" in other
