import json
import subprocess
import sys
import sysconfig
import venv

import pytest

from serving import running, titles, upload
from support import ROOT, need, paper, write_files


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_and_searches_from_an_empty_folder(
    source, tab, tmp_path, six_sheets
):
    pip, home = (sys.executable, "-m", "pip"), tmp_path / "venv"
    need(source == "wheel" or (ROOT / ".git").exists(), "needs a git checkout")
    where = str(ROOT) if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run(
        [*pip, "wheel", "-q", "--no-deps", "--no-build-isolation", "-w", tmp_path, where],
        check=True,
    )
    venv.create(home)
    paths = sysconfig.get_paths(vars={"base": home, "platbase": home})
    python, laidline = (f"{paths['scripts']}/{name}" for name in ("python", "laidline"))
    subprocess.run(
        [*pip, "--python", python, "install", "-q", "--no-deps", *tmp_path.glob("*.whl")],
        check=True,
    )
    # Borrow the dependencies, but not the checkout: the .pth files of that folder are not read.
    write_files(home, {f"{paths['purelib']}/borrowed.pth": sysconfig.get_path("purelib")})
    (empty := tmp_path / "empty").mkdir()

    def run(*command):
        return subprocess.run(command, cwd=empty, check=True, capture_output=True, text=True).stdout

    places = run(
        python, "-c", "import laidline.store.location as w; print(w.__file__, w.default_root())"
    )
    assert str(home) in places and str(ROOT) not in places
    workspace, query = (
        ("--workspace", tmp_path / "workspace"),
        write_files(tmp_path, {"q.png": paper(3, 9)}) / "q.png",
    )
    run(laidline, "add", six_sheets, *workspace)
    assert (
        json.loads(run(laidline, "search", query, "-m", "triplet", "--json", *workspace))[0][
            "matches"
        ][0]["id"][:2]
        == "p3"
    )
    with running(workspace[1], laidline, "serve", "--json", cwd=empty) as server:
        upload(page := tab(server.links["owner"] + "search"), query)
        assert titles(page, "matches").first.inner_text().startswith("p3")
        assert (
            page.get_by_test_id("stApp").evaluate("e => getComputedStyle(e).backgroundColor")
            == "rgb(251, 250, 248)"
        )
        assert page.request.get(page.url, headers={"X-Forwarded-For": "127.0.0.1"}).status == 403
    assert not list(empty.iterdir())
