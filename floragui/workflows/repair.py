"""Applies the fixes that a check offered, and takes them back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from floragui.core.errors import FloraError, Problem
from floragui.core.progress import SILENT, Progress
from floragui.project.labels.fixes import Answered, Applied, Fix, Rewritten, apply_fix
from floragui.project.labels.save import current_version
from floragui.project.project import Project
from floragui.workflows.check import CheckResult, Finding
from floragui.workflows.stored_state import restore


@dataclass
class Repair:
    applied: list[Applied] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    restored: int = 0  # files of the stored state, and photos of a half-done change

    @property
    def photos(self) -> list[str]:
        return [applied.key for applied in self.applied]

    @property
    def with_moved_work(self) -> list[str]:
        """The photos whose frame and review may have changed as well as their labels."""
        return [
            applied.key
            for applied in self.applied
            if isinstance(applied, Answered)
            or (isinstance(applied, Rewritten) and applied.record and applied.record.pose_is_guessed)
        ]


def repair(
    project: Project, result: CheckResult, findings: Sequence[Finding], fix: Fix, progress: Progress = SILENT
) -> Repair:
    """Apply `fix` for those of `findings` that offer it. When stopped, returns what was done so far."""
    project.require_lock()
    done = Repair()
    if fix is Fix.RESTORE:
        if restorable := sum(fix in finding.fixes for finding in findings):
            done.problems = restore(project)
            done.restored = max(restorable - len(done.problems), 0)
        return done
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
            version = labels.version if labels else _version_in_doubt(project, key, fix)
            if applied := apply_fix(project, key, fix, version, result.spellings):
                done.applied.append(applied)
        except (FloraError, OSError) as error:
            done.problems.append(Problem(file, f"Not fixed. {error}"))
    return done


def _version_in_doubt(project: Project, key: str, fix: Fix) -> str | None:
    """Labels drawn on another picture were withheld from the check, which so has no version of them."""
    return current_version(project, key) if fix is Fix.KEEP_BOXES else None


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
