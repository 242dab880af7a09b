"""Judge: three quick tasks. No id, field or distance is shown, so that none can sway an answer."""

from collections.abc import Sequence

import streamlit as st

from laidline.domain.judgements import Judgement, Task
from laidline.domain.listing import Listing
from laidline.domain.text import counted, folded
from laidline.perception import questions
from laidline.workflows.context import Context
from laidline.workflows.teach import teachable, team_answers
from laidline_dashboard.widgets.common import grid, pickers, url
from laidline_dashboard.widgets.common.layout import controls_and_main
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.teach import answer_buttons

PILES = "Sort into piles"
RATE = "Rate a pair"
MORE = "Which is more…"
_PILES_WITH_A_KEY = 9
_NARROWEST_PILE_PX = 160
_FINISHED_PX = 130
_BORDERS_PX = 20
_GOES_ON = "judge.goes_on"
"""Holds the last answer of the finished batch that the judge has chosen to leave behind."""
_MORE_BUTTONS = (("The left", 1.0, "Left"), ("The same", 0.0, "Down"), ("The right", -1.0, "Right"))
"""The label, the value and the key of each."""


def _windows(listing: Listing, files: Sequence[str]) -> None:
    """Show the samples that are asked about, side by side and with nothing that names them."""
    cards = [
        grid.Card(image=grid.window_url(listing, listing.by_file[file]), width_mm=listing.window_mm)
        for file in files
    ]
    grid.grid(cards, "asked", len(files), selectable=False)


def _thumbnails(listing: Listing, files: Sequence[str]) -> list[grid.Card]:
    samples = [listing.by_file[file] for file in files if file in listing.by_file]
    return [grid.Card(image=grid.thumbnail_url(listing, sample)) for sample in samples]


def _pile(ctx: Context, listing: Listing, number: int, files: list[str], said: Judgement) -> None:
    """Show a pile by its latest two samples. `page.css` spreads its button over the pictures."""
    with st.container(border=True, gap="xxsmall", key=f"open-pile-{number}"):
        grid.grid(_thumbnails(listing, files)[-2:], f"pile.{number}", 2, selectable=False)
        shortcut = str(number) if number <= _PILES_WITH_A_KEY else None
        answer_buttons.answer_button(ctx, listing, f"Pile {number} ({len(files)})", said, shortcut)


def _finished_piles(ctx: Context, listing: Listing, own: Sequence[Judgement]) -> None:
    """Show the whole of a judge's last batch, until they ask for another."""
    batch = [each for each in own if each.round == own[-1].round]
    piles = questions.piles_of(batch)
    st.success(
        f"Done: you sorted {counted(len(batch), 'sample')} into {counted(len(piles), 'pile')}, "
        "and they are saved. You can stop here, or go on with new piles."
    )
    with st.container(horizontal=True):
        if st.button("Sort more", type="primary", shortcut="M"):
            st.session_state[_GOES_ON] = own[-1]
            st.rerun()
        answer_buttons.undo_button(ctx, listing, own, "U")
    with st.container(horizontal=True):
        for number, files in enumerate(piles.values(), 1):
            width_px = _FINISHED_PX * len(files) + _BORDERS_PX
            with st.container(border=True, gap="xxsmall", width=width_px):
                st.caption(f"Pile {number}")
                cards = _thumbnails(listing, files)
                grid.grid(cards, f"pile.{number}", len(files), selectable=False)


def _sort_into_piles(ctx: Context, listing: Listing, judge: str, said: Sequence[Judgement]) -> None:
    own = [each for each in said if each.judge == judge]
    placed, file = questions.current_batch(list(listing.by_file), said, judge)
    if placed:
        st.session_state.pop(_GOES_ON, None)
    elif own and st.session_state.get(_GOES_ON) != own[-1]:
        _finished_piles(ctx, listing, own)
        return
    batch = placed[0].round if placed else team_answers.new_round()
    piles = questions.piles_of(placed)
    size = min(questions.BATCH, len(listing.samples))
    new_pile = next(str(number) for number in range(1, size + 1) if str(number) not in piles)
    answer = Judgement(judge, Task.PILE, file, attribute=new_pile, round=batch)

    left, right = st.columns([1, 2], gap="medium")
    with left:
        task = "Click the pile that it belongs in." if piles else "Start a new pile with it."
        st.progress(len(placed) / size, f"Sample {len(placed) + 1} of {size}. {task}")
        with st.container(key="to-sort"):
            _windows(listing, [file])
        with st.container(horizontal=True):
            answer_buttons.answer_button(ctx, listing, "A new pile", answer, "N")
            answer_buttons.undo_button(ctx, listing, own, "U")
    with right:
        if not piles:
            st.info("Put papers that look alike in one pile. Make as many piles as you need.")
        with st.grid(3, min_column_width=_NARROWEST_PILE_PX):
            for number, (pile, files) in enumerate(piles.items(), 1):
                _pile(ctx, listing, number, files, answer._replace(attribute=pile))


def _question(attribute: str, given: int, team_has: int) -> None:
    question = "**How alike are these two?**"
    needed = teachable.MIN_PAIRS
    if attribute:
        question = f"Which is more **{plain(attribute)}**?"
        needed = teachable.MIN_COMPARISONS
    so_far = f"The team has {team_has:,}."
    if team_has < needed:
        so_far = f"The team has {team_has} of the {needed} that Laidline needs to learn from."
    text = f"{question} · You have given {counted(given, 'answer')}. {so_far}"
    st.progress(min(team_has / needed, 1.0), text)


def _judge_a_pair(
    ctx: Context, listing: Listing, judge: str, said: Sequence[Judgement], attribute: str = ""
) -> None:
    """Ask which of two samples has more of an attribute, or without one how alike they are."""
    skipped = st.session_state.setdefault(f"skipped.{listing.collection.key}.{attribute}", [])
    own = [each for each in said if each.judge == judge]
    pair = questions.next_pair(list(listing.by_file), said, judge, skipped)
    if pair is None:
        st.success("You have judged or skipped every pair.")
        answer_buttons.undo_button(ctx, listing, own, "U")
        return
    a, b = pair
    with st.container(width=860):
        _question(attribute, given=len(own), team_has=len(said))
        _windows(listing, pair)
    with st.container(horizontal=True):
        if attribute:
            for label, value, key in _MORE_BUTTONS:
                answer = Judgement(judge, Task.MORE, a, b, attribute=attribute, value=value)
                answer_buttons.answer_button(ctx, listing, label, answer, key)
        else:
            answer_buttons.likeness_buttons(ctx, listing, judge, a, b, keys=True)
        st.button(
            "Skip", on_click=skipped.append, args=(frozenset(pair),), shortcut="S", type="tertiary"
        )
        answer_buttons.undo_button(ctx, listing, own, "U")


def _choose_attribute(said: Sequence[Judgement]) -> str:
    asked = folded(url.get("attribute")) or team_answers.ATTRIBUTES[0]
    in_use = [each.attribute for each in said if each.task == Task.MORE]
    st.selectbox(
        "Attribute",
        list(dict.fromkeys([*team_answers.ATTRIBUTES, *in_use, asked])),
        accept_new_options=True,
        help="The quality to compare. Type a word to add your own.",
        **url.bound("attribute", asked),
    )
    return asked


def show(ctx: Context) -> None:
    """Draw the page."""
    side, main = controls_and_main()
    with side:
        listing = pickers.collection(ctx)
        judge = answer_buttons.judge_name(ctx, listing)
    name = listing.collection.name
    with main:
        if len(listing.samples) < 2:
            pickers.invite_to_add(ctx, "Judging needs at least two images.")
            return
        task = url.segments("Task", "task", [PILES, RATE, MORE], label_visibility="collapsed")
        said = team_answers.answers(ctx, name)
        with side:
            attribute = _choose_attribute(said) if task == MORE else ""
        if not judge:
            st.info("Type your name to begin. Each answer is saved under it at once.")
        elif task == PILES:
            _sort_into_piles(ctx, listing, judge, [each for each in said if each.task == Task.PILE])
        else:
            wanted = Task.MORE if task == MORE else Task.SIMILARITY
            asked = [each for each in said if each.task == wanted and each.attribute == attribute]
            _judge_a_pair(ctx, listing, judge, asked, attribute)
