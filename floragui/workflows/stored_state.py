"""What is wrong with the files in `.floragui/`, and the one fix for all of it."""

from dataclasses import dataclass

from floragui.core.errors import Problem
from floragui.core.translation import translate
from floragui.formats.models.metadata import BadModel, read_metadata
from floragui.project.editing.editor import Editor
from floragui.project.labels import unfinished
from floragui.project.project import Project
from floragui.project.runs.store import current_run, runs, unreadable_runs
from floragui.workflows.models import project_models_folder


@dataclass(frozen=True)
class Damage:
    restorable: list[Problem]
    others: list[Problem]  # each says what to do
    mended: list[Problem]


def find_damage(project: Project, thorough: bool) -> Damage:
    """Unless `thorough`, the predictions are not read row by row."""
    state, counting = project.state, current_run(project)
    restorable = [Problem(key, error.reason) for key, error in unfinished.unsettled(project).items()]
    if loss := state.loss():
        restorable = [Problem(project.name_of(state.path), loss)]
    elif damage := state.damage():
        text = translate(
            "Check", "The file {damage}. Its current backup stands in for it, so nothing is lost."
        )
        restorable.append(Problem(project.name_of(state.path), text.format(damage=damage)))
    restorable += unreadable_runs(project).values()
    others: list[Problem] = []
    for run in runs(project):
        # A run that no longer counts may have been deleted to make room.
        if run.path.exists() or (counting and counting.id == run.id):
            others += filter(None, [run.verify() if thorough else run.problem])
    for path in sorted(project_models_folder(project).glob("*.safetensors")):
        try:
            read_metadata(path)
        except BadModel as error:
            others.append(Problem(project.name_of(path), str(error)))
    text = translate(
        "Check",
        "The project's state was damaged, and has been restored. You may delete this damaged file.",
    )
    return Damage(
        restorable, others, [Problem(project.name_of(path), text) for path in state.damaged_files_kept()]
    )


def restore(project: Project) -> list[Problem]:
    """Restores the state, drops unreadable runs and finishes a change to many photos. Returns what failed."""
    project.state.restore()
    for path in unreadable_runs(project):
        path.unlink()
    if not unfinished.marks(project):
        return []
    editor = Editor(project)
    editor.save()
    unfinished.unmark(project, unfinished.marks(project).keys() - editor.save_errors.keys())
    return [Problem(key, f"Not fixed. {error}") for key, error in editor.save_errors.items()]
