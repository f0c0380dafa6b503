from pathlib import Path
from typing import Any

import click

import floragui
from floragui.cli.options import count_options, json_option, project_argument


@click.command("audit")
@project_argument
@count_options
@click.option("--draw", is_flag=True, help="Shuffle the photos that are still to review.")
@click.option(
    "--within",
    type=click.Choice(["study", "date", "treatment", "plot"]),
    default="study",
    help="With --draw: give a row for each of these, on each date.",
)
@click.option("--date", metavar="YYYY-MM-DD", help="With --draw: only the photos of this date.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="With --draw: repeat a draw.")
@click.option(
    "--precision",
    type=float,
    default=5,
    metavar="PERCENT",
    help="Wanted half-width of the interval, in per cent of the mean. Default: 5.",
)
@json_option
def command(folder: Path, as_json: bool, **options: Any) -> None:
    """Which photos to review next, and how near the corrected counts are to a full review."""
    from floragui.cli.output import finish_with_result
    from floragui.cli.progress import reporting

    with reporting() as progress:
        result = floragui.audit(folder, progress=progress, **options)
    finish_with_result(result, as_json)
