"""A project's runs, and which of them counts.

A run's file holds only what the model can make again. Which run was chosen, and at what thresholds, is in the
project's state. So a lost file gives no counts and a cause, where an older run's counts would go unnoticed.
"""

import re
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from floragui.core.errors import FloraError, Problem, logged
from floragui.project.project import Project
from floragui.project.runs.run import MODEL_MADE, THRESHOLDS, Run, RunInfo, damage_problem, described
from floragui.project.runs.run_file import RunFile
from floragui.project.storage.database import DamagedDatabase

_CHOSEN = "chosen run"  # a kind of the project's state, by run
_NO_MODEL = ("runs", "no model")


def open_run(project: Project, info: RunInfo, model_made_at: float | None = None) -> Run:
    """Starts or continues a run. That moves no count: only `choose_run` does.

    Classes that were renamed before `model_made_at`, by default now, are not renamed in this model.
    """
    run, known = Run(project, info), _Stored(project)
    is_known = any(other.model_hash == info.model_hash for other in known.infos.values())
    if not is_known and not run.model_made_at:
        project.state.put(MODEL_MADE, info.model_hash, model_made_at or time.time())
    if run.id in known.chosen_at or run.id in known.unreadable:
        run.mend()
    run.note(info=info.to_json(), opened_at=time.time())
    if run.id in known.unreadable and known.in_doubt:
        choose_run(project, run)  # Or mending it would let an older run count.
    return run


def choose_run(project: Project, run: Run) -> None:
    """Makes it the run that counts."""
    latest = max(_Stored(project).chosen_at.values(), default=0)
    # A clock that is coarse or was set back must not change the order.
    now = max(time.time(), latest + 1)
    project.state.change({(_CHOSEN, run.id): {"at": now, "info": run.info.to_json()}, _NO_MODEL: None})
    if not run.problem:
        run.note(used_at=now)  # For a state that has to be restored from before this choice.


def choose_no_run(project: Project) -> None:
    """From now on only people's labels count. The runs stay, and any can be chosen again."""
    project.state.put(*_NO_MODEL, True)


def rename_runs(project: Project, old_ref: str, model: str, model_ref: str) -> None:
    """For a model whose file has a new name."""
    known = _Stored(project)
    for run_id, old in known.infos.items():
        if old.model_ref == old_ref:
            run = Run(project, replace(old, model=model, model_ref=model_ref))
            if run_id in known.chosen_at:
                project.state.put(
                    _CHOSEN, run_id, {"at": known.chosen_at[run_id], "info": run.info.to_json()}
                )
            if not run.problem:
                run.note(info=run.info.to_json())


def finish_run(project: Project, run: Run) -> None:
    """For a run that has been over every photo."""
    run.note(damage=None)
    choose_run(project, run)


def is_undecided(project: Project) -> bool:
    """Whether no run has ever counted here, so that the first may as soon as it has a photo."""
    known = _Stored(project)
    return not (known.chosen_at or known.in_doubt)


def runs(project: Project) -> list[Run]:
    """The one that counts first, then those that once did, and then those that were only tried."""
    known = _Stored(project)
    return [Run(project, known.infos[run_id]) for run_id in known.order]


def current_run(project: Project) -> Run | None:
    """The run that counts, even if its file is damaged."""
    known = _Stored(project)
    if not known.chosen_at or project.state.get(*_NO_MODEL):
        return None
    return Run(project, known.infos[known.order[0]])


def unreadable_runs(project: Project) -> dict[Path, Problem]:
    """The files of which not even the model is known."""
    known = _Stored(project)
    return {
        file.path: damage_problem(project, file, damage, None)
        for run_id, (file, damage) in known.unreadable.items()
        if run_id not in known.infos
    }


class _Stored:
    """What the state and the files say of the project's runs, by id."""

    def __init__(self, project: Project) -> None:
        chosen = project.state.all(_CHOSEN)
        self.infos = {run_id: RunInfo.from_json(entry["info"]) for run_id, entry in chosen.items()}
        self.chosen_at: dict[str, float] = {run_id: entry["at"] for run_id, entry in chosen.items()}
        self.unreadable: dict[str, tuple[RunFile, str]] = {}
        self._facts: dict[str, dict[str, Any]] = {}
        for path in (project.state_dir / "runs").glob("*.sqlite"):
            if re.fullmatch("[0-9a-f]{12}", path.stem):  # Not a sync client's conflicted copy.
                self._read(RunFile(path))
        # In format 1 a run's own file said when it was chosen, so a damaged one may be the one that counted.
        self.in_doubt = bool(self.unreadable and not chosen)
        if not self.in_doubt:
            self._take_over_choices(project)

    @property
    def order(self) -> list[str]:
        def rank(run_id: str) -> tuple[float, float]:
            return self.chosen_at.get(run_id, 0), self._facts.get(run_id, {}).get("opened_at", 0)

        return sorted((run_id for run_id in self.infos if any(rank(run_id))), key=rank, reverse=True)

    def _read(self, file: RunFile) -> None:
        try:
            self.infos[file.path.stem], self._facts[file.path.stem] = described(file)
        except DamagedDatabase as error:
            self.unreadable[file.path.stem] = file, error.reason

    def _take_over_choices(self, project: Project) -> None:
        """Those that only the runs' own files know of: made in format 1, or after a restored backup."""
        used = {run_id: facts["used_at"] for run_id, facts in self._facts.items() if "used_at" in facts}
        entries: dict[tuple[str, str], Any] = {}
        decided = project.state.all(THRESHOLDS) if used else {}
        for run_id in sorted(used.keys() - self.chosen_at.keys(), key=used.__getitem__):
            info, self.chosen_at[run_id] = self.infos[run_id], used[run_id]
            entries[_CHOSEN, run_id] = {"at": used[run_id], "info": info.to_json()}
            if info.model_hash not in decided:
                entries[THRESHOLDS, info.model_hash] = self._facts[run_id].get("thresholds")
        if entries and not project.read_only:
            with logged("The choice of run stays in the runs' own files", FloraError):
                project.state.change(entries)
