"""A range of years on a timeline, with the references that it rests on."""

from plotly import graph_objects as go

from laidline.domain.dating import Dating
from laidline.figures.style import BLUE, GREY, ORANGE, figure, literal

_ROWS = ("Knowing nothing", "Nearest references", "This paper")
_MARGIN_YEARS = 5


def _bar(drawn: go.Figure, row: int, first: int, last: int, colour: str) -> None:
    drawn.add_bar(
        y=[row],
        base=[first],
        x=[last - first],
        orientation="h",
        width=0.42,
        marker_color=colour,
        hovertemplate=f"{first} to {last}<extra></extra>",
    )
    drawn.add_annotation(
        x=(first + last) / 2,
        y=row,
        text=f"{first} to {last}",
        showarrow=False,
        font={"color": "#000000", "size": 12},
    )


def timeline(dating: Dating) -> go.Figure | None:
    """Return the range above its references' dates and the range of knowing nothing, if any."""
    if dating.first is None or dating.last is None or dating.trial is None:
        return None
    firsts = [each.years.first or dating.first for each in dating.neighbours]
    lasts = [each.years.last or dating.last for each in dating.neighbours]
    start = min(dating.first, dating.trial.blind_first, *firsts) - _MARGIN_YEARS
    end = max(dating.last, dating.trial.blind_last, *lasts) + _MARGIN_YEARS
    drawn = figure(
        190,
        showlegend=False,
        barmode="overlay",
        margin={"l": 10, "r": 10, "t": 5, "b": 10},
        xaxis={"range": [start, end], "showgrid": True, "tickformat": "d", "fixedrange": True},
        yaxis={
            "range": [-0.35, 2.35],
            "tickvals": [0, 1, 2],
            "ticktext": _ROWS,
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    )
    _bar(drawn, 2, dating.first, dating.last, ORANGE)
    _bar(drawn, 0, dating.trial.blind_first, dating.trial.blind_last, "#c8c8c8")

    # The nearest reference is at the top of its row, and has the largest dot.
    count = len(dating.neighbours)
    heights = [1.6 - 1.2 * rank / max(count - 1, 1) for rank in range(count)]
    spans = list(zip(firsts, lasts, strict=True))
    drawn.add_scatter(
        x=[year for first, last in spans for year in (first, last, None)],
        y=[place for height in heights for place in (height, height, None)],
        mode="lines",
        line={"color": GREY, "width": 1},
        hoverinfo="skip",
    )
    drawn.add_scatter(
        x=[(first + last) / 2 for first, last in spans],
        y=heights,
        mode="markers",
        marker={"color": BLUE, "size": [9 - 4 * rank / count for rank in range(count)]},
        hovertext=[literal(f"{each.id}: {each.years.words}") for each in dating.neighbours],
        hoverinfo="text",
    )
    return drawn
