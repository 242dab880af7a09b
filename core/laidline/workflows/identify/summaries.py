"""What each saved examination is about, so that it can be found without being opened."""

from collections.abc import Mapping
from dataclasses import dataclass

from laidline.domain.examination import Examination, Particulars
from laidline.domain.finding import Finding


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """One finding in a few words."""

    title: str
    record_key: str
    """Empty for an upload."""
    images: tuple[str, ...]
    """The hashes of its captures, by which an upload is known once it has been kept."""
    references: str
    words: str
    outcomes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Summary:
    """An examination without its evidence."""

    particulars: Particulars
    sheets: tuple[Sheet, ...]
    study_of: int | None = None
    """The key of the collection of prints, if it is a study."""

    @property
    def outcomes(self) -> list[str]:
        """Each kind of outcome that it has."""
        return list(dict.fromkeys(each for sheet in self.sheets for each in sheet.outcomes))

    def is_of_the_same_as(self, other: "Summary") -> bool:
        """Say whether two are about one object, or are studies of one collection."""
        if self.study_of or other.study_of:
            return self.study_of == other.study_of
        keys = [{sheet.record_key for sheet in each.sheets} for each in (self, other)]
        if all(keys[0] | keys[1]):
            return keys[0] == keys[1]
        numbers = [each.particulars.accession_number.casefold() for each in (self, other)]
        if all(numbers):
            return numbers[0] == numbers[1]
        images = [{sha for sheet in each.sheets for sha in sheet.images} for each in (self, other)]
        return bool(images[0]) and images[0] == images[1]


def _sheet(finding: Finding, record_key: str) -> Sheet:
    verdict = [finding.headline] if finding.captures else []
    dating = finding.dating
    years = [f"{dating.first} to {dating.last}"] if dating and dating.has_range else []
    claims = [f"{claim.subject} {claim.outcome}".capitalize() for claim in finding.claims]
    return Sheet(
        title=finding.title,
        record_key=record_key,
        images=tuple(capture.sha256 for capture in finding.captures),
        references=finding.searched.collection,
        words=" · ".join([*(claim.headline for claim in finding.claims), *verdict, *years]),
        outcomes=(*verdict, *claims),
    )


def summary_of(made: Examination, record_keys: Mapping[str, str], prints: int | None) -> Summary:
    """Return an examination's summary, given its records' keys by id and their collection's key."""
    sheets = tuple(_sheet(each, record_keys.get(each.title, "")) for each in made.findings)
    is_a_study = bool(made.grouping or made.remarks) or len({each.title for each in sheets}) > 1
    return Summary(
        particulars=made.particulars, sheets=sheets, study_of=prints if is_a_study else None
    )
