"""A limited link finds no word of a hidden collection, on any page, download or message."""

import io
import zipfile
from base64 import b64decode
from dataclasses import replace

import pytest
import streamlit as st

from apps import press, text
from laidline.domain.actors import Role
from laidline.errors import LaidlineError
from laidline.jobs import control
from laidline.workflows.admin import team
from laidline.workflows.collections import deletion, manage, selections
from laidline.workflows.identify import examinations
from laidline.workflows.measuring import methods, pictures, spaces
from laidline.workflows.teach import judgements, models, perception, quick_models
from laidline_dashboard import server_settings, state
from laidline_dashboard.pages import PAGES
from laidline_dashboard.views.collections import JOBS
from laidline_dashboard.widgets.common import downloads, url
from support import add, add_catalogue, paper, write_files

WORD = b"zebra"
HIDDEN = "Zebra loans"
FOLLOWED_SELECTS = ("e", "assessment")
"""The select boxes whose every option is opened. All options of any widget are read."""


def fill(ctx, folder, name, stem, count, first):
    files = {f"{stem}{n}.png": paper(first + n // 2, n, (128, 128)) for n in range(count)}
    rows = [f"{stem}{n}.png,{stem} {n // 2},{stem} maker,{1900 + n}" for n in range(count)]
    catalogue = "\n".join([f"file,{stem} sheet,maker,date", *rows])
    add(ctx, write_files(folder / stem, {**files, "catalogue.csv": catalogue}), to=name, rig=stem)
    piles = "\n".join(["judge,id,pile", *(f"{stem},{stem}{n},{n % 3}" for n in range(count))])
    reading = judgements.read(ctx.listing(name), "piles.csv", piles.encode(), "groups", stem)
    judgements.keep(ctx, name, f"{stem} piles", reading)
    selections.save(ctx, name, f"{stem} selection", [ctx.listing(name).samples[0].key])


def study(ctx, prints, references, method):
    arguments = {"collections": [prints, references], "method": method, "same_scale": False}
    control.start(ctx, "study", f"Studying {prints} with {method}", arguments)
    assert control.every(ctx)[0].state == "done"


@pytest.fixture
def guest(ctx, tmp_path, in_process):
    """An editor of `papers` and `prints`, which the owner has tied to the hidden one every way."""
    fill(ctx, tmp_path, "papers", "paper", 14, 0)
    fill(ctx, tmp_path, "prints", "print", 2, 1)
    fill(ctx, tmp_path, HIDDEN, "zebra", 4, 20)
    quick_models.combine(ctx, HIDDEN, "From Zebra", ["hwt", "pasfa"])
    quick_models.combine(ctx, "papers", "Blend", ["From Zebra", "hwt"])
    quick_models.combine(ctx, "papers", "Second blend", ["Blend", "hwt"])
    models.import_model(ctx, "Copy", "zebra.safetensors", models.export(ctx, "From Zebra"))
    few = perception.Settings(dimensions=2)
    perception.fit(ctx, "papers", "paper piles", "From Zebra", few)
    methods.set_default(ctx, "prints", "From Zebra")
    methods.set_default(ctx, "papers", "Blend")
    study(ctx, "prints", HIDDEN, "relief")
    study(ctx, "prints", "papers", "From Zebra")
    for entry in examinations.every(ctx):
        examinations.delete(ctx, entry.key)
    study(ctx, "prints", HIDDEN, "relief")
    study(ctx, "prints", "papers", "Blend")
    study(ctx, "prints", "papers", "relief")
    control.start(ctx, "methods", "Zebra", {"collections": ["papers"], "names": ["Zebra?"]})
    deletion.delete(ctx, HIDDEN, ids=["zebra3"])
    models.delete(ctx, "Second blend")
    return replace(ctx, actor=team.invite(ctx, "Guest", Role.EDITOR, ["papers", "prints"]).actor)


def readable(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


class Walker:
    """Opens pages, follows their tabs, and keeps all that is sent to the browser."""

    def __init__(self, page, monkeypatch):
        self.page = page
        self.sent = {}
        self.offered = []
        self.files = {}
        for widget in ("segments", "select"):
            monkeypatch.setattr(url, widget, self.noting(widget, getattr(url, widget)))
        monkeypatch.setattr(st, "download_button", self.note_download)

    def noting(self, widget, draw):
        def noted(label, name, options, *arguments, **more):
            if name != "c" and (widget == "segments" or name in FOLLOWED_SELECTS):
                self.offered.append((name, options))
            return draw(label, name, options, *arguments, **more)

        return noted

    def note_download(self, label, make, name, **_):
        if not name.endswith((".png", ".pdf")):  # the same content as the SVG, or as Word
            self.files.setdefault((label, name), make)

    def keep(self, app, where):
        parts = [each.proto.SerializeToString() for each in app if getattr(each, "proto", None)]
        self.sent[where] = b"".join(parts) + text(app).encode()

    def walk(self, name, parameters, seen=None):
        seen = set() if seen is None else seen
        self.offered = []
        app = self.page(name, **parameters)
        self.keep(app, f"{name} {parameters}")
        fresh = [(key, options) for key, options in self.offered if key not in seen]
        seen.update(key for key, _ in fresh)
        for button in app.button:
            if button.label == "Word":
                self.keep(press(app, "Word"), f"Word of {name} {parameters}")
        for key, options in fresh:
            for option in options:
                self.walk(name, {**parameters, key: str(option)}, seen)

    def leaks(self):
        for key, make in self.files.items():
            self.sent[key] = readable(make())
        return [where for where, content in self.sent.items() if WORD in content.lower()]


def test_no_page_or_download_names_the_hidden_collection(ctx, guest, page, monkeypatch):
    walker = Walker(page, monkeypatch)
    drawn = downloads.component

    def component(name):
        def note_file(data, **_):
            walker.files[len(walker.files), data["name"]] = lambda: b64decode(data["base64"])

        return note_file if name == "handover" else drawn(name)

    monkeypatch.setattr(downloads, "component", component)
    walker.keep(page("train", c="papers"), "the owner's view")
    assert "the owner's view" in walker.leaks()

    walker.sent.clear()
    walker.files.clear()
    monkeypatch.setattr(state, "context", lambda: guest)
    own = [str(sample.key) for sample in ctx.listing("papers").samples]
    theirs = str(ctx.listing(HIDDEN).samples[0].key)
    quick = {"c": "papers", "ms": ["relief", "hwt"], "s": own[0], "a": own[0], "b": own[1]}
    for name in PAGES:
        walker.walk(name, quick)
    for parts in JOBS.values():
        walker.walk("collections", {**quick, "tab": next(iter(parts))})
    for name in ("search", "compare", "sample", "pair"):
        walker.keep(page(name, **{**quick, "s": theirs, "b": theirs, "m": "Blend"}), name)
    for entry in examinations.every(ctx):
        walker.keep(page("examinations", e=str(entry.key)), f"examination {entry.key}")
    walker.keep(page("collections", c="prints", tab="History"), "history of prints")
    assert len(walker.sent) > 2 * len(PAGES)
    assert any(name.endswith(".docx") for _, name in walker.files)
    assert any(name.endswith(".csv") for _, name in walker.files)
    assert walker.leaks() == []

    hidden = ctx.listing(HIDDEN)
    refused = [
        lambda: guest.listing("unknown"),
        lambda: guest.locate(hidden.samples[0].key),
        lambda: manage.implied(guest),
        lambda: manage.create(guest, "new"),
        lambda: add_catalogue(guest, "id\n1", to="new"),
        lambda: spaces.space(guest, "papers", "Blend"),
        lambda: models.export(guest, "Copy"),
        lambda: quick_models.adapt(guest, "papers", "From Zebra"),
        lambda: pictures.thumbnail(guest, hidden.collection.key, hidden.samples[0].key),
        lambda: control.cancel(guest, control.every(ctx)[-1].id),
        lambda: add_catalogue(guest, "id\n1", to=HIDDEN),
        lambda: pictures.thumbnail(guest, ctx.collection("papers").key, hidden.samples[0].key),
        lambda: control.log(guest, control.every(ctx)[-1].id),
        lambda: deletion.restore(guest, deletion.binned(ctx)[0].key),
        lambda: manage.rename(guest, "papers", HIDDEN.upper()),
    ]
    for action in refused:
        with pytest.raises(LaidlineError) as refusal:
            action()
        assert WORD.decode() not in str(refusal.value).lower()


def test_a_refused_invitation_keeps_its_limit(full, page, monkeypatch):
    def invite_as(name):
        next(box for box in app.text_input if "colleague" in box.label).set_value(name)
        press(app, "Make a link")

    monkeypatch.setattr(server_settings, "is_sharing", lambda: True)
    monkeypatch.setattr(state, "context", lambda: full)
    team.invite(full, "Taken", Role.VIEWER)
    app = page("team")
    app.multiselect[0].set_value(["papers"])
    invite_as("taken")
    assert "already a link" in text(app)
    manage.rename(full, "papers", "renamed")
    invite_as("Guest")
    assert 'no collection "papers"' in text(app)
    app.multiselect[0].set_value(["renamed"])
    invite_as("Guest")
    assert team.every(full)[-1].actor.collections == {full.collection("renamed").key}
    assert app.multiselect[0].value == []
