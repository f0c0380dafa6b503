from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from floragui.cli.options import json_option, labels_option, project_argument
from floragui.core.errors import FloraError

if TYPE_CHECKING:
    from floragui.project.project import Project


@click.command("compare")
@project_argument
@click.argument("photos", nargs=-1)
@click.option(
    "--keep",
    type=click.Choice(["ours", "theirs"]),
    help="Choose this project's work or the imported work: on PHOTOS, or on all that await a choice.",
)
@labels_option
@json_option
def command(
    folder: Path, photos: tuple[str, ...], keep: str | None, labels: Path | None, as_json: bool
) -> None:
    """Who reviewed the photos, how well they agree, and whose work counts where two differ."""
    from floragui.cli.output import finish
    from floragui.core.text import listed
    from floragui.project.editing.comparisons import all_comparisons, awaiting_a_choice
    from floragui.project.editing.review import reviewers
    from floragui.project.project import Project
    from floragui.reports.evaluation.people_tables import agreement_table, reviewers_table
    from floragui.workflows.exchange.agreement import agreements

    if photos and not keep:
        raise click.UsageError("Say whose work to keep on these photos, with --keep.")
    with closing(Project.open(folder, labels)) as project:
        chosen = _choose(project, photos, keep == "theirs") if keep else []
        names, waiting = reviewers(project), awaiting_a_choice(project)
        table = agreement_table(
            agreements(each for group in all_comparisons(project).values() for each in group)
        )
    if as_json:
        finish({"reviewers": names, "agreement": table.as_records(), "chosen": chosen, "to_choose": waiting})
    parts = [each.as_text() for each in (reviewers_table(names), table) if len(each)]
    if not len(table):
        parts.append("No photo has been labelled by two people independently.")
    if keep:
        parts.append(f"Photos chosen: {len(chosen):,}.")
    if waiting:
        parts.append(f"Photos that await a choice: {len(waiting):,} ({listed(waiting)}).")
    finish("\n\n".join(parts))


def _choose(project: "Project", photos: tuple[str, ...], take_theirs: bool) -> list[str]:
    from floragui.project.discovery.photo_names import find_photos
    from floragui.project.editing.editor import Editor
    from floragui.workflows.exchange.choose import choices, choose

    project.require_lock()
    editor = Editor(project)
    offered = choices(editor)
    fits = find_photos(photos, list(dict.fromkeys(choice.key for choice in offered)))
    if unclear := [name for name in photos if len(fits[name]) != 1]:
        raise FloraError(f"{unclear[0]} does not name one photo on which two people's work differs.")
    named = {keys[0] for keys in fits.values()}
    wanted = [each for each in offered if (each.key in named if photos else each.comparison.is_open)]
    return choose(editor, wanted, take_theirs)
