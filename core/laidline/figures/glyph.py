"""Draw a paper's measurements as a small rose: one petal each, as long as its percentile."""

import math
from html import escape

from laidline.domain.measurements import Glyph, Spoke
from laidline.figures.style import BLUE

QUERY_COLOUR = "#1a1a1a"

_SIDE = 120
_HUB = 9
"""The radius of the disc in the middle, which has the paper's own colour."""
_LABELLED_RADIUS = 45
_BARE_RADIUS = 56
_GAP_RADIANS = 0.05
_LETTER_WIDTH = 4.6


def _point(radius: float, angle: float) -> str:
    """Return the coordinates at an angle clockwise from the top."""
    return f"{radius * math.sin(angle):.1f} {-radius * math.cos(angle):.1f}"


def _arc(radius: float, start: float, end: float) -> str:
    """Return a path along a circle, from one angle to another."""
    is_long = int(abs(end - start) > math.pi)
    is_clockwise = int(end > start)
    to = _point(radius, end)
    return f"{_point(radius, start)}A{radius:.1f} {radius:.1f} 0 {is_long} {is_clockwise} {to}"


def _reach(percentile: float, radius: float) -> float:
    """Return a petal's length. The least still shows, so that it differs from a missing one."""
    shortest = _HUB + 3
    return shortest + (radius - shortest) * percentile / 100


def _label(spoke: Spoke, number: int, start: float, end: float) -> str:
    """Return a label along the rim, which runs the other way in the lower half to stay upright."""
    is_below = math.cos((start + end) / 2) < -0.01
    path = (
        _arc(_LABELLED_RADIUS + 10, end, start)
        if is_below
        else _arc(_LABELLED_RADIUS + 4, start, end)
    )
    room = int((end - start) * (_LABELLED_RADIUS + 4) / _LETTER_WIDTH) + 1
    text = spoke.label if len(spoke.label) <= room else f"{spoke.label[: room - 1]}…"
    text = "".join(filter(str.isprintable, text))
    return (
        f'<path id="rim{number}" d="M{path}" fill="none"/>'
        f'<text><textPath href="#rim{number}" startOffset="50%">{escape(text)}</textPath></text>'
    )


def _spoke(own: Spoke, query: Spoke | None, radius: float, start: float, end: float) -> list[str]:
    outline = 'fill="#e4e7ea"'
    if own.percentile is None:
        outline = 'fill="none" stroke="#b9bec4" stroke-dasharray="2 2"'
    parts = [f'<path d="M0 0L{_arc(radius, start, end)}Z" {outline}/>']
    if own.percentile is not None:
        petal = _arc(_reach(own.percentile, radius), start, end)
        parts.append(f'<path d="M0 0L{petal}Z" fill="{BLUE}" opacity="0.7"/>')
    if query and query.percentile is not None:
        mark = _arc(_reach(query.percentile, radius), start, end)
        parts.append(f'<path d="M{mark}" fill="none" stroke="{QUERY_COLOUR}" stroke-width="3.5"/>')
    return parts


def glyph_svg(glyph: Glyph, query: Glyph | None = None, *, labelled: bool = True) -> str:
    """Return a glyph as a square SVG. The query's is laid over it as lines, and half of the hub."""
    radius = _LABELLED_RADIUS if labelled else _BARE_RADIUS
    hub = _HUB if glyph.spokes else radius
    query_spokes = dict(enumerate(query.spokes)) if query else {}
    parts = []
    for number, spoke in enumerate(glyph.spokes):
        width = 2 * math.pi / len(glyph.spokes)
        start = (number - 0.5) * width + _GAP_RADIANS
        end = (number + 0.5) * width - _GAP_RADIANS
        parts += _spoke(spoke, query_spokes.get(number), radius, start, end)
        if labelled:
            parts.append(_label(spoke, number, start, end))
    rim = "#555" if glyph.colour else "none"
    parts.append(f'<circle r="{hub}" fill="{escape(glyph.colour) or "#f7f8f9"}" stroke="{rim}"/>')
    if query and query.colour:
        half = _arc(hub, math.pi, 2 * math.pi)
        parts.append(f'<path d="M{half}Z" fill="{escape(query.colour)}" stroke="{QUERY_COLOUR}"/>')
    corner = -_SIDE // 2
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{corner} {corner} {_SIDE} {_SIDE}" '
        'font-family="sans-serif" font-size="9" text-anchor="middle" fill="#333">'
        f'<rect x="{corner}" y="{corner}" width="{_SIDE}" height="{_SIDE}" fill="#f7f8f9"/>'
        f"{''.join(parts)}</svg>"
    )
