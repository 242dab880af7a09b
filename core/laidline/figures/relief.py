"""Relief against feature size for two papers, over what is usual for a collection."""

from plotly import graph_objects as go

from laidline.domain.labels import abridged
from laidline.domain.surface import SurfaceComparison
from laidline.figures.style import BLUE, GREEN, figure, literal

_BAND_COLOUR = "rgba(140,140,140,0.25)"
_LONGEST_NAME = 24


def _in_percent(relief: list[float]) -> list[float]:
    return [100 * value for value in relief]


def _round_ticks(low: float, high: float) -> list[float]:
    ticks = [step * 10.0**power for power in range(-4, 4) for step in (1, 2, 5)]
    return [float(f"{tick:.1g}") for tick in ticks if low / 1.5 <= tick <= high * 1.5]


def _log_axis(title: str, values: list[float]) -> dict[str, object]:
    ticks = _round_ticks(min(values, default=1), max(values, default=1))
    labels = [f"{tick:g}" for tick in ticks]
    return {"title": title, "type": "log", "tickvals": ticks, "ticktext": labels}


def relief_chart(comparison: SurfaceComparison, height: int = 260) -> go.Figure:
    """Return the chart. Both axes are logarithmic, so contrast only shifts a curve."""
    first, second, usual = comparison.first, comparison.second, comparison.usual
    sizes = [second.length(size) for size in second.sizes_px]
    shown = first.relief + second.relief + (usual.low + usual.high if usual else [])
    chart = figure(
        height,
        xaxis=_log_axis(f"Feature size, {second.unit}", sizes),
        yaxis=_log_axis("Relief, % of brightness", _in_percent(shown)),
    )
    if usual:
        chart.add_scatter(
            x=sizes + sizes[::-1],
            y=_in_percent(usual.low + usual.high[::-1]),
            name="The collection",
            mode="lines",
            line={"width": 0, "color": _BAND_COLOUR},
            fill="toself",
            fillcolor=_BAND_COLOUR,
            hoverinfo="skip",
            legendrank=3,
        )
    names = abridged([comparison.first_name, comparison.second_name], _LONGEST_NAME)
    curves = [
        (names[0], first, GREEN, "circle"),
        (names[1], second, BLUE, "square"),
    ]
    for rank, (name, surface, colour, symbol) in enumerate(curves, 1):
        chart.add_scatter(
            x=sizes,
            y=_in_percent(surface.relief),
            name=literal(name),
            mode="lines+markers",
            line={"color": colour},
            marker={"color": colour, "symbol": symbol},
            hovertemplate=f"%{{x:.2f}} {second.unit}: %{{y:.2f}}%",
            legendrank=rank,
        )
    return chart


def relief_rows(comparison: SurfaceComparison) -> list[list[object]]:
    """Return the chart's numbers as a table, with its header first."""
    second, usual = comparison.second, comparison.usual
    header = [f"feature size, {second.unit}", comparison.first_name, comparison.second_name]
    sizes = [second.length(size) for size in second.sizes_px]
    columns = [sizes, _in_percent(comparison.first.relief), _in_percent(second.relief)]
    if usual:
        header += ["collection, 10th percentile", "collection, 90th percentile"]
        columns += [_in_percent(usual.low), _in_percent(usual.high)]
    rows = [[round(value, 4) for value in row] for row in zip(*columns, strict=True)]
    return [list(row) for row in (header, *rows)]
