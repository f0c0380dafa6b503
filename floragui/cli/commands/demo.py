import subprocess
import sys
from pathlib import Path

import click

from floragui.cli.commands import OpenWindow
from floragui.cli.options import progress_option
from floragui.user_folders import data_folder


@click.command("demo")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--no-window", is_flag=True, help="Only draw and pre-annotate the trial.")
@progress_option
@click.pass_obj
def command(open_window: OpenWindow, folder: Path | None, no_window: bool, progress_style: str) -> None:
    """Draw a small trial, pre-annotate it and open it. DIR must be new, empty or an earlier demo."""
    folder = (folder or data_folder() / "Drawn demo trial").absolute()
    if no_window:
        _prepare(folder, progress_style)
        return
    # In a process of its own, which keeps torch and its memory out of the window's.
    status = subprocess.call([sys.executable, "-m", "floragui", "demo", str(folder), "--no-window"])
    if status not in (0, 1):
        sys.exit(2)
    open_window(folder, None, None)


def _prepare(folder: Path, progress_style: str) -> None:
    from floragui.cli.output import finish
    from floragui.cli.progress import reporting
    from floragui.workflows.demo.prepare import prepare_demo

    with reporting(progress_style) as progress:
        result = prepare_demo(folder, progress)
    if progress_style == "json":
        progress.event("result", folder=str(folder))
    else:
        finish(f"The drawn demo trial is ready in {folder}", result.problems)
