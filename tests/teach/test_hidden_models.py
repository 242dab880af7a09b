"""A limited link sees no model that comes from a hidden collection, however indirectly."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from laidline.domain.actors import Actor, Role
from laidline.domain.judgements import Judgement, Task
from laidline.errors import LaidlineError
from laidline.store import history
from laidline.store import models as stored
from laidline.workflows.collections import deletion
from laidline.workflows.measuring import derived_fields, methods, model_cards, model_sources
from laidline.workflows.teach import judgements, models, perception, quick_models
from support import add, sheets

RELEASED = json.loads(Path(__file__).with_name("format-1-model-cards.json").read_text("utf-8"))
"""Cards as the first release wrote them, each with the key of its own collection alone."""


def limited_to(ctx, key):
    return replace(ctx, actor=Actor("Guest", Role.EDITOR, frozenset([key])))


def names(ctx):
    return [model.name for model in models.every(ctx)]


def test_the_first_releases_models_are_traced_and_stay_hidden_when_their_parts_go(ctx):
    for model in RELEASED["models"]:
        stored.save(ctx.workspace, model["name"], model["home"], model["card"], b"")
    guest = limited_to(ctx, RELEASED["collections"]["Simulated papers"])

    def seen():
        return [model.name for model, _ in model_sources.visible(guest)]

    assert len(names(ctx)) == 9 and seen() == ["own", "own and lbp"]
    assert model_sources.names_a_hidden_model(guest, "Made mixed the default method")
    assert not model_sources.names_a_hidden_model(guest, "Made own the default method")
    models.rename(ctx, "triplet-Lender", "another name")
    models.delete(ctx, "relief-Lender")
    deletion.empty_bin(ctx)
    assert seen() == ["own", "own and lbp"]


def test_nothing_that_is_made_from_a_hidden_model_shows(ctx, tmp_path):
    folder = sheets(tmp_path / "in", 12, 1)
    add(ctx, folder)
    add(ctx, *sorted(folder.glob("*.png"))[:3], to="Lender")
    key = ctx.collection("papers").key
    guest = limited_to(ctx, key)
    quick_models.combine(ctx, "Lender", "of Lender", ["lbp", "gabor"])
    exported = models.export(ctx, "of Lender")
    quick_models.combine(ctx, "papers", "own", ["lbp", "relief"])
    quick_models.combine(ctx, "papers", "mixed", ["of Lender", "lbp"])
    said = [
        Judgement("A", Task.MORE, f"p{a}-0", f"p{b}-0", "bumpy", 1.0)
        for a in range(12)
        for b in range(a)
    ]
    judgements.keep(ctx, "papers", "theirs", judgements.Reading(said, [], 0, []))
    perception.fit(ctx, "papers", "theirs", "mixed")
    methods.set_default(ctx, "papers", "mixed")

    assert names(guest) == ["own"]
    assert methods.choice(guest, None, guest.collection("papers")).name == "relief"
    assert derived_fields.listing(ctx, "papers").scores
    assert not derived_fields.listing(guest, "papers").scores
    assert history.latest(ctx.workspace, key, None, 1)[0].what == (
        "Made another model the default method"
    )
    with pytest.raises(LaidlineError, match="That name cannot be used"):
        model_cards.free_name(guest, "of lender")
    with pytest.raises(LaidlineError, match="There is no method or model"):
        models.delete(guest, "mixed")

    models.delete(ctx, "mixed")
    models.delete(ctx, "of Lender")
    assert not deletion.binned(guest)
    deletion.empty_bin(ctx)
    models.import_model(ctx, "copy", "copy.safetensors", exported)
    assert names(guest) == ["own"]

    methods.set_default(ctx, "Lender", "own")
    with pytest.raises(LaidlineError, match="sees every collection"):
        models.delete(guest, "own")
