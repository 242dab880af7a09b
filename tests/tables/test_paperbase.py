from laidline.domain.filters import Filters
from support import shared


def test_the_paperbase_catalogue(cli, ctx):
    assert cli("add", "--catalogue", shared("catalogues/paperbase.csv"), "-c", "yale")[0] == 0
    listing = ctx.listing("yale")
    assert len(listing.records) == 6898 and listing.headline[:2] == ["man", "year"]
    assert sum(listing.years_of(record).approximate for record in listing.records.values()) == 4076
    kodak = listing.passing(Filters(values={"man": ["Kodak"]}, ranges={"year": (1957, 1957)}))
    assert kodak[0] and 0 < kodak.sum() < 1000
