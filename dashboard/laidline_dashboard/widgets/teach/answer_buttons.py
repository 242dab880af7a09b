"""The judge's name, the buttons that give an answer, and the one that takes it back."""

from collections.abc import Sequence

import streamlit as st

from laidline.domain.judgements import LIKENESS, Judgement, Task, likeness_in_words
from laidline.domain.listing import Listing
from laidline.domain.text import tidy
from laidline.workflows.admin import team
from laidline.workflows.context import Context
from laidline.workflows.teach import team_answers
from laidline_dashboard.widgets.common.messages import explained, plain


def judge_name(ctx: Context, listing: Listing) -> str:
    """Return the name under which this person's answers are kept, or "" until they give one.

    A named link gives the name. Anyone else types theirs once.
    """
    name = ctx.actor.name
    if ctx.actor in team.STANDING.values():
        name = st.text_input(
            "Your name", key="judge", persist_state="session", max_chars=60, width=220
        )
    if tidy(name):
        with explained():
            return team_answers.judge_called(ctx, listing.collection.name, name)
    return ""


def answer_button(
    ctx: Context, listing: Listing, label: str, said: Judgement, shortcut: str | None
) -> None:
    """Draw a button that keeps this very answer, whatever question is on the screen by then."""

    def save() -> None:
        with explained():
            team_answers.answer(ctx, listing.collection.name, [said])

    st.button(label, f"answer.{label}", on_click=save, shortcut=shortcut)


def likeness_buttons(
    ctx: Context, listing: Listing, judge: str, a: str, b: str, *, keys: bool = False
) -> None:
    """Draw the scale of likeness for two files. With `keys`, the digits press its buttons."""
    for step, label in enumerate(LIKENESS):
        said = Judgement(judge, Task.SIMILARITY, a, b, value=step / (len(LIKENESS) - 1))
        answer_button(ctx, listing, label, said, shortcut=str(step + 1) if keys else None)


def undo_button(
    ctx: Context, listing: Listing, own: Sequence[Judgement], shortcut: str | None = None
) -> None:
    """Draw a button that takes back the last of these answers that this person entered."""
    entered = set(team_answers.entered(ctx, listing.collection.name))
    last = next((said for said in reversed(own) if said in entered), None)

    def undo() -> None:
        if last is not None:
            with explained():
                sentence = team_answers.undo(ctx, listing.collection.name, last)
                st.toast(plain(sentence), icon=":material/undo:")

    st.button("Undo", on_click=undo, disabled=last is None, shortcut=shortcut, type="tertiary")


def rate_pair(ctx: Context, listing: Listing, a: str, b: str) -> None:
    """Ask how alike two files of a collection are, or show what this person has said of them."""
    judge = judge_name(ctx, listing)
    if not judge:
        return
    own = [
        said
        for said in team_answers.answers(ctx, listing.collection.name)
        if said.judge == judge and said.task == Task.SIMILARITY and {said.a, said.b} == {a, b}
    ]
    if own:
        st.markdown(f"You said: {likeness_in_words(own[-1].value).lower()}.")
        undo_button(ctx, listing, own)
    else:
        likeness_buttons(ctx, listing, judge, a, b)
