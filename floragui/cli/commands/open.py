from pathlib import Path

import click

from floragui.cli.commands import OpenWindow


@click.command("open")
@click.argument("photos", required=False, type=click.Path(exists=True, path_type=Path))
@click.argument("class_file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("labels", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--labels", "labels_option", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.pass_obj
def command(
    open_window: OpenWindow,
    photos: Path | None,
    class_file: Path | None,
    labels: Path | None,
    labels_option: Path | None,
) -> None:
    """Open the window, with LabelImg's arguments. The word "open" may be left out."""
    open_window(photos, class_file, labels or labels_option)
