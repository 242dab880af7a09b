"""All that release 0.1.0 stored opens whole."""

import json
import shutil

import numpy as np
import pytest

import laidline
import released
from laidline.domain.actors import Role
from laidline.jobs import child, control
from laidline.store import collections, maps
from laidline.workflows.admin import backups, health_check, team
from laidline.workflows.collections import deletion, manage, selections
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations
from laidline.workflows.measuring import derived_fields, methods, spaces
from laidline.workflows.teach import judgements
from released import ANSWERS, PRINTS, REFERENCES, listed
from support import ROOT

UNCHANGED = ("lri", "hwt", "pasfa", "gabor", "lbp", "mixed", "imported", "trained", "alike")
"""The published methods, and the models that rest on them alone."""


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    return Context.open(released.unpack(folder))


@pytest.fixture
def old(migrated, monkeypatch):
    """Shared between tests, which may add caches to it and nothing else."""
    monkeypatch.chdir(migrated.workspace.root.parent)
    return migrated


@pytest.fixture
def own_copy(old, tmp_path):
    return Context.open(shutil.copytree(old.workspace.root, tmp_path / "copy"))


def test_collections_keep_their_records_images_and_settings(old):
    assert {c.name: listed(old, c.name) for c in old.collections()} == ANSWERS["listings"]
    references = old.listing(REFERENCES)
    assert references.records["000a"].edited == {"maker": "Maker A (simulated)", "note": ""}
    assert references.collection.frame.um_per_px == 26
    assert references.collection.level == "sheet"
    assert references.collection.computed == ("cluster",)
    assert old.collection(PRINTS).default_method == "adapted"
    assert all(collection.simulated for collection in old.collections())
    assert (old.workspace.root / "laidline.format-1.duckdb").is_file()


def test_every_image_and_model_passes_the_check(old):
    assert health_check.check(old) == health_check.Checkup(samples=48)


def test_history_selections_judgements_and_the_map_are_kept(old):
    assert [entry.what for entry in manage.changes(old, REFERENCES)] == ANSWERS["history"]
    first_three = {sample.key for sample in old.listing(REFERENCES).samples[:3]}
    assert selections.saved(old, REFERENCES) == {"Three": first_three}
    names = judgements.assessments(old, REFERENCES)
    counts = {name: len(judgements.load(old, REFERENCES, name)) for name in names}
    assert counts == ANSWERS["judgements"]
    ((subject,),) = old.workspace.fetch("SELECT subject FROM maps")
    assert maps.load(old.workspace, subject)["places"].shape == (6, 2)


def test_learned_attributes_give_the_same_scores(old):
    scores = derived_fields.listing(old, REFERENCES).scores
    for name, expected in ANSWERS["attributes"].items():
        np.testing.assert_allclose(scores[name], expected, atol=0.11)


@pytest.mark.parametrize("name", UNCHANGED)
def test_a_published_method_or_a_model_of_one_measures_as_it_did(old, name):
    space = spaces.space(old, REFERENCES, name)
    distances = space.method.distances(space.vectors[:1], space.vectors)[0]
    np.testing.assert_allclose(distances, ANSWERS["first_distances"][name], rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("name", ["relief", "adapted", "gabor"])
def test_a_search_finds_the_right_sheet(old, name):
    finding = laidline.Collection(REFERENCES, old.workspace.root).search(
        released.QUERY, method=name
    )
    assert {match.id for match in finding.matches[:2]} == {"001a", "001b"}


def test_a_method_that_fitted_itself_keeps_its_fit(old):
    chosen = methods.choice(old, "pcanet")
    assert methods.method_for(old, chosen, old.collection(PRINTS).key) is not None


def test_saved_examinations_say_what_they_said(old):
    saved = {entry.title: examinations.load(old, entry.key) for entry in examinations.every(old)}
    said = {
        title: [
            {
                "verdict": finding.verdict,
                "sentence": finding.sentence,
                "matches": [[match.id, match.distance] for match in finding.matches],
            }
            for finding in examination.findings
        ]
        for title, examination in saved.items()
    }
    assert said == ANSWERS["examinations"]
    (finding,) = saved["An upload"].findings
    assert saved["An upload"].notes == "A note."
    assert len(finding.claims) == 2
    assert all(match.picture.startswith(b"\xff\xd8") for match in finding.matches)


def test_everything_in_the_bin_comes_back(own_copy):
    entries = deletion.binned(own_copy)
    assert [entry.label for entry in entries] == ANSWERS["bin"]
    for entry in entries:
        deletion.restore(own_copy, entry.key)
    assert len(own_copy.listing("Simulated and binned").samples) == 1
    assert "spare.png" in {sample.file for sample in own_copy.listing(PRINTS).samples}
    assert own_copy.listing(REFERENCES).records["unwanted"].fields["maker"].startswith("Maker B")
    assert len(judgements.load(own_copy, REFERENCES, "Binned judgements")) == 3
    assert "Binned examination" in {entry.title for entry in examinations.every(own_copy)}


def test_links_open_what_they_opened(old):
    stored = json.loads((old.workspace.root / "links.json").read_text())
    actors = {name: team.actor_for(old, token) for token, name, *_ in stored}
    assert actors["Owner"].role is Role.OWNER
    guest = Context(old.workspace, actors["Guest"])
    assert [collection.name for collection in guest.collections()] == [PRINTS]


def test_an_unfinished_job_can_be_run_and_its_image_finds_the_waiting_row(own_copy):
    key = own_copy.collection(REFERENCES).key
    with own_copy.workspace.writing() as db:  # only the demo adds to a simulated collection
        collections.update(db, key, simulated=False)
    (job,) = control.every(own_copy)
    assert job.state == "failed"
    child.run(own_copy.workspace.root, job.id)
    assert control.every(own_copy)[0].state == "done"
    (sample,) = own_copy.listing(REFERENCES).samples_of["waiting"]
    assert sample.file == "later.png"


def test_its_backup_restores(ctx):
    backups.restore(ctx, released.BACKUP)
    assert {c.name: listed(ctx, c.name) for c in ctx.collections()} == ANSWERS["listings"]


def test_its_exported_model_imports_and_finds_the_right_sheet(cli, own_copy):
    there = ("--workspace", own_copy.workspace.root)
    model = released.FOLDER / "adapted.safetensors"
    assert cli("models", "import", model, "--name", "again", *there)[0] == 0
    _, (answer,), _ = cli("search", released.QUERY, "-c", REFERENCES, "-m", "again", *there)
    assert {match["id"] for match in answer["matches"][:2]} == {"001a", "001b"}


def test_the_first_backup_of_format_1_restores(ctx):
    backups.restore(ctx, ROOT / "tests" / "fixtures" / "format-1.zip")
    listing = ctx.listing("Simulated papers")
    assert health_check.check(ctx) == health_check.Checkup(samples=8)
    assert listing.records["007"].fields["maker"] == "Edited é (simulated)"
    saved = examinations.load(ctx, examinations.every(ctx)[0].key)
    assert saved.findings[0].matches[0].id == "007"
