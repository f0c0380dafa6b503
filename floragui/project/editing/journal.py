"""An edit of many photos is written down whole before any of them is saved, so that it can be finished."""

import gzip
import json
import zlib
from collections.abc import Collection, Mapping

from floragui.core.errors import logged
from floragui.formats.files import write_atomically
from floragui.project.editing.recovery import UNREADABLE, UnsavedEdit
from floragui.project.labels import unfinished
from floragui.project.labels.classes import ClassList
from floragui.project.project import Project


class Journal:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._path = project.state_dir / "unfinished-edit.jsonl.gz"
        self.unwritten: set[str] = set()  # photos of such an edit, none of which may be saved yet
        self._marked: set[str] = set()

    def write(self, unsaved: Mapping[str, UnsavedEdit], classes: ClassList) -> None:
        """The photos are marked and the classes renamed in one step. Until then, nothing has changed."""
        self._project.require_writable()
        edits = {key: edit for key, edit in unsaved.items() if key in self.unwritten or key in self._marked}
        lines = (json.dumps([key, edit.to_json()]).encode() + b"\n" for key, edit in edits.items())
        write_atomically(self._path, gzip.compress(b"".join(lines), compresslevel=1))
        self._project.state.change({(unfinished.KIND, key): {"edit": key} for key in edits} | classes.entries)
        self._marked |= edits.keys()
        self.unwritten = set()

    def keep_only(self, unsaved: Collection[str]) -> None:
        """Takes the mark off the other photos, and removes the journal with the last."""
        if done := self._marked.difference(unsaved):
            unfinished.unmark(self._project, done)
            self._marked -= done
            if not self._marked:
                with logged("The journal was not removed", OSError):
                    self._path.unlink()

    def left_to_do(self) -> dict[str, UnsavedEdit]:
        """Nothing if the journal is damaged. Its photos then stay marked, until a person accepts them."""
        key_of = {
            mark["edit"]: key for key, mark in unfinished.marks(self._project).items() if "edit" in mark
        }
        edits = {}
        if key_of:
            with logged("A change to many photos cannot be finished", EOFError, zlib.error, *UNREADABLE):
                lines = map(json.loads, gzip.decompress(self._path.read_bytes()).splitlines())
                edits = {key_of[name]: UnsavedEdit.from_json(edit) for name, edit in lines if name in key_of}
        self._marked = set(edits)
        return edits
