import time
from pathlib import Path
from typing import Any

import click

from floragui.cli.options import (
    NumberRange,
    device_option,
    json_option,
    labels_option,
    progress_option,
    project_argument,
)
from floragui.workflows.training.options import ARCHITECTURES, DEFAULT_MINUTES, OPTIMISERS, TrainOptions


@click.command("train")
@project_argument
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), metavar="FILE")
@click.option(
    "--arch",
    "architecture",
    type=click.Choice(ARCHITECTURES, case_sensitive=False),
    help="Default: that of --from, else flora.",
)
@click.option("--from", "start_from", metavar="M", help="Fine-tune one of our models or a YOLOv5 .pt.")
@click.option(
    "--minutes",
    type=NumberRange(0, min_open=True),
    metavar="N",
    help=f"Fit the whole job into this time. Default: {DEFAULT_MINUTES}, unless --epochs is given.",
)
@click.option("--epochs", type=click.IntRange(1), metavar="N", help="Passes over the photos' area.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, metavar="N")
@click.option(
    "--optimiser", "--optimizer", type=click.Choice(OPTIMISERS), help="Default: muon for flora, else adamw."
)
@click.option(
    "--scale",
    type=NumberRange(0.01, 4),
    metavar="S",
    help="Network pixels per photo pixel. Default: chosen from the box sizes.",
)
@click.option(
    "--augment",
    type=NumberRange(0, 2),
    default=TrainOptions.augment,
    show_default=True,
    metavar="A",
    help="How much size, light and colour vary. More suits long runs and other cameras.",
)
@click.option("--from-scratch", is_flag=True, help="Start from random weights, and download nothing.")
@click.option("--restart", is_flag=True, help="Do not go on from a stopped run with the same options.")
@click.option("--licence", default="", metavar="TEXT", help="Terms and credit, stored in the model.")
@device_option
@labels_option
@json_option
@progress_option
def command(folder: Path, labels: Path | None, as_json: bool, progress_style: str, **chosen: Any) -> None:
    """Train a detector on the photos that a person has labelled or reviewed."""
    started = time.monotonic()
    from floragui.cli.output import finish
    from floragui.cli.progress import report_result, reporting
    from floragui.project.project import Project
    from floragui.workflows.training.train import train

    options = TrainOptions(**chosen)
    with reporting(progress_style) as progress:
        result = train(Project.open(folder, labels), options, progress, started)
    model = result.metadata
    summary = {
        "model": str(options.out),
        "finished": result.finished,
        "thresholds": model.thresholds,
        **model.scores,
    }
    if progress_style == "json":
        report_result(progress, result.problems, **summary)
        return
    text = (
        f"Wrote {options.out}: AP50 {model.scores['ap50']:.3f} and a count error of "
        f"{model.scores['count_mae']:.1f} a photo, on the {len(model.validated_on)} validation photos, "
        "which also chose its threshold."
    )
    if not result.finished:
        text += "\nIt was stopped early. Run the same command to go on."
    finish(summary if as_json else text, result.problems)
