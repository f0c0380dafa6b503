"""Arguments and options that several commands share."""

import math
from pathlib import Path
from typing import Any

import click


class NumberRange(click.FloatRange):
    """click's own range lets "nan" through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


project_argument = click.argument(
    "folder", metavar="PROJECT", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
labels_option = click.option(
    "--labels",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="A separate folder of label files.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
progress_option = click.option(
    "--progress",
    "progress_style",
    type=click.Choice(["bar", "json"]),
    default="bar",
    help="json prints one event a line, and stops when standard input says so or closes.",
)
device_option = click.option("--device", default="auto", metavar="D", help="auto, cpu, cuda[:N] or mps.")
