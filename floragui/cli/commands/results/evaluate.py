from pathlib import Path
from typing import Any

import click

import floragui
from floragui.cli.options import (
    class_map_option,
    json_option,
    labels_option,
    no_boxes_option,
    project_argument,
    table_option,
)


@click.command("evaluate")
@project_argument
@click.option("--model", multiple=True, metavar="M", help="Repeat it to compare models.")
@click.option("--split", metavar="NAME", help="Only the photos of this split, such as val or test.")
@click.option("--include-trained", is_flag=True, help="Also score photos that a model was trained on.")
@click.option("--min-score", type=float, metavar="S", help="In place of each model's threshold.")
@class_map_option
@table_option
@labels_option
@no_boxes_option
@json_option
def command(folder: Path, as_json: bool, **options: Any) -> None:
    """Score models against people's labels. A model is first run where it has no predictions."""
    from floragui.cli.output import finish_with_result, print_notes
    from floragui.cli.progress import reporting

    with reporting() as progress:
        result = floragui.evaluate(folder, progress=progress, **options)
    print_notes(result.notes, result.written)
    finish_with_result(result, as_json)
