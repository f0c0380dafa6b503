"""A folder of photos with work on them, and the ways in which people tidy it."""

import io
from contextlib import closing

import numpy as np
from PIL import Image

from floragui.core.boxes import Boxes
from floragui.core.frame import Frame
from floragui.project.labels.fixes import Fix
from floragui.project.labels.save import save_labels
from floragui.project.project import Project
from floragui.project.trial.frames import set_frame
from floragui.workflows.check import check
from floragui.workflows.repair import repair
from floragui.workflows.results.count import CountOptions, count
from tests.trials import predict

SIZE = (480, 320)
# Five across and four down, clear of the frames' edges.
BOXES = Boxes.of(
    [(x * 90 + 20, y * 76 + 20, x * 90 + 60, y * 76 + 56) for y in range(4) for x in range(5)],
    ["bud"] * 20,
    [0.9] * 20,
)
_ORIENTATION = 0x0112


def frame_around(columns, rows=2):
    right, bottom = columns * 90 - 5, rows * 76
    return Frame([(4, 4), (right, 4), (right, bottom), (4, bottom)])


def write_photo(path, seed, size=SIZE):
    """Blotches of colour, which no turn or mirror leaves alike."""
    blotches = np.random.default_rng(seed).integers(30, 220, (8, 12, 3), np.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(blotches).resize(size, Image.Resampling.BICUBIC).save(path, quality=90)


def worked_folder(folder, labelled=(), predicted=(), frames=None, size=SIZE, label_format=None):
    """Each photo has the 20 `BOXES`, from a person or a model. `frames` gives the columns that count."""
    for seed, key in enumerate([*labelled, *predicted]):
        write_photo(folder / key, seed, size)
    project = Project.open(folder)
    if label_format:
        project.choose_label_format(label_format)
    for key in labelled:
        save_labels(project, key, BOXES, verified=False, based_on=None)
    if predicted:
        predict(project, dict.fromkeys(predicted, BOXES))
    for key, columns in (frames or {}).items():
        set_frame(project, key, frame_around(columns))
    return project


def counted(folder):
    """Each photo's count or None, and the problems as text."""
    counts = count(Project.open(folder), CountOptions())
    totals = counts.per_photo(None).tolist()
    by_photo = {key: None if np.isnan(n) else n for key, n in zip(counts.study.photos, totals, strict=True)}
    return by_photo, [f"{problem.file}: {problem.message}" for problem in counts.problems]


def offered(folder):
    return {found.photo: found.fixes for found in check(Project.open(folder)).findings if found.fixes}


def fix(folder, name):
    with closing(Project.open(folder)) as project:
        result = check(project)
        done = repair(project, result, result.findings, Fix(name))
    assert not done.problems
    return done


def move(folder, old, new, with_labels=True):
    (folder / new).parent.mkdir(parents=True, exist_ok=True)
    (folder / old).rename(folder / new)
    for suffix in (".xml", ".txt") if with_labels else ():
        if (labels := (folder / old).with_suffix(suffix)).exists():
            labels.rename((folder / new).with_suffix(suffix))


def swap(folder, one, other, with_labels=True):
    for old, new in ((one, "aside.jpg"), (other, one), ("aside.jpg", other)):
        move(folder, old, new, with_labels)


def add_comment(path, text=b"sorted"):
    data = path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xfe" + (len(text) + 2).to_bytes(2) + text + data[2:])


def tag_orientation(path, orientation):
    """As a viewer turns a photo: the first EXIF block decides, and the picture's bytes stay."""
    exif = Image.Exif()
    exif[_ORIENTATION] = orientation
    block, data = exif.tobytes(), path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xe1" + (len(block) + 2).to_bytes(2) + block + data[2:])


def edit(path, change, to=None):
    """As an image editor saves it: upright, and without its metadata."""
    from PIL import ImageOps

    with Image.open(io.BytesIO(path.read_bytes())) as image:
        change(ImageOps.exif_transpose(image)).save(to or path, quality=85, exif=b"", comment=b"")


def halved(image):
    return image.resize((image.width // 2, image.height // 2))
