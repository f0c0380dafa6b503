"""A format that is only in the registry works everywhere."""

import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from floragui.cli.main import cli
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.formats.labels import registry
from floragui.formats.labels.label_file import LabelFile, ParsedLabels, spliced
from floragui.formats.labels.label_format import EditableFormat
from floragui.project.labels.history import earlier_versions
from floragui.project.labels.read import read_labels
from floragui.project.labels.save import cannot_hold, save_copy, save_labels
from floragui.project.project import Project
from floragui.workflows.results.count import CountOptions, count
from tests.label_files import write_files


class ToyFile(LabelFile):
    """A line for each box: `box CLASS LEFT TOP RIGHT BOTTOM`."""

    records = ()

    def __init__(self, data, context):
        self.context, self.content = context, ParsedLabels()
        self.records = [line.split()[1:] for line in data.decode().splitlines()]
        for place, (label, *corners) in enumerate(self.records):
            self.content.add(place, label, [float(value) for value in corners])

    def changed(self, record, change):
        return [change.label or record[0], *(change.corners or record[1:])]

    def rewritten(self, replaced, added, verified):
        return toy_lines(spliced(self.records, replaced, added))


def toy_lines(records):
    return "".join(f"box {' '.join(map(str, record))}\n" for record in records).encode()


def write_toy(boxes, context, verified):
    return toy_lines([label, *box] for label, box in zip(boxes.label, boxes.xyxy.tolist(), strict=True))


TOY = EditableFormat(
    name="toy", title="Toy", suffix=".toy", signature=re.compile("^box "), open=ToyFile, write=write_toy
)


def run(*words):
    return json.loads(CliRunner().invoke(cli, [*map(str, words), "--json"], catch_exceptions=False).stdout)


def test_a_new_format_is_opened_counted_edited_and_exported(tmp_path, monkeypatch):
    monkeypatch.setitem(registry.FORMATS, TOY.name, TOY)
    root = write_files(tmp_path / "trial", {"a.jpg": ..., "a.toy": "box bud 1 2 9 8\n", "b.jpg": ...})
    project = Project.open(root)
    labels = read_labels(project, "a.jpg")
    assert labels.boxes.xyxy.tolist() == [[1, 2, 9, 8]]
    assert cannot_hold(project, "a.jpg") == ("difficult", "verified")

    bloom = Boxes.of([[10, 10, 20, 20]], ["bloom"])
    save_labels(project, "a.jpg", Boxes.concat([labels.boxes, bloom]), verified=False, based_on=labels)
    save_labels(project, "b.jpg", bloom, verified=False, based_on=None)
    assert (root / "a.toy").read_text() == "box bud 1 2 9 8\nbox bloom 10.0 10.0 20.0 20.0\n"
    assert (root / "b.toy").read_text() == "box bloom 10.0 10.0 20.0 20.0\n"
    assert earlier_versions(project, "a.jpg")[0].data() == b"box bud 1 2 9 8\n"

    assert count(Project.open(root), CountOptions()).per_photo("bloom").tolist() == [1, 1]
    assert run("export", root, "--format", "toy", "--out", tmp_path / "out")["boxes"] == 3
    assert (tmp_path / "out/b.toy").read_text() == (root / "b.toy").read_text()


def test_an_unknown_suffix_is_never_written(tmp_path):
    project = Project.open(write_files(tmp_path, {"a.jpg": ...}))
    with pytest.raises(FloraError, match=r"a.toy must end in .xml \(Pascal VOC\), .txt \(YOLO\) or .json"):
        save_copy(project, "a.jpg", Boxes.of(), False, tmp_path / "a.toy")
    assert not (tmp_path / "a.toy").exists()


def test_the_list_of_commands_loads_no_format():
    words = [sys.executable, "-X", "importtime", "-m", "floragui", "--help"]
    imports = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    assert "floragui.cli.main" in imports
    assert "numpy" not in imports
