"""What the commands that give results share: their options, and tables as text."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from floragui.cli.options import labels_option, project_argument

if TYPE_CHECKING:
    from floragui.core.progress import Progress
    from floragui.reports.table import Table
    from floragui.workflows.results.count import Counts


def _pairs(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as MODEL_CLASS=YOUR_CLASS.")
    return {name.strip(): target.strip() for name, _, target in (pair.partition("=") for pair in pairs)}


class_map_option = click.option(
    "--map",
    "class_map",
    multiple=True,
    callback=_pairs,
    metavar="A=B",
    help="Take the model's class A as your class B. With no B, leave it out.",
)
table_option = click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE", help="Save as .csv or .xlsx."
)
LoadCounts = Callable[["Progress"], "Counts"]


def counting(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command PROJECT and the options that decide counts, as one function that makes the counts."""

    @project_argument
    @click.option("--model", metavar="M", help="Whose stored predictions to use. Default: the last used.")
    @click.option(
        "--area-m2", type=float, metavar="A", help="Area of each photo that has none in the layout."
    )
    @click.option(
        "--dates",
        type=click.Choice(["day-first", "month-first", "year-first"]),
        help="How to read a date in the layout such as 03/04/2024.",
    )
    @class_map_option
    @labels_option
    @wraps(command)
    def with_counts(folder: Path, labels: Path | None, **given: Any) -> None:
        from floragui.project.project import Project
        from floragui.workflows.results.count import CountOptions, count

        options = CountOptions(*map(given.pop, ("model", "area_m2", "dates", "class_map")))
        command(lambda progress: count(Project.open(folder, labels), options, progress), **given)

    return with_counts


def table_as_text(table: "Table") -> str:
    from rich.cells import cell_len

    padded = []
    for column in table.shown:
        cells = [column.title, *map(column.text, range(len(table)))]
        shown = {cell: cell if cell.isprintable() else ascii(cell)[1:-1] for cell in set(cells)}
        widths = {cell: len(text) if text.isascii() else cell_len(text) for cell, text in shown.items()}
        widest = max(widths.values())
        for cell, text in shown.items():
            gap = " " * (widest - widths[cell])
            shown[cell] = gap + text if column.style else text + gap
        padded.append([shown[cell] for cell in cells])
    lines = ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
    return "\n".join(filter(None, [*lines, table.caption]))
