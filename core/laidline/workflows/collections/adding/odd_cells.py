"""Name the cells of a spreadsheet that look like measurements, and will not count as any."""

from collections.abc import Iterator

import numpy as np

from laidline.domain import measurable, misfits
from laidline.domain.arrays import Mask
from laidline.domain.listing import Listing
from laidline.domain.text import counted, first_few
from laidline.tables.catalogue import Catalogue


def _notes_on(field: str, incoming: dict[str, str], listing: Listing) -> Iterator[str]:
    """`incoming` has the cells by id. They are judged together with those that are stored."""
    stored = [r.fields.get(field, "") for r in listing.records.values() if r.id not in incoming]
    cells = [*incoming.values(), *stored]
    setting = listing.setting(field)
    is_number = measurable.guessed(field, measurable.some_of(cells), setting.unit) == "number"
    if not is_number or setting.measured is False:
        return
    values, unit = measurable.quantities(cells, setting.unit or measurable.name_and_unit(field)[1])
    found = misfits.misfits(field, unit, np.array(values))

    def named(mask: Mask) -> tuple[str, str]:
        pairs = zip(incoming.items(), mask, strict=False)
        odd = [f'{cell} ("{id}")' for (id, cell), is_odd in pairs if is_odd]
        subject = f'In "{field}", {counted(len(odd), "value")} {"is" if len(odd) == 1 else "are"}'
        return subject, first_few(odd)

    subject, fillers = named(found.fillers)
    if fillers:
        yield f'{subject} taken to mean "not recorded": {fillers}.'
    subject, strays = named(found.strays)
    if strays:
        yield (
            f"{subject} not used, since the unit seems to be another: {strays}. "
            "Convert it, or write its unit in the cell."
        )


def notes(catalogue: Catalogue, listing: Listing) -> Iterator[str]:
    """Yield a sentence for each field's fillers, and one for its values in another unit."""
    for field in catalogue.fields.values():
        incoming = {row.id: row.cells[field] for row in catalogue.rows if row.cells.get(field)}
        yield from _notes_on(field, incoming, listing)
