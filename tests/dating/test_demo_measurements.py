from catalogues import finding_of, listing_of
from laidline.demo import collection
from laidline.workflows.measuring import measurements


def catalogue_of(sheets):
    columns = {name: [sheet.fields[name] for sheet in sheets] for name in sheets[0].fields}
    return listing_of(columns, [sheet.id for sheet in sheets])


def test_the_one_misdated_print_is_flagged_and_dated_later():
    references = catalogue_of(collection.reference_sheets())
    prints = catalogue_of(collection.prints())
    flagged = {}
    for record in prints.records.values():
        stored = measurements.stored_values(references, prints, record)
        finding = finding_of(references, record.fields["date"], **stored)
        if finding.claims[0].outcome == "not supported":
            assert "fluorescence" in [each.field for each in finding.dating.reasons]
            flagged[record.id] = finding.dating
    assert list(flagged) == [collection.MISDATED_PRINT]
    assert flagged[collection.MISDATED_PRINT].first > 1930
