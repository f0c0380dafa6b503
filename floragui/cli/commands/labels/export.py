from pathlib import Path

import click

from floragui.cli.options import json_option, labels_option, no_boxes_option, project_argument


class _FormatChoice(click.Choice):
    """Loads the formats only when they are needed, which keeps `floragui --help` quick."""

    def __init__(self) -> None:
        self.case_sensitive = False

    @property
    def choices(self) -> list[str]:  # type: ignore[override]
        from floragui.formats.labels.registry import export_formats

        return [label_format.name for label_format in export_formats()]


@click.command("export")
@project_argument
@click.option("--format", "format_", type=_FormatChoice(), required=True)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    metavar="DIR",
    help="Where to write. No file there is replaced.",
)
@click.option("--with-photos", is_flag=True, help="Copy the photos too.")
@click.option("--quadrants", is_flag=True, help="Cut each photo and its boxes into four tiles.")
@click.option(
    "--split/--no-split",
    default=None,
    help="Sort into train and val, keeping a photo's tiles together. The default with --quadrants.",
)
@click.option("--dry-run", is_flag=True, help="Only say what would be written and what would be left out.")
@labels_option
@no_boxes_option
@json_option
def command(
    folder: Path,
    format_: str,
    out: Path,
    with_photos: bool,
    quadrants: bool,
    split: bool | None,
    dry_run: bool,
    labels: Path | None,
    no_boxes: str | None,
    as_json: bool,
) -> None:
    """Write the labels in another format."""
    from floragui.api.arguments import open_project
    from floragui.cli.output import finish
    from floragui.cli.progress import reporting
    from floragui.workflows.exchange.export import export
    from floragui.workflows.exchange.export_plan import ExportOptions, plan_export

    project = open_project(folder, labels, no_boxes)
    options = ExportOptions(format_, with_photos, quadrants, quadrants if split is None else split)
    with reporting() as progress:
        plan = plan_export(project, options, progress)
        for note in plan.notes:
            progress.event("note", message=note)
        result = None if dry_run else export(project, plan, out, progress)
    photos, boxes, problems = (
        (result.photos, result.boxes, result.problems) if result else (0, 0, plan.problems)
    )
    if as_json:
        finish({"out": str(out), "exported": photos, "boxes": boxes, "notes": plan.notes}, problems)
    if dry_run:
        finish(f"Photos that would be exported: {len(plan.photos):,}.", problems)
    finish(f"Wrote to {out}: {'tiles' if quadrants else 'photos'} {photos:,}, boxes {boxes:,}.", problems)
