import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from serving import running, titles, upload
from support import ROOT, need, paper, write_files


def test_an_editable_install_starts_from_a_path_that_the_locale_cannot_spell(tmp_path):
    """Python 3.11 reads a .pth file in the locale's encoding, which on Windows is not UTF-8."""
    building = ("pyproject.toml", "README.md", "scripts/editable.py")
    files = {name: (ROOT / name).read_bytes() for name in building}
    packages = ("core/laidline/__init__.py", "dashboard/laidline_dashboard/__init__.py")
    clone = write_files(tmp_path / "Müller Łódź", files | dict.fromkeys(packages, ""))
    (wheel,) = WheelBuilder(str(clone)).build(directory=str(tmp_path), versions=["editable"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    script = (
        "import site, sys; site.addsitedir(sys.argv[1]);"
        "import laidline, laidline_dashboard; print(ascii(laidline.__file__))"
    )
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-X", "utf8", "-c", script, tmp_path / "site"],
        env=os.environ | {"LC_ALL": "C"},
        capture_output=True,
        text=True,
    )
    assert done.stdout.strip() == ascii(str(clone / packages[0])), done.stderr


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
        assert page.request.get(server.links["owner"] + "wall/code/0/main.js").ok
        assert page.request.get(page.url, headers={"X-Forwarded-For": "127.0.0.1"}).status == 403
    assert not list(empty.iterdir())
