import numpy as np

from laidline.domain.filters import Filters
from laidline.workflows.identify import anachronisms, dating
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
    four = ("thickness", "gloss", "dminHex", "roughness")
    everything = np.ones(6898, bool)
    trial = dating.trial(dating.evidence_for(listing, four, everything))
    assert trial.mean_error_years <= 9 and trial.held >= 0.88 and trial.median_width_years <= 40
    roughness = dating.trial(dating.evidence_for(listing, ["roughness"], everything))
    assert trial.beats_knowing_nothing and not roughness.beats_knowing_nothing
    flags = anachronisms.wrong_flags(listing, (*four, "auc", "resin", "backp"), everything)
    assert flags.flagged <= 0.03 * flags.count
