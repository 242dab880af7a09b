"""Widgets whose value lives in the address, so that a copied URL restores the view.

Streamlit's own binding writes labels, and ours carry counts and names that change.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


def get(name: str, default: str = "") -> str:
    return st.query_params.get(name, default)


def number(name: str, default: int = 0) -> int:
    text = get(name)
    return int(text) if text.isascii() and text.isdigit() and len(text) < 18 else default


def put(name: str, value: object) -> None:
    if value is None or value is False or value in ("", [], ()):
        st.query_params.pop(name, None)
    elif isinstance(value, list | tuple):
        st.query_params[name] = [str(each) for each in value]
    else:
        st.query_params[name] = str(value)


def bound(name: str, value: object, then: Callable[[], None] | None = None) -> dict[str, Any]:
    """The arguments that start a widget at `value`, and write each change to the address."""
    key = f"url.{name}"
    st.session_state[key] = value

    def changed() -> None:
        put("page", None)
        put(name, st.session_state[key])
        if then:
            then()

    return {"key": key, "on_change": changed}


def chosen(name: str, options: Sequence[T], default: T | None = None) -> T:
    fallback = default if default is not None and default in options else options[0]
    return next((option for option in options if str(option) == get(name)), fallback)


def select(
    label: str,
    name: str,
    options: Sequence[T],
    default: T | None = None,
    then: Callable[[], None] | None = None,
    **more: Any,
) -> T:
    value = chosen(name, options, default)
    st.selectbox(label, options, **bound(name, value, then), **more)
    return value


def segments(
    label: str, name: str, options: Sequence[T], default: T | None = None, **more: Any
) -> T:
    value = chosen(name, options, default)
    st.segmented_control(label, options, required=True, **bound(name, value), **more)
    return value


def several(
    label: str,
    name: str,
    options: Sequence[T],
    default: Sequence[T] = (),
    then: Callable[[], None] | None = None,
    **more: Any,
) -> list[T]:
    by_text = {str(option): option for option in options}
    values = [
        by_text[t] for t in dict.fromkeys(st.query_params.get_all(name)) if t in by_text
    ] or list(default)
    st.multiselect(label, options, select_all=False, **bound(name, values, then), **more)
    return values


def switch(label: str, name: str, **more: Any) -> bool:
    st.toggle(label, **bound(name, bool(get(name))), **more)
    return bool(get(name))
