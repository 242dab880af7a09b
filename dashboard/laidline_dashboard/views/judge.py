"""Judge: three quick tasks. No id, field or distance is shown, so that none can sway an answer."""

from collections import defaultdict
from collections.abc import Sequence

import streamlit as st

from laidline.domain.judgements import Judgement, Task
from laidline.domain.listing import Listing
from laidline.domain.text import counted, folded
from laidline.perception import questions
from laidline.workflows.context import Context
from laidline.workflows.teach import judging, teachable
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.teach import rating

PILES, RATE, MORE = "Sort into piles", "Rate a pair", "Which is more…"
MAX_PILES = 9


def _blind(
    listing: Listing, files: Sequence[str], key: str, columns: int, *, large: bool = True
) -> None:
    samples = [listing.by_file[file] for file in files if file in listing.by_file]
    url_of = grid.window_url if large else grid.thumbnail_url
    cards = [
        grid.Card(url_of(listing, s), width_mm=listing.window_mm if large else None)
        for s in samples
    ]
    grid.grid(cards, key, columns, selectable=False)


def _undo(ctx: Context, listing: Listing, own: Sequence[Judgement]) -> None:
    arguments = (ctx, listing.collection.name, *own[-1:])
    st.button(
        "Undo",
        on_click=judging.undo,
        args=arguments,
        disabled=not own,
        shortcut="U",
        type="tertiary",
    )


def _piles(ctx: Context, listing: Listing, judge: str, said: Sequence[Judgement]) -> None:
    placed, label = questions.current_batch(list(listing.by_file), said, judge)
    turn, piles = placed[0].round if placed else judging.new_round(), defaultdict(list)
    for j in placed:
        piles[j.attribute].append(j.a)
    left, right = st.columns([1, 1.7], gap="large")
    with left:
        size = min(questions.BATCH, len(listing.samples))
        st.progress(
            len(placed) / size,
            f"Sample {len(placed) + 1} of {size} in this batch. Which pile does it belong in?",
        )
        _blind(listing, [label], "asked", 1)
        with st.container(horizontal=True):
            fresh = Judgement(judge, Task.PILE, label, "", str(len(piles) + 1), 0.0, turn)
            rating.answer_button(ctx, listing, "A new pile", fresh, "N")
            _undo(ctx, listing, [j for j in said if j.judge == judge])
    with right, st.grid(3):
        for number, (pile, files) in enumerate(piles.items(), 1):
            with st.container(border=True, gap="xsmall"):
                _blind(listing, files[-2:], f"pile.{number}", 2, large=False)
                shortcut = str(number) if number <= MAX_PILES else None
                rating.answer_button(
                    ctx,
                    listing,
                    f"Pile {number} ({len(files)})",
                    fresh._replace(attribute=pile),
                    shortcut,
                )


def _pair(
    ctx: Context, listing: Listing, judge: str, said: Sequence[Judgement], attribute: str | None
) -> None:
    skipped = st.session_state.setdefault(f"skipped.{listing.collection.key}.{attribute}", [])
    own = [j for j in said if j.judge == judge]
    if (pair := questions.next_pair(list(listing.by_file), said, judge, skipped)) is None:
        st.success("You have judged every pair.")
        return _undo(ctx, listing, own)
    least = teachable.MIN_COMPARISONS if attribute else teachable.MIN_PAIRS
    question = (
        f"Which is more **{plain(attribute)}**?" if attribute else "**How alike are these two?**"
    )
    with st.container(width=900):
        needed = (
            f"The team has {len(said)} of the {least} that learning needs."
            if len(said) < least
            else f"The team has {len(said):,}."
        )
        st.progress(
            min(len(said) / least, 1.0),
            f"{question} · You have given {counted(len(own), 'answer')}. {needed}",
        )
        _blind(listing, pair, "asked", 2)
    with st.container(horizontal=True):
        if attribute is None:
            rating.likeness_buttons(ctx, listing, judge, *pair, keys=True)
        for label, value, key in (
            (("The left", 1, "Left"), ("The same", 0, "Down"), ("The right", -1, "Right"))
            if attribute
            else ()
        ):
            rating.answer_button(
                ctx,
                listing,
                label,
                Judgement(judge, Task.MORE, *pair, attribute or "", float(value)),
                key,
            )
        st.button(
            "Skip", on_click=skipped.append, args=(frozenset(pair),), shortcut="S", type="tertiary"
        )
        return _undo(ctx, listing, own)


def _attribute(said: Sequence[Judgement]) -> str:
    asked = folded(url.get("attribute")) or judging.ATTRIBUTES[0]
    names = list(
        dict.fromkeys(
            [*judging.ATTRIBUTES, *(j.attribute for j in said if j.task == Task.MORE), asked]
        )
    )
    st.selectbox(
        "Attribute",
        names,
        accept_new_options=True,
        help="Type a word to add your own.",
        **url.bound("attribute", asked),
    )
    return asked


def show(ctx: Context) -> None:
    side, main = st.columns([1, 5], gap="medium")
    with side:
        listing = pickers.collection(ctx)
        judge = rating.judge_name(ctx, listing)
    with main:
        if len(listing.samples) < 2:
            pickers.invite_to_add(ctx, "Judging needs at least two images.")
            return
        task = url.segments("Task", "task", [PILES, RATE, MORE], label_visibility="collapsed")
        said = judging.answers(ctx, listing.collection.name)
        with side:
            attribute = _attribute(said) if task == MORE else None
            pages.link(
                "perception",
                "Agreement and learning",
                c=listing.collection.name,
                assessment=judging.TEAM,
            )
        if not judge:
            st.info("Type your name, on the left, to begin. Each answer is saved under it at once.")
        elif task == PILES:
            _piles(ctx, listing, judge, [j for j in said if j.task == Task.PILE])
        else:
            wanted = (Task.MORE, attribute) if attribute else (Task.SIMILARITY, "")
            _pair(
                ctx, listing, judge, [j for j in said if (j.task, j.attribute) == wanted], attribute
            )
