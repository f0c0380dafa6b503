import pytest

from floragui.workflows.annotate.match_classes import survey_classes
from tests.trials import make_trial, predict


@pytest.mark.parametrize(
    ("labelled", "found", "unmatched"),
    [
        (None, {"shoot": 20}, {}),
        ({"shoot": 20, "bloom": 5}, {"shoot": 20}, {}),
        ({"shoot": 20}, {"shoot": 20, "bloom": 20}, {}),
        ({"bud": 20}, {"shoot": 15}, {"shoot": "bud"}),
        ({"bud": 20, "bloom": 20}, {"shoot": 20}, {"shoot": "bud"}),
        ({"red": 12, "unripe": 12}, {"red": 12, "green": 12}, {"green": "unripe"}),
        ({"Shoot": 1}, {"shoot": 0}, {"shoot": "Shoot"}),
        ({"bud": 4}, {"shoot": 4}, {"shoot": None}),  # too few to tell
        ({"bud": 12}, {"leaf": 100}, {"leaf": None}),  # it boxes everything
        ({"red": 40, "green": 2}, {"tomato": 42}, {"tomato": None}),  # it finds both
    ],
)
def test_which_classes_need_a_match_and_when_it_is_plain(tmp_path, labelled, found, unmatched):
    project = make_trial(tmp_path, {"a.jpg": labelled})
    run = predict(project, {"a.jpg": found}, classes=tuple(found))
    assert survey_classes(project, run, project.photos, []).unmatched == unmatched


def test_a_class_list_without_labels_is_asked_about_and_damaged_labels_are_passed_over(tmp_path):
    (tmp_path / "classes.txt").write_text("bud\n")
    (tmp_path / "a.xml").write_text("<annotation><object>")
    project = make_trial(tmp_path, {"a.jpg": None})
    run = predict(project, {"a.jpg": {"shoot": 20}}, classes=("shoot",))
    assert survey_classes(project, run, project.photos, []).unmatched == {"shoot": None}
