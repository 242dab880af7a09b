"""A box of six prints and its references, for the tests of groups."""

import numpy as np

from laidline.domain.grouping import GroupQuestion
from laidline.workflows.context import Context
from laidline.workflows.explore.groups import tree
from support import add, paper, write_files

ASKED = GroupQuestion(prints="prints", references="papers")
TRUTH = [["a1", "a2", "a3"], ["b1", "b2"], ["c1"]]
"""The paper of `a` is reference 1. Those of `b` and `c` are not among the references."""


def prepare(folder):
    """Make a workspace in which both collections are measured, and return its folder."""
    ctx = Context.open(folder / "workspace")
    references = {f"{number}.png": number for number in range(24)}
    dates = "".join(f"{number}.png,{1900 + 4 * number}\n" for number in range(24))
    add(ctx, write_files(folder / "r", {**references, "catalogue.csv": f"file,date\n{dates}"}))
    prints = {
        f"{id}.png": paper({"a": 1, "b": 31, "c": 34}[id[0]], int(id[1]))
        for ids in TRUTH
        for id in ids
    }
    prints["a3.png"] = np.rot90(prints["a3.png"])
    add(ctx, write_files(folder / "p", prints), to="prints")
    tree.print_tree(ctx, ASKED)
    return folder / "workspace"


def ids_of(grouping):
    return sorted(sorted(group.ids) for group in grouping.groups)


def find(grouping, id):
    """Return the group that holds a print, and the print."""
    (found,) = [(g, member) for g in grouping.groups for member in g.members if member.id == id]
    return found
