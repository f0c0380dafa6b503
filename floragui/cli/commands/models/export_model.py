from pathlib import Path

import click


@click.command("export-model")
@click.argument("model", metavar="M")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.onnx")
def command(model: str, out: Path) -> None:
    """Write a model as ONNX, with free batch and image size."""
    from floragui.workflows.training.architectures import export_model

    export_model(model, out)
    click.echo(f"Wrote {out}")
