"""Stored detection runs: one SQLite file for each model and way of tiling. Never a label."""

import hashlib
import json
import logging
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from floragui.core.batch import Batch
from floragui.core.boxes import Boxes
from floragui.core.thresholds import Thresholds
from floragui.formats.files import stamp_of
from floragui.formats.photos.fingerprint import photo_fingerprint
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project
from floragui.project.storage.database import DamagedDatabase, Database

# Low scores are kept so that the threshold can move without a new run.
LOWEST_SCORE = 0.01

_MIGRATIONS = [
    [
        "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE photos (key TEXT PRIMARY KEY, size INTEGER NOT NULL, mtime_ns INTEGER NOT NULL,"
        " fingerprint TEXT NOT NULL, boxes BLOB NOT NULL)",
    ]
]
_PHOTOS_A_QUERY = 500
_ROW = np.dtype([("xyxy", "<f4", 4), ("score", "<f4"), ("class_id", "<i4")])
_CORNERS_AS_ONE = np.dtype([("xyxy", "V16"), ("rest", "V8")])


@dataclass(frozen=True)
class RunInfo:
    model: str
    model_ref: str  # what --model takes
    model_hash: str
    architecture: str
    classes: tuple[str, ...]
    thresholds: dict[str, float]
    trained_on: frozenset[str] = frozenset()  # photo fingerprints
    validated_on: frozenset[str] = frozenset()
    parameters: int | None = None
    gflops: float | None = None
    tiles: str = "auto"
    size: int | None = None
    exact: bool = False
    floor: float = LOWEST_SCORE

    @property
    def run_id(self) -> str:
        """The same for all runs that would give the same boxes."""
        settings = (self.model_hash, self.tiles, self.size, self.exact, self.floor)
        return hashlib.sha256(repr(settings).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Stamp:
    """Which photo a prediction is of. A copy changes the time, and then the fingerprint decides."""

    size: int
    mtime_ns: int
    fingerprint: str

    @classmethod
    def of(cls, path: Path) -> Self:
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, photo_fingerprint(path))


class Run:
    """One model's boxes on the project's photos, at every score down to `info.floor`.

    It is a handle on a file that a worker may be filling, so each call reads what is there now. A row holds
    one photo's boxes, packed, with that photo's `Stamp`; the row of a photo that has been replaced is not
    read. The file also holds facts: `info`, the user's thresholds, the speed, and when it was last chosen.
    """

    def __init__(self, project: Project, info: RunInfo) -> None:
        self.info = info
        self.id = info.run_id
        self._project = project
        self._database = Database(project.state_dir / "runs" / f"{self.id}.sqlite", _MIGRATIONS)
        self._photo_index = PhotoIndex(project)

    @property
    def thresholds(self) -> Thresholds:
        """The user's, where they have moved the slider, else the model's."""
        return Thresholds(self.info.thresholds | (_facts(self._database).get("thresholds") or {}))

    def set_thresholds(self, thresholds: Mapping[str, float]) -> None:
        self.note(thresholds=thresholds)

    @property
    def seconds_per_photo(self) -> float | None:
        return _facts(self._database).get("seconds_per_photo")

    def note(self, **facts: object) -> None:
        rows = [(name, json.dumps(value, default=sorted)) for name, value in facts.items()]
        with self._database.transaction() as connection:
            connection.executemany("REPLACE INTO facts VALUES (?, ?)", rows)

    def make_current(self) -> None:
        info = asdict(self.info)
        self.note(info={"labels": info.pop("classes"), **info}, used_at=time.time())

    def done(self) -> set[str]:
        """The photos that have predictions and have not been replaced since."""
        listed = set(self._project.photos)
        rows = self._database.query("SELECT key, size, mtime_ns, fingerprint FROM photos")
        return set(self._fresh(row for row in rows if row[0] in listed))

    def read(self, key: str) -> Boxes | None:
        return next((boxes for _, boxes in self.each([key])), None)

    def each(self, keys: Sequence[str] | None = None) -> Iterator[tuple[str, Boxes]]:
        return ((key, self._unpack(blob)) for blobs in self._blobs(keys) for key, blob in blobs.items())

    def batches(self, keys: Sequence[str]) -> Iterator[Batch]:
        """The same boxes as `each`, several hundred photos at a time."""
        for blobs in self._blobs(keys):
            lengths = [len(blob) // _ROW.itemsize for blob in blobs.values()]
            photo = np.repeat(np.arange(len(blobs), dtype=np.int32), lengths)
            yield Batch(list(blobs), photo, self._unpack(b"".join(blobs.values())))

    def write(self, key: str, boxes: Boxes) -> None:
        self.write_many([(key, Stamp.of(self._project.photo_path(key)), boxes)])

    def write_many(self, photos: Iterable[tuple[str, Stamp, Boxes]]) -> None:
        rows = [(key, *asdict(stamp).values(), self._pack(boxes)) for key, stamp, boxes in photos]
        with self._database.transaction() as connection:
            connection.executemany("REPLACE INTO photos VALUES (?, ?, ?, ?, ?)", rows)

    def _blobs(self, keys: Sequence[str] | None) -> Iterator[dict[str, bytes]]:
        """A few hundred photos at a time and in the order asked, so that a season need not fit in memory."""
        keys = self._project.photos if keys is None else keys
        for start in range(0, len(keys), _PHOTOS_A_QUERY):
            some = keys[start : start + _PHOTOS_A_QUERY]
            select = f"SELECT * FROM photos WHERE key IN ({', '.join('?' * len(some))})"
            fresh = self._fresh(self._database.query(select, some))
            if blobs := {key: fresh[key][-1] for key in some if key in fresh}:
                yield blobs

    def _fresh(self, rows: Iterable[Any]) -> dict[str, Any]:
        """By key, the rows whose photo is still the one in their `Stamp`."""
        fresh: dict[str, Any] = {}
        copied: dict[str, Any] = {}
        for row in rows:
            key, size, mtime_ns = row[:3]
            stamp = stamp_of(self._project.photo_file(key))
            if stamp and stamp.size == size:
                (fresh if stamp.mtime_ns == mtime_ns else copied)[key] = row
        fingerprints = self._photo_index.fingerprints(copied)
        return fresh | {key: row for key, row in copied.items() if fingerprints.get(key) == row[3]}

    def _pack(self, boxes: Boxes) -> bytes:
        rows = np.empty(len(boxes), _ROW)
        rows["xyxy"], rows["score"] = boxes.xyxy, boxes.score
        rows["class_id"] = boxes.with_names(self.info.classes).class_id
        return rows.tobytes()

    def _unpack(self, blob: bytes) -> Boxes:
        rows = np.frombuffer(blob, _ROW)
        # As one 16-byte value, corners are copied in one step, and not number by number.
        xyxy = rows.view(_CORNERS_AS_ONE)["xyxy"].copy().view("<f4")
        return Boxes.from_ids(xyxy, rows["class_id"].copy(), self.info.classes, rows["score"].copy())


def open_run(project: Project, info: RunInfo) -> Run:
    """Starts or continues a run, and makes it the project's current one."""
    run = Run(project, info)
    try:
        run.make_current()
    except DamagedDatabase as error:
        logging.getLogger(__name__).warning("A run starts afresh: %s", error)
        # Predictions can be made again, so a damaged run starts afresh.
        (project.state_dir / "runs" / f"{run.id}.sqlite").unlink()
        run.make_current()
    return run


def runs(project: Project) -> list[Run]:
    """The last used first."""
    found = []
    for path in (project.state_dir / "runs").glob("*.sqlite"):
        try:
            facts = _facts(Database(path, _MIGRATIONS))
        except DamagedDatabase as error:
            logging.getLogger(__name__).warning("A run is left out: %s", error)
            continue
        if stored := facts.get("info"):
            sets = {name: frozenset(stored[name]) for name in ("trained_on", "validated_on")}
            run = Run(project, RunInfo(classes=tuple(stored.pop("labels")), **stored | sets))
            if run.id == path.stem:  # Not a sync client's conflicted copy.
                found.append((facts["used_at"], run))
    return [run for _, run in sorted(found, key=lambda pair: -pair[0])]


def current_run(project: Project) -> Run | None:
    return next(iter(runs(project)), None)


def _facts(database: Database) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in database.query("SELECT name, value FROM facts")}
