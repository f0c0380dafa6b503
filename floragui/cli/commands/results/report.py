from pathlib import Path
from typing import Any

import click

import floragui
from floragui.cli.options import count_options, design_options, json_option, project_argument, reach_option

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command("report")
@project_argument
@count_options
@design_options
@reach_option
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.html")
@click.option("--charts", type=_FOLDER, metavar="DIR", help="Also save each figure here, as PDF and SVG.")
@click.option(
    "--photos", type=_FOLDER, metavar="DIR", help="Also save the photos here, with their boxes drawn."
)
@json_option
def command(folder: Path, as_json: bool, **options: Any) -> None:
    """One self-contained page of the study: findings, figures, tables and methods."""
    from floragui.cli.output import finish_with_result
    from floragui.cli.progress import reporting

    with reporting() as progress:
        result = floragui.report(folder, progress=progress, **options)
    finish_with_result(result, as_json)
