"""A select box whose choice may be nothing at all."""

from collections.abc import Callable, Sequence
from typing import Any

from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.url import NOTHING


def one_or_none(
    label: str,
    name: str,
    options: Sequence[str],
    default: str | None = None,
    *,
    label_of: Callable[[str], str] = str,
    nothing: str = "Nothing",
    **more: Any,
) -> str | None:
    """Draw a select box that is kept in the address, with `nothing` as its first entry."""
    chosen = url.select(
        label,
        name,
        [NOTHING, *options],
        default,
        format_func=lambda option: nothing if option == NOTHING else label_of(option),
        **more,
    )
    return None if chosen == NOTHING else chosen
