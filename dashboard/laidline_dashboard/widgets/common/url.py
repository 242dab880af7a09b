"""Widgets whose value lives in the address, which is the one way that a view is kept.

A copied address, a reload and the browser's Back therefore all restore the view. Streamlit's own
binding is not used: it writes labels, and ours carry counts and names that change.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

import streamlit as st

from laidline.domain.text import unused

T = TypeVar("T", bound=Hashable)

NOTHING = "(none)"
"""What the address holds once nothing has been chosen, so that a default does not come back."""
_MAX_DIGITS = 17


def get(name: str, default: str = "") -> str:
    """Return a parameter of the address."""
    return st.query_params.get(name, default)


def is_number(text: str) -> bool:
    """Tell whether text from an address is a whole number, and small enough to be a key."""
    return text.isascii() and text.isdigit() and len(text) <= _MAX_DIGITS


def number(name: str, default: int = 0) -> int:
    """Return a parameter of the address as a whole number, or the default if it is not one."""
    text = get(name)
    return int(text) if is_number(text) else default


def parameters() -> dict[str, list[str]]:
    """Return every parameter of the address, each with all of its values."""
    return {name: st.query_params.get_all(name) for name in st.query_params}


def put(name: str, value: object) -> None:
    """Write a value or a list of values to the address. An empty value removes the parameter."""
    if value is None or value is False or value in ("", [], ()):
        st.query_params.pop(name, None)
    elif isinstance(value, list | tuple):
        st.query_params[name] = [str(each) for each in value]
    else:
        st.query_params[name] = str(value)


def forget(name: str) -> None:
    """Remove a parameter, and replace its widget. One in a closed menu would send it again."""
    put(name, None)
    st.session_state[f"forgotten.{name}"] = st.session_state.get(f"forgotten.{name}", 0) + 1


def bound(name: str, value: object, then: Callable[[], None] | None = None) -> dict[str, Any]:
    """Return the arguments that start a widget at `value` and write each change to the address.

    A change also returns a paged view to its first page, and then calls `then`.
    """
    turn = st.session_state.get(f"forgotten.{name}")
    key = f"url.{name}.{turn}" if turn else f"url.{name}"
    st.session_state[key] = value

    def write_the_change() -> None:
        put("page", None)
        put(name, st.session_state[key])
        if then:
            then()

    return {"key": key, "on_change": write_the_change}


def distinct(options: Iterable[T], label_of: Callable[[T], object] = str) -> Callable[[T], str]:
    """Return a `format_func` under which no two of the options have the same label.

    Streamlit tells options apart by their labels alone, so it would take two equal labels for one
    option. The second of them gets "(2)", and so on.
    """
    wanted = {option: " ".join(str(label_of(option)).split()) for option in options}
    taken = set(wanted.values())
    given: set[str] = set()
    labels = {}
    for option, label in wanted.items():
        if label in given:
            label = unused(label, taken)
            taken.add(label)
        given.add(label)
        labels[option] = label
    return lambda option: labels.get(option, str(option))


def chosen(name: str, options: Sequence[T], default: T | None = None) -> T:
    """Return the option that the address names, or else the default, or else the first."""
    asked = get(name)
    for option in options:
        if str(option) == asked:
            return option
    if default is not None and default in options:
        return default
    return options[0]


def select(
    label: str,
    name: str,
    options: Sequence[T],
    default: T | None = None,
    then: Callable[[], None] | None = None,
    *,
    format_func: Callable[[T], object] = str,
    **more: Any,
) -> T:
    """Draw a select box that is kept in the parameter `name`, and return the chosen option."""
    options = list(dict.fromkeys(options))
    value = chosen(name, options, default)
    labels = distinct(options, format_func)
    st.selectbox(label, options, format_func=labels, **bound(name, value, then), **more)
    return value


def segments(
    label: str,
    name: str,
    options: Sequence[T],
    default: T | None = None,
    *,
    format_func: Callable[[T], object] = str,
    **more: Any,
) -> T:
    """Draw a row of choices that is kept in the parameter `name`, and return the chosen one."""
    options = list(dict.fromkeys(options))
    value = chosen(name, options, default)
    labels = distinct(options, format_func)
    st.segmented_control(
        label, options, required=True, format_func=labels, **bound(name, value), **more
    )
    return value


def several(
    label: str,
    name: str,
    options: Sequence[T],
    default: Sequence[T] = (),
    then: Callable[[], None] | None = None,
    *,
    format_func: Callable[[T], object] = str,
    **more: Any,
) -> list[T]:
    """Draw a multiple choice that is kept in the parameter `name`, and return what is chosen.

    Once it has been cleared, it stays empty, and the `default` does not come back.
    """

    def changed() -> None:
        if name not in st.query_params and default:
            put(name, NOTHING)
        if then:
            then()

    options = list(dict.fromkeys(options))
    by_text = {str(option): option for option in options}
    asked = dict.fromkeys(st.query_params.get_all(name))
    values = [by_text[text] for text in asked if text in by_text]
    if not values and NOTHING not in asked:
        values = list(default)
    labels = distinct(options, format_func)
    st.multiselect(
        label, options, select_all=False, format_func=labels, **bound(name, values, changed), **more
    )
    return values


def switch(label: str, name: str, **more: Any) -> bool:
    """Draw a switch that is kept in the parameter `name`, and return whether it is on."""
    is_on = bool(get(name))
    st.toggle(label, **bound(name, is_on), **more)
    return is_on
