from catalogues import listing_of
from laidline.demo import collection
from laidline.identify import papers
from laidline.workflows.identify.claims import weigh_claims
from laidline.workflows.identify.dating import date_paper
from laidline.workflows.measuring import measurements


def catalogue_of(sheets):
    columns = {name: [sheet.fields[name] for sheet in sheets] for name in sheets[0].fields}
    return listing_of(columns, [sheet.id for sheet in sheets])


def test_the_one_misdated_print_is_flagged_and_dated_later():
    references = catalogue_of(collection.reference_sheets())
    prints = catalogue_of(collection.prints())
    everything = measurements.allowed_records(references, None)
    twins = papers.together(references, papers.Bond.PAPER)
    flagged = {}
    for record in prints.records.values():
        stored = measurements.stored_values(references, prints, record)
        query = measurements.read_query(references, stored)
        allowed = list(references.records.values())
        (claim,) = weigh_claims(references, record.fields["date"], "", [], allowed, twins, query)
        if claim.outcome == "not supported":
            assert "fluorescence" in [each.field for each in claim.anachronisms if each.telling]
            flagged[record.id] = date_paper(references, query, everything)
    assert list(flagged) == [collection.MISDATED_PRINT]
    assert flagged[collection.MISDATED_PRINT].first > 1930
