"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path

import click

project_argument = click.argument(
    "folder", metavar="PROJECT", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
labels_option = click.option(
    "--labels",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="A separate folder of label files.",
)
no_boxes_option = click.option(
    "--no-boxes",
    type=click.Choice(["zero", "unlabelled"]),
    help="What it means that a COCO file lists a photo without boxes. The project remembers it.",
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
table_option = click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE", help="Save as .csv or .xlsx."
)
reach_option = click.option(
    "--reach",
    multiple=True,
    metavar="[CLASS=]VALUE",
    help="Forecast when this density, such as 800, or share, such as 80%, is reached.",
)


def _as_class_map(
    _context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as MODEL_CLASS=YOUR_CLASS.")
    return {name: target for name, _, target in (pair.partition("=") for pair in pairs)}


class_map_option = click.option(
    "--map",
    multiple=True,
    callback=_as_class_map,
    metavar="A=B",
    help="Take the model's class A as your class B. With no B, leave it out.",
)


def count_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that decide counts, which `count`, `audit` and `report` share."""
    options = [
        click.option("--model", metavar="M", help="Whose stored predictions to use. Default: the last used."),
        click.option(
            "--area-m2", type=float, metavar="A", help="Area of each photo that has none in the layout."
        ),
        click.option(
            "--dates",
            type=click.Choice(["day-first", "month-first", "year-first"]),
            help="How to read a date in the layout such as 03/04/2024.",
        ),
        class_map_option,
        labels_option,
        no_boxes_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def design_options(command: Callable[..., None]) -> Callable[..., None]:
    """The roles of the layout's columns, for this run. Without them, those chosen in the window hold."""
    options = [
        click.option("--factors", metavar="A,B", help="The layout's columns that are treatments."),
        click.option("--whole-plot", metavar="A", help="The factor that was applied to whole plots."),
        click.option(
            "--blocks", metavar="C", help="Columns of blocks that are not recognised by their heading."
        ),
        click.option("--ignore", metavar="C,D", help="Columns that are no part of the design."),
        click.option("--control", metavar="NAME", help="The treatment to compare all others with."),
    ]
    for option in reversed(options):
        command = option(command)
    return command
