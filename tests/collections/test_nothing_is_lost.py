"""Random days of a lab's work, against a plain model.

After every step, each confirmed value is still there, and each image is on its own paper.
"""

import copy
import shutil
import tempfile
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from laidline.errors import LaidlineError, Remedy
from laidline.tables.write import csv_bytes
from laidline.workflows.admin import backups
from laidline.workflows.collections import deletion, edit, export, import_undo, manage
from laidline.workflows.context import Context
from support import add, encoded, paper, write_files

FIELDS = st.sampled_from(["maker", "gloss", "Date measured"])
VALUES = st.sampled_from(["Agfa", "007", "1,5", "é", ""])
PICK = st.integers(0, 99)


@cache
def image(number):
    return encoded(paper(number % 6, number, shape=(128, 128)))


@dataclass
class Paper:
    id: str
    fields: dict
    files: set
    edited: set = field(default_factory=set)
    imported: dict = field(default_factory=dict)
    """What the spreadsheets last said, which an edit must differ from to count as one."""
    is_binned: bool = False

    def hear(self, name, value):
        if value and value != self.fields.get(name):
            self.imported[name] = value
            if name not in self.edited:
                self.fields[name] = value


class Lab(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.ctx = Context.open(self.root / "workspace")
        self.name = "papers"
        self.papers = []
        self.numbers = count(1)
        self.bin = []
        """The paper and the file of each thing that was deleted, oldest first."""

    def teardown(self):
        shutil.rmtree(self.root)

    @property
    def present(self):
        return [each for each in self.papers if not each.is_binned]

    @property
    def pictured(self):
        return [each for each in self.present if each.files]

    def send(self, rows, images=None):
        """Add a spreadsheet, in a folder and under a name that others have too."""
        number = next(self.numbers)
        name = "catalogue.csv" if images else f"sheet {number}.csv"
        folder = write_files(self.root / str(number), {name: csv_bytes(rows), **(images or {})})
        return add(self.ctx, folder if images else folder / name, to=self.name)

    def new_image(self):
        """Its name is a small number, as are the ids of other papers."""
        number = next(self.numbers)
        return f"{number}.png", image(number)

    @initialize()
    def first_folder(self):
        self.folder(3, repeat=None)

    @rule(new=st.integers(0, 2), repeat=st.none() | PICK)
    def folder(self, new, repeat):
        rows = [["id", "file", "maker", "date"]]
        images = {}
        if repeat is not None and self.present:
            known = self.present[repeat % len(self.present)]
            file, images[file] = self.new_image()
            rows.append([known.id, file, "", ""])
            known.files.add(file)
        for _ in range(new):
            file, images[file] = self.new_image()
            id = f"{len(self.papers)}A" if len(self.papers) % 2 else str(len(self.papers) + 2)
            cells = {"maker": f"Maker {id}", "date": "1930"}
            rows.append([id, file, *cells.values()])
            self.papers.append(Paper(id, cells, {file}, imported=dict(cells)))
        if images:
            assert not self.send(rows, images).refused

    @precondition(lambda self: self.pictured)
    @rule(
        keys=st.sampled_from(["id", "file", "running"]),
        name=FIELDS,
        values=st.lists(VALUES, min_size=1, max_size=4),
        start=PICK,
    )
    def later_sheet(self, keys, name, values, start):
        at = start % len(self.pictured)
        chosen = (self.pictured[at:] + self.pictured[:at])[: len(values)]
        if keys == "running":  # with a column of its own, as a sheet of measurements has
            name = f"thickness {next(self.numbers)}"
        header = {"id": ["ID"], "file": ["File"], "running": ["ID", "File"]}[keys]
        rows = [[*header, name]]
        for number, (each, value) in enumerate(zip(chosen, values, strict=False), 1):
            file = min(each.files)
            key = {"id": [each.id.lower()], "file": [file], "running": [str(number), file]}[keys]
            rows.append([*key, value])
            each.hear(name, value)
        assert not self.send(rows).refused

    @precondition(lambda self: self.present)
    @rule(pick=PICK, name=FIELDS, value=VALUES)
    def edit_by_hand(self, pick, name, value):
        each = self.present[pick % len(self.present)]
        record = self.ctx.listing(self.name).records[each.id]
        if edit.edit(self.ctx, self.name, record, {name: value}):
            each.fields = {key: text for key, text in (each.fields | {name: value}).items() if text}
            each.edited.add(name)
            if value == each.imported.get(name, ""):
                each.edited.remove(name)

    @precondition(lambda self: self.pictured)
    @rule(pick=PICK)
    def correct_an_id(self, pick):
        each = self.pictured[pick % len(self.pictured)]
        each.id = f"R{next(self.numbers)}"
        rows = [[each.id, file, "1930"] for file in sorted(each.files)]
        assert not self.send([["id", "file", "date"], *rows]).refused

    @precondition(lambda self: self.present)
    @rule()
    def import_the_export(self):
        outcome = self.send(export.catalogue_rows(self.ctx.listing(self.name)))
        assert (outcome.records, outcome.refused) == (0, [])

    @rule()
    def rename_the_collection(self):
        self.name = manage.rename(self.ctx, self.name, f"papers {next(self.numbers)}").name

    @precondition(lambda self: self.pictured)
    @rule(pick=PICK, whole=st.booleans())
    def delete(self, pick, whole):
        each = self.pictured[pick % len(self.pictured)]
        file = None if whole else min(each.files)
        if whole:
            deletion.delete(self.ctx, self.name, ids=[each.id])
            each.is_binned = True
        else:
            key = self.ctx.listing(self.name).by_file[file].key
            deletion.delete(self.ctx, self.name, [key])
            each.files.remove(file)
        self.bin.append((deletion.binned(self.ctx)[0].key, self.papers.index(each), file))

    @precondition(lambda self: self.bin)
    @rule(row_is_back=st.booleans())
    def restore(self, row_is_back):
        key, at, file = self.bin.pop()
        each = self.papers[at]
        if file:
            each.files.add(file)
        elif row_is_back:
            assert not self.send([["id", "date"], [each.id, "1930"]]).refused
        each.is_binned = False
        deletion.restore(self.ctx, key)

    @precondition(lambda self: len(self.pictured) > 1)
    @rule(pick=PICK)
    def be_refused(self, pick):
        first, second = (self.pictured[(pick + n) % len(self.pictured)] for n in range(2))
        before = self.ctx.listing(self.name)
        theft = [["id", "file", "date"], [first.id, min(second.files), "1930"]]
        assert [each.remedy for each in self.send(theft).refused] == [Remedy.MOVE_IMAGES]
        assert self.send([["id", "new"], [first.id, "a"], [first.id, "b"]]).refused
        assert self.send([["colour"], ["red"]]).refused
        with pytest.raises(LaidlineError):
            edit.edit(self.ctx, self.name, before.records[first.id], {"gloss": "?", "view": "x"})
        assert self.ctx.listing(self.name) is before

    @precondition(lambda self: self.pictured)
    @rule(kind=st.sampled_from(["folder", "sheet", "id"]), pick=PICK)
    def regret_an_import(self, kind, pick):
        papers = copy.deepcopy(self.papers)
        collection = self.ctx.collection(self.name)
        if kind == "folder":
            self.folder(1, repeat=pick)
            self.papers[-1].is_binned = True
            papers.append(self.papers[-1])
        elif kind == "sheet":
            self.later_sheet("running", "", ["1", "2"], pick)
        else:
            self.correct_an_id(pick)
        import_undo.undo(self.ctx, self.name, import_undo.undoable(self.ctx, self.name)[0].key)
        self.papers = papers
        assert self.ctx.collection(self.name).fields == collection.fields

    @rule()
    def carry_on_from_a_backup(self):
        file = self.root / "backup.zip"
        backups.backup(self.ctx, file)
        self.ctx = Context.open(self.root / f"restored {next(self.numbers)}")
        backups.restore(self.ctx, file)

    @invariant()
    def the_collection_is_the_model(self):
        listing = self.ctx.listing(self.name)
        stored = [
            (id, dict(record.fields), {sample.file for sample in listing.samples_of.get(id, ())})
            for id, record in listing.records.items()
        ]
        assert stored == [(each.id, each.fields, each.files) for each in self.present]
        assert listing.collection.columns.date == "date"


Lab.TestCase.settings = settings(
    max_examples=3,
    stateful_step_count=25,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
TestNothingIsLost = Lab.TestCase
