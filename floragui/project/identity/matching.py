"""Pairs the photos that have gone from their places with the files that nobody knows.

The surest signs go first. Each pairs only what it leaves no doubt about, so look-alikes stay apart.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from floragui.core.parallel import in_threads
from floragui.core.pose import Pose, Turn
from floragui.core.progress import Progress
from floragui.core.translation import translate
from floragui.formats.files import BadFile, FileStamp, blaming
from floragui.formats.photos.appearance import Appearance
from floragui.formats.photos.decode import photo_size
from floragui.formats.photos.fingerprint import fingerprint_before_comments, photo_fingerprint
from floragui.project.identity.record import Record, name_of, stem_of

_Fact = TypeVar("_Fact")
# Comparing every missing photo with every unknown file takes 50 µs a pair.
_MOST_COMPARISONS = 500_000


class PhotoFile:
    """A file that is read only as far as matching needs. What cannot be read is None."""

    def __init__(self, key: str, path: Path, stamp: FileStamp) -> None:
        self.key, self.path, self.stamp = key, path, stamp
        self.fingerprint: str | None = None
        self.appearance: Appearance | None = None

    def read_fingerprint(self) -> None:
        self.fingerprint = self._read(photo_fingerprint)

    def read_appearance(self) -> None:
        self.appearance = self._read(Appearance.read)

    @cached_property
    def before_comments(self) -> str | None:
        return self._read(fingerprint_before_comments)

    def _read(self, read: Callable[[Path], _Fact]) -> _Fact | None:
        try:
            with blaming(self.path):
                return read(self.path)
        except BadFile as error:
            logging.getLogger(__name__).warning("A photo cannot be identified: %s", error)
            return None


_Sign = Callable[[Record | PhotoFile], Hashable]
_Groups = list[tuple[list[Record], list[PhotoFile]]]


def _place(each: Record | PhotoFile) -> str:
    return each.key


_HINTS: list[_Sign] = [
    lambda each: each.stamp.mtime_ns,
    _place,
    lambda each: name_of(each.key),
    lambda _: True,
]


def continued(record: Record, before: Appearance, file: PhotoFile) -> Record:
    """The record of a photo whose picture is now in another file."""
    assert file.appearance and file.fingerprint
    past, after = record.past, file.appearance
    turns = before.turns_to(after)
    old = past.now or Pose(before.width, before.height)
    new = Pose(after.width, after.height, old.turn.then(turns[0] if turns else Turn.NONE))
    record = record.at(file.key, file.stamp).with_past(
        first=past.first or old,
        now=new,
        # A model's boxes do not carry over to a picture that only a person knows for the same.
        files=past.files | {record.fingerprint: old} if turns else {},
        pictures=sorted({*past.pictures, before.picture} - {after.picture}),
    )
    if new.turn != old.turn:
        drawn_on = {record.labels: old} if record.labels else {}
        record = record.with_past(
            drawn_on=drawn_on | past.drawn_on, before_turn=old, turned_at_ns=file.stamp.mtime_ns
        )
    is_guess = not turns or (len(turns) > 1 and turns[0].swaps_sides)
    return record._replace(fingerprint=file.fingerprint, pose_is_guessed=is_guess)


class Matching:
    """`worked` holds the ids of photos with a frame or a review: only about those is a person asked."""

    def __init__(
        self,
        records: Iterable[Record],
        files: Iterable[PhotoFile],
        appearances: Callable[[Iterable[str]], dict[str, Appearance]],
        worked: Collection[str],
        progress: Progress,
    ) -> None:
        # Of two that were last seen in one place, the one that was there later comes last.
        self._records = {
            record.id: record for record in sorted(records, key=lambda each: not each.is_missing)
        }
        self._files = {file.key: file for file in files}
        self._held_by = {record.key: record for record in self._records.values() if not record.is_missing}
        self._recall, self._worked, self._progress = appearances, worked, progress
        self._known: dict[str, Appearance] = {}
        self._perhaps: dict[str, str] = {}
        self._found: dict[str, Record] = {}
        self.appearances: dict[str, Appearance] = {}  # read on the way, by fingerprint
        self.damaged: set[str] = set()

    def run(self, new_id: Callable[[str], str]) -> list[Record]:
        """A record for every file, and those of the photos that have just gone missing."""
        self._pair_unread(lambda each: (each.key, each.stamp.size, each.stamp.mtime_ns))
        self._pair_unread(lambda each: (each.stamp.size, each.stamp.mtime_ns))
        if any(record.fingerprint for record in self._records.values()):
            self._read(PhotoFile.read_fingerprint, self._files.values())
            self._pair_by(lambda record: record.fingerprint, lambda file: file.fingerprint)
            self._pair_pictures()
        self._let_paths_decide()
        for key, file in self._files.items():
            record = Record(new_id(key), key, *file.stamp, file.fingerprint or "")
            self._found[key] = record.with_past(perhaps=self._perhaps.get(key, ""))
        missing = [record._replace(is_missing=True) for record in self._just_missing()]
        return [*map(self._doubting_labels, self._found.values()), *missing]

    def _pair_unread(self, sign: _Sign) -> None:
        """Nothing rests on a photo that has no fingerprint, so its size and time are sign enough."""
        for records, files in _sharing(self._records.values(), self._files.values(), sign):
            if len(records) == len(files) == 1 and not records[0].fingerprint:
                self._pair(records[0], files[0])

    def _pair_pictures(self) -> None:
        self._known = self._recall(record.fingerprint for record in self._records.values())
        if any(record.fingerprint not in self._known for record in self._just_missing()):
            self._pair_by(lambda record: record.fingerprint, lambda file: file.before_comments)
        # Decoding is slow, so the photos that were missed long ago are not looked for in each new one.
        places = {stem_of(record.key) for record in self._records.values() if self._looks(record)}
        anywhere = any(self._looks(record) for record in self._just_missing())
        files = [file for file in self._files.values() if anywhere or stem_of(file.key) in places]
        self._read(PhotoFile.read_appearance, files)
        self.appearances = {
            file.fingerprint: file.appearance for file in files if file.fingerprint and file.appearance
        }
        self._pair_by(
            lambda record: (looks := self._looks(record)) and looks.picture,
            lambda file: file.appearance and file.appearance.picture,
        )
        self._pair_alike(_place)
        self._pair_alike(lambda each: stem_of(each.key))
        if len(self._records) * len(self._files) <= _MOST_COMPARISONS:
            self._pair_alike(lambda _: True, ask=True)

    def _pair_by(
        self, of_record: Callable[[Record], Hashable], of_file: Callable[[PhotoFile], Hashable]
    ) -> None:
        """Among copies of one picture, the file's time decides, then its place, and then its name."""
        for records, files in self._groups(of_record, of_file):
            for hint in _HINTS:
                records = [record for record in records if record.id in self._records]
                files = [file for file in files if file.key in self._files]
                for hinted, fitting in _sharing(records, files, hint):
                    if len(fitting) == 1 and (len(hinted) == 1 or hint is _place):
                        self._pair(hinted[-1], fitting[0])
            records = [record for record in records if record.id in self._records]
            files = [file for file in files if file.key in self._files]
            if (
                len(just_missing := [record for record in records if not record.is_missing])
                == len(files)
                == 1
            ):
                self._pair(just_missing[0], files[0])
            else:
                self._pair_or_ask(records, files)

    def _pair_alike(self, place: _Sign, ask: bool = False) -> None:
        """By thumbnail. Under another name that could as well be the next shot of a burst, so it is asked."""
        for records, files in self._groups(place, place):
            alike = {file.key: [record for record in records if self._turns(record, file)] for file in files}
            rivals = defaultdict(list)
            for file in files:
                for record in alike[file.key]:
                    rivals[record.id].append(file)
            for file in files:
                if len(fitting := alike[file.key]) == 1 and rivals[fitting[0].id] == [file] and not ask:
                    self._pair(fitting[0], file)
                elif ask:
                    self._pair_or_ask([record for record in fitting if record.id in self._records], [file])

    def _pair_or_ask(self, records: list[Record], files: list[PhotoFile]) -> None:
        worked = [record for record in records if record.id in self._worked]
        for file in files if worked else ():
            self._perhaps.setdefault(file.key, worked[0].id)
        for record, file in zip([] if worked else records, files, strict=False):
            self._pair(record, file)

    def _let_paths_decide(self) -> None:
        """Where nothing shows that the picture is another. If something does, it may yet be an edited one."""
        for key, file in list(self._files.items()):
            record = self._held_by.get(key)
            if record is None or record.id not in self._records or key in self._perhaps:
                continue
            if record.fingerprint and not self._looks(record):
                file.read_appearance()
            if record.fingerprint and file.appearance is None:
                # Damaged, and left as it was, to be known again when it has been copied afresh.
                self._found[key] = self._records.pop(record.id)
                self.damaged.add(self._files.pop(key).key)
            elif not self._looks(record):
                self._pair(record, file)
            elif record.id in self._worked:
                self._perhaps[key] = record.id
        # Work that floragui 0.2 stored for a photo that has been moved since, and of which it kept no trace.
        for records, files in self._groups(
            lambda record: not self._looks(record) and name_of(record.key), lambda file: name_of(file.key)
        ):
            self._pair_or_ask([record for record in records if record.id in self._worked], files)

    def _pair(self, record: Record, file: PhotoFile) -> None:
        del self._records[record.id], self._files[file.key]
        if file.fingerprint in (record.fingerprint, None):
            self._found[file.key] = record.at(file.key, file.stamp)
        elif (before := self._looks(record)) and file.appearance:
            self._found[file.key] = continued(record, before, file)
        else:
            found = record.at(file.key, file.stamp)._replace(fingerprint=file.fingerprint)
            if record.fingerprint and record.fingerprint == file.before_comments:
                pose = record.past.now or Pose(*photo_size(file.path))
                found = found.with_past(now=pose, files=record.past.files | {record.fingerprint: pose})
            elif record.past.files:
                found = found.with_past(files={})  # Nothing shows that a model's boxes still fit.
            self._found[file.key] = found

    def _doubting_labels(self, record: Record) -> Record:
        """A label file that stayed where it was is of the picture that was there before."""
        before = self._held_by.get(record.key)
        if before is None or before.id == record.id or before.labels in ("", record.labels):
            return record
        return record.with_past(drawn_on=record.past.drawn_on | {before.labels: None})

    def _just_missing(self) -> list[Record]:
        return [record for record in self._records.values() if not record.is_missing]

    def _looks(self, record: Record) -> Appearance | None:
        return self._known.get(record.fingerprint)

    def _turns(self, record: Record, file: PhotoFile) -> list[Turn]:
        before = self._looks(record)
        return before.turns_to(file.appearance) if before and file.appearance else []

    def _groups(
        self, of_record: Callable[[Record], Hashable], of_file: Callable[[PhotoFile], Hashable]
    ) -> _Groups:
        return _in_common(self._records.values(), of_record, self._files.values(), of_file)

    def _read(self, read: Callable[[PhotoFile], None], files: Collection[PhotoFile]) -> None:
        for done, _ in enumerate(in_threads(read, files)):
            self._progress.step(done, len(files), translate("Check", "Looking for moved photos"))


def _sharing(records: Iterable[Record], files: Iterable[PhotoFile], sign: _Sign) -> _Groups:
    return _in_common(records, sign, files, sign)


def _in_common(
    records: Iterable[Record],
    of_record: Callable[[Record], Hashable],
    files: Iterable[PhotoFile],
    of_file: Callable[[PhotoFile], Hashable],
) -> _Groups:
    """The records and the files that share each sign. An empty sign is none."""
    groups: dict[Hashable, tuple[list[Record], list[PhotoFile]]] = defaultdict(lambda: ([], []))
    for record in records:
        groups[of_record(record)][0].append(record)
    for file in files:
        groups[of_file(file)][1].append(file)
    return [group for sign, group in groups.items() if sign and all(group)]
