"""Say how a collection shows and uses one of its fields."""

import math
from dataclasses import replace

from laidline.domain.actors import Role
from laidline.domain.fields import FieldSetting
from laidline.domain.names import checked_name
from laidline.domain.text import find, tidy
from laidline.errors import LaidlineError, NotFoundError
from laidline.store import collections, history
from laidline.workflows.context import Context

LONGEST_UNIT = 20


def _checked(setting: FieldSetting) -> FieldSetting:
    label = checked_name(setting.label, "field") if setting.label.strip() else ""
    unit = " ".join(tidy(setting.unit).split())
    if len(unit) > LONGEST_UNIT:
        raise LaidlineError(f"A unit has at most {LONGEST_UNIT} characters.")
    if setting.tolerance is not None and not 0 < setting.tolerance < math.inf:
        raise LaidlineError("A tolerance is one number above zero, such as 0.02.")
    return replace(setting, label=label, unit=unit)


def set_field(ctx: Context, collection: str, field: str, setting: FieldSetting) -> None:
    """Replace what has been said about a field. Its cells stay as they are."""
    ctx.require(Role.EDITOR, "change how a field is used")
    key = ctx.collection(collection).key
    setting = _checked(setting)
    with ctx.workspace.writing() as db:
        current = collections.get(db, key)
        name = find(field, current.fields)
        if name is None:
            raise NotFoundError(f'"{current.name}" has no field "{field}".')
        others = {each: said for each, said in current.field_settings.items() if each != name}
        taken = [each for each in current.fields if each != name]
        taken += [said.label for said in others.values()]
        if setting.label and find(setting.label, taken):
            raise LaidlineError(f'Another field is called "{setting.label}". Choose another label.')
        settings = others if setting == FieldSetting() else {**others, name: setting}
        collections.update(db, key, field_settings=settings)
        history.note(db, ctx.actor.name, key, f'Changed the settings of the field "{name}"')
