"""A report as content: headings, paragraphs, tables and figures, with no word of PDF or Word."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from plotly import graph_objects as go

from laidline.domain.labels import abridged
from laidline.reports.disclosure import DisclosedPicture


class Style(Enum):
    """The part that a paragraph plays."""

    TITLE = auto()
    SUBTITLE = auto()
    HEADING = auto()
    SUBHEADING = auto()
    ANSWER = auto()
    """The few words that a reader must not miss."""
    BODY = auto()
    BULLET = auto()
    SMALL = auto()


@dataclass(frozen=True)
class Text:
    """A paragraph. It is plain text, in which `\\n` starts a new line."""

    words: str
    style: Style = Style.BODY


@dataclass(frozen=True, kw_only=True)
class Table:
    """Rows of text. Without a header, the first cell of each row is the label of the others."""

    rows: Sequence[Sequence[str]]
    widths: Sequence[float]
    """The columns' widths, in any unit. Together they fill the page."""
    header: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Plate:
    """A figure of photographs in rows, each as wide as the others."""

    name: str
    """A few words that tell it from the report's other figures."""
    pictures: Sequence[DisclosedPicture]
    across: int
    caption: str
    width_share: float = 1.0
    """How much of the page's width a full row takes."""


@dataclass(frozen=True, kw_only=True)
class Chart:
    """A figure that a page also shows."""

    name: str
    """A few words that tell it from the report's other figures."""
    figure: go.Figure
    caption: str


Block: TypeAlias = Text | Table | Plate | Chart


@dataclass(frozen=True, kw_only=True)
class Document:
    """A whole report."""

    title: str
    author: str
    footer: str
    first_page: Sequence[Block]
    """What a curator reads, on a page of its own. It is empty where the body opens the report."""
    body: Sequence[Block]

    @property
    def figures(self) -> list[Plate | Chart]:
        """Its figures, in the order in which they are printed."""
        blocks = [*self.first_page, *self.body]
        return [block for block in blocks if isinstance(block, Plate | Chart)]


def paragraphs(*texts: str, style: Style = Style.BODY) -> list[Block]:
    """Return a paragraph for each text that is not empty."""
    return [Text(text, style) for text in texts if text]


def facts(rows: Sequence[tuple[str, str]]) -> list[Block]:
    """Return a table of labels and their values, or nothing if there are none."""
    if not rows:
        return []
    return [Table(rows=rows, widths=(1, 3))]


def titled(heading: str, blocks: Sequence[Block], style: Style = Style.SUBHEADING) -> list[Block]:
    """Return the blocks under a heading, or nothing if there are none."""
    if not blocks:
        return []
    return [Text(heading, style), *blocks]


def shortened(text: str, most: int = 100) -> str:
    """Return a user's text on one short line, since no caption or header can run over a page."""
    return abridged([" ".join(text.split())], most)[0]
