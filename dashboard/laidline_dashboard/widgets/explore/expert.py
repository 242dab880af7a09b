"""Choose whose view of the papers is set beside the method's."""

from dataclasses import dataclass

from laidline.domain.listing import Listing
from laidline.workflows.context import Context
from laidline.workflows.explore import experts
from laidline.workflows.explore.experts import Expert
from laidline.workflows.measuring import known_groups
from laidline.workflows.teach import judgements
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.explore.choices import one_or_none

FIELDS = "Catalogue fields"


@dataclass(frozen=True, kw_only=True)
class Side:
    """The chosen expert, with the words by which the page speaks of it."""

    expert: Expert
    title: str
    """What stands under its heatmap."""
    who: str
    """What follows "agrees with" in a sentence."""


def _by_fields(listing: Listing) -> Side:
    fields = url.several(
        "Alike if equal in",
        "levels",
        known_groups.candidate_fields(listing),
        experts.implied_fields(listing),
        format_func=listing.label,
        placeholder="Choose a field",
        help="With several fields, put the closest relation first: sheet, then package.",
        wrap=True,
    )
    source = "Known groups (simulated)" if listing.collection.simulated else FIELDS
    labels = ", ".join(map(listing.label, fields))
    return Side(expert=Expert(fields=fields), title=f"{source}: {labels}", who="the catalogue")


def _by_judgements(name: str, judges: list[str], *, simulated: bool) -> Side:
    judge = None
    if len(judges) > 1:
        judge = one_or_none("Judge", "judge", judges, nothing="All judges")
    isomap = url.switch(
        "Estimate unjudged pairs",
        "isomap",
        help="Grades a pair through the papers that were judged to lie between them (Isomap).",
    )
    parts = [f"Simulated judgements: {name}" if simulated else f"Judgements: {name}"]
    if judge:
        parts.append(judge)
    if isomap:
        parts.append("gaps estimated")
    return Side(
        expert=Expert(assessment=name, judge=judge, isomap=isomap),
        title=", ".join(parts),
        who="the simulated judgements" if simulated else "the judgements",
    )


def side(ctx: Context, listing: Listing) -> Side:
    """Draw the choice between catalogue fields and each set of judgements about pairs."""
    collection = listing.collection.name
    offered = {}
    judges = {}
    for assessment in judgements.assessments(ctx, collection).values():
        said = judgements.about_pairs(judgements.load(ctx, collection, assessment.name))
        if said:
            offered[f"by {assessment.name}"] = assessment
            judges[assessment.name] = sorted({judgement.judge for judgement in said})
    real = [option for option, assessment in offered.items() if not assessment.simulated]
    chosen = url.select(
        "Beside",
        "expert",
        [FIELDS, *offered],
        real[0] if real else FIELDS,
        format_func=lambda option: f"Judgements {option}" if option in offered else option,
    )
    if chosen == FIELDS:
        return _by_fields(listing)
    assessment = offered[chosen]
    return _by_judgements(assessment.name, judges[assessment.name], simulated=assessment.simulated)
