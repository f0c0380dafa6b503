from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from floragui.cli.options import json_option, labels_option, no_boxes_option, project_argument
from floragui.core.errors import problem_lines

if TYPE_CHECKING:
    from floragui.workflows.check import CheckResult

# The values of project.labels.fixes.Fix, which `--help` would be slow to import.
FIXES = (
    "tidy",
    "scale",
    "turn-right",
    "turn-left",
    "turn-half",
    "mirror",
    "keep-boxes",
    "respell",
    "drop-repeats",
    "drop-entries",
    "set-aside",
    "same-photo",
    "other-photo",
    "restore",
)


@click.command("check")
@project_argument
@click.option("--quick", is_flag=True, help="Skip decoding most photos that end as their format should.")
@click.option(
    "--fix",
    "fixes",
    type=click.Choice(FIXES),
    multiple=True,
    help="Apply this fix wherever it is offered. Each file is kept as an earlier version. May be repeated.",
)
@labels_option
@no_boxes_option
@json_option
def command(
    folder: Path,
    quick: bool,
    fixes: tuple[str, ...],
    labels: Path | None,
    no_boxes: str | None,
    as_json: bool,
) -> None:
    """Read every photo and label file, and list the problems."""
    from floragui.api.arguments import open_project
    from floragui.api.result import json_object_with_boxes
    from floragui.cli.output import finish, finish_with_json
    from floragui.cli.progress import reporting
    from floragui.project.labels.fixes import Fix
    from floragui.workflows.check import check
    from floragui.workflows.repair import repair

    failed = []
    with closing(open_project(folder, labels, no_boxes)) as project, reporting() as progress:
        result = check(project, not quick, progress)
        for fix in fixes:
            done = repair(project, result, result.findings, Fix(fix), progress)
            progress.event("fixed", message=f"Files changed by {fix}: {len(done.applied) + done.restored:,}.")
            failed += done.problems
            result = check(project, not quick, progress)
    problems = result.problems + failed
    if as_json:
        photos = ((key, labels.boxes if labels else None) for key, labels in result.photos.items())
        finish_with_json(json_object_with_boxes(photos, _figures(result), problems), problems)
    finish(_summary(result), problems)


def _figures(result: "CheckResult") -> dict[str, object]:
    return {
        "classes": [
            {
                "label": figures.name,
                "boxes": figures.boxes,
                "photos": figures.photos,
                "splits": figures.by_split,
                "side_px": {
                    name: figures.side_at(share)
                    for name, share in (("p5", 0.05), ("median", 0.5), ("p95", 0.95))
                },
            }
            for figures in result.classes
        ],
        "duplicates": [asdict(group) for group in result.duplicates],
        "notices": [asdict(notice) for notice in result.notices],
    }


def _summary(result: "CheckResult") -> str:
    lines = [
        f"Photos: {len(result.photos):,} (labelled: {result.labelled:,})",
        f"Boxes: {result.boxes:,}",
        *(
            f"  {each.name}: {each.boxes:,} (photos: {each.photos:,}; median side: {each.side_at(0.5)} px)"
            for each in result.classes
        ),
    ]
    if copies := sum(len(group.photos) - 1 for group in result.duplicates if group.identical):
        lines.append(f"Photos that are copies of another: {copies:,}")
    lines += [f"Notice: {line}" for line in problem_lines(result.notices)]
    lines.append(f"Problems: {len(result.problems):,}")
    if offered := dict.fromkeys(fix for finding in result.findings for fix in finding.fixes):
        lines.append(f"Fixes on offer, with --fix or on the window's Check page: {', '.join(offered)}")
    return "\n".join(lines)
