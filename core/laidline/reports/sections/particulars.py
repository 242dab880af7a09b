"""The head of a report: who examined what, against which references, and to answer what."""

from collections.abc import Sequence

from laidline.domain.examination import Examination, local_time
from laidline.domain.finding import Finding
from laidline.domain.search_settings import SearchSettings
from laidline.reports.document import Block, Style, Text, facts, titled

NOT_STATED = "not stated"


def day_of(time: str) -> str:
    """Return an ISO time as the local day, such as `3 May 2026`."""
    local = local_time(time)
    return f"{local.day} {local:%B %Y}"


def searches(findings: Sequence[Finding]) -> list[SearchSettings]:
    """Return the settings of one search in each collection, by texture if there was one."""
    by_collection: dict[int, SearchSettings] = {}
    for finding in sorted(findings, key=lambda finding: not finding.captures):
        by_collection.setdefault(finding.searched.collection_key, finding.searched)
    return list(by_collection.values())


def collection_name(searched: SearchSettings) -> str:
    """Return the name of the references, which says so if they are simulated."""
    if searched.simulated:
        return f"{searched.collection} (simulated)"
    return searched.collection


def _references(searched: SearchSettings) -> str:
    text = f"{collection_name(searched)}, {searched.compared}"
    if searched.filters:
        text += f" (filtered: {searched.filters})"
    if searched.credit:
        text += f"\n{searched.credit}"
    return text


def number_of(examination: Examination) -> str:
    """Return a report's number, or that it has none."""
    return f"No. {examination.signing.number}" if examination.signing else "Draft"


def _number_and_date(examination: Examination) -> str:
    examined = day_of(examination.time)
    signing = examination.signing
    if signing is None:
        return f"Draft of {examined}, unsigned"
    text = f"{number_of(examination)}, of {day_of(signing.time)}"
    if day_of(signing.time) != examined:
        text += f", on an examination of {examined}"
    return f"{text}. It replaces No. {signing.replaces}" if signing.replaces else text


def head(examination: Examination, title: str) -> list[Block]:
    """Return the title and the particulars. What is not stated of the object is left out."""
    stated = examination.particulars
    who = ", ".join(filter(None, [stated.examiner, stated.institution]))
    rows = [("Report", _number_and_date(examination)), ("Examiner", who or NOT_STATED)]
    about_the_object = {
        "Accession number": stated.accession_number,
        "Artist": stated.artist,
        "Title": stated.title,
    }
    if said := [f"{label} {value}" for label, value in about_the_object.items() if value]:
        rows.append(("Object", " · ".join(said)))
    settings = searches(examination.findings)
    rows += [("Compared with", _references(searched)) for searched in settings]
    blocks = [Text(title, Style.TITLE), Text(examination.title, Style.SUBTITLE), *facts(rows)]
    if any(searched.simulated for searched in settings):
        blocks.append(Text("Simulated references say nothing of any real paper."))
    return blocks


def question(examination: Examination, usual: str) -> list[Block]:
    """Return the examiner's own question, or else the usual one with any claim that was tested."""
    asked = examination.particulars.question
    if not asked:
        asked = usual
        if examination.is_of_one_sheet and examination.findings[0].claims:
            asked += " Is the paper consistent with what is claimed for it?"
    return titled("Question", [Text(asked)], Style.HEADING)
