"""The timeline of a paper: the years that fit, those ruled out, the claim, and its look-alikes."""

from plotly import graph_objects as go

from laidline.domain.dating import Dating, Span, Standing
from laidline.domain.years import Years
from laidline.figures.style import BLUE, figure, literal

_MARGIN_YEARS = 6
_LOOKS = {
    Standing.RULED_OUT: ("Ruled out", "#8f1d1d"),
    Standing.UNLIKELY: ("Unlikely", "#ecc0c0"),
    Standing.FITS: ("The paper fits", BLUE),
    Standing.OLD_STOCK: ("Only as old stock", "#c5e2f3"),
    Standing.TOO_FEW: ("Too few references", "#dcdcdc"),
}


def _spans(dating: Dating, fitting: Span) -> list[Span]:
    """Return the timeline, with the unknown years on either side that a claim may lie in."""
    if not dating.timeline:  # release 0.2 saved the range alone
        return [fitting]
    start = dating.timeline[0].first
    end = dating.timeline[-1].last
    claim = dating.claimed or Years(None, None)
    claimed = [year for year in (claim.first, claim.last) if year]
    return [
        Span(min([start, *claimed]) - _MARGIN_YEARS, start - 1, Standing.TOO_FEW),
        *dating.timeline,
        Span(end + 1, max([end, *claimed]) + _MARGIN_YEARS, Standing.TOO_FEW),
    ]


def _add_spans(drawn: go.Figure, spans: list[Span]) -> None:
    for standing, (name, colour) in _LOOKS.items():
        own = [span for span in spans if span.standing is standing]
        if own:
            drawn.add_bar(
                name=name,
                y=[1] * len(own),
                base=[span.first - 0.5 for span in own],
                x=[span.last - span.first + 1 for span in own],
                orientation="h",
                width=0.8,
                marker_color=colour,
                hovertext=[f"{name}: {Years(span.first, span.last).words}" for span in own],
                hoverinfo="text",
            )


def _add_lookalikes(drawn: go.Figure, dating: Dating) -> None:
    """The most alike is at the top of its row."""
    count = len(dating.neighbours)
    drawn.add_scatter(
        name="Most like it",
        x=[((each.years.first or 0) + (each.years.last or 0)) / 2 for each in dating.neighbours],
        y=[0.4 - 0.6 * rank / count for rank in range(count)],
        mode="markers",
        marker={"color": "#555555", "size": 5},
        hovertext=[literal(f"{each.id}: {each.years.words}") for each in dating.neighbours],
        hoverinfo="text",
    )


def _add_claim(drawn: go.Figure, claimed: Years, start: int, end: int) -> None:
    first = (claimed.first or start) - 0.5
    last = (claimed.last or end) + 0.5
    drawn.add_scatter(
        x=[first, first, last, last],
        y=[0.6, 1.55, 1.55, 0.6],
        mode="lines",
        line={"color": "#000000", "width": 2},
        showlegend=False,
        hoverinfo="skip",
    )
    text = f"Claimed: {claimed.words}"
    drawn.add_annotation(x=(first + last) / 2, y=1.85, text=text, showarrow=False)


def timeline(dating: Dating) -> go.Figure | None:
    """Return how each year stands, or None if no range is given."""
    if dating.first is None or dating.last is None:
        return None
    spans = _spans(dating, Span(dating.first, dating.last, Standing.FITS))
    start = spans[0].first
    end = spans[-1].last
    margin = 0 if dating.timeline else 4 * _MARGIN_YEARS
    drawn = figure(
        150,
        barmode="overlay",
        minreducedheight=40,  # on a phone the legend takes three lines, and would cover the bar
        xaxis={"range": [start - margin, end + margin], "tickformat": "d", "fixedrange": True},
        yaxis={
            "range": [-0.35, 2.1 if dating.claimed else 1.5],
            "visible": False,
            "fixedrange": True,
        },
    )
    drawn.update_layout(legend={"traceorder": "normal", "itemclick": False, "font": {"size": 11}})
    _add_spans(drawn, spans)
    _add_lookalikes(drawn, dating)
    drawn.add_annotation(
        x=(dating.first + dating.last) / 2,
        y=1,
        text=f"{dating.first} to {dating.last}",
        showarrow=False,
        font={"color": "#ffffff", "size": 12},
        bgcolor=BLUE,
    )
    if dating.claimed:
        _add_claim(drawn, dating.claimed, start, end)
    return drawn
