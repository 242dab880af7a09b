from catalogues import finding_of
from laidline.domain.filters import Filters
from laidline.workflows.identify.offered_fields import offered_fields
from laidline.workflows.measuring import properties
from support import shared


def test_the_paperbase_catalogue(cli, ctx):
    assert cli("add", "--catalogue", shared("catalogues/paperbase.csv"), "-c", "yale")[0] == 0
    listing = ctx.listing("yale")
    assert len(listing.records) == 6898 and listing.headline[:2] == ["man", "year"]
    assert sum(listing.years_of(record).approximate for record in listing.records.values()) == 4076
    kodak = listing.passing(Filters(values={"man": ["Kodak"]}, ranges={"year": (1957, 1957)}))
    assert kodak[0] and 0 < kodak.sum() < 1000

    measured = "dmin dmax dminHex dmaxHex auc roughness gloss thickness expressiveness"
    assert properties.measured_fields(listing) == measured.split()
    assert offered_fields(listing).first == ["dminHex", "thickness", "auc"]
    labels = ["base colour", "thickness (mm)", "fluorescence (AUC)"]
    assert list(map(listing.label, offered_fields(listing).first)) == labels
    marks = [n for n in properties.kinds(listing) if properties.property_of(listing, n).is_of_marks]
    assert "backp" in marks and "colorWord" not in marks

    assert finding_of(listing, "1900", colorWord="White").claims[0].outcome == "cannot be assessed"
    late = finding_of(listing, "1915", thickness=0.25, gloss=90, dminHex="#f4f4f6", roughness=0.005)
    assert late.claims[0].outcome == "not supported" and late.dating.first > 1960
    for bright in (12, 25):
        finding = finding_of(listing, "1925", auc=bright)
        assert finding.claims[0].outcome == "not supported"
        assert "unit" not in " ".join(finding.observations)
    marked = finding_of(listing, "1932", backp="K11")
    assert 1965 <= marked.dating.first < 1981 < marked.dating.last <= 2000
    assert "None of 880 references from 1932 or earlier" in marked.claims[0].sentence
