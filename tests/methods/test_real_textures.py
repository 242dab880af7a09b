import numpy as np
import pytest
import tifffile

from support import shared


def test_the_demo_stays_apart_and_the_methods_disagree_on_it(cli, ctx, six_sheets):
    assert cli("demo")[1]["added"] == len(ctx.listing("demo").samples) == 120
    relief, triplet = cli("evaluate", "--group-by", "group", "-m", "relief", "-m", "triplet")[1]
    assert relief["queries"] == 90 and all(0.6 < each["map"] < 0.97 for each in (relief, triplet))
    assert relief["map"] != triplet["map"]
    assert cli("add", six_sheets, "-c", "demo")[0] == 1
    assert cli("add", six_sheets)[0] == 0 and len(cli("list")[1]) == 18


def test_real_surfaces(cli):
    assert cli("add", shared("surfaces"))[0] == 0
    relief, triplet = cli("evaluate", "--group-by", "sheet", "-m", "relief", "-m", "triplet")[1]
    assert relief["p_at_1"] >= 0.93
    assert relief["map"] >= 0.80
    assert triplet["map"] >= 0.57


def test_real_papers(cli):
    assert cli("add", shared("papers"))[0] == 0
    (relief,) = cli("evaluate", "--group-by", "sheet")[1]
    assert relief["p_at_1"] == 1
    assert relief["map"] >= 0.987


@pytest.mark.parametrize("method", ["relief", "triplet"])
def test_a_darker_copy_finds_its_original(cli, tmp_path, method):
    originals = sorted(shared("raking").glob("*.tif"))
    for path in originals:
        tifffile.imwrite(tmp_path / path.name, tifffile.imread(path) * np.float32(0.6))
    cli("add", *originals)
    answers = cli("search", *(tmp_path / path.name for path in originals), "-m", method)[1]
    assert [answer["matches"][0]["file"] for answer in answers] == [path.name for path in originals]
