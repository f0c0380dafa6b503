from contextlib import closing
from pathlib import Path

import click

from floragui.cli.options import json_option, labels_option, no_boxes_option, project_argument


@click.command("import")
@project_argument
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--replace", is_flag=True, help="Also replace existing labels, keeping them as an earlier version."
)
@click.option("--scale", is_flag=True, help="Stretch boxes that were drawn on a picture of another size.")
@click.option("--reviewer", default="", metavar="NAME", help="Who did the work that carries no name.")
@click.option("--dry-run", is_flag=True, help="Only say what would be imported and what would be left out.")
@labels_option
@no_boxes_option
@json_option
def command(
    folder: Path,
    source: Path,
    replace: bool,
    scale: bool,
    reviewer: str,
    dry_run: bool,
    labels: Path | None,
    no_boxes: str | None,
    as_json: bool,
) -> None:
    """Bring in a colleague's project, a COCO or CreateML file, or a folder of VOC, YOLO or LabelMe files."""
    from floragui.cli.output import finish
    from floragui.cli.progress import reporting
    from floragui.project.project import Project
    from floragui.reports.evaluation.people_tables import agreement_table
    from floragui.workflows.exchange.agreement import agreements
    from floragui.workflows.exchange.import_labels import (
        ImportOptions,
        ImportResult,
        import_labels,
        plan_import,
    )

    with closing(Project.open(folder, labels)) as project, reporting() as progress:
        in_place = project.listed_without_boxes().values()
        if no_boxes and not dry_run:
            project.say_no_boxes_means(
                no_boxes, [c for c in in_place if c.path.is_relative_to(source.resolve())]
            )
        plan = plan_import(project, ImportOptions(source, replace, scale, no_boxes, reviewer), progress)
        for note in plan.notes:
            progress.event("note", message=note)
        result = ImportResult([], plan.problems) if dry_run else import_labels(project, plan, progress)
    agreement = agreement_table(agreements(plan.comparisons.values()))
    if as_json:
        summary = {"imported": result.photos, "to_choose": plan.to_choose, "notes": plan.notes}
        finish({**summary, "agreement": agreement.as_records()}, result.problems)
    lines = [agreement.as_text()] if len(agreement) else []
    lines.append(f"Photos with work to import: {len(plan.photos):,}. Imported: {len(result.photos):,}.")
    if plan.to_choose and not dry_run:
        lines.append("Choose in the window, under File → Compare people's labels, or with floragui compare.")
    finish("\n".join(lines), result.problems)
