"""The wall as a figure for a file: the browser's picture of it, with its words set as text."""

from typing import Annotated, Literal

from plotly import graph_objects as go
from pydantic import BaseModel, Field

from laidline.figures.style import figure, literal

WIDTH_PX = 840
"""The width at which figures are drawn for a file."""
WORDS_PX = 7
"""Small enough for the places that the browser has chosen. `snapshot.js` allows for this size."""

Share = Annotated[float, Field(ge=-100, le=100)]
"""A place across or down the picture, from 0 to 1 where it lies inside."""


class Word(BaseModel):
    """A label over the picture, such as a year or the name of a heap."""

    text: Annotated[str, Field(max_length=500)]
    x: Share
    y: Share
    anchor: Literal["left", "center", "right"]


class Swatch(BaseModel):
    """One entry of the key."""

    label: str
    colour: Annotated[str, Field(pattern="^#[0-9a-f]{6}$")]


class WallView(BaseModel):
    """What a browser says that it shows."""

    picture: Annotated[str, Field(pattern="^data:image/png;base64,", max_length=100_000_000)]
    aspect: Annotated[float, Field(ge=0.2, le=10)]
    words: Annotated[list[Word], Field(max_length=2000)]
    key: Annotated[list[Swatch], Field(max_length=20)]
    caption: Annotated[str, Field(max_length=2000)]


def wall_figure(view: WallView) -> go.Figure:
    """Return the view as a figure, with its key above it and its caption under it."""
    drawn = figure(
        round(WIDTH_PX / view.aspect) + 60,
        font={"size": WORDS_PX},
        xaxis={"visible": False, "range": [0, view.aspect]},
        yaxis={"visible": False, "range": [0, 1], "scaleanchor": "x"},
        images=[{"source": view.picture, "x": 0, "y": 1, "sizex": view.aspect, "sizey": 1}],
    )
    for swatch in view.key:
        marker = {"color": swatch.colour, "symbol": "square", "size": 9}
        name = literal(swatch.label)
        drawn.add_scatter(x=[-1], y=[-1], mode="markers", marker=marker, name=name)
    notes = [
        {
            "text": literal(word.text),
            "x": word.x * view.aspect,
            "y": 1 - word.y,
            "xanchor": word.anchor,
            "bgcolor": "white",
        }
        for word in view.words
    ]
    caption = "<br>".join(map(literal, view.caption.splitlines()))
    notes.append({"text": caption, "x": 0, "y": -0.02, "xanchor": "left", "yanchor": "top"})
    return drawn.update_layout(annotations=notes)
