from pathlib import Path
from typing import Any

import click

import floragui
from floragui.cli.options import device_option, json_option, labels_option, progress_option, project_argument


@click.command("detect")
@project_argument
@click.option("--model", metavar="M", help="A model's name or file. Default: the project's last, else tea.")
@click.option(
    "--min-score",
    type=float,
    metavar="S",
    help="List boxes down to this score. Default: the model's threshold.",
)
@click.option("--tiles", default="auto", metavar="T", help="auto, quadrants, none, or a side in pixels.")
@click.option(
    "--size",
    type=int,
    metavar="N",
    help="Resize each tile to this side, in place of the model's own size and scale.",
)
@click.option("--exact", is_flag=True, help="Decode at full size and compute in fp32, as YOLOv5 does.")
@click.option("--photo", multiple=True, metavar="PATH", help="Only this photo. May be repeated.")
@device_option
@labels_option
@json_option
@progress_option
def command(folder: Path, photo: tuple[str, ...], as_json: bool, progress_style: str, **options: Any) -> None:
    """Pre-annotate photos. Stores predictions; never touches a label file."""
    from floragui.cli.output import finish_with_result
    from floragui.cli.progress import report_result, reporting

    with reporting(progress_style) as progress:
        result = floragui.detect(folder, photo=photo or None, progress=progress, **options)
    if progress_style == "json":
        report_result(progress, result.problems)
    else:
        finish_with_result(result, as_json)
