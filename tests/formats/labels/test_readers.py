"""Damaged and hostile input ends in our own errors, and the quick readers agree with the careful ones."""

import json
import random
from contextlib import suppress
from pathlib import PurePath

import numpy as np
import pytest

from floragui.core import limits
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.formats.labels import class_list, labelme, voc
from floragui.formats.labels.label_file import LabelContext
from floragui.formats.labels.yolo import YoloFile
from floragui.formats.photos.decode import photo_date, photo_size, read_photo
from floragui.project.discovery.collection import read_collection
from floragui.project.labels.read import labels_from, labels_in, read_labels
from floragui.project.labels.save import save_labels
from floragui.project.project import Project
from tests import label_files as made
from tests.label_files import BLOOM, BUD, SIZE, pairs, picture, write_files

CONTEXT = LabelContext(PurePath("a.jpg"), SIZE, ["bud", "bloom"])
PLAIN_XML = voc.write(Boxes.of([BUD[1], BLOOM[1]], ["bud", "芽"], difficult=[1, 0]), CONTEXT)
PLAIN_ROWS = f"{made.YOLO_BUD}\n{made.YOLO_BLOOM}\n".encode()
LABEL_FILES = {
    "a.xml": PLAIN_XML,
    "a.txt": PLAIN_ROWS + b"0 0.1 0.1 0.5 0.2 0.3 0.6 0.9\n",
    "a.json": json.dumps([made.createml_entry("a.jpg", BUD, BLOOM)]).encode(),
}
SPLINTERS = [
    *(
        b"-1",
        b"1e999",
        b"NaN",
        b"9" * 400,
        b"0",
        b"null",
        b"[]",
        b"{}",
        b'"x"',
        b"true",
        b"\xff",
        b"\0",
        b"\n",
    ),
    *(
        b"<!--",
        b"-->",
        b"<object/>",
        b"<?p ",
        b"?>",
        b"&x;",
        b"<x>",
        b"</x>",
        b"\\ud800",
        b"*a",
        b"- ",
        b": ",
    ),
]


def mutations(data, count):
    chance = random.Random(len(data))
    for _ in range(count):
        changed = bytearray(data)
        for _ in range(chance.choice([1, 1, 2, 4])):
            at, other = chance.randrange(len(changed) + 1), chance.randrange(len(data))
            piece = chance.choice(
                [b"", chance.randbytes(1), chance.choice(SPLINTERS), data[other : other + 30]]
            )
            changed[at : at + chance.choice([0, 1, 2, 4, 20])] = piece
        yield bytes(changed)


def json_mutations(value):
    """Each part of a document in turn, replaced by a value of every other type."""
    yield from (None, True, -1, 1e308, 10**400, "", "x\0", [], [[]], {})
    for place in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for part in json_mutations(value[place]):
            changed = value.copy()
            changed[place] = part
            yield changed


@pytest.fixture
def project(tmp_path):
    return Project.open(write_files(tmp_path, {"a.jpg": ..., "classes.txt": made.CLASSES}))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", LABEL_FILES)
def test_a_damaged_label_file_is_refused_or_gives_sound_boxes(project, name):
    readable = 0
    for data in mutations(LABEL_FILES[name], 1500):
        with suppress(FloraError):
            xyxy = labels_in(project, "a.jpg", project.root / name, data, SIZE).boxes.xyxy
            assert ((xyxy >= 0) & (xyxy <= SIZE * 2)).all()
            assert (xyxy[:, 2:] > xyxy[:, :2]).all()
            readable += 1
    assert 0 < readable < 1500


@pytest.mark.parametrize("name", LABEL_FILES)
def test_whatever_can_be_read_can_be_edited(project, name, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    for data in mutations(LABEL_FILES[name], 120):
        (project.root / name).write_bytes(data)
        try:
            old = read_labels(project, "a.jpg")
        except FloraError:
            continue
        count = len(old.boxes)
        wanted = Boxes.of([[1, 2, 9, 8 + row] for row in range(count + 1)], ["bloom"] * (count + 1))
        saved = save_labels(
            project, "a.jpg", wanted, verified=True, based_on=old, source_rows=[*range(count), -1]
        )
        assert pairs(saved.boxes) == pairs(wanted)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("document", [made.coco({"a.jpg": [BUD]}), [made.createml_entry("a.jpg", BUD)]])
def test_a_damaged_collection_is_refused_or_read(project, document):
    path, readable = project.root / "all.json", 0
    retyped = (json.dumps(changed).encode() for changed in json_mutations(document))
    for data in (*retyped, *mutations(json.dumps(document).encode(), 300)):
        path.write_bytes(data)
        with suppress(FloraError):
            for content in read_collection(path, ["a.jpg"], project.places).contents.values():
                readable += len(labels_from(project, path, content, SIZE).boxes)
    assert readable


def test_a_damaged_labelme_file_is_refused_or_read(project):
    points = [[10, 12], [30, 24], [20, 20]]
    shapes = [{"label": "bud", "points": points, "shape_type": "polygon", "group_id": 1}]
    document = {"shapes": [*shapes, {"label": "bud", "points": points[1:], "shape_type": "circle"}]}
    retyped, readable = (json.dumps(changed).encode() for changed in json_mutations(document)), 0
    for data in (*retyped, *mutations(json.dumps(document).encode(), 300)):
        with suppress(FloraError):
            readable += len(labels_from(project, project.root / "a.json", labelme.read(data), SIZE).boxes)
    assert readable


@pytest.mark.parametrize(
    "text", [b"nc: 2\nnames: ['a', b]\n", b"names:\n  0: a\n  1: b\nx: 1", b"names:\n- a\n- b"]
)
def test_a_damaged_yaml_list_is_refused_or_can_be_extended(text):
    for data in mutations(text, 300):
        with suppress(FloraError):
            names = class_list.read_names(data, is_yaml=True)
            longer = class_list.with_more_names(data, True, ["new"])
            assert class_list.read_names(longer, is_yaml=True) == [*names, "new"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "BMP", "WEBP"])
def test_a_damaged_photo_is_refused_or_has_the_size_it_states(tmp_path, kind, monkeypatch):
    monkeypatch.setattr("floragui.formats.photos.decode.MAX_PHOTO_PIXELS", 10**6)
    path = tmp_path / "a.jpg"
    for data in mutations(picture((12, 9), kind, orientation=6), 200):
        path.write_bytes(data)
        with suppress(FloraError):
            assert read_photo(path).shape[1::-1] == photo_size(path)
            photo_date(path)


def said(content):
    return (
        content.label,
        content.xyxy.tolist(),
        content.difficult,
        content.places,
        content.size,
        content.verified,
    )


def test_the_quick_xml_reader_agrees_with_the_parser():
    one_object = PLAIN_XML[PLAIN_XML.index(b"<object>") : PLAIN_XML.index(b"</object>") + 9]
    hidden = [
        b"<annotation>%s</annotation>" % (wrap % one_object)
        for wrap in (b"<!--%s-->", b"<x>%s</x>", b"<?p %s?>")
    ]
    quick = [(data, voc._read_plain(data)) for data in (PLAIN_XML, *hidden, *mutations(PLAIN_XML, 3000))]
    assert quick[0][1] is not None
    for data, content in quick:
        if content is not None:
            assert said(content) == said(voc._read(voc._parse(data)))


def test_the_quick_yolo_reader_agrees_with_the_careful_one():
    for data in mutations(PLAIN_ROWS, 1500):
        with suppress(FloraError):
            file = YoloFile(data, CONTEXT)
            careful = file._read()
            assert (file.content.label, file.content.faults) == (careful.label, careful.faults)
            np.testing.assert_allclose(file.content.xyxy, careful.xyxy, atol=1e-3)


def entity_bomb():
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    return f'<!DOCTYPE annotation [<!ENTITY e0 "x">{entities}]><annotation verified="&e11;"/>'


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.xml", lambda: " " * (limits.MAX_LABEL_FILE_BYTES + 1), "limit of 20 MB"),
        ("a.xml", lambda: f"<annotation>{'<a/>' * (limits.MAX_LABEL_FILE_PARTS + 1)}</annotation>", "tags"),
        ("a.xml", lambda: f"<annotation>{'<a>' * 300}{'</a>' * 300}</annotation>", "depth"),
        ("a.xml", lambda: made.voc(*["<object/>"] * (limits.MAX_BOXES_PER_PHOTO + 1)), "50,000"),
        ("a.xml", entity_bomb, "entity"),
        ("a.txt", lambda: "0\n" * (limits.MAX_BOXES_PER_PHOTO + 1), "50,000"),
        ("a.json", lambda: "[" * 100_000, "damaged"),
        ("a.json", lambda: "[" + "{}," * limits.MAX_LABEL_FILE_PARTS, "values"),
    ],
)
def test_input_over_a_limit_is_refused_by_name(project, name, make, cause):
    write_files(project.root, {name: make()})
    with pytest.raises(FloraError, match=f"(?i){name}: .*{cause}"):
        read_labels(project, "a.jpg")
