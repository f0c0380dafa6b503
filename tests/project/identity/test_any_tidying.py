"""A count changes only because someone changed the boxes or the settings. Else it stays, or is withheld."""

import random
import shutil
from dataclasses import dataclass, replace

import pytest
from PIL import Image

from floragui.project.labels.fixes import Fix
from floragui.project.project import Project
from floragui.project.trial.frames import frame_of
from tests.project.identity import tidying
from tests.project.identity.tidying import counted, fix, offered, worked_folder
from tests.project.test_damage import ANY_FILE, RUN

REFITS = (Fix.SCALE, Fix.TURN_RIGHT, Fix.TURN_LEFT, Fix.TURN_HALF, Fix.MIRROR)


@dataclass
class Photo:
    count: int | None
    is_labelled: bool
    columns: int = 0
    whole: bytes | None = None  # its bytes, while its file is cut
    halvings: int = 0


class Tidier:
    def __init__(self, folder, seed):
        self.folder, self.random, self.names = folder, random.Random(seed), iter(range(100, 999))
        keys = [f"IMG_{number}.jpg" for number in range(8)]
        columns = {key: number % 4 + 1 for number, key in enumerate(keys) if number not in (3, 7)}
        worked_folder(folder, keys[:4], keys[4:], columns, label_format=("voc", "yolo")[seed % 2])
        self.photos = {
            key: Photo(2 * columns[key] if key in columns else 20, number < 4, columns.get(key, 0))
            for number, key in enumerate(keys)
        }
        self.trash = []

    def pick(self):
        return self.random.choice(sorted(key for key, photo in self.photos.items() if not photo.whole))

    def new_key(self):
        return self.random.choice(["", "march/", "april/plot 2/"]) + f"IMG_{next(self.names)}.jpg"

    def relocate(self, old, new):
        tidying.move(self.folder, old, new)
        self.photos[new] = self.photos.pop(old)

    def move(self):
        key = self.pick()
        if (new := self.random.choice(["march/", "april/", ""]) + key.rpartition("/")[2]) not in self.photos:
            self.relocate(key, new)

    def rename(self):
        self.relocate(self.pick(), self.new_key())

    def renumber(self):
        keys = sorted(key for key, photo in self.photos.items() if not photo.whole)
        for old, new in reversed(list(zip(keys, [*keys[1:], self.new_key()], strict=True))):
            self.relocate(old, new)

    def copy(self):
        old, new = self.pick(), self.new_key()
        (self.folder / new).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.folder / old, self.folder / new)
        self.photos[new] = replace(self.photos[old], count=None, is_labelled=False, columns=0)

    def copy_the_project(self):
        self.folder = shutil.copytree(
            self.folder, self.folder.with_name(str(next(self.names))), copy_function=shutil.copyfile
        )

    def retag(self):
        tidying.add_comment(self.folder / self.pick(), self.random.randbytes(4).hex().encode())

    def retag_and_rename(self):
        tidying.add_comment(self.folder / (key := self.pick()))
        self.relocate(key, self.new_key())

    def resize(self):
        if self.photos[key := self.pick()].halvings < 2:
            self.photos[key].halvings += 1
            tidying.edit(self.folder / key, tidying.halved)

    def turn_in_a_viewer(self):
        tidying.tag_orientation(self.folder / self.pick(), self.random.randint(1, 8))

    def turn_in_an_editor(self):
        way = self.random.choice(list(Image.Transpose))
        tidying.edit(self.folder / self.pick(), lambda image: image.transpose(way))

    def delete(self):
        if len(self.photos) > 6:
            key = self.pick()
            files = [(self.folder / key).with_suffix(suffix) for suffix in (".jpg", ".xml", ".txt")]
            self.trash.append((self.photos.pop(key), {f.suffix: f.read_bytes() for f in files if f.exists()}))
            for file in files:
                file.unlink(missing_ok=True)

    def restore(self):
        """Not one that has a copy, since only a person could tell which of the two came back."""
        if self.trash and self.trash[-1][0].count is not None:
            photo, files = self.trash.pop()
            if all(files[".jpg"] != (self.folder / key).read_bytes() for key in self.photos):
                self.photos[key := f"IMG_{next(self.names)}.jpg"] = photo
                for suffix, data in files.items():
                    (self.folder / key).with_suffix(suffix).write_bytes(data)

    def cut_or_mend(self):
        for key, photo in self.photos.items():
            if photo.whole:
                (self.folder / key).write_bytes(photo.whole)
                photo.whole = None
                return
        path = self.folder / (key := self.pick())
        whole = self.photos[key].whole = path.read_bytes()
        path.write_bytes(whole[: -len(whole) // 4] + b"\xff\xd9")

    def damage_a_stored_file(self):
        path = self.folder / ".floragui" / self.random.choice(["state.sqlite", "photos.sqlite"])
        if path.exists():
            self.random.choice(list(ANY_FILE.values()))(path)

    def damage_the_run_for_a_while(self):
        (path,) = (self.folder / ".floragui/runs").glob("*.sqlite")
        whole = path.read_bytes()
        self.random.choice([*ANY_FILE.values(), *RUN.values()])(path)
        assert_rule_holds(self, ["a damaged run"], cause=f".floragui/runs/{path.name}")
        path.write_bytes(whole)

    def step(self):
        actions = [self.move, self.rename, self.renumber, self.copy, self.copy_the_project, self.retag]
        actions += [self.retag_and_rename, self.resize, self.turn_in_a_viewer, self.turn_in_an_editor]
        actions += [self.delete, self.restore, self.cut_or_mend, self.damage_a_stored_file]
        actions += [self.damage_the_run_for_a_while]
        (action := self.random.choice(actions))()
        return action.__name__


def assert_rule_holds(tidier, steps, cause=None):
    counts, problems = counted(tidier.folder)
    assert counts.keys() == tidier.photos.keys()
    for key, photo in tidier.photos.items():
        files = (key.removesuffix("jpg"), *([cause] if cause and not photo.is_labelled else []))
        is_named = any(problem.startswith(files) for problem in problems)
        assert counts[key] == photo.count or (counts[key] is None and is_named), (key, problems, steps)
        assert not (photo.whole and counts[key] is not None), (key, steps)
    return counts


@pytest.mark.parametrize("seed", range(6))
def test_counts_stay_or_are_withheld_with_a_cause(tmp_path, seed):
    tidier, steps = Tidier(tmp_path / "trial", seed), []
    for _ in range(30):
        steps.append(tidier.step())
        assert_rule_holds(tidier, steps)
        if tidier.random.random() < 0.3:
            # Withholding is no way out: the fixes on offer bring every count back.
            for name in {fixes[0] for fixes in offered(tidier.folder).values() if fixes[0] in REFITS}:
                fix(tidier.folder, name)
            counts, project = assert_rule_holds(tidier, steps), Project.open(tidier.folder)
            for key, photo in tidier.photos.items():
                assert photo.whole or counts[key] == photo.count, (key, steps)
                assert bool(frame_of(project, key)) == bool(photo.columns), (key, steps)
