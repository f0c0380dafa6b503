from pathlib import Path
from typing import Any

import click

import floragui
from floragui.cli.options import (
    count_options,
    design_options,
    json_option,
    project_argument,
    reach_option,
    table_option,
)


@click.command("count")
@project_argument
@count_options
@design_options
@reach_option
@table_option
@json_option
def command(folder: Path, as_json: bool, **options: Any) -> None:
    """Counts per photo, and density per plot and treatment.

    A photo has a person's labels, or else stored predictions, or else no count.
    """
    from floragui.cli.output import finish_with_result, print_notes
    from floragui.cli.progress import reporting

    with reporting() as progress:
        result = floragui.count(folder, progress=progress, **options)
    print_notes(result.notes, result.written)
    finish_with_result(result, as_json)
