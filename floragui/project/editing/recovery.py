"""Edits that could not be saved in the project wait in the user's own folder until they can be."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from floragui.core.errors import logged
from floragui.core.frame import Frame
from floragui.formats.files import write_atomically
from floragui.project.editing.document import stored_snapshot
from floragui.project.editing.review import Review
from floragui.project.editing.snapshot import Snapshot
from floragui.project.project import Project
from floragui.user_folders import data_folder


def keep_recovery_copy(project: Project, key: str, saved: Snapshot, unsaved: Snapshot) -> None:
    path = _path(project, key)
    path.parent.mkdir(parents=True, exist_ok=True)
    stored = {"photo": key, "saved": _to_json(saved), "unsaved": _to_json(unsaved)}
    write_atomically(path, json.dumps(stored).encode())


def drop_recovery_copy(project: Project, key: str) -> None:
    _path(project, key).unlink(missing_ok=True)


def recovery_copies(project: Project) -> dict[str, tuple[Snapshot, Snapshot]]:
    """For each photo, what was last saved and what should have been."""
    copies = {}
    for path in _folder(project).glob("*.json"):
        # A damaged copy must not keep the project from opening.
        with logged(f"The recovery copy {path} is left unused", OSError, ValueError, KeyError):
            stored = json.loads(path.read_bytes())
            copies[stored["photo"]] = (_from_json(stored["saved"]), _from_json(stored["unsaved"]))
    return copies


def _to_json(snapshot: Snapshot) -> dict[str, Any]:
    return {
        **Review.of(snapshot, snapshot.boxes).to_json(),
        "frame": snapshot.frame and snapshot.frame.corners,
        "flags": {
            "labelled": snapshot.labelled,
            "accepted": snapshot.accepted,
            "verified": snapshot.verified,
        },
    }


def _from_json(stored: dict[str, Any]) -> Snapshot:
    frame = Frame(stored["frame"]) if stored["frame"] else None
    return replace(stored_snapshot(None, Review.from_json(stored), frame), **stored["flags"])


def _folder(project: Project) -> Path:
    return data_folder() / "recovery" / _digest(f"{project.root}\n{project.labels_dir}")


def _path(project: Project, key: str) -> Path:
    return _folder(project) / f"{_digest(key)}.json"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:20]
