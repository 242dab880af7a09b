"""Commands that make, move and tidy models."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from laidline.cli import options as o
from laidline.cli import output

app = typer.Typer()
models_app = typer.Typer(
    help="List, make, rename, delete, import and export models.", no_args_is_help=True
)
app.add_typer(models_app, name="models")

Name = Annotated[str, typer.Option(metavar="MODEL", help="The new model's name.")]
Groups = Annotated[str | None, typer.Option(metavar="FIELD", help="Learn from these known groups.")]


class Recipe(StrEnum):
    """The ways of training the network."""

    fast = "fast"
    paper = "paper"


def _summary(name: str, card: dict[str, Any]) -> dict[str, Any]:
    """Return a model's card as JSON, without its long lists."""
    short = {key: value for key, value in card.items() if key not in ("labelled", "curve")}
    return {"model": name, "name": name} | short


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
    settings = train.Settings(
        recipe=recipe.value,
        minutes=minutes,
        steps=steps,
        group_by=group_by,
        start_from=start_from,
        seed=seed,
    )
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
    from laidline.workflows.teach import quick_models

    ctx, chosen = o.opened(workspace, collection)
    with output.progress_bars() as progress:
        card = quick_models.adapt(ctx, chosen, name, progress)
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
    from laidline.workflows.measuring import first_fit
    from laidline.workflows.teach import quick_models

    ctx, chosen = o.opened(workspace, collection)
    parts = method or first_fit.DEFAULT_PARTS
    with output.progress_bars() as progress:
        card = quick_models.combine(ctx, chosen, name, parts, group_by=group_by, progress=progress)
    _report(name, card, as_json)


@models_app.command("import")
def import_model(
    file: Path, name: Name, workspace: o.WorkspaceDir = None, as_json: o.Json = False
) -> None:
    """Import the authors' Keras file, or an export of Laidline's."""
    from laidline.workflows.teach import models

    data = output.read_file(file, models.MAX_BYTES)
    card = models.import_model(o.context(workspace, create=True), name, file.name, data)
    _report(name, card, as_json)


@models_app.command("list")
def list_models(workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """List the workspace's models."""
    from laidline.workflows.teach import models

    every = [] if o.is_first_start(workspace) else models.every(o.context(workspace))
    if as_json:
        output.emit([_summary(model.name, dict(model.card)) for model in every])
    else:
        rows = [[model.name, model.kind, model.about] for model in every]
        output.table(["model", "kind", "about"], rows)


@models_app.command("rename")
def rename_model(
    model: str,
    name: Annotated[str, typer.Option(metavar="MODEL", help="Its new name.")],
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Rename a model. Defaults and saved examinations follow it."""
    from laidline.workflows.teach import models

    name = models.rename(o.context(workspace), model, name)
    if as_json:
        output.emit({"model": name})
    else:
        output.say(f"{model} is now called {name}.")


@models_app.command("delete")
def delete_model(model: str, workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """Move a model to the bin, from which the dashboard can restore it."""
    from laidline.workflows.teach import models

    models.delete(o.context(workspace), model)
    if as_json:
        output.emit({"model": model})
    else:
        output.say(f"{model} is in the bin.")


@models_app.command("export")
def export_model(
    model: str,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .safetensors file.")],
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Write a model to a file."""
    to = output.destination(out, suffixes=[".safetensors"], workspace=workspace)
    from laidline.workflows.teach import models

    output.write(to, models.export(o.context(workspace), model))
    if as_json:
        output.emit({"file": str(out)})
