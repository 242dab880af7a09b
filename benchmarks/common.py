"""What the benchmarks share: a scratch workspace, the real data, and the tests' helpers."""

import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from laidline.workflows.adding import request, write
from laidline.workflows.context import Context

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"
sys.path.append(str(ROOT / "tests"))


@contextmanager
def scratch(**collections):
    """A workspace in a temporary folder, with a collection for each folder given."""
    with tempfile.TemporaryDirectory() as folder:
        ctx = Context.open(Path(folder) / "workspace")
        for name, path in collections.items():
            write.add(ctx, name, request.from_paths(ctx, [path], None), request.Options())
        yield ctx


def timed(work, *arguments, **options):
    """The result, and the seconds that it took."""
    began = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - began


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
