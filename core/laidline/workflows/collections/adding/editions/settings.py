"""The fields and settings of a collection after an edition. Those that were changed here stay."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from laidline.domain.collection import DATE_ROLES, Collection, Columns
from laidline.domain.fields import FieldSetting
from laidline.domain.records import Record
from laidline.domain.text import find, first_few, folded
from laidline.tables.cell_merge import followed, own_part
from laidline.workflows.collections.adding.editions.description import Description


def _unit(collection: Collection, name: str) -> str:
    return collection.field_settings.get(name, FieldSetting()).unit


def field_names(
    here: Collection, records: Sequence[Record], earlier: Description | None, later: Description
) -> dict[str, str]:
    """Return the field here for each of an edition's. `records` includes those in the bin.

    A field that comes in a new unit is kept apart, unless the edition replaces all its values.
    """
    units_before = {each.name: each.setting.unit for each in earlier.fields} if earlier else {}
    packed_keys = {key for record in later.records for key in record.keys}
    packed_names = [field.name for field in later.fields]
    other_names = [name for name in here.fields if name not in packed_names]

    def keeps_values(name: str) -> bool:
        filled = (record for record in records if name in record.fields)
        return any(packed_keys.isdisjoint(r.keys) or name in own_part(r).fields for r in filled)

    names: dict[str, str] = {}
    for field in later.fields:
        free = [name for name in other_names if name not in names.values()]
        name = field.name if field.name in here.fields else find(field.name, free) or field.name
        unit = field.setting.unit
        apart = f"{name} ({unit or 'no unit'})"
        is_new_unit = unit not in (_unit(here, name), units_before.get(name))
        stays_apart = apart in units_before or (is_new_unit and keeps_values(name))
        names[field.name] = apart if stays_apart and apart not in packed_names else name
    return names


def renamed(description: Description, names: Mapping[str, str]) -> Description:
    """Return an edition with its fields under other names."""
    if all(old == new for old, new in names.items()):
        return description
    columns = {role: names.get(title, title) for role, title in vars(description.columns).items()}
    twins_by = description.twins_by
    changes = {
        "fields": [
            field.model_copy(update={"name": names[field.name]}) for field in description.fields
        ],
        "records": [
            record.model_copy(update={"fields": {names[n]: v for n, v in record.fields.items()}})
            for record in description.records
        ],
        "columns": Columns(**columns),
        "level": names.get(description.level or "", description.level),
        "twins_by": twins_by and tuple(names.get(name, name) for name in twins_by),
    }
    return description.model_copy(update=changes)


def _as_packed(here: Collection, description: Description) -> Collection:
    fields = description.fields
    return replace(
        here,
        frame=description.frame,
        default_method=description.method,
        simulated=description.simulated,
        of_prints=description.of_prints,
        columns=description.columns,
        fields=tuple(field.name for field in fields),
        computed=tuple(field.name for field in fields if field.computed),
        level=description.level,
        twins_by=description.twins_by,
        carried=description.measured,
        field_settings={field.name: field.setting for field in fields},
        edition=description.edition,
    )


def _columns(here: Collection, old: Collection, new: Collection) -> Columns:
    """A field that the edition does not carry keeps its role."""
    roles = {}
    for role, title in vars(here.columns).items():
        earlier, later = getattr(old.columns, role), getattr(new.columns, role)
        is_left_out = not later and title in here.fields and title not in new.fields
        roles[role] = title if is_left_out else followed(title, earlier, later)
    return replace(Columns(**roles), **_date_roles(here, old, new))


def _date_roles(here: Collection, old: Collection, new: Collection) -> dict[str, str | None]:
    """The parts of the date go together, since one lab's words may not suit another's years."""
    mine, earlier, later = (each.columns.of_the_date for each in (here, old, new))
    is_left_out = any(name not in new.fields for name in mine) and set(later) <= set(mine)
    chosen = here if is_left_out or mine != earlier else new
    return {role: getattr(chosen.columns, role) for role in DATE_ROLES}


def _field_setting(name: str, here: Collection, old: Collection, new: Collection) -> FieldSetting:
    """A unit says what the values mean, so a new one always holds. A hidden field stays hidden."""
    mine, earlier, later = (c.field_settings.get(name, FieldSetting()) for c in (here, old, new))
    if name not in here.fields:
        return replace(later, hidden=mine.hidden or later.hidden)
    states = (vars(mine), vars(earlier), vars(later))
    setting = FieldSetting(**{n: followed(*(each[n] for each in states)) for n in vars(mine)})
    if later.unit not in (earlier.unit, mine.unit):
        return replace(setting, unit=later.unit, tolerance=later.tolerance)
    return setting


def after(here: Collection, earlier: Description | None, later: Description) -> Collection:
    """Return a collection with the settings of an edition, whose credit always holds."""
    new = _as_packed(here, later)
    old = _as_packed(here, earlier) if earlier else here
    settings = {name: _field_setting(name, here, old, new) for name in new.fields}
    computed = [name for name in here.computed if name not in new.fields]
    for name in new.fields:
        if followed(name in here.computed, name in old.computed, name in new.computed):
            computed.append(name)
    return replace(
        new,
        frame=followed(here.frame, old.frame, new.frame) or here.frame or new.frame,
        default_method=followed(here.default_method, old.default_method, new.default_method),
        columns=_columns(here, old, new),
        of_prints=followed(here.of_prints, old.of_prints, new.of_prints),
        level=followed(here.level, old.level, new.level),
        twins_by=followed(here.twins_by, old.twins_by, new.twins_by),
        fields=tuple(dict.fromkeys([*here.fields, *new.fields])),
        computed=here.computed if set(computed) == set(here.computed) else tuple(computed),
        field_settings={**here.field_settings, **settings},
    )


def notes(
    here: Collection, settled: Collection, earlier: Description | None, names: Mapping[str, str]
) -> Iterator[str]:
    """Say what becomes of the fields and the scale. `names` is what `field_names` gave."""
    carried_before = [field.name for field in earlier.fields] if earlier else []
    spoken_of = {*names, *names.values(), *(earlier.numbered_fields if earlier else ())}
    left_out = [f'"{name}"' for name in carried_before if name not in spoken_of]
    if left_out:
        yield f"This edition does not carry {first_few(left_out)}. The values that are here stay."
    for packed, name in names.items():
        was, unit = _unit(here, packed) or "not stated", _unit(settled, name) or "not stated"
        units = f'The unit of "{packed}" is {unit} in this edition, and {was} here.'
        if folded(packed) != folded(name) and name not in here.fields:
            yield f'{units} The values here stay as they are, and the new ones go to "{name}".'
        elif name in here.fields and _unit(here, name) != _unit(settled, name):
            yield f"{units} The field takes the edition's unit with its values."
    if here.frame and settled.frame and here.frame != settled.frame:
        scale = f" at {settled.frame.um_per_px:g} µm a pixel" if settled.frame.um_per_px else ""
        yield f"The window becomes {settled.frame.window_px} pixels{scale}."
