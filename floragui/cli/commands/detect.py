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
from floragui.core.limits import MAX_NETWORK_SIDE


@click.command("detect")
@project_argument
@click.option("--model", metavar="M", help="A model's name or file. Default: the project's last, else tea.")
@click.option(
    "--min-score",
    type=NumberRange(0, 1),
    metavar="S",
    help="List boxes down to this score. Default: the model's threshold.",
)
@click.option("--tiles", default="auto", metavar="T", help="auto, quadrants, none, or a side in pixels.")
@click.option(
    "--size",
    type=click.IntRange(64, MAX_NETWORK_SIDE),
    metavar="N",
    help="Resize each tile to this side, in place of the model's own size and scale.",
)
@click.option("--exact", is_flag=True, help="Decode at full size and compute in fp32, as YOLOv5 does.")
@click.option("--photo", "photos", multiple=True, metavar="PATH", help="Only this photo. May be repeated.")
@device_option
@labels_option
@json_option
@progress_option
def command(
    folder: Path,
    labels: Path | None,
    photos: tuple[str, ...],
    as_json: bool,
    progress_style: str,
    **chosen: Any,
) -> None:
    """Pre-annotate photos. Stores predictions; never touches a label file."""
    from floragui.cli.output import finish, finish_with_boxes
    from floragui.cli.progress import report_result, reporting
    from floragui.project.project import Project
    from floragui.workflows.detect import DetectOptions, detect

    options = DetectOptions(photos=list(dict.fromkeys(photos)) or None, **chosen)
    with reporting(progress_style) as progress:
        result = detect(Project.open(folder, labels), options, progress)
    if progress_style == "json":
        report_result(progress, result.problems)
        return

    run = result.run
    threshold = run.info.thresholds if options.min_score is None else options.min_score
    found = ((key, boxes.above(threshold)) for key, boxes in run.each(options.photos))
    if as_json:
        facts = {"model": run.info.model, "threshold": threshold}
        finish_with_boxes(found, facts, result.problems, with_scores=True)
    counts = [len(boxes) for _, boxes in found]
    finish(
        f"{run.info.model} found {sum(counts):,} boxes on {len(counts):,} photos "
        f"({len(counts) - result.detected:,} were done already).",
        result.problems,
    )
