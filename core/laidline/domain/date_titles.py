"""What a column's title says about the date in it.

A title counts only if every word of it is known to speak of an object's date. So the dates of a
donor, a loan or anything else that nobody foresaw stay out, as the artist's do.
"""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from laidline.domain.text import unaccented


class Form(IntEnum):
    """How a column gives the date. Of a year, a date and words, the greater says more."""

    FIRST = 0
    LAST = 1
    YEAR = 2
    DATE = 3
    WORDS = 4


class Subject(IntEnum):
    """What a date is of. The greater is more surely the paper's."""

    SECOND_BEST = 0
    UNSAID = 1
    OBJECT = 2
    PAPER = 3


_FORMS = {
    Form.FIRST: "begin beginning begun start started starting first initial early earliest from "
    "min minimum lower notbefore postquem von anfang anfangs beginn ab fruhestens fruheste "
    "fruhestes fruh frueh van vanaf vroegst vroegste debut premiere plustot inizio inicial",
    Form.LAST: "end ended ending finish finished stop last final late latest to until till thru "
    "through max maximum upper notafter antequem bis ende spatestens spateste spatestes spat spaet "
    "tot eind einde laatst laatste fin derniere plustard fine",
    Form.WORDS: "display displayed disp text freetext label literal verbal verbatim string words "
    "written statement full descriptive presenting description expression anzeige freitext tekst "
    "texte affichee",
    Form.DATE: "date dates dated dating dat dt datum datums datiert datierung datierungs datering "
    "datation zeit zeitraum laufzeit timespan millesime data fecha",
    Form.YEAR: "year yr jahr jaar jaartal annee anno",
}
_SUBJECTS = {
    Subject.PAPER: "paper papers papier print printed printing claimed abzug abzugs druck tirage "
    "impression afdruk",
    Subject.OBJECT: "object objects obj objekt objet item work artwork werk oeuvre made create "
    "created creation production produced prod manufacture manufactured mfg execution executed "
    "completion completed origin photograph entstehung entstehungs herstellung herstellungs "
    "vervaardiging vervaardigings productie creatie fabrication realisation",
    Subject.SECOND_BEST: "expiry expiration exp published publication pub issued erscheinungs "
    "period periode decade century sort sorting sortable search indexed structured box package",
}
_FILLERS = (
    "of the in as or de du des la au en der range value iso edtf yyyy mm dd estimated est approx "
    "approximate circa numeric numerisch primary single dc dcterms terms lido event eventset "
    "eventwrap cre content terminus possible"
)
_WORDS: dict[str, Form | Subject | None] = {
    **dict.fromkeys(_FILLERS.split()),
    **{word: form for form, words in _FORMS.items() for word in words.split()},
    **{word: subject for subject, words in _SUBJECTS.items() for word in words.split()},
}
_DATES_BY_THEMSELVES = {"created", "issued", "printed", "published", "entstehung", "period"}
_LONGEST_TITLE = 100
_NO_WORD = re.compile(r"\[\w\w_\w\w\]|'s\b|\(s\)|(?<![a-z])[dl]['_](?=[aeiou])|[^a-z]")
"""A language such as `[en_US]`, an English ending, a French `d'`, and all that is no letter."""

_ANY_DATE = re.compile(
    r"(?<![dlx]i)dat(?:e|ing|ation)|year|datum|datier|jahr|jaar|annee|^born|^died"
)
"""The look back keeps out `consolidated` and `oxidation`."""
_OF_A_PERSON = re.compile(
    r"artist|maker|creator|author|auteur|photographer|constituent|person|actor|agent|sitter|donor"
    r"|(?:display|first|last|sur)name|alphasort|attribution"
    r"|birth|death|born|died|life|vital|active|kunst(?:l|en)|urheber|vervaardiger|hersteller"
    r"|geburt|geboor|sterbe|sterf|todes|lebens|overlijd|naissance|deces|mort"
)
_OF_THE_OWNER = re.compile(
    r"acqui|access|purchas|gift|donat|bequ|receiv|credit|fiscal|erwerb|zugang|ankauf|verwerv|achat"
    r"|exhibit|ausstell|tentoonstel|exposition|loan|catalog|record|added|enter|entry|input|modif"
    r"|updat|edited|metadata|erfass|anderung|invoer|wijzig|measur|mesur|captur|scan|digiti"
    r"|exam|tested|analy|sampl|check|treat|export|import|upload|survey|inspect|calibrat"
)


@dataclass(frozen=True, kw_only=True)
class DateTitle:
    """A title that speaks of an object's date, and of nothing else."""

    form: Form
    subject: Subject
    stem: frozenset[str]
    """The words for its subject, which a first year shares with its last."""
    shape: tuple[str, ...]
    """Its words with a gap for `begin` or `end`, which tells `DateEnd` from `EndDate`."""
    names_a_date: bool
    """False for `From` or `Created`, whose cells must show that they are dates."""


def letters(title: str) -> str:
    """Return what is left of a title in any style: `dateBegin`, `date_begin`, `Date.Begin[1]`."""
    return _NO_WORD.sub("", unaccented(title))


@lru_cache(maxsize=4096)
def _known_words(text: str) -> tuple[str, ...] | None:
    """Return the known words that make up a run of letters, each as long as it can be."""
    for end in range(len(text), 0, -1):
        if text[:end] in _WORDS:
            rest = _known_words(text[end:]) if text[end:] else ()
            if rest is not None:
                return (text[:end], *rest)
    return None


@lru_cache(maxsize=4096)
def date_title(title: str) -> DateTitle | None:
    """Return what a title says, if it is that of an object's date."""
    is_latin = not re.search(r"[^\W\d_a-z]", unaccented(title))
    words = _known_words(letters(title)) if is_latin and len(title) <= _LONGEST_TITLE else None
    if not words:
        return None
    forms = {form for word in words if isinstance(form := _WORDS[word], Form)}
    subjects = {word: of for word in words if isinstance(of := _WORDS[word], Subject)}
    ends = forms & {Form.FIRST, Form.LAST}
    names_a_date = bool(forms & {Form.DATE, Form.YEAR})
    is_a_life = words == ("dates",)  # as it stands beside an artist's name
    if len(ends) > 1 or is_a_life or not (names_a_date or ends or _DATES_BY_THEMSELVES & {*words}):
        return None
    subject = max(subjects.values(), default=Subject.UNSAID)
    if Subject.SECOND_BEST in subjects.values():
        subject = Subject.SECOND_BEST
    if ends or Form.WORDS in forms:
        form = next(iter(ends), Form.WORDS)
    else:
        form = min(forms, default=Form.DATE)
    return DateTitle(
        form=form,
        subject=subject,
        stem=frozenset(subjects),
        shape=tuple("" if ends and _WORDS[word] is form else word for word in words),
        names_a_date=names_a_date,
    )


def speaks_of_a_date(title: str) -> bool:
    """Return whether a title names a date of any kind."""
    known = date_title(title)
    return known.names_a_date if known else bool(_ANY_DATE.search(letters(title)))


def is_of_a_person(title: str) -> bool:
    """Return whether a title speaks of an artist or another person."""
    return date_title(title) is None and bool(_OF_A_PERSON.search(letters(title)))


def is_never_the_papers(title: str) -> bool:
    """Return whether a title speaks of a person, or of what a museum or a lab has done."""
    is_of_the_owner = date_title(title) is None and bool(_OF_THE_OWNER.search(letters(title)))
    return is_of_the_owner or is_of_a_person(title)


def may_be_the_papers(title: str) -> bool:
    """Return whether a title is worth offering as that of the papers' date."""
    return speaks_of_a_date(title) and not is_never_the_papers(title)
