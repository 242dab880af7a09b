"""The settings that a collection has after an edition. Those that were changed here stay."""

from collections.abc import Iterable
from dataclasses import replace

from laidline.domain.collection import Collection
from laidline.domain.fields import FieldSetting
from laidline.domain.geometry import Frame
from laidline.domain.records import Record
from laidline.workflows.admin.packs.description import Description
from laidline.workflows.admin.packs.merging import followed


def _as_packed(here: Collection, description: Description) -> Collection:
    fields = description.fields
    return replace(
        here,
        frame=description.frame,
        default_method=description.method,
        simulated=description.simulated,
        columns=description.columns,
        fields=tuple(field.name for field in fields),
        computed=tuple(field.name for field in fields if field.computed),
        level=description.level,
        twins_by=description.twins_by,
        carried=description.measured,
        field_settings={field.name: field.setting for field in fields},
        edition=description.edition,
    )


def frame_after(here: Collection, earlier: Description, later: Description) -> Frame | None:
    """Return a collection's frame after a later edition. One without images leaves it as it is."""
    return followed(here.frame, earlier.frame, later.frame) or here.frame


def after(
    here: Collection, earlier: Description | None, later: Description, records: Iterable[Record]
) -> Collection:
    """Return a collection with the settings of an edition, given its records after that edition.

    The title, credit and licence are always the edition's.
    """
    new = _as_packed(here, later)
    if earlier is None:
        return new
    old = _as_packed(here, earlier)
    filled = {name for record in records for name in record.fields}
    own_fields = [name for name in here.fields if name not in old.fields or name in filled]
    fields = tuple(dict.fromkeys([*new.fields, *own_fields]))
    settings = {}
    computed = []
    for name in fields:
        states = [each.field_settings.get(name, FieldSetting()) for each in (here, old, new)]
        settings[name] = followed(*states)
        if followed(name in here.computed, name in old.computed, name in new.computed):
            computed.append(name)
    return replace(
        new,
        frame=frame_after(here, earlier, later),
        default_method=followed(here.default_method, old.default_method, new.default_method),
        columns=followed(here.columns, old.columns, new.columns),
        level=followed(here.level, old.level, new.level),
        twins_by=followed(here.twins_by, old.twins_by, new.twins_by),
        fields=fields,
        computed=tuple(computed),
        field_settings=settings,
    )
