"""Choose between a graphics card and the processor, and say when a card has failed."""

import streamlit as st

from laidline import device
from laidline_dashboard.widgets.common.messages import explained, plain

_KEY = "device.choice"


def _keep_choice() -> None:
    with explained():
        device.choose(st.session_state[_KEY])


def _choice() -> None:
    choices = device.choices()
    chosen = device.chosen()
    st.session_state[_KEY] = chosen if chosen in choices else None  # a command may have changed it
    st.radio(
        "Run the neural networks on",
        list(choices),
        index=None,
        format_func=choices.__getitem__,
        key=_KEY,
        on_change=_keep_choice,
    )
    in_use = choices[str(device.best_device())]
    notice = device.notice()
    if notice:
        st.warning(plain(notice), icon=":material/warning:")
    else:
        st.markdown(f"Laidline is using **{plain(in_use)}**.")
    st.caption(
        "This holds for all later work on this computer. A graphics card speeds up training and "
        "the triplet, pcanet, cnn and combined methods. The usual method, relief, needs none."
    )


def show() -> None:
    """Draw the choice. Looking for cards loads PyTorch, so that waits until it is opened."""
    opened = st.expander("Graphics card or processor", key="device", on_change="rerun")
    if opened.open:
        with opened, st.spinner("Looking for graphics cards"):
            _choice()


def tell_of_failure() -> None:
    """Tell each visitor once that the server has had to fall back on the processor."""
    notice = device.notice()
    if notice and st.session_state.get("device.told") != notice:
        st.session_state["device.told"] = notice
        st.toast(plain(notice), icon=":material/warning:", duration="long")
