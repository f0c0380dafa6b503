from pathlib import Path
from typing import Any

import click

import floragui
from floragui.cli.options import (
    device_option,
    json_option,
    labels_option,
    no_boxes_option,
    progress_option,
    project_argument,
)
from floragui.workflows.training.options import ARCHITECTURES, DEFAULT_MINUTES, OPTIMISERS, TrainOptions


@click.command("train")
@project_argument
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), metavar="FILE")
@click.option(
    "--arch",
    type=click.Choice(ARCHITECTURES, case_sensitive=False),
    help="A new network of this kind. Default: that of the starting model.",
)
@click.option(
    "--from",
    "from_",
    metavar="M",
    help="Fine-tune one of our models or a YOLOv5 .pt. Default: the bundled one that suits the photos.",
)
@click.option(
    "--minutes",
    type=float,
    metavar="N",
    help=f"Fit the whole job into this time. Default: {DEFAULT_MINUTES}, unless --epochs is given.",
)
@click.option("--epochs", type=int, metavar="N", help="Passes over the photos' area.")
@click.option("--seed", type=int, default=0, metavar="N")
@click.option(
    "--optimiser", "--optimizer", type=click.Choice(OPTIMISERS), help="Default: muon for flora, else adamw."
)
@click.option(
    "--scale",
    type=float,
    metavar="S",
    help="Network pixels per photo pixel, 0.01 to 4. Default: chosen from the box sizes.",
)
@click.option(
    "--augment",
    type=float,
    default=TrainOptions.augment,
    show_default=True,
    metavar="A",
    help="How much size, light and colour vary, 0 to 2. More suits long runs and other cameras.",
)
@click.option("--from-scratch", is_flag=True, help="Start from random weights, and download nothing.")
@click.option("--restart", is_flag=True, help="Do not go on from a stopped run with the same options.")
@click.option("--replace", is_flag=True, help="Replace a finished model that --out names.")
@click.option("--licence", default="", metavar="TEXT", help="Terms and credit, stored in the model.")
@device_option
@labels_option
@no_boxes_option
@json_option
@progress_option
def command(folder: Path, as_json: bool, progress_style: str, **options: Any) -> None:
    """Train a detector on the photos that a person has labelled or reviewed."""
    from floragui.cli.output import finish_with_result
    from floragui.cli.progress import reporting

    with reporting(progress_style) as progress:
        result = floragui.train(folder, progress=progress, **options)
    if progress_style == "json":
        progress.event("result", **result.as_json())
    else:
        finish_with_result(result, as_json)
