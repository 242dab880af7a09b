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
