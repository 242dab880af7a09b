"""Commands that make and move models."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from laidline.cli import options as o
from laidline.cli import output

app = typer.Typer()
models_app = typer.Typer(help="List, make, import and export models.", no_args_is_help=True)
app.add_typer(models_app, name="models")

Name = Annotated[str, typer.Option(metavar="MODEL", help="The new model's name.")]
Groups = Annotated[str | None, typer.Option(metavar="FIELD", help="Learn from these known groups.")]


class Recipe(StrEnum):
    fast = "fast"
    paper = "paper"


def _summary(name: str, card: dict[str, Any]) -> dict[str, Any]:
    return {"model": name, "name": name} | {
        k: v for k, v in card.items() if k not in ("labelled", "curve")
    }


def _report(name: str, card: dict[str, Any], as_json: bool) -> None:
    if as_json:
        output.emit(_summary(name, card))
    else:
        output.say(f"{name}: {card['about']} Use it with -m.")


@app.command()
def train(
    name: Name,
    recipe: Recipe = Recipe.fast,
    minutes: Annotated[
        float | None, typer.Option(min=0.001, metavar="N", help="A time budget.")
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Repeats a run exactly.")
    ] = None,
    group_by: Groups = None,
    start_from: Annotated[
        str | None, typer.Option("--from", metavar="MODEL", help="Else from nothing.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, metavar="N")] = 0,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Train the triplet network on a collection. Run it again to resume."""
    from laidline.workflows.teach import train

    ctx, chosen = o.opened(workspace, collection)
    settings = train.Settings(recipe.value, minutes, steps, group_by, start_from, seed)
    with output.progress_bars() as progress:
        card = train.train(ctx, chosen, name, settings, progress)
    output.warn(
        f"{card['steps']:,} steps ({card['stopped']}); validation MRR {card['validation_mrr']:.3f}."
    )
    _report(name, card, as_json)


@models_app.command()
def adapt(
    name: Name,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Refit relief's whitening to a collection, in seconds."""
    from laidline.workflows.teach import fitting

    with output.progress_bars() as progress:
        card = fitting.adapt(*o.opened(workspace, collection), name, progress)
    _report(name, card, as_json)


@models_app.command()
def combine(
    name: Name,
    method: o.MethodNames = None,
    group_by: Groups = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Combine methods: relief and cnn, unless others are named."""
    from laidline.workflows.measuring import self_fitting
    from laidline.workflows.teach import fitting

    with output.progress_bars() as progress:
        card = fitting.combine(
            *o.opened(workspace, collection),
            name,
            method or self_fitting.DEFAULT_PARTS,
            group_by,
            progress,
        )
    _report(name, card, as_json)


@models_app.command("import")
def import_model(
    file: Path, name: Name, workspace: o.WorkspaceDir = None, as_json: o.Json = False
) -> None:
    """Import the authors' Keras file, or an export of Laidline's."""
    from laidline.workflows.teach import models

    data = output.read_file(file, models.MAX_BYTES)
    _report(name, models.import_model(o.context(workspace), name, file.name, data), as_json)


@models_app.command("list")
def list_models(workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """List the workspace's models."""
    from laidline.workflows.teach import models

    every = models.every(o.context(workspace))
    if as_json:
        return output.emit([_summary(model.name, dict(model.card)) for model in every])
    return output.table(["model", "kind", "about"], ([m.name, m.kind, m.about] for m in every))


@models_app.command("export")
def export_model(
    model: str,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .safetensors file.")],
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Write a model to a file."""
    from laidline.workflows.teach import models

    output.write_file(out, models.export(o.context(workspace), model))
    if as_json:
        output.emit({"file": str(out)})
