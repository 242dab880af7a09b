"""What the references say of a claimed date or maker."""

from dataclasses import dataclass

from laidline.domain.dating import Anachronism, Dating, Standing, untested_sentence
from laidline.domain.text import counted, in_a_list
from laidline.domain.years import Years

SUPPORTED = "supported"
NOT_SUPPORTED = "not supported"
UNDECIDED = "uninformative"
NOT_ASSESSED = "cannot be assessed"
DATE = "date"
MAKER = "maker"
_PLAIN_WORDS = {UNDECIDED: "neither supported nor ruled out"}
_OF_A_DATE = {
    Standing.RULED_OUT: (NOT_SUPPORTED, "not supported, the paper looks later"),
    Standing.UNLIKELY: (UNDECIDED, "unlikely, but not ruled out"),
    Standing.FITS: (SUPPORTED, "supported, the paper fits it"),
    Standing.OLD_STOCK: (UNDECIDED, "possible, on older paper"),
    Standing.TOO_FEW: (NOT_ASSESSED, ""),
    Standing.NOTHING_TO_SAY: (UNDECIDED, ""),
}
"""For each standing of a claimed date, the code of its outcome and the words for it."""
OF_A_MAKER = _OF_A_DATE | {
    Standing.RULED_OUT: (NOT_SUPPORTED, ""),
    Standing.FITS: (SUPPORTED, ""),
    Standing.TOO_FEW: (NOT_ASSESSED, "cannot be assessed, on so few of its papers"),
}


@dataclass(frozen=True)
class ClaimResult:
    """One claim, and what speaks for and against it."""

    claim: str
    outcome: str
    """One of the four codes above. People are shown `headline`."""
    sentence: str
    """All the evidence, with how often the test errs."""
    anachronisms: tuple[Anachronism, ...] = ()
    words: str = ""
    """The outcome in plain words, where they say more than its code."""
    gist: str = ""
    """The first part of `sentence`, for where there is little room."""

    @property
    def subject(self) -> str:
        """`DATE` or `MAKER`."""
        return self.claim.partition(",")[0].removeprefix("Claimed ")

    @property
    def claimed(self) -> str:
        """The date or the maker, as it was given."""
        return self.claim.partition(", ")[2]

    @property
    def beside_dating(self) -> str:
        """The evidence, less what the finding's dating shows too."""
        return self.gist if self.gist and self.subject == DATE else self.sentence

    @property
    def headline(self) -> str:
        """The claim and its outcome in plain words, with no full stop."""
        if any(each.telling for each in self.anachronisms):  # release 0.2 saved no `words`
            return f"{self.claim}: {_OF_A_DATE[Standing.RULED_OUT][1]}"
        return f"{self.claim}: {self.words or _PLAIN_WORDS.get(self.outcome, self.outcome)}"


def _standing(dating: Dating, claimed: Years) -> Standing:
    """A claim stands as its best year does, which before the range is its last."""
    if dating.has_range and claimed.overlaps(Years(dating.first, dating.last)):
        return Standing.FITS
    if dating.last is not None and (claimed.first or 0) > dating.last:
        return Standing.OLD_STOCK
    return dating.standing_of(claimed.last or claimed.first or 0)


def _among_lookalikes(dating: Dating, year: int) -> str:
    if not dating.neighbours:
        return ""
    earliest = min(dating.neighbours, key=lambda each: each.years.first or 0)
    early = sum((each.years.first or 0) <= year for each in dating.neighbours)
    text = f"Of the {counted(len(dating.neighbours), 'reference')} most like it, "
    if early:
        return f"{text}{early} could be from {year} or earlier."
    return f"{text}the earliest is from {earliest.years.words} (reference {earliest.id})."


def _gist(dating: Dating, claimed: Years, standing: Standing) -> str:
    year = claimed.last or claimed.first or 0
    if not dating.has_range:
        if dating.timeline and standing is Standing.TOO_FEW:
            return f"Too few references of that time record {in_a_list(dating.basis)}."
        return f"{dating.reason[:1].upper()}{dating.reason[1:]}."
    fitting = f"{dating.first} to {dating.last}"
    until = dating.ruled_out_until
    ruled_out = f"Dates up to {until} are ruled out." if until else "No date is ruled out."
    sentences = {
        Standing.FITS: f"The years that fit are {fitting}. That does not prove the date.",
        Standing.OLD_STOCK: f"The years that fit are {fitting}, and paper can be kept for years.",
        Standing.TOO_FEW: f"Too few references of that time record {in_a_list(dating.basis)}.",
    }
    return sentences.get(standing, f"{ruled_out} {_among_lookalikes(dating, year)}".strip())


def date_claim(typed: str, claimed: Years, dating: Dating | None) -> ClaimResult:
    """Read a claimed date off the timeline, so that the two can never disagree."""
    claim = f"Claimed date, {typed}"
    if dating is None:
        return ClaimResult(claim, NOT_ASSESSED, "No dated reference can be compared with it.")
    standing = _standing(dating, claimed)
    outcome, words = _OF_A_DATE[standing]
    gist = _gist(dating, claimed, standing)
    sentences = [gist, *(each.sentence for each in dating.reasons)]
    sentences.append(untested_sentence(dating.untested))
    if dating.has_range and dating.trial:
        sentences.append(dating.trial.sentence)
    sentence = " ".join(filter(None, sentences))
    return ClaimResult(claim, outcome, sentence, dating.reasons, words, gist)
