"""Whatever happens to a stored file, each count stays as it was, or is withheld with a cause."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import floragui
from floragui.core.errors import FloraError
from floragui.core.frame import Frame
from floragui.project.editing.editor import Editor
from floragui.project.labels.fixes import Fix
from floragui.project.project import Project
from floragui.project.runs.store import current_run
from floragui.project.storage import cache
from floragui.project.trial.frames import frame_of, set_frame
from floragui.workflows.check import check
from floragui.workflows.exchange.export_plan import ExportOptions, plan_export
from floragui.workflows.repair import repair
from tests import detectors
from tests.trials import grid_boxes, make_trial, predict

SIX = Frame(((0, 0), (360, 0), (360, 100), (0, 100)))
RIGHT = {"a.jpg": {"bud": 6}, "b.jpg": {"bud": 6}, "c.jpg": {"bud": 9}}


def sql(statement):
    def run(path):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(statement)

    return run


ANY_FILE = {
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": Path.unlink,
    "halved": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "end cut": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "overwritten": lambda path: path.write_bytes(b"nonsense" * 999),
}
STATE = {
    "no rows": sql("DELETE FROM entries"),
    "not JSON": sql("UPDATE entries SET value = '{[' WHERE kind = 'frame'"),
    "other JSON": sql("UPDATE entries SET value = '[1]' WHERE kind = 'frame'"),
    "a digit": sql("UPDATE entries SET value = replace(value, '360', '960')"),
}
RUN = {
    "no rows": sql("DELETE FROM photos"),
    "not JSON": sql("UPDATE facts SET value = '{['"),
    "no boxes": sql("UPDATE photos SET boxes = x''"),
}


@pytest.fixture
def root(tmp_path):
    """A first day's work: two frames, a threshold, and an older run with other counts."""
    project = make_trial(tmp_path / "trial", {"a.jpg": 20, "b.jpg": None, "c.jpg": None})
    predict(project, {"b.jpg": 3, "c.jpg": 3}, "older")
    found = {"b.jpg": 20, "c.jpg": grid_boxes(12, [0.9] * 9 + [0.6] * 3)}
    predict(project, found).set_thresholds({"bud": 0.7})
    for key in ("a.jpg", "b.jpg"):
        set_frame(project, key, SIX)
    return project.root


def counted(root):
    result = floragui.count(root).as_json()
    return {key: photo["counts"] for key, photo in result["photos"].items()}, result["problems"]


def restored(root):
    with closing(Project.open(root)) as project:
        result = check(project)
        assert not repair(project, result, result.findings, Fix.RESTORE).problems
    return result.problems


def lose_state(root, damage):
    shutil.rmtree(root / ".floragui/backups")
    damage(root / ".floragui/state.sqlite")


@pytest.mark.parametrize("damage", [*ANY_FILE.values(), *STATE.values()], ids=[*ANY_FILE, *STATE])
def test_damaged_state_keeps_its_counts_or_with_no_backup_gives_none(root, damage):
    damage(root / ".floragui/state.sqlite")
    assert counted(root) == (RIGHT, [])
    assert [problem.file for problem in restored(root)] == [".floragui/state.sqlite"]
    assert counted(root) == (RIGHT, []) and not check(Project.open(root)).problems

    lose_state(root, damage)
    counts, problems = counted(root)
    assert counts == dict.fromkeys(RIGHT) and [each["file"] for each in problems] == [
        ".floragui/state.sqlite"
    ]
    assert check(Project.open(root)).labelled == 1
    assert restored(root) and all(counted(root)[0].values())


def test_a_lost_state_is_named_by_every_job(root, tmp_path):
    lose_state(root, ANY_FILE["emptied"])
    assert "no current backup" in json.dumps(
        detectors.floragui("count", root, "--json", status=1)["problems"]
    )
    floragui.report(root, out=tmp_path / "report.html")
    assert "no current backup" in (tmp_path / "report.html").read_text()
    for job in (floragui.evaluate, lambda _: plan_export(Project.open(root), ExportOptions("voc"))):
        with pytest.raises(FloraError, match="no current backup"):
            job(root)


def test_without_a_current_copy_restoring_takes_the_days_backup_and_what_can_be_read(root):
    set_frame(Project.open(root), "c.jpg", SIX)
    (root / ".floragui/backups/state.current.sqlite").unlink()
    sql("UPDATE entries SET value = '{[' WHERE key = 'a.jpg'")(root / ".floragui/state.sqlite")
    assert "backups/state-" in counted(root)[1][0]["message"]
    restored(root)
    assert counted(root) == (RIGHT | {"c.jpg": {"bud": 6}}, [])


def test_an_open_project_goes_on_over_a_state_emptied_under_it(root):
    with closing(Project.open(root)) as project:
        Editor(project)
        lose_state(root, ANY_FILE["emptied"])
        assert frame_of(project, "a.jpg") == SIX
        set_frame(project, "c.jpg", SIX)
    assert counted(root) == (RIGHT | {"c.jpg": {"bud": 6}}, [])


@pytest.mark.parametrize("damage", [*ANY_FILE.values(), *RUN.values()], ids=[*ANY_FILE, *RUN])
def test_a_damaged_run_never_brings_back_an_older_one(root, damage):
    damage(path := current_run(Project.open(root)).path)
    counts, problems = counted(root)
    assert all(counts[key] in (RIGHT[key], None) for key in RIGHT) and counts["a.jpg"]
    assert f".floragui/runs/{path.name}" in [each["file"] for each in problems]
    assert "Pre-annotate again" in check(Project.open(root)).problems[0].message


def test_bytes_garbled_anywhere_change_no_count_unnoticed(root, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_FEWEST_PHOTOS", 1)
    monkeypatch.setattr(cache, "_SETTLED_NS", 0)
    counted(root)
    chance, whole = random.Random(0), shutil.copytree(root / ".floragui", tmp_path / "whole")
    for _ in range(40):
        path = chance.choice(sorted(path for path in (root / ".floragui").rglob("*.sqlite")))
        data = bytearray(path.read_bytes())
        for place in chance.sample([place for place, byte in enumerate(data) if byte], 3):
            data[place] ^= 1 << chance.randrange(8)
        path.write_bytes(data)
        counts, problems = counted(root)
        assert counts == RIGHT or (problems and all(counts[key] in (RIGHT[key], None) for key in RIGHT)), path
        check(Project.open(root))
        shutil.rmtree(root / ".floragui")
        shutil.copytree(whole, root / ".floragui")


@pytest.mark.parametrize(
    ("file", "damage"),
    [
        ("state.sqlite", ANY_FILE["emptied"]),
        ("state.sqlite", STATE["not JSON"]),
        ("state.sqlite", STATE["other JSON"]),
        ("runs/9f69a7774a85.sqlite", ANY_FILE["halved"]),
        ("runs/9f69a7774a85.sqlite", RUN["not JSON"]),
        ("runs/9f69a7774a85.sqlite", sql("UPDATE photos SET boxes = x'0102'")),
    ],
)
def test_damage_to_a_released_format_is_named_too(tmp_path, file, damage):
    root = shutil.copytree(Path(__file__).parent / "released" / "0.1.0", tmp_path / "trial")
    damage((root / "state").rename(root / ".floragui") / file)
    counts, problems = counted(root)
    assert counts["c.jpg"] is None and f".floragui/{file}" in [each["file"] for each in problems]
