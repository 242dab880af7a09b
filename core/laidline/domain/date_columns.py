"""Choose the columns that date the papers, by their titles and by what their cells hold."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from laidline.domain import date_titles
from laidline.domain.collection import Columns
from laidline.domain.date_titles import Form, Subject, date_title, letters
from laidline.domain.record_dates import (
    YEAR_ALONE,
    Cells,
    ends_in,
    is_recent_day,
    year_in,
    years_in,
)
from laidline.domain.years import Years, years

NONE = Columns(date="", first_year="", last_year="")
AGREEING_YEARS = 10
"""How far a first year may lie from the date in words. Nobody makes a print before that age."""
SHORTEST_LIFE = 20
LONGEST_LIFE = 110

_NO_WORDS = re.compile(rf"{YEAR_ALONE.pattern}|\d{{4}}-\d\d-\d\d.*|\W*0?\W*")
_YEAR = re.compile(r"\b[12]\d{3}\b")
_BIOGRAPHY = re.compile(r"nationali|gender|bio(?:graph|$)|constituent")
_NUMBERED = ("id", "ids", "url", "number")
_KIND_OF_DATE = re.compile(r"(?:date|event)(?:type|kind|role)")


@dataclass(frozen=True)
class Choice:
    """The columns that date the papers. Where there are `rivals`, none was taken."""

    columns: Columns = NONE
    rivals: tuple[str, ...] = ()
    """Titles that are equally likely, and give different dates."""


def _most(answers: Iterable[bool]) -> bool:
    counted = list(answers)
    return sum(counted) > len(counted) / 2


def _is_like_a_life(span: Years, shortest: int, *, may_be_round: bool = False) -> bool:
    """A cataloguer's wide guess at a date, unlike a life, mostly runs between round years."""
    if span.first is None or span.last is None:
        return False
    is_round = span.first % 5 == 0 and span.last % 5 in (0, 4)
    return shortest <= span.last - span.first <= LONGEST_LIFE and (may_be_round or not is_round)


def _alone(title: str) -> Columns:
    return replace(NONE, date=title)


class DateColumns:
    """The columns of one table, or the fields of one collection, that may date its papers."""

    def __init__(self, header: Sequence[str], rows: Sequence[Cells]) -> None:
        self._header = header
        self._rows = rows
        self._people = [
            title
            for title in header
            if date_titles.is_of_a_person(title) and not letters(title).endswith(_NUMBERED)
        ]
        known = {title: said for title in header if (said := date_title(title))}
        self._cells = {title: [row[title] for row in rows if row.get(title)] for title in known}
        least = Subject.OBJECT if self._lists_other_events() else Subject.SECOND_BEST
        self._titles = {
            title: said
            for title, said in known.items()
            if said.subject >= least
            and (said.names_a_date or _most(map(bool, map(years, self._cells[title]))))
        }

    def _lists_other_events(self) -> bool:
        """Return whether a column says what each date is of, and one is of an acquisition."""
        titles = [title for title in self._header if _KIND_OF_DATE.search(letters(title))]
        kinds = {row.get(title, "") for title in titles for row in self._rows}
        return any(map(date_titles.is_never_the_papers, kinds))

    def _of_form(self, *forms: Form) -> list[str]:
        return [title for title, said in self._titles.items() if said.form in forms]

    def _has_words(self, title: str) -> bool:
        cells = set(self._cells[title])
        return any(not _NO_WORDS.fullmatch(cell) and years(cell) for cell in cells)

    def _has_dates(self, title: str) -> bool:
        return any(map(year_in, self._cells[title]))

    def has_recent_days(self, title: str) -> bool:
        """Return whether a column holds what a database stamps its records with."""
        return _most(map(is_recent_day, self._cells.get(title, ())))

    def _agreement(self, first_year: str, words: str) -> list[bool]:
        """Return, for each row that has both, whether the first year is that of the words."""
        answers = []
        for row in self._rows:
            text = row.get(words, "")
            first, read = year_in(row.get(first_year, "")), years(text)
            if first and first.first and read and read.first:
                is_near = abs(first.first - read.first) <= AGREEING_YEARS
                answers.append(is_near or str(first.first) in text)
        return answers

    def _is_told_of_people(self, first_year: str) -> list[bool]:
        """Return, for each row that gives a person's years, whether this year is among them."""
        answers = []
        for row in self._rows:
            told = _YEAR.findall(" ".join(row.get(title, "") for title in self._people))
            if told and (first := year_in(row.get(first_year, ""))):
                answers.append(str(first.first) in told)
        return answers

    def _is_a_life(self, span: Columns, words: str) -> bool:
        """Return whether a plain `BeginDate` and `EndDate` are the artist's, as at MoMA."""
        agreement = self._agreement(span.first_year or "", words)
        if _most(agreement):
            return False
        if told := self._is_told_of_people(span.first_year or ""):
            return _most(told)
        has_biography = any(_BIOGRAPHY.search(letters(title)) for title in self._header)
        answers = []
        for row in self._rows:
            first, last = (year_in(cell) for cell in ends_in(row, span))
            if first and last:
                both = Years(first.first, last.last)
                answers.append(_is_like_a_life(both, SHORTEST_LIFE, may_be_round=has_biography))
            elif first:
                answers.append(has_biography or bool(agreement))
        is_in_doubt = self._people or has_biography or agreement or len(self._pairs()) > 1
        return bool(is_in_doubt) and _most(answers)

    def _holds_lives(self, title: str) -> bool:
        """Return whether one column holds the artists' years, as `DisplayDate` does in TMS."""
        if self._titles[title].subject is not Subject.UNSAID:
            return False
        spans = filter(None, map(years, self._cells[title]))
        is_in_doubt = bool(self._people) or len(self._titles) > 1
        return is_in_doubt and _most(_is_like_a_life(span, 2 * SHORTEST_LIFE) for span in spans)

    def _last_of(self, first: str) -> str:
        said = self._titles[first]
        lasts = [last for last in self._of_form(Form.LAST) if self._titles[last].stem == said.stem]
        return min(lasts, key=lambda last: self._titles[last].shape != said.shape, default="")

    def _pairs(self) -> list[Columns]:
        """Return each first year with its last, the likeliest first."""
        plain = [
            title
            for title in self._of_form(Form.YEAR, Form.DATE)
            if self._last_of(title) and not self._has_words(title)
        ]
        firsts = sorted(
            self._of_form(Form.FIRST) or plain,  # as in `Year` and `Year to`
            key=lambda title: (self._has_dates(title), self._titles[title].subject),
            reverse=True,
        )
        return [
            Columns(date=each, first_year=each, last_year=self._last_of(each)) for each in firsts
        ]

    def _spans(self, words: str) -> list[Columns]:
        """Return the first and last years that are of the same thing as a column of words."""
        of_words = self._titles[words].subject if words in self._titles else Subject.UNSAID
        spans = []
        for span in self._pairs():
            first = span.date or ""
            said = self._titles[first]
            if first == words or not (said.names_a_date or span.last_year):
                continue
            if of_words is Subject.PAPER and said.subject is not Subject.PAPER:
                is_sound = _most(self._agreement(first, words))  # else they are the negative's
            elif said.subject <= Subject.UNSAID:
                is_sound = not (self._is_a_life(span, words) or self.has_recent_days(first))
            else:
                is_sound = True
            if is_sound:
                spans.append(span)
        return sorted(spans, key=lambda span: not _most(self._agreement(span.date or "", words)))

    def with_years(self, title: str) -> Columns:
        """Return a column as the date, with the first and last year that go with it."""
        for pair in self._pairs():
            if title in (pair.first_year, pair.last_year):
                return pair
        for span in self._spans(title):
            return replace(span, date=title)
        for year in self._of_form(Form.YEAR, Form.DATE):
            is_bare = year != title and self._has_dates(year) and not self._has_words(year)
            agreement = self._agreement(year, title) if is_bare else [False]
            if self._is_sure(year) and (not agreement or _most(agreement)):
                return Columns(date=title, first_year=year, last_year="")
        return _alone(title)

    def _is_sure(self, title: str) -> bool:
        is_second_best = self._titles[title].subject is Subject.SECOND_BEST
        return not (is_second_best or self.has_recent_days(title))

    def _rank(self, title: str) -> tuple[int, ...]:
        said = self._titles[title]
        return self._is_sure(title), self._has_dates(title), self._has_words(title), said.form

    def _is_rival(self, other: Columns, best: Columns) -> bool:
        """Return whether another column is as likely as the best one, and says something else."""
        mine, theirs = best.date or "", other.date or ""
        if self._is_sure(mine) != self._is_sure(theirs):
            return False
        titles = self._titles[mine], self._titles[theirs]
        subjects = {each.subject for each in titles}
        is_print_or_negative = Subject.PAPER in subjects and len(subjects) > 1
        if not is_print_or_negative:
            forms = {each.form for each in titles}
            says_more = self._has_words(mine) and (len(forms) > 1 or not self._has_words(theirs))
            if says_more and _most(self._agreement(theirs, mine)):
                return False
            if len(forms) > 1 and forms != {Form.DATE, Form.WORDS}:
                return False
            if best.first_year and len(subjects) > 1:
                return False
        return any(years_in(row, other) not in (None, years_in(row, best)) for row in self._rows)

    def best(self) -> Choice:
        """Return the likeliest columns, or those between which only the user can choose."""
        singles = [
            title
            for title in self._of_form(Form.YEAR, Form.DATE, Form.WORDS)
            if (self._is_sure(title) or self._is_last_resort(title))
            and not self._holds_lives(title)
        ]
        singles.sort(key=self._rank, reverse=True)
        words = next(iter(singles), "")
        spans = self._spans(words if words and self._is_sure(words) else "")
        if words in [pair.first_year for pair in self._pairs()]:
            spans = [self.with_years(words)]
        elif words and self._is_sure(words):
            is_bare_year = self._titles[words].form is Form.YEAR and not self._has_words(words)
            if not (is_bare_year and spans and spans[0].last_year):
                spans = []
        best, *others = [*spans, *map(_alone, singles)] or [NONE]
        others = [other for other in others if other.date != best.date]
        rivals = [other.date or "" for other in others if self._is_rival(other, best)]
        if rivals:
            return Choice(rivals=(best.date or "", *rivals))
        return Choice(self.with_years(best.date) if best.date else NONE)

    def _is_last_resort(self, title: str) -> bool:
        """A plain `Date` may be of a modern paper. `Date created` is then of the record."""
        if self.has_recent_days(title):
            said = self._titles[title]
            return said.subject is Subject.UNSAID or "paper" in said.stem
        return self._has_dates(title)
