"""Which columns date a paper, in the headers of collection systems and museums' open data."""

import random
import re

import pytest

from laidline.domain.collection import Columns
from laidline.domain.date_columns import NONE, DateColumns
from laidline.domain.record_dates import date_in, years_in
from laidline.domain.years import years

CELLS = {
    "W": ["1931, printed 1974", "c. 1920", ""],
    "F": ["1931", "1915", "1926"],
    "L": ["1974", "1925", "1928"],
    "born": ["1861", "1894", "1902"],
    "died": ["1944", "1985", "0"],
    "life": ["1861-1944", "1894-1985", "1902-1977"],
    "got": ["1981", "1987", "1992"],
    "day": ["2019-03-04 10:15:00", "2021-11-30 09:00:00", "2019-03-04 10:16:00"],
    "": ["Ann", "Bo", "Cy"],
}
"""W, F and L are the object's date in words, its first year and its last."""
EXPORTS = {
    "TMS": "Dated=W,DateBegin=F,DateEnd=L,BeginDate=born,EndDate=died,Nationality=,"
    "DisplayDate=life,AccessionISODate=got,EnteredDate=day",
    "EmbARK": "Disp_Create_DT=W,_Disp_Start_Dat=F,_Disp_End_Date=L,Disp_Maker_1=,_Artist_DOB=born",
    "Axiell": "production.date.start=F,production.date.end=L,creator.date_of_birth=born,"
    "creator.date_of_death=died,acquisition.date=got,input.date=day,edit.date=day",
    "Adlib in Dutch": "vervaardiging.datum.begin=F,vervaardiging.datum.eind=L,"
    "vervaardiger.geboortedatum=born,verwerving.datum=got,invoer.datum=day",
    "Met": "AccessionYear=got,Period=,Artist Begin Date=born,Artist End Date=died,Object Date=W,"
    "Object Begin Date=F,Object End Date=L,Metadata Date=day",
    "MoMA": "Artist=,ArtistBio=life,Nationality=,BeginDate=born,EndDate=died,Date=W,"
    "DateAcquired=got",
    "Tate": "artist=,dateText=W,year=F,acquisitionYear=got",
    "Cleveland": "creation_date=W,creation_date_earliest=F,creation_date_latest=L,"
    "sortable_date=F,accession_date=got,updated_at=day",
    "Chicago": "date_start=F,date_end=L,date_display=W,artist_display=life,fiscal_year=got",
    "NGA": "displaydate=W,beginyear=F,endyear=L,attribution=,lastdetectedmodification=day",
    "Rijksmuseum": "objectCreator[1]=,objectCreationDate[1]=W",
    "Rijksmuseum's API": "dating.presentingDate=W,dating.yearEarly=F,dating.yearLate=L,"
    "acquisition.date=got,principalMakers.dateOfBirth=born",
    "Carnegie": "creation_date=W,creation_date_earliest=F,creation_date_latest=L,"
    "date_acquired=got,birth_date=born,death_date=died",
    "Cooper Hewitt": "date=W,year_acquired=got,year_end=L,year_start=F",
    "LIDO": "eventDate/displayDate=W,eventDate/earliestDate=F,eventDate/latestDate=L,"
    "vitalDatesActor/earliestDate=born,vitalDatesActor/latestDate=died",
    "Dublin Core": "dc.date.created=W,dc.date.accessioned=day,dc.date.available=day",
    "German": "Datierung=W,Datierung von=F,Datierung bis=L,Lebensdaten=life,Geburtsjahr=born,"
    "Zugangsdatum=got,Erwerbungsjahr=got",
    "French": "Millésime de création=W,Date de début=F,Date de fin=L,Date de création=day,"
    "Date de naissance=born,Date d'acquisition=got",
    "TMS without words": "DateBegin=F,DateEnd=L,BeginDate=born,EndDate=died,DisplayName=",
    "bracketed": "Date [object]=W,Date [from]=F,Date [till]=L,Date [acquisition]=got",
    "German compounds": "Datierungstext=W,Anfangsjahr=F,Endjahr=L,Ankaufsjahr=got",
    "unforeseen": "Year from=F,Year to=L,Widow's date=died,Date sold=got,Dates=life",
}


def split(title):
    return re.findall(r"[A-Z]+(?![a-z])|[^\W\d_A-Z]+|[A-Z][^\W\d_A-Z]+", title)


STYLES = [
    str,
    str.upper,
    lambda title: "_".join(split(title)).lower(),
    lambda title: ".".join(split(title)).lower(),
    lambda title: "".join(word.title() for word in split(title)),
    lambda title: " ".join(split(title)).title(),
]


def table(columns):
    rows = zip(*(CELLS[kind] for kind in columns.values()), strict=True)
    return list(columns), [dict(zip(columns, row, strict=True)) for row in rows]


def dated(header, rows):
    choice = DateColumns(header, rows).best()
    assert not choice.rivals
    return [found and found.words for found in (years_in(row, choice.columns) for row in rows)]


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_dated_by_the_object_in_any_order_and_style_and_never_by_the_rest(name):
    pairs = [column.split("=") for column in EXPORTS[name].split(",")]
    kinds = {kind for _, kind in pairs}
    last = "1926 to 1928" if "L" in kinds else "1926" if "F" in kinds else None
    wanted = ["1974" if "W" in kinds else "1931 to 1974", "1915 to 1925", last]
    for seed, style in enumerate(STYLES * 2):
        random.Random(seed).shuffle(pairs)
        columns = {style(title): kind for title, kind in pairs}
        assert dated(*table(columns)) == wanted, list(columns)
        rest = {title: kind for title, kind in columns.items() if kind not in ("W", "F", "L")}
        assert DateColumns(*table(rest)).best().columns == NONE, list(rest)


@pytest.mark.parametrize(
    "columns",
    [
        {"Exhibition": "", "Start Date": "day", "End Date": "day"},
        {"Date created": "day"},
        {"Exhibition Begin Date": "F", "Exhibition End Date": "L"},
        {"Artist": "", "Begin Date": "born", "End Date": "died"},
        {"Negative date": "F"},
        {"From": "", "To": ""},
    ],
)
def test_dates_of_other_things_are_not_taken_for_want_of_better(columns):
    assert DateColumns(*table(columns)).best().columns == NONE


def test_a_date_is_not_taken_where_another_column_says_that_it_is_of_an_acquisition():
    rows = [{"eventType": "Acquisition", "eventDate": "1981"}]
    assert DateColumns(list(rows[0]), rows).best().columns == NONE


@pytest.mark.parametrize(
    ("columns", "is_asked"),
    [
        ({"Object Date": "F", "Creation Date": "got"}, True),
        ({"Date": "W", "Date (2)": "got"}, True),
        ({"Year": "F", "Print date": "L"}, True),
        ({"Date Begin": "F", "Date End": "L", "Year printed": "L"}, True),
        ({"Object Date": "W", "Creation Date": "W"}, False),
        ({"Date": "F", "Display Date": "W"}, False),
        ({"Date": "day", "Year": "F"}, False),
        ({"Date de l'œuvre": "W", "Dates de l'artiste": "life"}, False),
    ],
)
def test_two_columns_that_are_equally_likely_and_differ_are_asked_about(columns, is_asked):
    choice = DateColumns(*table(columns)).best()
    assert bool(choice.rivals) == is_asked == (choice.columns == NONE)


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (("1935", "1900", "1950"), "1935"),
        (("n.d.", "1900", "1950"), "1900 to 1950"),
        (("", "1900-01-01T00:00:00", "1950.0"), "1900 to 1950"),
        (("", "1900", "0"), "1900"),
        (("", "1900", "9999"), "1900 or later"),
        (("", "0", "1950"), "1950 or earlier"),
        (("", "0", "0"), None),
        (("", "1000", "2100"), None),
        (("", "1899-12-30", "1899-12-30"), None),
        (("", "1950", "1900"), None),
        (("", "1900", "1950", "circa"), "1895 to 1955"),
        (("", "1900", "", "before"), "1899 or earlier"),
        (("", "1900", "", "NA"), "1900"),
    ],
)
def test_the_years_serve_where_the_words_do_not_and_fillers_are_no_years(cells, wanted):
    row = dict(zip("wflc", cells, strict=False))
    columns = Columns(date="w", first_year="f", last_year="l", approximate="c")
    found = years_in(row, columns)
    assert (found and found.words) == wanted
    assert years(date_in(row, columns)) == found
