from pathlib import Path

import click

from floragui.cli.options import json_option


@click.command("models")
@click.argument(
    "folder",
    metavar="[PROJECT]",
    required=False,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@json_option
def command(folder: Path | None, as_json: bool) -> None:
    """List the architectures and the models at hand."""
    from floragui.cli.output import finish
    from floragui.project.project import Project
    from floragui.workflows.models import models_at_hand
    from floragui.workflows.training.architectures import architecture_sizes

    entries = models_at_hand(Project.open(folder) if folder else None)
    sizes = architecture_sizes()
    if as_json:
        models = [
            {
                "name": entry.name,
                "architecture": entry.architecture,
                "labels": entry.classes,
                "thresholds": entry.metadata.thresholds,
                "parameters": entry.metadata.parameters,
                "gflops": entry.metadata.gflops,
                "scores": entry.metadata.scores,
            }
            for entry in entries
        ]
        finish(
            {"architectures": [{"name": name, "parameters": sizes[name]} for name in sizes], "models": models}
        )
    lines = [f"{'Architecture':<18}{'Parameters':>12}"]
    lines += [f"{name:<18}{size:>12,}" for name, size in sizes.items()]
    lines += ["", f"{'Model':<18}{'Architecture':<18}Classes"]
    lines += [f"{entry.name:<17} {entry.architecture:<17} {', '.join(entry.classes)}" for entry in entries]
    finish("\n".join(lines))
