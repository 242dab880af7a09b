"""Register a browser component from its two files in `assets`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


@cache
def _source(file: str) -> str:
    return (Path(__file__).parents[2] / "assets" / file).read_text("utf-8")


def component(name: str) -> Callable[..., Any]:
    """Return the function that draws the component made of `name.js` and `name.css`."""
    return st.components.v2.component(
        f"laidline_{name}",
        html="<section></section>",
        css=_source(f"{name}.css"),
        js=_source(f"{name}.js"),
    )
