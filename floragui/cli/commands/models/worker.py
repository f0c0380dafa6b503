import json
import sys
from pathlib import Path

import click

from floragui.cli.options import labels_option, project_argument
from floragui.core.errors import FloraError


@click.command("worker", hidden=True)
@project_argument
@labels_option
def command(folder: Path, labels: Path | None) -> None:
    """Keep a model loaded for the window: one JSON request a line in, events out."""
    from floragui.cli.progress import JsonLines, report_result
    from floragui.project.project import Project
    from floragui.workflows.detect import DetectOptions, detect

    project, progress = Project.open(folder, labels), JsonLines()
    for line in sys.stdin.buffer:
        options = DetectOptions(**json.loads(line))
        try:
            if not set(options.photos or ()) <= set(project.photos):
                project = Project.open(folder, labels)
            result = detect(project, options, progress)
            report_result(progress, result.problems)
        except (FloraError, OSError) as error:
            progress.event("error", message=str(error))
