"""Many sheets against many, by the rule that a search applies to one."""

import numpy as np

from laidline.analysis.sheets import Layout, root_mean_square
from laidline.domain.arrays import Floats


def between_sheets(distances: Floats, rows: Layout, columns: Layout) -> Floats:
    """Reduce the distances between samples to (row sheets, column sheets).

    Each row is what a search gives for that sheet as the query: the root mean square over its
    places in each view, and then over the views. It is NaN where two share no view. The
    samples of a row sheet must lie together.
    """
    views = np.unique(rows.views).tolist()
    by_view = np.full((rows.count, len(views), columns.count), np.nan)
    for number, view in enumerate(views):
        in_view = np.flatnonzero(rows.views == view)
        closest = columns.nearest(distances[in_view], view)
        sheets, starts, places = np.unique(
            rows.sheets[in_view], return_index=True, return_counts=True
        )
        by_view[sheets, number] = np.sqrt(np.add.reduceat(closest**2, starts) / places[:, None])
    return root_mean_square(by_view)
