"""Earlier versions of each photo's label file, kept as plain gzip files that outlast floragui."""

import gzip
import hashlib
import re
import time
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from floragui.core.errors import logged
from floragui.core.limits import MAX_LABEL_FILE_BYTES
from floragui.formats.files import BadFile, write_atomically
from floragui.project.project import Project

# Steps are our own saves in one sitting. They must not push out what a sitting began with.
_KEPT = {"step": 20, "start": 50}
_NAME = re.compile(r"(\d{19})-(step|start)-([0-9a-f]+)(\.\w+)\.gz")


@dataclass(frozen=True)
class EarlierVersion:
    replaced_at: datetime
    version: str
    suffix: str
    kind: str
    path: Path

    def data(self) -> bytes:
        try:
            with gzip.open(self.path) as file:
                return file.read(MAX_LABEL_FILE_BYTES)
        except (OSError, EOFError, zlib.error) as error:
            raise BadFile("This earlier version is missing or damaged.", self.path) from error


def earlier_versions(project: Project, key: str) -> list[EarlierVersion]:
    """Newest first."""
    return [
        EarlierVersion(datetime.fromtimestamp(int(name[1]) / 1e9), name[3], name[4], name[2], path)
        for path in sorted(_folder(project, key).glob("*.gz"), reverse=True)
        if (name := _NAME.fullmatch(path.name))
    ]


def keep_version(project: Project, key: str, data: bytes, version: str, suffix: str) -> EarlierVersion:
    """Keep a label file that is about to be replaced or removed."""
    earlier = earlier_versions(project, key)
    if earlier and earlier[0].version == version:
        return earlier[0]
    kind = "step" if project.saved_versions.get(key) == version else "start"
    # A clock that is coarse or was set back must not change the order.
    moment = max(time.time_ns(), int(earlier[0].path.name[:19]) + 1 if earlier else 0)
    path = _folder(project, key) / f"{moment:019d}-{kind}-{version}{suffix.lower()}.gz"
    write_atomically(path, gzip.compress(data, compresslevel=1))
    # The very first version is never dropped: it is the file as it was before floragui.
    for old in [old for old in earlier[:-1] if old.kind == kind][_KEPT[kind] - 1 :]:
        with logged("An earlier version was not removed", OSError):
            old.path.unlink()
    return EarlierVersion(datetime.fromtimestamp(moment / 1e9), version, suffix.lower(), kind, path)


def _folder(project: Project, key: str) -> Path:
    # The hash keeps paths distinct and short enough for Windows; the name lets a person find the photo.
    key = project.identities.id_of(key)
    name = re.sub(r"\W", "_", key.rpartition("/")[2])[-14:]
    return project.state_dir / "history" / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"
