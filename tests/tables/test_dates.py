import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from laidline.domain.collection import Columns
from laidline.domain.record_dates import reading_of
from laidline.domain.years import Years, unread_notes, years
from support import shared


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("1935", Years(1935, 1935)),
        ("c. 1935", Years(1930, 1940, True)),
        ("Ca.1935", Years(1930, 1940, True)),
        ("c1935", Years(1930, 1940, True)),
        ("[1935?]", Years(1930, 1940, True)),
        ("1930s", Years(1930, 1939)),
        ("late 1930’s", Years(1936, 1939)),
        ("1922-23", Years(1922, 1923)),
        ("1922 – 1925", Years(1922, 1925)),
        ("1898/02", Years(1898, 1902)),
        ("1920s-30s", Years(1920, 1939)),
        ("[186-]", Years(1860, 1869)),
        ("[18--]", Years(1800, 1899)),
        ("19th century", Years(1800, 1899)),
        ("before 1940", Years(None, 1939)),
        ("after 1940", Years(1941, None)),
        ("1935-06", Years(1935, 1935)),
        ("1935-06-01", Years(1935, 1935)),
        ("01/02/1935", Years(1935, 1935)),
        ("12 Dec. 1935", Years(1935, 1935)),
        ("n.d.", None),
        ("", None),
        ("box 1935 of 2000", None),
        ("1940-1930", None),
    ],
)
def test_dates(typed, expected):
    assert years(typed) == expected


def test_an_approximate_column_widens_a_year():
    assert [years("1950", flag).approximate for flag in ("1", "Yes", "ca.", "0", "no", "")] == [
        True
    ] * 3 + [False] * 3


KINDS = {
    "1928, printed 1971": (1971, 1971),
    "1928 (printed c. 1971)": (1966, 1976),
    "c. 1928, printed 1970s": (1970, 1979),
    "1928-29; printed 1950-55": (1950, 1955),
    "1928, printed in 1971": (1971, 1971),
    "1928, printed June 5, 1971": (1971, 1971),
    "1928, printed 1971 by the estate": (1971, 1971),
    "1928, printed by the estate, 1971": (1971, 1971),
    "1928, printed before 1950": (1928, 1949),
    "1928, printed after 1950": (1951, None),
    "1928, printed no later than 1950": (1928, 1950),
    "1928, printed 1950 or later": (1950, None),
    "1928, printed later (1960s)": (1960, 1969),
    "c. 1928, printed later": (1923, None),
    "1928 (later print)": (1928, None),
    "1928, vintage print": (1928, 1928),
    "negative 1928; print later": (1928, None),
    "Negative: 1928, Print: 1971": (1971, 1971),
    "1928 (negative), 1971 (print)": (1971, 1971),
    "1971 print from a 1928 negative": (1971, 1971),
    "printed 1971 from a negative of 1928": (1971, 1971),
    "1928, Abzug 1971": (1971, 1971),
    "no earlier than 1910": (1910, None),
    "no later than 1910": (None, 1910),
    "1910 and later": (1910, None),
    "c. 1910 or earlier": (None, 1915),
    "before the 1930s": (None, 1929),
    "after June 1930": (1930, None),
    "before 1930-06-15": (None, 1930),
    "after 1850, before 1860": (1851, 1859),
    "Exp. Date 1935-06": (1930, 1935),
    "18th-20th centuries": (1700, 1999),
    "late 19th-early 20th century": (1860, 1939),
    "late 19th c. - early 20th c.": (1860, 1939),
    "second half of the 19th century": (1850, 1899),
    "2nd half 19th c.": (1850, 1899),
    "last quarter of the nineteenth century": (1875, 1899),
    "1. Hälfte 20. Jh.": (1900, 1949),
    "fin du XIXe siècle": (1860, 1899),
    "20th C": (1900, 1999),
    "c. 19th c.": (1795, 1904),
    "3-5 May 1961": (1961, 1961),
    "May-July 1961": (1961, 1961),
    "May 30 - June 2, 1961": (1961, 1961),
    "December 1961-January 1962": (1961, 1962),
    "Dec. 30, 1961 - Jan. 2, 1962": (1961, 1962),
    "winter 1961-62": (1961, 1962),
    "5. März 1961": (1961, 1961),
    "expires June 1952": (1947, 1952),
    "Exp 6/1952": (1947, 1952),
    "1950er": (1950, 1959),
    "Ende der 1950er Jahre": (1956, 1959),
    "les années 1950": (1950, 1959),
    "début des années 1950": (1950, 1953),
    "early to mid 1950s": (1950, 1956),
    "mid-1950s": (1953, 1956),
    "1890s-1900s": (1890, 1909),
    "../1950": (None, 1950),
    "1950/": (1950, None),
    "195X": (1950, 1959),
    "19XX": (1900, 1999),
    "1950~": (1945, 1955),
    "1950%": (1945, 1955),
    "1950-XX-XX": (1950, 1950),
    "1950-21": (1950, 1950),
    "1950-06/1952-02": (1950, 1952),
    "1950-06-01/1952-02-03": (1950, 1952),
    "[1950,1951,1953]": (1950, 1953),
    "[1950..1953]": (1950, 1953),
    "1950-06-01T10:30:00Z": (1950, 1950),
    "between 1950 and 1953": (1950, 1953),
    "from 1950 to 1953": (1950, 1953),
    "1900s-1920s": (1900, 1929),
    "1900's to 1910's": (1900, 1919),
    "late 1900s - early 1910s": (1906, 1913),
    "1900s-1925": (1900, 1925),
    "1890s-early 1900s": (1890, 1903),
    "1895-1900s": (1895, 1909),
    "late 1800s-1920s": (1860, 1929),
    "late 1800s-early 1900s": (1860, 1939),
    "1800s-1900s": (1800, 1999),
    "1900er-1920er Jahre": (1900, 1929),
    "1950er-Jahre": (1950, 1959),
    "1950er\u2011Jahre": (1950, 1959),
    "in den 1950er Jahren": (1950, 1959),
    "frühe 1950er-Jahre": (1950, 1953),
    "1950er/60er-Jahre": (1950, 1969),
    "jaren 1950": (1950, 1959),
    "19de eeuw": (1800, 1899),
    "Published 1974": (1974, 1974),
    "published: 1974": (1974, 1974),
    "Published in May 1974": (1974, 1974),
    "publ. c. 1974": (1969, 1979),
    "1974 (published)": (1974, 1974),
    "1931, published 1974": (1974, 1974),
    "1931, printed and published 1974": (1974, 1974),
    "1931, printed 1950, published 1974": (1950, 1950),
    "published 1821, reprinted 1879": (1879, 1879),
    "published 1821, reissued 1879": (1879, 1879),
    "first published 1821": (1821, None),
    "erschienen 1974": (1974, 1974),
    "publié en 1974": (1974, 1974),
    "1931 (photographed), 1974 (printed)": (1974, 1974),
    "1931 (printed by the estate)": (1931, None),
    "1931, Neuabzug 1974": (1974, 1974),
    "1931, tirage de 1974": (1974, 1974),
    "dated June 1935": (1935, 1935),
    "ca. 1860 (made)": (1855, 1865),
    "wohl um 1920": (1915, 1925),
    "1950er- bis 1960er-Jahre": (1950, 1969),
    "années 1950-1960": (1950, 1969),
    "1850 avant": (None, 1849),
    "1850 entre;1860 et": (1850, 1860),
    "[193.]": (1930, 1939),
    "in of na 1900": (1900, None),
    "in or after 1880 - in or before 1890": (1880, 1890),
    "1880 - before 1890": (1880, 1889),
    "eerste helft 19e eeuw": (1800, 1849),
    "12 maart 1935": (1935, 1935),
    "1,935": (1935, 1935),
}


@pytest.mark.parametrize(("typed", "ends"), KINDS.items())
def test_each_kind_of_date_gives_the_years_of_the_paper(typed, ends):
    found = years(typed)
    assert (found.first, found.last) == ends


@pytest.mark.parametrize(
    "typed", ["12936", "années 30", "1928, printed 19", "lot 1935", "35", "1935 marked", "print"]
)
def test_what_is_not_clearly_a_date_gives_no_years(typed):
    assert years(typed) is None


def test_the_dates_of_a_museum():
    with shared("saved/dates.csv").open(encoding="utf-8") as file:
        for typed, *ends in list(csv.reader(file))[1:]:
            found = years(typed)
            assert [found.first, found.last] == [int(end) if end else None for end in ends], typed


WORDS = "1928 1971 30 1930s 19th c. printed later before or - / , ( ) half 1st late exp. June .."


@given(st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join))
def test_any_run_of_date_words_gives_ordered_years_or_none(typed):
    found = years(typed)
    assert found is None or (found.first or 0) <= (found.last or 9999)


def test_a_reading_is_given_in_words():
    typed = ["1935", "c. 1935", "after 1935", "before 1935", "n.d.", "12936"]
    assert [reading_of({"d": each}, Columns(date="d")) for each in typed] == [
        "1935",
        "1930 to 1940",
        "1936 or later",
        "1934 or earlier",
        "undated",
        "not understood",
    ]


def test_day_numbers_are_named_as_the_cause():
    day_numbers, others = unread_notes([(2, "12936"), (3, "1935"), (4, "n.d."), (5, "box 7")])
    assert '"12936" (row 2)' in day_numbers and "Excel's day numbers" in day_numbers
    assert '"box 7" (row 5)' in others
