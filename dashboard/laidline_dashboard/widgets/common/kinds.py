"""Say whether a collection is of references or of prints."""

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.workflows.collections import manage
from laidline.workflows.context import Context
from laidline_dashboard.widgets.common.messages import done, plain

_KINDS = {False: "References", True: "Prints"}
_HELP = (
    "References are papers that you know, and their dates are evidence. Prints are objects under "
    "study: each has a file, and its date is only a claim."
)


def choice(key: str, *, of_prints: bool = False) -> bool:
    """Draw the choice of a kind, and return whether it is prints."""
    chosen = st.segmented_control(
        "It holds",
        list(_KINDS),
        default=of_prints,
        required=True,
        format_func=_KINDS.__getitem__,
        key=f"kind.{key}.{of_prints}",
        help=_HELP,
    )
    return bool(chosen)


def offer_prints(ctx: Context, collection: Collection, key: str) -> None:
    """Where references are being used as prints, offer an editor to make them so."""
    if collection.of_prints or not ctx.may(Role.EDITOR):
        return
    st.caption(f"{plain(collection.name)} counts as references, so its dates are evidence.")
    if st.button("They are prints", f"kind.{key}.{collection.key}", help=_HELP):
        manage.set_kind(ctx, collection.name, of_prints=True)
        done(f"{collection.name} is now a collection of prints.")
