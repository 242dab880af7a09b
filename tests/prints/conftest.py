from dataclasses import replace

import pytest

from catalogues import as_csv, history
from laidline.domain.actors import Actor, Role
from support import add_catalogue

BOX = """Object No,Maker,Title,Date,circa,Paper maker,thickness,fluorescence,lender
1998.1,Man Ray,Hands,1925,yes,,0.34,3.3,A lender
1998.2,Man Ray,Glass,1925,,Alder,0.18,0.2,
1998.3,Man Ray,Undated,,,,0.30,,
1998.4,Man Ray,Unmeasured,1930,,,,,
"""


@pytest.fixture
def box(ctx):
    """References of ninety years, and four prints, of which the first is misdated."""
    add_catalogue(ctx, as_csv(history(180) | {"maker": ["Alder", "Birch"] * 90}))
    add_catalogue(ctx, BOX, to="box", prints=True)
    return ctx


@pytest.fixture
def viewer(box):
    return replace(box, actor=Actor("A viewer", Role.VIEWER))


@pytest.fixture
def colleague(box):
    return replace(box, actor=Actor("A colleague", Role.EDITOR))


@pytest.fixture
def limited(box):
    """An editor who sees the prints, but not the references."""
    return replace(box, actor=Actor("A guest", Role.EDITOR, frozenset([box.collection("box").key])))
