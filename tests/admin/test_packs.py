import hashlib
import io
import json
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from admin.packs import entries, pack, signed
from laidline.domain.actors import Role
from laidline.domain.fields import FieldSetting
from laidline.errors import LaidlineError, NotAllowedError
from laidline.store import collections
from laidline.workflows.admin import backups, health_check, team
from laidline.workflows.admin.packs import container, pack_reader
from laidline.workflows.collections import deletion, edit, manage, reframe
from laidline.workflows.collections.adding.editions.description import window_name
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods
from laidline.workflows.teach import quick_models
from support import add, add_catalogue, contents, paper, write_files


@pytest.fixture
def away(tmp_path):
    return Context.open(tmp_path / "away")


def change(ctx, id, **cells):
    edit.edit(ctx, "papers", ctx.listing("papers").records[id], cells)


def set_up(ctx, **settings):
    key = ctx.collection("papers").key
    with ctx.workspace.writing() as db:
        collections.update(db, key, **settings)


def test_a_pack_answers_as_at_home_with_its_credit_and_its_model(cli, full, away, tmp_path):
    reframe.set_frame(full, "papers", 6.5)
    quick_models.combine(full, "papers", "mine", ["relief", "hwt"])
    methods.set_default(full, "papers", "mine")
    add_catalogue(full, "id,maker\nunpictured,Maker C")
    out = tmp_path / "lent.laidline"
    status, receipt, _ = cli("pack", "--out", out, "--credit", "A lab", "--licence", "CC BY 4.0")
    assert (status, receipt["added"], receipt["originals"]) == (0, 18, 0)
    there = ("--workspace", away.workspace.root)
    status, outcome, _ = cli("add", out, *there)
    assert (status, outcome["added"], outcome["records"]) == (0, 18, 19)

    query = write_files(tmp_path, {"q.png": paper(3, 9)}) / "q.png"
    assert cli("list", *there)[1] == cli("list")[1]
    assert cli("search", query, *there)[1] == cli("search", query)[1]
    received = away.collection("papers")
    assert received.edition.credit_line == "papers · A lab · CC BY 4.0"
    assert received.default_method == "mine"
    assert received.frame == full.collection("papers").frame
    assert health_check.check(away) == health_check.Checkup(samples=18)
    assert backups.backup(away, tmp_path / "away.zip").notes == []

    assert cli("add", out, *there)[1]["unchanged"] == 18
    assert away.collection("papers") == received
    cli("pack", "--out", out)
    assert json.loads(entries(out)["collection.json"])["credit"] == "A lab"


def test_a_pack_holds_nothing_private(full, away, six_sheets, tmp_path):
    add(full, write_files(tmp_path / "in", {f"z{n}.png": n for n in range(20, 23)}), to="Zebra")
    quick_models.combine(full, "Zebra", "Zebra's own", ["hwt", "pasfa"])
    quick_models.combine(full, "papers", "With Zebra", ["Zebra's own", "hwt"])
    methods.set_default(full, "papers", "With Zebra")
    link = team.invite(full, "Zebra keeper", Role.EDITOR)
    change(replace(full, actor=link.actor), "p0-0", maker="Zebra at first", lender="Zebra")
    change(full, "p0-1", scan="\\\\zebra\\scans\\a.tif", size="1/2", ratio="/ 3/4")
    change(full, "p0-0", maker="Corrected", circa="yes")
    hidden = FieldSetting(hidden=True)
    columns = replace(full.collection("papers").columns, approximate="circa")
    settings = {"lender": hidden, "sheet": hidden, "circa": hidden}
    set_up(full, field_settings=settings, level="sheet", columns=columns)

    held = entries(pack(full))
    assert not any(name.startswith("originals/") for name in held)
    for secret in ("zebra", "lender", '"s0"', '"sheet"', link.token, str(six_sheets.parent)):
        assert secret.lower().encode() not in b"".join(held.values()).lower(), secret
    pack_reader.add(away, tmp_path / "a.laidline")
    listing = away.listing("papers")
    groups = [record.fields[listing.collection.level] for record in listing.records.values()]
    assert groups == [str(sheet) for sheet in range(1, 7) for _ in range(3)]
    kept = {"scan": "a.tif", "size": "1/2", "ratio": "/ 3/4"}
    assert kept.items() <= listing.records["p0-1"].fields.items()
    home = full.listing("papers")
    assert listing.years_of(listing.records["p0-0"]) == home.years_of(home.records["p0-0"])
    with pytest.raises(LaidlineError, match="is hidden"):
        pack(full, fields=["lender"])
    with pytest.raises(NotAllowedError):
        pack(replace(full, actor=team.invite(full, "Viewer", Role.VIEWER).actor))


def test_chosen_fields_and_originals_travel_and_stay(full, away):
    pack_reader.add(away, pack(full, fields=["Maker"]))
    sample = away.listing("papers").samples[0]
    assert away.collection("papers").fields == ("maker", "Known paper")
    with pytest.raises(LaidlineError, match="without its original"):
        away.workspace.files.source_of(sample)
    for originals in (True, False):
        pack_reader.add(away, pack(full, originals=originals))
        original = away.workspace.files.source_of(away.listing("papers").samples[0])
        assert hashlib.sha256(original.read_bytes()).hexdigest() == sample.sha256
    assert health_check.check(away) == health_check.Checkup(samples=18)


def test_adding_the_same_images_gives_a_received_collection_its_originals(full, away, six_sheets):
    pack_reader.add(away, pack(full))
    assert not add(away, six_sheets).refused
    assert contents(away) == contents(full)
    assert all(map(away.workspace.files.source_of, away.listing("papers").samples))


def test_a_later_edition_updates_the_collection_and_keeps_local_work(full, away, tmp_path):
    first = pack(full, "first.laidline")
    pack_reader.add(away, first)
    change(away, "p0-0", maker="Typed here", note="Mine")
    change(away, "p4-0", note="On a paper that is withdrawn")
    add_catalogue(away, "id,gloss\np1-0,12")
    deletion.delete(away, "papers", ids=["p2-0"])
    add(away, write_files(tmp_path / "own", {"own.png": 11, "both.png": 12}))
    manage.rename(away, "papers", "Theirs")

    change(full, "p0-0", maker="Corrected at home", date="1899")
    change(full, "p2-0", maker="Corrected at home")
    deletion.delete(full, "papers", ids=["p4-0", "p5-0"])
    add(full, write_files(tmp_path / "more", {"new.png": 13, "both.png": 14}))
    name, outcome = pack_reader.add(away, pack(full, "second.laidline", credit="A lab"))

    now = contents(away, "Theirs")
    assert name == "Theirs" and len(away.collections()) == 1
    assert now["p0-0.png"][1] == {
        "sheet": "s0",
        "maker": "Typed here",
        "date": "1899",
        "note": "Mine",
    }
    assert now["p1-0.png"][1]["gloss"] == "12"
    assert now["p4-0"][1]["note"] == "On a paper that is withdrawn"
    assert {"own.png", "new.png"} <= now.keys()
    assert not {"p2-0", "p2-0.png", "p4-0.png", "p5-0", "p5-0.png"} & now.keys()
    assert (now["both.png"][0], now["both (2).png"][0]) == ("both", "both (2)")
    assert (outcome.added, outcome.refused) == (2, [])
    assert any('"maker" of "p0-0"' in note for note in outcome.notes)
    assert away.collection("Theirs").edition.credit == "A lab"

    deletion.restore(away, deletion.binned(away)[0].key)
    assert contents(away, "Theirs")["p5-0.png"][0] == "p5-0"
    with pytest.raises(LaidlineError, match="already holds a later edition"):
        pack_reader.add(away, first)
    assert pack_reader.add(away, first, "Beside")[1].added == 18


def test_local_edits_follow_a_corrected_id_and_a_new_capture(full, away, six_sheets, tmp_path):
    pack_reader.add(away, pack(full))
    change(away, "p0-0", note="Mine")
    reframe.set_frame(away, "papers", 6.5)
    files = [sample.file for sample in full.listing("papers").samples]
    rows = [f"{number:03},{file}" for number, file in enumerate(files)]
    add_catalogue(full, "\n".join(["id,file", *rows]))
    add(full, write_files(tmp_path / "again", {"p0-1.png": paper(0, 7)}), replace_namesakes=True)
    _, outcome = pack_reader.add(away, pack(full))
    now = contents(away)
    assert now["p0-0.png"][0] == "000" and now["p0-0.png"][1].pop("note") == "Mine"
    assert list(now.items()) == list(contents(full).items())
    hashes = [[s.sha256 for s in each.listing("papers").samples] for each in (full, away)]
    assert hashes[0] == hashes[1]
    assert (outcome.added, outcome.unchanged) == (1, 17)
    assert away.collection("papers").frame.um_per_px == 6.5


def test_a_catalogue_is_packed_without_images_or_paths_and_a_later_edition_brings_them(
    ctx, away, tmp_path
):
    add_catalogue(ctx, f"file,gloss\n{tmp_path / 'private' / 'a.png'},12\nC:\\private\\b.png,30")
    first = pack(ctx)
    assert b"private" not in entries(first)["collection.json"]
    pack_reader.add(away, first)
    assert [fields for _, fields in contents(away).values()] == [{"gloss": "12"}, {"gloss": "30"}]
    add(ctx, write_files(tmp_path / "in", {"a.png": 1, "b.png": 2}))
    assert pack_reader.add(away, pack(ctx))[1].added == 2
    assert contents(away) == {"a.png": ("a", {"gloss": "12"}), "b.png": ("b", {"gloss": "30"})}


def test_a_pack_never_mixes_with_other_papers(full):
    before = contents(full)
    with pytest.raises(LaidlineError, match="holds other papers"):
        pack_reader.add(full, pack(full), "papers")
    assert pack_reader.add(full, pack(full))[0] == "papers (2)"
    assert contents(full) == contents(full, "papers (2)") == before
    assert not set(full.listing("papers").windows) & set(full.listing("papers (2)").windows)
    limited = replace(full, actor=team.invite(full, "Guest", Role.EDITOR, ["papers"]).actor)
    with pytest.raises(NotAllowedError):
        pack_reader.add(limited, pack(full))


def described(held, **changes):
    description = {**json.loads(held["collection.json"]), **changes}
    return signed({**held, "collection.json": json.dumps(description).encode()})


def with_first_window(held, array, *, renamed=True):
    plain = io.BytesIO()
    np.save(plain, array)
    stored = pa.compress(plain.getvalue(), "zstd", asbytes=True)
    old = json.loads(held["collection.json"])["records"][0]["images"][0]["window"]
    new = window_name(old, stored) if renamed else old
    description = held["collection.json"].replace(old.encode(), new.encode())
    return signed({**held, "collection.json": description, container.window_entry(new): stored})


def test_a_damaged_or_hostile_pack_is_refused_and_changes_nothing(full, away, tmp_path):
    good = pack(full)
    held = entries(good)
    description = json.loads(held["collection.json"])
    noise = np.random.default_rng(0).integers(0, 2**16, (192, 192), np.uint16)
    true_hashes = json.loads(held["manifest.json"])["files"]
    edited = {**held, "collection.json": held["collection.json"].replace(b"1900", b"1901")}
    original = container.original_entry(description["records"][0]["images"][0]["sha256"])
    window = next(name for name in held if name.startswith("windows/"))
    first, second, *_ = description["records"]
    cases = [
        ("damaged", b"not a zip"),
        ("damaged", good.read_bytes()[:-50]),
        ("damaged", signed(edited, files=true_hashes)),
        ("damaged", signed({name: held[name] for name in held if name != window})),
        ("damaged", signed({**held, original: b"another image"})),
        ("damaged", with_first_window(held, noise, renamed=False)),
        ("damaged", with_first_window(held, np.zeros((4000, 4000), np.uint16))),
        ("damaged", with_first_window(held, np.array([{}], object))),
        ("newer Laidline", signed(held, version=container.VERSION + 1)),
        ("newer Laidline", described(held, method="unheard of")),
        ("no place", signed({**held, "../out": b"x"})),
        ("no place", signed({**held, "windows/../../links.json": b"x"})),
        ("over the limit", signed({**held, window: bytes(3_000_001)})),
        ("two records", described(held, records=description["records"] * 2)),
        ("one key", described(held, records=[first, {**second, "key": first["key"]}])),
        ("does not use", described(held, frame={**description["frame"], "reduction": 0})),
        ("not listed", described(held, fields=[])),
        ("whole Laidline model", signed({**held, "model.safetensors": b"\x80\x04."})),
    ]
    stamp = away.workspace.stamp()
    for reason, content in cases:
        (tmp_path / "bad.laidline").write_bytes(content)
        with pytest.raises(LaidlineError, match=f"^bad.laidline: .*{reason}"):
            pack_reader.add(away, tmp_path / "bad.laidline")
        assert away.workspace.stamp() == stamp
        assert not list(away.workspace.files.stored())
    assert not list(tmp_path.rglob("out"))
    (tmp_path / "other.laidline").write_bytes(with_first_window(held, noise))
    assert pack_reader.add(away, tmp_path / "other.laidline")[1].added == 18
