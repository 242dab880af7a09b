"""Answer one query, for callers that take the finding from a tuple."""

from collections.abc import Sequence
from typing import NamedTuple

from laidline.domain.capture import Capture
from laidline.domain.finding import Finding
from laidline.domain.question import Question
from laidline.workflows.context import Context
from laidline.workflows.identify import search
from laidline.workflows.measuring.spaces import Space


class Examined(NamedTuple):
    finding: Finding


def examine(
    ctx: Context,
    space: Space,
    sheet: Sequence[Capture],
    question: Question,
    _progress: object = None,
) -> Examined:
    return Examined(search.finding_for(ctx, space, sheet, question))
