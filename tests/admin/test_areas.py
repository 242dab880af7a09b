"""The areas of frames that are larger than their windows: in packs, backups, the bin and checks."""

import shutil

import numpy as np
import pytest
from safetensors import numpy as safetensors

from admin.packs import entries, pack, signed
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.errors import CancelledError, LaidlineError
from laidline.store.files import Files
from laidline.workflows.admin import backups, health_check
from laidline.workflows.admin.packs import container, pack_reader
from laidline.workflows.collections import deletion, import_undo, reframe
from laidline.workflows.collections.adding import request, write
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, examinations, rerun, search
from laidline.workflows.measuring import captures, methods, spaces
from laidline.workflows.teach import quick_models
from support import add, encoded, need_cnn, paper, write_files

FRAME = (128, 256)
SHEETS = 24
"""Each is captured twice. Sheets 0 and 1 are one product, and so are 2 and 3."""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    captured = [(n, c) for n in range(SHEETS) for c in range(2)]
    files = {f"p{n}-{c}.png": paper(n, c, FRAME) for n, c in captured}
    rows = [f"p{n}-{c}.png,s{n},Maker,Brand {n // 2 if n < 4 else n},F" for n, c in captured]
    files["catalogue.csv"] = "\n".join(["file,sheet,maker,brand,surface", *rows])
    return write_files(tmp_path_factory.mktemp("frames"), files)


@pytest.fixture(scope="module")
def framed_once(tmp_path_factory, folder):
    ctx = Context.open(tmp_path_factory.mktemp("framed"))
    add(ctx, folder)
    calibration.calibrate(ctx, "papers", "sheet")
    return ctx.workspace.root


@pytest.fixture
def home(ctx, framed_once):
    shutil.copytree(framed_once, ctx.workspace.root, dirs_exist_ok=True)
    return ctx


@pytest.fixture
def away(tmp_path):
    return Context.open(tmp_path / "away")


@pytest.fixture(scope="module")
def queries(tmp_path_factory):
    """A present paper, one that lies turned, an absent one, and one that is all window."""
    files = {
        "present.png": paper(1, 9, FRAME),
        "turned.png": np.rot90(paper(7, 9, FRAME)).copy(),
        "absent.png": paper(40, 0, FRAME),
        "window.png": paper(9, 9, (128, 128)),
    }
    return sorted(write_files(tmp_path_factory.mktemp("queries"), files).iterdir())


def answers(ctx, queries, method=None):
    space = spaces.space(ctx, "papers", method)
    found = []
    for path in queries:
        query = captures.capture(space.listing, path.name, path.read_bytes(), Scale(same=True))
        finding = search.finding_for(ctx, space, [query], Question())
        distances = [(match.id, match.distance) for match in finding.matches]
        found.append((finding.verdict, finding.calibration, finding.turn, distances))
    return found


def sample(ctx, file="p1-0.png"):
    return ctx.listing("papers").by_file[file]


def area_file(ctx, file="p1-0.png"):
    return ctx.workspace.files.window(sample(ctx, file).area)


@pytest.mark.parametrize(
    "wanted", [{}, {"fields": ["maker"]}, {"originals": True}], ids=["all", "no twins", "originals"]
)
def test_a_pack_gives_the_same_distances_and_verdicts(home, away, queries, wanted):
    pack_reader.add(away, pack(home, **wanted))
    expected = answers(home, queries)
    assert {"match", "none"} & {verdict for verdict, *_ in expected}
    assert answers(away, queries) == expected
    assert health_check.check(away) == health_check.Checkup(samples=2 * SHEETS)


def test_a_pack_whose_default_is_combined_does_too(ctx, away, queries, tmp_path):
    need_cnn()
    add(ctx, write_files(tmp_path / "in", {f"{n}.png": paper(n, 0, FRAME) for n in range(3)}))
    methods.set_default(ctx, "papers", "combined")
    pack_reader.add(away, pack(ctx))
    assert len(away.collection("papers").carried) == 5  # relief, and the network at four turns
    assert answers(away, queries[:1]) == answers(ctx, queries[:1])


def test_withheld_twin_fields_travel_as_numbers(home, away):
    file = pack(home, fields=["maker"])
    assert b"Brand" not in entries(file)["collection.json"]
    pack_reader.add(away, file)
    numbers = {id: r.fields["Known paper"] for id, r in away.listing("papers").records.items()}
    assert numbers["p0-0"] == numbers["p1-1"] != numbers["p2-0"]


def test_a_pack_can_be_passed_on_and_outlives_a_backup_and_the_bin(home, away, queries, tmp_path):
    pack_reader.add(away, pack(home))
    deletion.delete(away, "papers", ids=["p23-1"])
    deletion.empty_bin(away)
    deletion.delete(away, "papers", ids=["p1-0"])
    deletion.restore(away, deletion.binned(away)[0].key)
    assert backups.backup(away, tmp_path / "away.zip").notes == []
    restored, third = (Context.open(tmp_path / name) for name in ("restored", "third"))
    backups.restore(restored, tmp_path / "away.zip")
    pack_reader.add(third, pack(restored, "again.laidline"))
    deletion.delete(home, "papers", ids=["p23-1"])
    assert answers(third, queries) == answers(home, queries)


def test_a_later_edition_brings_what_its_new_default_measured(home, away, queries):
    pack_reader.add(away, pack(home))
    for lab in (home, away):
        quick_models.adapt(lab, "papers", "mine")
    answers(away, queries, "mine")  # by windows alone, since the frames are not here
    methods.set_default(home, "papers", "mine")
    pack_reader.add(away, pack(home))
    assert answers(away, queries) == answers(home, queries)


def test_a_pack_holds_no_more_picture_than_the_window(home, tmp_path):
    held = entries(pack(home))
    windows = [name for name in held if name.startswith("windows/")]
    assert held.keys() - windows == {"manifest.json", "collection.json", container.MEASURED}
    assert len(windows) == 2 * SHEETS
    unpacked = Files(tmp_path / "unpacked")
    for number, name in enumerate(windows):
        unpacked.copy(held[name], unpacked.window(f"{number:032}"))
        assert unpacked.load_window(f"{number:032}").shape == (128, 128)
    numbers = sum(array.size for array in safetensors.load(held[container.MEASURED]).values())
    assert numbers / len(windows) < 300


def test_a_pack_with_damaged_measurements_is_refused(home, away, tmp_path):
    held = entries(pack(home))
    arrays = safetensors.load(held[container.MEASURED])
    name, rows = sorted(arrays)
    for content in (
        b"not vectors",
        safetensors.save({name: arrays[name]}),
        safetensors.save({**arrays, name: arrays[name][:, 1:].copy()}),
        safetensors.save({**arrays, name: arrays[name] * np.float32("nan")}),
        safetensors.save({**arrays, rows: arrays[rows] + 1000}),
    ):
        (tmp_path / "bad.laidline").write_bytes(signed({**held, container.MEASURED: content}))
        with pytest.raises(LaidlineError, match=r"^bad\.laidline: .*damaged"):
            pack_reader.add(away, tmp_path / "bad.laidline")
    assert not away.collections()


@pytest.mark.parametrize("link", [False, True])
def test_a_received_collection_cuts_its_areas_once_it_has_the_images(
    home, away, folder, queries, link
):
    pack_reader.add(away, pack(home))
    assert not area_file(away).exists()
    add(away, folder, link=link)
    assert area_file(away).read_bytes() == area_file(home).read_bytes()
    assert answers(away, queries) == answers(home, queries)


def test_it_does_so_even_if_adding_them_is_cancelled(home, away, folder):
    def cancel(stage, done, total):
        if stage == "Adding images":
            raise CancelledError("Cancelled.")

    pack_reader.add(away, pack(home))
    batches = request.from_paths(away, [folder], None)
    with pytest.raises(CancelledError):
        write.add(away, "papers", batches, request.Options(link=True), cancel)
    spaces.space(away, "papers")
    assert area_file(away, "p9-1.png").read_bytes() == area_file(home, "p9-1.png").read_bytes()


def test_a_backup_holds_the_areas(home, away, queries, tmp_path):
    assert backups.backup(home, tmp_path / "home.zip").notes == []
    backups.restore(away, tmp_path / "home.zip")
    assert area_file(away).read_bytes() == area_file(home).read_bytes()
    assert answers(away, queries[:1]) == answers(home, queries[:1])


@pytest.mark.parametrize("damage", ["missing", "garbled", "another"])
def test_a_check_cuts_a_damaged_area_again(home, damage, tmp_path):
    path = area_file(home)
    sound = path.read_bytes()
    path.unlink()
    if damage != "missing":
        path.write_bytes(b"x" if damage == "garbled" else area_file(home, "p5-0.png").read_bytes())
    if damage != "another":
        (note,) = backups.backup(home, tmp_path / "home.zip").notes
        assert "A check makes them again" in note
    rebuilt, dropped = health_check.check(home).rebuilt
    assert rebuilt == "papers: p1-0.png: its area" and "computed again" in dropped
    assert path.read_bytes() == sound


def test_a_check_names_a_lost_area_whose_original_is_gone(home):
    area_file(home).unlink()
    home.workspace.files.original(sample(home).sha256).unlink()
    (problem,) = health_check.check(home).problems
    assert problem.startswith("papers: p1-0.png")


def test_an_area_waits_in_the_bin_and_goes_when_that_is_emptied(home, queries):
    before = answers(home, queries[:1])
    path, key = area_file(home), sample(home).area
    deletion.delete(home, "papers", ids=["p1-0"])
    assert health_check.check(home).rebuilt == [] and path.exists()
    deletion.restore(home, deletion.binned(home)[0].key)
    assert answers(home, queries[:1]) == before

    deletion.delete(home, "papers", ids=["p1-0"])
    deletion.empty_bin(home)
    assert not path.exists()
    assert not home.workspace.fetch("SELECT 1 FROM vectors WHERE window_key = ?", key)
    assert spaces.is_ready(home, "papers", at_once=0)
    assert health_check.check(home) == health_check.Checkup(samples=2 * SHEETS - 1)


def test_undoing_a_new_capture_brings_back_the_earlier_area(home, tmp_path):
    before = sample(home)
    again = write_files(tmp_path / "again", {"p1-0.png": paper(1, 7, FRAME)})
    add(home, again, replace_namesakes=True)
    assert sample(home).area not in (before.area, "", None)
    import_undo.undo(home, "papers", import_undo.undoable(home, "papers")[0].key)
    deletion.empty_bin(home)
    assert sample(home).area == before.area
    assert health_check.check(home) == health_check.Checkup(samples=2 * SHEETS)


def test_a_moved_window_is_used_alone_until_it_is_back_in_the_middle(home):
    before = sample(home)
    reframe.move_window(home, "papers", before.key, (70, 64))
    assert sample(home).area == ""
    deletion.empty_bin(home)
    reframe.move_window(home, "papers", before.key, (128, 64))
    assert sample(home) == before and area_file(home).exists()


def test_a_saved_examination_runs_again_on_the_same_area(home, queries):
    space = spaces.space(home, "papers")
    sheet = [captures.capture(space.listing, "q.png", encoded(paper(1, 9, FRAME)), Scale())]
    finding = search.finding_for(home, space, sheet, Question())
    made = examinations.examination(home, [finding], title="A frame")
    asked = examinations.Asked(question=Question())
    key = examinations.save(home, made, asked, captures=sheet, sender="")
    assert finding.captures[0].area and rerun.changes(home, key) == []
