from pathlib import Path

import click


@click.command("curves")
@click.argument("model", metavar="M")
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A figure (.pdf, .svg, .png) or a table (.csv, .xlsx).",
)
def command(model: str, out: Path) -> None:
    """Save a model's training curves: each loss, precision, recall and AP, by epoch."""
    from floragui.formats.models.metadata import read_metadata
    from floragui.reports.training_curves import save_training_curves
    from floragui.workflows.models import model_path

    path = model_path(None, model)
    rows = read_metadata(path).curves if path.suffix.lower() == ".safetensors" else ()
    save_training_curves(rows, path.name, out)
    click.echo(f"Wrote {out}")
