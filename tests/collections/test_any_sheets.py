"""Whatever a run of careless spreadsheets says, it only adds and corrects. No file is written."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from laidline.domain.collection import Collection
from laidline.domain.geometry import Box
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.tables.catalogue import read_catalogue
from laidline.workflows.collections.adding.images import ImagePlan, PlannedImage
from laidline.workflows.collections.adding.plan import Plan
from laidline.workflows.collections.adding.records import RecordPlanner, Source
from laidline.workflows.collections.adding.request import Batch, Incoming, Options

FILES = ["1.png", "2.png", "a.png", "b_rr.png", "b_vr.png"]
BOX = Box(0, 0, 128)
SAMPLE = Sample(0, "", "", "", "", "", 128, 128, None, BOX, "", "", "", linked=False)
ROW = st.fixed_dictionaries(
    {
        "id": st.sampled_from(["1", "2", "3", "a", "A", "b", "b_rr", "1.png"]),
        "file": st.sampled_from([*FILES, "b", ""]),
        "maker": st.sampled_from(["Agfa", "Kodak", ""]),
        "gloss": st.sampled_from(["1", "2", ""]),
    }
)
IMPORT = st.fixed_dictionaries(
    {
        "files": st.lists(st.sampled_from(FILES), unique=True, max_size=3),
        "keys": st.sampled_from([["id"], ["file"], ["id", "file"], ["id", "file"]]),
        "fields": st.sampled_from([["maker"], ["gloss"], ["maker", "gloss"]]),
        "rows": st.lists(ROW, max_size=4),
        "move": st.sampled_from([False, False, False, True]),
    }
)


def planned_image(listing, file):
    old = listing.by_file.get(file)
    size = {"width": 128, "height": 128, "um_per_px": None, "box": BOX}
    return PlannedImage(
        incoming=Incoming(file, b""), file=file, previous=old, same_content=bool(old), **size
    )


def plan_for(listing, *, files, keys, fields, rows, move):
    collection = listing.collection
    options = Options(move_images=move)
    images = [planned_image(listing, file) for file in files]
    planner = RecordPlanner(listing, images, options)
    catalogue = None
    if rows:
        lines = [keys + fields, *([row[title] for title in keys + fields] for row in rows)]
        data = "\n".join(map(",".join, lines)).encode()
        roles = (options.columns, collection.columns)
        catalogue = read_catalogue("c.csv", lambda: data, *roles, known_fields=collection.fields)
        planner.read(
            Source(catalogue=catalogue, origin="", folder="", said_before={}, numbered_before=())
        )
    return Plan(
        listing=listing,
        batch=Batch(),
        options=options,
        catalogue=catalogue,
        images=ImagePlan(frame=None, scale_source="", images=images),
        records=planner.finish(),
        free_bytes=0,
    )


def carried_out(plan):
    draft = plan.records.draft
    samples = [
        replace(SAMPLE, key=key, file=file, record=home.record, view=home.view)
        for key, (file, home) in enumerate(draft.homes.items(), 1)
    ]
    collection = replace(plan.listing.collection, fields=plan.fields, columns=plan.columns)
    return Listing(collection, [replace(r, revision=1) for r in draft.records.values()], samples)


@settings(max_examples=300)
@given(st.lists(IMPORT, min_size=2, max_size=4))
def test_no_image_and_no_value_is_lost_and_no_image_moves_unannounced(imports):
    before = Listing(Collection(1, "papers"), [], [])
    for each in imports:
        plan = plan_for(before, **each)
        after = carried_out(plan)
        assert after.by_file.keys() == before.by_file.keys() | set(each["files"])
        new_ids = plan.records.draft.new_ids
        moved = {move.file for move in plan.records.moves}
        for sample in before.samples:
            old = before.records[sample.record]
            new = after.records[after.by_file[sample.file].record]
            if sample.file in moved and old.has_own_id:
                assert each["move"]
                continue
            assert sample.file in moved or new.id == new_ids.get(old.id, old.id)
            for name, value in old.fields.items():
                said = {row[name] for row in each["rows"] if name in each["fields"]}
                assert new.fields[name] in {value} | said
        for old in before.records.values():
            if old.has_own_id:
                assert after.records[new_ids.get(old.id, old.id)].fields.keys() >= old.fields.keys()
        before = after
