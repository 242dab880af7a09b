"""How a collection shows and uses each of its fields."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class FieldSetting:
    """What the user has said about one field. The default is nothing."""

    label: str = ""
    """Shown in place of the column's title."""
    unit: str = ""
    hidden: bool = False
    """A hidden field is kept, but no page or report shows it."""
    tolerance: float | None = None
    """How far two measurements of one paper may differ: in the field's unit, or ΔE for a colour."""
    measured: bool | None = None
    """Whether the field says something about the paper itself. None leaves that to a guess."""
    blank_is_none: bool | None = None
    """Whether it is a field of marks, where a blank means that the paper has none. None guesses."""
