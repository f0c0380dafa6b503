"""The training that was last started in a project, so that it can go on after a stop."""

from pathlib import Path

from floragui.project.project import Project
from floragui.workflows.models import new_model_path
from floragui.workflows.training.options import resume_file

_KEY = ("training", "last")


def remember_training(project: Project, out: Path, arguments: list[str]) -> None:
    project.state.put(*_KEY, {"file": out.name, "arguments": arguments})


def stopped_training(project: Project) -> tuple[Path, list[str]] | None:
    """Its model file and command-line arguments, if it left a checkpoint."""
    last = project.state.get(*_KEY)
    if not last:
        return None
    out = new_model_path(project).with_name(Path(last["file"]).name)
    return (out, last["arguments"]) if resume_file(out).exists() else None
