"""How well prints are grouped, on real textures whose sheets are known.

    python benchmarks/groups.py [SET]...

Precision is the share of the pairs put together that are of one sheet. Recall is the share of the
pairs of one sheet that are put together. Both are pooled over the splits.
"""

import csv
import sys
from collections import Counter, defaultdict
from functools import partial
from itertools import combinations

import numpy as np

from common import DATA, add, row, scratch
from laidline.domain.grouping import GroupQuestion
from laidline.workflows.collections import edit
from laidline.workflows.explore.groups import answer, tree
from laidline.workflows.identify import calibration

SPLITS = 4


def images_by_sheet(name):
    sheets = defaultdict(list)
    with (DATA / name / "catalogue.csv").open(encoding="utf-8", newline="") as file:
        for entry in csv.DictReader(file):
            sheets[entry["sheet"]].append(DATA / name / entry["file"])
    return sheets


def add_alone(ctx, paths, name):
    """Add images without the catalogue beside them, so that no sheet is known."""
    folder = ctx.workspace.root.parent / name
    folder.mkdir()
    for path in paths:
        (folder / path.name).write_bytes(path.read_bytes())
    add(ctx, folder, to=name)


def count_pairs(ctx, question, sheet_of):
    """Count the pairs among the ids in `sheet_of`, and note what set the cut."""
    grouping = answer.groups_of(ctx, tree.print_tree(ctx, question))
    group_of = {id: group.number for group in grouping.groups for id in group.ids}
    counts = Counter({f"cut by {grouping.cut_source}": 1})
    for one, other in combinations([id for id in group_of if id in sheet_of], 2):
        together = group_of[one] == group_of[other]
        same = sheet_of[one] == sheet_of[other]
        counts.update(together=together, same=same, right=together and same)
    return counts


def added(ctx, sheets, references, name):
    """Add some images as references and all the others as prints, and return the question."""
    prints = [path for paths in sheets.values() for path in paths if path not in references]
    question = GroupQuestion(prints=f"prints {name}", references=f"references {name}")
    add_alone(ctx, references, question.references)
    add_alone(ctx, prints, question.prints)
    return question


def name_sheets(ctx, collection, sheet_of):
    records = ctx.listing(collection).records.values()
    edits = [(record, {"sheet": sheet_of.get(record.id, "")}) for record in records]
    edit.write_fields(ctx, collection, edits, "Named the sheets")


def with_references(ctx, sheets, sheet_of, split, count=None):
    """One image of each sheet, or of `count` sheets, is a reference. All the others are prints."""
    chosen = np.random.default_rng(split).permutation(list(sheets))[:count]
    references = [sheets[sheet][split % len(sheets[sheet])] for sheet in chosen]
    return count_pairs(ctx, added(ctx, sheets, references, f"{split} {count}"), sheet_of)


def with_repeats(ctx, sheets, sheet_of, split):
    """Two images of each of 22 sheets are calibrated references. All the others are prints."""
    rng = np.random.default_rng(split)
    chosen = rng.permutation(list(sheets))[:22]
    references = [path for sheet in chosen for path in rng.permutation(sheets[sheet])[:2]]
    question = added(ctx, sheets, references, f"{split} with repeats")
    name_sheets(ctx, question.references, sheet_of)
    calibration.calibrate(ctx, question.references, "sheet")
    return count_pairs(ctx, question, sheet_of)


def with_known_groups(ctx, sheets, sheet_of, split):
    """Half of the sheets are named in the catalogue, and only the other half are scored."""
    known = set(np.random.default_rng(split).permutation(list(sheets))[: len(sheets) // 2])
    name_sheets(ctx, "all", {id: sheet for id, sheet in sheet_of.items() if sheet in known})
    held_out = {id: sheet for id, sheet in sheet_of.items() if sheet not in known}
    return count_pairs(ctx, GroupQuestion(prints="all"), held_out)


def report(name, case, counts):
    cuts = ", ".join(f"{key} ({count})" for key, count in counts.items() if key.startswith("cut"))
    precision = counts["right"] / max(counts["together"], 1)
    row(name, case, f"{precision:.1%}", f"{counts['right'] / counts['same']:.1%}", cuts)


def measure(name):
    sheets = images_by_sheet(name)
    sheet_of = {path.stem: sheet for sheet, paths in sheets.items() for path in paths}
    with scratch() as ctx:
        add_alone(ctx, [path for paths in sheets.values() for path in paths], "all")
        report(name, "Nothing known", count_pairs(ctx, GroupQuestion(prints="all"), sheet_of))
        for case, trial in (
            ("References, one image a sheet", with_references),
            ("References of 20 sheets only", partial(with_references, count=20)),
            ("References of 22 sheets, captured twice", with_repeats),
            ("Half of the sheets known", with_known_groups),
        ):
            counts = Counter()
            for split in range(SPLITS):
                counts.update(trial(ctx, sheets, sheet_of, split))
            report(name, case, counts)


if __name__ == "__main__":
    row("Set", "Case", "Precision", "Recall", "Splits")
    for name in sys.argv[1:] or ["papers"]:
        measure(name)
