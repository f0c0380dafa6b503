"""Applies the fixes that a check offered, and takes them back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from floragui.core.errors import FloraError, Problem
from floragui.core.progress import SILENT, Progress
from floragui.project.labels.fixes import Applied, Fix, apply_fix
from floragui.project.project import Project
from floragui.workflows.check import CheckResult, Finding


@dataclass
class Repair:
    applied: list[Applied] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def photos(self) -> list[str]:
        return [applied.key for applied in self.applied]


def repair(
    project: Project, result: CheckResult, findings: Sequence[Finding], fix: Fix, progress: Progress = SILENT
) -> Repair:
    """Apply `fix` for those of `findings` that offer it. When stopped, returns what was done so far."""
    project.require_lock()
    done = Repair()
    offered = [
        (finding.photo, finding.problem.file)
        for finding in findings
        if finding.photo and fix in finding.fixes
    ]
    for count, (key, file) in enumerate(offered):
        progress.show(count, len(offered))
        if progress.cancelled:
            break
        labels = result.photos.get(key)
        try:
            if applied := apply_fix(project, key, fix, labels.version if labels else None, result.spellings):
                done.applied.append(applied)
        except (FloraError, OSError) as error:
            done.problems.append(Problem(file, f"Not fixed. {error}"))
    return done


def undo_repair(project: Project, done: Repair, progress: Progress = SILENT) -> Repair:
    """Returns what was taken back. A file that has been edited since its fix is left as it is."""
    project.require_lock()
    undone = Repair()
    for count, applied in enumerate(done.applied):
        progress.show(count, len(done.applied))
        try:
            applied.undo(project)
            undone.applied.append(applied)
        except (FloraError, OSError) as error:
            undone.problems.append(Problem(applied.key, f"Not undone. {error}"))
    return undone
