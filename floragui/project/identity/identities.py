"""The record of each photo of an open project."""

import itertools
import threading
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from floragui.core.errors import FloraError, logged
from floragui.core.pose import Move
from floragui.core.progress import SILENT, Progress
from floragui.formats.files import BadFile, FileStamp, stamp_of
from floragui.formats.photos.fingerprint import photo_fingerprint
from floragui.project.identity.matching import Matching, PhotoFile, continued
from floragui.project.identity.record import NO_PAST, Past, Record, name_of, stem_of
from floragui.project.identity.store import RecordStore
from floragui.project.storage.state import PhotoIds

# Matching decodes a photo in about 25 ms, so this many take a second at worst.
_MOST_TO_MATCH_AT_ONCE = 40
_CHANGED = "The photo has changed since the folder was read. Press F5 to read it again."
_STILL_LOOKING = "Photos have been moved or changed, and floragui is still finding out which is which."


class Withheld(BadFile):
    """It is not sure which work belongs to this photo, so it has no count and cannot be edited."""


class InDoubt(Withheld):
    """A person must say whether this is the photo on which the work was done."""


class Identities(PhotoIds):
    """Files are matched to records once, on first use. Safe from any thread.

    Where many have changed that is slow, so a window may `guess` by their names, and `settle` in the
    background. Until then, a photo is checked against its guessed record when it is opened.
    """

    def __init__(self, files: Mapping[str, str], store: RecordStore) -> None:
        self.files, self.store = files, store
        self._lock = threading.RLock()
        self._is_loaded = self._is_settled = self._is_stored = False
        self._by_id: dict[str, Record] = {}
        self._by_key: dict[str, Record] = {}
        self._key_of: dict[str, str] = {}  # only where it is not the id
        self._unmatched: dict[str, FileStamp] = {}
        self._guesses: dict[str, Record] = {}
        self._may_guess = self._guesses_stand = False
        self._damaged: set[str] = set()
        self.guessed_wrongly = False
        self.left_behind: set[tuple[str, str]] = set()  # the stem and label version of each missing photo

    def guess(self) -> None:
        self._may_guess = True

    def settle(self, progress: Progress = SILENT) -> None:
        if self._is_settled:
            return
        with self._lock:
            self._load()
            if not self._is_settled:
                self._match(progress)

    def record(self, key: str) -> Record | None:
        self._prepare()
        return self._by_key.get(key) or self._guesses.get(key)

    def past(self, key: str) -> Past:
        record = self.record(key)
        return record.past if record else NO_PAST

    def with_a_past(self) -> dict[str, Record]:
        self._prepare()
        return {key: each for key, each in list(self._by_key.items()) if each.past is not NO_PAST}

    def id_of(self, key: str) -> str:
        """Any text that is not a photo's key is its own id."""
        record = self.record(key) if key in self.files else None
        return record.id if record else key

    def key_of(self, photo_id: str) -> str | None:
        """None for a missing photo whose key another has taken."""
        self._prepare()
        if photo_id in self._key_of:
            return self._key_of[photo_id]
        return photo_id if self.id_of(photo_id) == photo_id else None

    @property
    def moved(self) -> dict[str, str]:
        """By id, the keys that are not the id."""
        self._prepare()
        return self._key_of

    def since_first(self, key: str) -> Move | None:
        """Takes stored positions to the photo as it is now. None if it has not been resized or turned."""
        return self.past(key).since_first

    def fingerprint(self, key: str) -> str:
        """Of the file as it is now. Raises `OSError`."""
        record, file = self.record(key), self.files[key]
        if record and record.fingerprint and record.stamp == stamp_of(file):
            return record.fingerprint
        return photo_fingerprint(Path(file))

    def has_changed(self, key: str) -> bool:
        """Whether the file is no longer the one that its record describes."""
        record = self.record(key)
        with logged("A photo cannot be compared with its record", OSError):
            return bool(record and record.fingerprint and record.fingerprint != self.fingerprint(key))
        return False

    def require_known(self, key: str) -> None:
        """Raises `Withheld` unless the photo's stored work is surely its own."""
        path, past = Path(self.files[key]), self.past(key)
        if key in self._unmatched and (key not in self._guesses or self.has_changed(key)):
            self.guessed_wrongly = True
            raise Withheld(_STILL_LOOKING, path)
        if other := self._perhaps(past):
            place = "was here before" if other.key == key else f"was {other.key}"
            raise InDoubt(
                f"This may or may not be the photo that {place}, which has a frame or a review. "
                "It has no count until you say which, on the Check page or with check --fix.",
                path,
            )
        # An unreadable file keeps its old record, and its reader says what is wrong with it.
        if key not in self._damaged and self.has_changed(key):
            raise Withheld(_CHANGED, path)

    def changed(self) -> list[str]:
        """The photos whose files were changed or removed after they were matched."""
        self._prepare()
        return [
            key
            for key, record in list(self._by_key.items())
            if record.fingerprint
            and key not in self._damaged
            and (stamp := stamp_of(self.files[key])) != record[2:5]
            and (stamp is None or self.has_changed(key))
        ]

    def note(self, keys: Iterable[str]) -> dict[str, Record]:
        """Fingerprints these photos, since something is about to rest on them. Returns their records."""
        self._prepare()
        if not self._is_stored and self._is_settled:
            with self._lock:
                self._store_all()
        noted, new = {}, {}
        for key in keys:
            if record := self._by_key.get(key):
                if not record.fingerprint and (stamp := stamp_of(self.files[key])):
                    with logged("A photo has no fingerprint", OSError):
                        fingerprint = photo_fingerprint(Path(self.files[key]))
                        new[key] = record = record._replace(fingerprint=fingerprint, **stamp._asdict())
                noted[key] = record
        self._hold(new.values())
        self.store.update(("size", "mtime_ns", "ctime_ns", "fingerprint"), new.values())
        return noted

    def change(self, field: str, values: Mapping[str, Any]) -> None:
        """Sets one field of these photos' records."""
        values = {
            key: value for key, value in values.items() if getattr(self.record(key), field, "") != value
        }
        if not values:
            return
        self.note(())
        records = [
            self._by_key[key]._replace(**{field: values[key]}) for key in values if key in self._by_key
        ]
        self._hold(records)
        self.store.update((field,), records)

    def replace(self, records: Collection[Record]) -> None:
        changed = [record for record in records if record != self._by_id.get(record.id)]
        copied = {record.id for record in changed if not self._by_id.get(record.id, record).is_plain}
        self._hold(records)
        self.store.replace(changed, copied)

    def answer(self, key: str, is_same: bool) -> list[Record]:
        """If it is the same photo, the missing one's work is its own from now on. Returns the old records."""
        self.settle()
        record, other = self._by_key[key], self._perhaps(self.past(key))
        if other is None:
            raise FloraError("Another photo has been taken for that one meanwhile.")
        if not is_same:
            self.replace([record.with_past(perhaps="")])
            return [record]
        file = PhotoFile(key, Path(self.files[key]), record.stamp)
        file.read_fingerprint()
        file.read_appearance()
        if not (file.fingerprint and file.appearance):
            raise FloraError("The photo cannot be read.")
        if before := self.store.appearances([other.fingerprint]).get(other.fingerprint):
            found = continued(other, before, file)
        else:
            found = other.at(key, file.stamp)._replace(fingerprint=file.fingerprint)
        self.store.add_appearances({file.fingerprint: file.appearance})
        # Without a fingerprint, the record that stood in for it is never matched again.
        self.replace([Record(record.id, key, is_missing=True), found])
        return [other, record]

    def _perhaps(self, past: Past) -> Record | None:
        other = self._by_id.get(past.perhaps)
        return other if other and other.is_missing else None

    def _prepare(self) -> None:
        if self._is_settled or self._guesses_stand:
            return
        with self._lock:
            self._load()
            if self._may_guess and len(self._unmatched) > _MOST_TO_MATCH_AT_ONCE:
                self._guess_by_name()
            else:
                self.settle()

    def _load(self) -> None:
        """Finds the files that are just as their records say, which is nearly always all of them."""
        if self._is_loaded:
            return
        records, self._is_stored = self.store.load()
        self._by_id = {record.id: record for record in records}
        last_here = {record.key: record for record in records if not record.is_missing}
        for key, file in self.files.items() if records else ():
            stamp, record = stamp_of(file) or FileStamp(0, 0, 0), last_here.get(key)
            # Floragui 0.2 did not store the third part of a stamp.
            if record and (record[2:5] == stamp or record[2:5] == (*stamp[:2], 0)):
                self._by_key[key] = record if record.ctime_ns else record.at(key, stamp)
            else:
                self._unmatched[key] = stamp
        self._key_of = {record.id: key for key, record in self._by_key.items() if record.id != key}
        self._is_loaded = True

    def _guess_by_name(self) -> None:
        lost = [record for record in self._lost() if not record.is_missing]
        here = {record.key: record for record in lost}
        named = {name_of(record.key): record for record in lost if record.key not in self.files}
        for key in self._unmatched:
            if record := here.get(key) or named.pop(name_of(key), None):
                self._guesses[key] = record
                if record.id != key:
                    self._key_of[record.id] = key
        self._guesses_stand = True

    def _match(self, progress: Progress) -> None:
        lost = self._lost()
        files = [PhotoFile(key, Path(self.files[key]), stamp) for key, stamp in self._unmatched.items()]
        worked = self.store.worked() if lost and files else set()
        matching = Matching(lost, files, self.store.appearances, worked, progress)
        records = matching.run(self._new_id)
        self.store.add_appearances(matching.appearances)
        self._damaged = matching.damaged
        for record in records:
            guess = self._guesses.get(record.key, Record(record.key, record.key))
            is_as_guessed = record.is_missing or (record.id, record.past) == (guess.id, guess.past)
            self.guessed_wrongly |= self._guesses_stand and not is_as_guessed
        if self._by_id and not self._is_stored:
            self.store.add((self._by_id | {record.id: record for record in self._by_key.values()}).values())
            self._is_stored = True
        self.replace(records)
        self._unmatched, self._guesses, self._is_settled = {}, {}, True
        self.left_behind = {(stem_of(each.key), each.labels) for each in self._lost()}

    def _lost(self) -> list[Record]:
        found = {record.id for record in self._by_key.values()}
        return [record for record in self._by_id.values() if record.id not in found]

    def _new_id(self, key: str) -> str:
        ids = itertools.chain([key], (f"{key}#{number}" for number in itertools.count(2)))
        return next(each for each in ids if each not in self._by_id)

    def _hold(self, records: Iterable[Record]) -> None:
        for record in records:
            self._by_id[record.id] = record
            if not record.is_missing:
                self._by_key[record.key] = record
            if record.is_missing or record.id == record.key:
                self._key_of.pop(record.id, None)
            else:
                self._key_of[record.id] = record.key

    def _store_all(self) -> None:
        """Even photos with no work are recorded, or a copy that was always there would pass for a move."""
        stamps = {key: stamp_of(file) for key, file in self.files.items() if key not in self._by_key}
        self._hold(Record(key, key, *stamp) for key, stamp in stamps.items() if stamp)
        self.store.add(self._by_id.values())
        self._is_stored = True
