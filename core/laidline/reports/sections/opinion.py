"""The examiner's opinion, set apart from all that the program says, with a line to sign."""

from laidline.domain.examination import Examination
from laidline.reports.document import Block, Style, Text, paragraphs, titled

_LINE = "_" * 44


def opinion(examination: Examination) -> list[Block]:
    """Return the opinion. Only a final report has a line to sign."""
    written = paragraphs(*(line.strip() for line in examination.opinion.splitlines()))
    if examination.signing is None:
        state = "This is a draft, and is unsigned." if written else "None yet. This is a draft."
        blocks = [*written, Text(state, Style.SMALL)]
    else:
        name = examination.particulars.examiner
        blocks = [*written, Text(f"\nSigned {_LINE}  {name}".rstrip())]
    return titled("The examiner's opinion", blocks, Style.HEADING)
