"""Random days of two labs that share a collection, against a plain model.

Every value and image names its paper. After every step each confirmed value is still there, on
that paper, and no pack has held a word that was withheld.
"""

import shutil
import tempfile
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from admin.packs import entries, pack
from laidline.domain.collection import Columns
from laidline.errors import ConflictError
from laidline.store.files import sha256_of
from laidline.tables.write import csv_bytes
from laidline.workflows.admin.packs import pack_reader
from laidline.workflows.collections import deletion, edit, import_undo
from laidline.workflows.collections.adding import request, write
from laidline.workflows.collections.binned import Binned
from laidline.workflows.context import Context
from support import encoded, paper

SENT = ["maker", "year", "gloss"]
FIELDS = st.sampled_from(["year", "year", "gloss", "lender"])
LABS = st.sampled_from(["a", "b"])
PICK = st.integers(0, 99)


@cache
def image(number):
    return encoded(paper(number % 6, number, shape=(128, 128)))


def name_of(record):
    return record.fields["maker"]


@dataclass
class Lab:
    ctx: Context
    papers: set = field(default_factory=set)
    """All that it has ever had."""
    hashes: set = field(default_factory=set)
    deleted: set = field(default_factory=set)
    """The papers that it has ever sent to the bin itself."""
    typed: dict = field(default_factory=dict)
    sheets: dict = field(default_factory=dict)
    editions: dict = field(default_factory=dict)
    """Like `sheets`: by import, the value that it gave each paper's field."""

    @property
    def listing(self):
        return self.ctx.listing("papers")

    @property
    def imports(self):
        return [each.key for each in import_undo.undoable(self.ctx, "papers")]

    def pick(self, number):
        records = list(self.listing.records.values())
        return records[number % len(records)] if records else None

    def lowest_free_id(self):
        taken = self.listing.records if self.ctx.find("papers") else ()
        return next(str(number) for number in count(1) if str(number) not in taken)

    def send(self, name, rows, images=()):
        batch = request.Batch(images, request.Incoming(name, csv_bytes(rows)))
        options = request.Options(columns=Columns(id="id"))
        assert not write.add(self.ctx, "papers", [batch], options).refused

    def expected(self):
        """What was typed here comes first, then the spreadsheets here, then the edition."""
        values = dict(self.editions[max(self.editions)]) if self.editions else {}
        for said in self.sheets.values():
            values |= said
        return values | self.typed


class TwoLabs(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.labs = {name: Lab(Context.open(self.root / name)) for name in "ab"}
        self.numbers = count(1)
        self.owners = {}
        """The paper of each image, by its hash."""

    def teardown(self):
        shutil.rmtree(self.root)

    def value(self, paper_name, name):
        return f"{paper_name} {'in confidence' if name == 'lender' else name} {next(self.numbers)}"

    @initialize()
    def first_edition(self):
        for pictured in (True, True, False):
            self.add_a_paper("a", pictured)
        self.send_an_edition(SENT)

    @rule(lab=LABS, pictured=st.booleans())
    def add_a_paper(self, lab, pictured):
        """It gets the lowest id that is free, and its file is named after that."""
        lab = self.labs[lab]
        number = next(self.numbers)
        name, id = f"P{number}", lab.lowest_free_id()
        cells = {"maker": name} | {each: self.value(name, each) for each in ("year", "lender")}
        images = [request.Incoming(f"{id}.png", image(number))] if pictured else []
        file = f"{id}.png" if pictured else ""
        lab.send(f"box {number}.csv", [["id", "file", *cells], [id, file, *cells.values()]], images)
        lab.papers.add(name)
        lab.sheets[0] = lab.sheets.get(0, {}) | {(name, each): v for each, v in cells.items()}
        if pictured:
            self.owners[sha256_of(image(number))] = name
            lab.hashes.add(sha256_of(image(number)))

    @rule(lab=LABS, pick=PICK, name=FIELDS, by_hand=st.booleans())
    def correct(self, lab, pick, name, by_hand):
        lab = self.labs[lab]
        record = lab.pick(pick)
        if record is None or ((name_of(record), name) in lab.typed and not by_hand):
            return
        said = {(name_of(record), name): self.value(name_of(record), name)}
        (value,) = said.values()
        if by_hand:
            edit.edit(lab.ctx, "papers", record, {name: value})
            lab.typed |= said
        else:
            lab.send(f"sheet {next(self.numbers)}.csv", [["id", name], [record.id, value]])
            lab.sheets[lab.imports[0]] = said

    @rule(lab=LABS, pick=PICK)
    def renumber(self, lab, pick):
        lab = self.labs[lab]
        if lab.listing.samples:
            sample = lab.listing.samples[pick % len(lab.listing.samples)]
            id = lab.lowest_free_id()
            lab.send(f"ids {next(self.numbers)}.csv", [["id", "file"], [id, sample.file]])
            assert lab.listing.by_file[sample.file].record == id

    @rule(lab=LABS, pick=PICK, whole=st.booleans())
    def delete(self, lab, pick, whole):
        lab = self.labs[lab]
        record = lab.pick(pick)
        samples = record and lab.listing.samples_of.get(record.id)
        if samples and not whole:
            deletion.delete(lab.ctx, "papers", [samples[0].key])
        elif record:
            deletion.delete(lab.ctx, "papers", ids=[record.id])
            lab.deleted.add(name_of(record))

    @rule(lab=LABS, pick=PICK)
    def restore(self, lab, pick):
        ctx = self.labs[lab].ctx
        if binned := deletion.binned(ctx):
            deletion.restore(ctx, binned[pick % len(binned)].key)

    @rule(lab=LABS, pick=st.integers(0, 3))
    def undo(self, lab, pick):
        lab = self.labs[lab]
        if not (imports := lab.imports):
            return
        key = imports[pick % len(imports)]
        before = lab.listing
        try:
            import_undo.undo(lab.ctx, "papers", key)
        except ConflictError:
            assert key != imports[0] and lab.listing is before
            return
        lab.sheets.pop(key, None)
        lab.editions.pop(key, None)

    @precondition(lambda self: self.labs["a"].listing.records)
    @rule(fields=st.sampled_from([None, None, SENT, ["maker", "gloss"]]))
    def send_an_edition(self, fields):
        a, b = self.labs.values()
        held_there = b.listing.records.values() if b.ctx.find("papers") else ()
        if held_there and not b.editions and not any(record.received for record in held_there):
            return  # it has become a collection of other papers
        known = fields and [name for name in fields if name in a.listing.collection.fields]
        file = pack(a.ctx, fields=known)
        held = entries(file)
        assert b"confidence" not in b"".join(held.values())
        assert b"lender" not in held["collection.json"]
        name, arrival = pack_reader.read(b.ctx, file, file.name)
        assert pack_reader.add(b.ctx, file)[0] == name == "papers"

        carried = [each.name for each in arrival.description.fields if each.name in SENT]
        records = a.listing.records.values()
        said = {(name_of(r), name): r.fields.get(name) for r in records for name in carried}
        b.editions[b.imports[0]] = said
        b.papers |= set(map(name_of, records))
        here = set(map(name_of, b.listing.records.values()))
        assert set(map(name_of, records)) - b.deleted <= here
        b.hashes |= {sample.sha256 for sample in b.listing.samples}
        assert pack_reader.add(b.ctx, file)[1].records == 0

    @rule(lab=LABS, order=st.randoms(use_true_random=False))
    def restore_everything(self, lab, order):
        lab = self.labs[lab]
        keys = [entry.key for entry in deletion.binned(lab.ctx)]
        for key in order.sample(keys, len(keys)):
            deletion.restore(lab.ctx, key)
        assert set(map(name_of, lab.listing.records.values())) == lab.papers
        assert {sample.sha256 for sample in lab.listing.samples} >= lab.hashes

    @invariant()
    def every_confirmed_value_is_on_its_paper(self):
        for lab in self.labs.values():
            listing = lab.listing
            here = {name_of(record): record for record in listing.records.values()}
            assert len(here) == len(listing.records), "a paper is there twice"
            for name, record in here.items():
                assert all(value.split()[0] == name for value in record.fields.values())
                samples = listing.samples_of.get(record.id, [])
                assert [self.owners[each.sha256] for each in samples] in ([], [name])
            binned = Binned(lab.ctx.workspace, listing.collection.key).records.values()
            assert {*here, *map(name_of, binned)} == lab.papers
            for (name, field_name), value in lab.expected().items():
                if name in here:
                    assert here[name].fields.get(field_name) == value


TwoLabs.TestCase.settings = settings(
    max_examples=4,
    stateful_step_count=30,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
TestTwoLabs = TwoLabs.TestCase
