from pathlib import Path

import click

from floragui.cli.options import json_option
from floragui.cli.results import LoadCounts, counting

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command("report")
@counting
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.html")
@click.option("--charts", type=_FOLDER, metavar="DIR", help="Also save each figure here as SVG.")
@click.option(
    "--photos", type=_FOLDER, metavar="DIR", help="Also save the photos here, with their boxes drawn."
)
@json_option
def command(
    load_counts: LoadCounts, out: Path, charts: Path | None, photos: Path | None, as_json: bool
) -> None:
    """One self-contained page of the study, with a methods paragraph."""
    from floragui.cli.output import finish
    from floragui.cli.progress import reporting
    from floragui.reports.html_report import check_report_path, write_report
    from floragui.reports.marked_photos import draw_boxes

    check_report_path(out)
    with reporting() as progress:
        counts = load_counts(progress)
        _, problems = draw_boxes(counts, photos, progress=progress) if photos else (0, [])
        write_report(counts, out, charts, progress)
    finish({"report": str(out)} if as_json else f"Wrote {out}", [*counts.problems, *problems])
