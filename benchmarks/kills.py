"""Kill an import, an edit, a training run or a backup at a random moment, fifty times.

After each, `check` must pass and every write that was confirmed must be there.

python benchmarks/kills.py [KILLS]
"""

import random
import subprocess
import sys
import time
import zipfile
from pathlib import Path

from common import add, paper, row, scratch
from laidline.workflows.admin import backups, health_check
from laidline.workflows.collections import edit
from laidline.workflows.collections.adding import request, write
from laidline.workflows.context import Context
from laidline.workflows.teach import models, train
from support import write_files

TASKS = ("import", "edit", "training", "backup")


def work(task, ctx, turn):
    """Goes on until killed. Prints a line for each write, once the workflow has returned."""
    folder = ctx.workspace.root.parent
    write.COMMIT_EVERY_S = 0.05
    if task in ("import", "training"):
        import torch.optim  # noqa: F401  (so that the kill falls in the work, not in its start)
    print("ready", flush=True)
    for number in range(1000):
        name = f"{turn}-{number}"
        if task == "import":
            files = {
                f"{name}-{n}.png": paper(n, 1000 * turn + number, (128, 128)) for n in range(3)
            }
            write.add(
                ctx,
                "papers",
                request.from_paths(ctx, [write_files(folder / name, files)], None),
                request.Options(),
            )
        elif task == "edit":
            edit.edit(ctx, "papers", ctx.listing("papers").records["0"], {name: "kept"})
        elif task == "training":
            train.train(ctx, "few", name, train.Settings(steps=1))
        else:
            backups.backup(ctx, folder / "backup.zip")
        print(name, flush=True)


def is_there(task, ctx, name):
    if task == "import":
        return all(f"{name}-{n}.png" in ctx.listing("papers").by_file for n in range(3))
    if task == "edit":
        return ctx.listing("papers").records["0"].fields[name] == "kept"
    if task == "training":
        return name in {model.name for model in models.every(ctx)}
    return zipfile.ZipFile(ctx.workspace.root.parent / "backup.zip").testzip() is None


def main(kills):
    rng = random.Random(0)
    confirmed = []
    with scratch() as ctx:
        first = write_files(
            ctx.workspace.root.parent / "first",
            {f"{n}.png": paper(n, 0, (128, 128)) for n in range(8)},
        )
        add(ctx, first)
        add(ctx, first, to="few")
        for turn in range(kills):
            task = TASKS[turn % len(TASKS)]
            with subprocess.Popen(
                [sys.executable, __file__, task, ctx.workspace.root, str(turn)],
                stdout=subprocess.PIPE,
                text=True,
            ) as child:
                assert child.stdout.readline() == "ready\n"
                time.sleep(rng.uniform(0.1, 3 if task == "training" else 1.2))
                assert child.poll() is None
                child.kill()
                confirmed += [(task, name) for name in child.stdout.read().split()]
            fresh = Context.open(ctx.workspace.root)
            found = health_check.check(fresh)
            assert not found.problems and not found.rebuilt, found
            assert all(is_there(task, fresh, name) for task, name in confirmed)
        backups.backup(ctx, ctx.workspace.root.parent / "backup.zip")
        assert not list(ctx.workspace.root.parent.rglob(".laidline-scratch-*"))
    row("Kills, each followed by a clean check", kills)
    row("Confirmed writes, all found", len(confirmed))


if len(sys.argv) == 4:
    work(sys.argv[1], Context.open(Path(sys.argv[2])), int(sys.argv[3]))
else:
    main(int(sys.argv[1]) if sys.argv[1:] else 50)
