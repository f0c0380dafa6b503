import os

import openpyxl
import pytest

from floragui.project.trial.layout import read_layout
from floragui.workflows.layout.draft import LayoutDraft
from tests.label_files import BUD, run_json, voc, write_files
from tests.trials import make_trial


@pytest.fixture
def project(tmp_path):
    return make_trial(tmp_path, {"a.jpg": None, "b.jpg": None})


def save_workbook(project, *rows):
    book = openpyxl.Workbook()
    for row in [("photo", "plot", "treatment"), *rows]:
        book.active.append(row)
    book.save(project.root / "layout.xlsx")


def plots_and_treatments(project):
    layout = read_layout(project)
    assert not layout.problems
    return [(row.plot, row.treatment) for row in layout.rows.values()]


def test_edits_in_the_window_and_in_the_workbook_both_count(project):
    save_workbook(project, ("a.jpg", "1", "N"), ("b.jpg", "2", "N"))
    draft = LayoutDraft(project)
    draft.rows[0]["treatment"] = "K"
    draft.save()
    assert plots_and_treatments(project) == [("1", "K"), ("2", "N")]

    save_workbook(project, ("a.jpg", "7", "N"), ("b.jpg", "2", "P"))
    assert plots_and_treatments(project) == [("7", "K"), ("2", "P")]

    draft = LayoutDraft(project)
    draft.rows[1]["treatment"] = "N"
    draft.save()
    assert plots_and_treatments(project) == [("7", "K"), ("2", "N")]


def test_a_newer_workbook_of_unknown_origin_is_named(project):
    (project.root / "layout.csv").write_text("photo,plot\na.jpg,1\nb.jpg,2\n")
    os.utime(project.root / "layout.csv", (1e9, 1e9))
    save_workbook(project, ("a.jpg", "7", "N"))
    assert [problem.file for problem in read_layout(project).problems] == ["layout.xlsx"]


def test_a_refused_layout_keeps_the_area_that_was_asked_for(tmp_path):
    write_files(tmp_path, {"a.jpg": ..., "a.xml": voc(BUD), "layout.csv": bytes(range(256))})
    counted = run_json("count", tmp_path, "--area-m2", 0.25)
    assert counted["photos"]["a.jpg"]["area_m2"] == 0.25
    assert [problem["file"] for problem in counted["problems"]] == ["layout.csv"]
