"""The judge's name, and the scale of likeness."""

import streamlit as st

from laidline.domain.judgements import Judgement, Task
from laidline.domain.listing import Listing
from laidline.domain.text import find
from laidline.workflows.admin import team
from laidline.workflows.context import Context
from laidline.workflows.teach import judging
from laidline_dashboard.widgets.common.messages import explained

LIKENESS = ("Nothing alike", "Slightly alike", "Fairly alike", "Very alike", "The same")


def judge_name(ctx: Context, listing: Listing) -> str:
    """A named link gives the name. Anyone else types theirs once."""
    if ctx.actor not in team.STANDING.values():
        return ctx.actor.name
    typed = st.text_input(
        "Your name", key="judge", persist_state="session", max_chars=60, width=220
    )
    typed = " ".join(typed.split())
    return find(typed, {j.judge for j in judging.answers(ctx, listing.collection.name)}) or typed


def answer_button(
    ctx: Context, listing: Listing, label: str, said: Judgement, shortcut: str | None
) -> None:
    """The answer is bound to the question on the screen, whatever is asked next."""

    def save() -> None:
        with explained():
            judging.answer(ctx, listing.collection.name, [said])

    st.button(label, f"answer.{label}", on_click=save, shortcut=shortcut)


def likeness_buttons(
    ctx: Context, listing: Listing, judge: str, a: str, b: str, *, keys: bool = False
) -> None:
    for step, label in enumerate(LIKENESS):
        said = Judgement(judge, Task.SIMILARITY, a, b, "", step / (len(LIKENESS) - 1))
        answer_button(ctx, listing, label, said, str(step + 1) if keys else None)
