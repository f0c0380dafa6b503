"""One click or stroke for each decision, dots, cells, and that only what was seen becomes a label."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from floragui.core.boxes import Boxes
from floragui.core.frame import Frame
from floragui.gui.widgets import theme
from floragui.project.editing.review import corrections_made, provenances
from floragui.project.trial.frames import set_frame
from tests.gui.pages.annotate.hands import BIG, FAINT, FAR, SMALL, SURE
from tests.trials import grid_boxes, make_trial, predict


def middle(box):
    return np.reshape(box, (2, 2)).mean(axis=0)


@pytest.fixture
def suggested(hands_on, tmp_path):
    def open_on(boxes, frame=None):
        project = make_trial(tmp_path, {"a.jpg": None})
        predict(project, {"a.jpg": boxes})
        if frame:
            set_frame(project, "a.jpg", frame)
        return hands_on(tmp_path)

    return open_on


def test_a_click_removes_a_mark_and_another_brings_the_models_box_back(hands):
    hands.press("D", "E")
    hands.click(middle(SURE[0]))
    assert hands.boxes == SURE[1:]
    hands.click(middle(SURE[0]) + 12)
    assert hands.boxes == SURE
    hands.press("Esc")
    hands.click(middle(SURE[1]))
    assert (hands.boxes, hands.selected) == (SURE, [SURE[1]])


def test_a_stroke_removes_the_marks_on_its_way_as_one_step_and_adds_nothing(hands):
    hands.press("D", "E")
    hands.drag(middle(SURE[2]), middle(SURE[1]))
    assert hands.boxes == [SURE[0], SURE[3]]
    hands.press("Ctrl+Z")
    hands.drag(middle(SURE[0]), middle(FAINT))
    assert hands.boxes == SURE[1:]


def test_a_stroke_takes_the_faint_boxes_on_its_way_and_removes_nothing(suggested):
    hands = suggested(grid_boxes(5, [0.2, 0.9, 0.2, 0.3, 0.2]))
    row = grid_boxes(5).xyxy.tolist()
    assert len(hands.desk.content.faint) == 0
    hands.press("E")
    hands.drag(middle(row[0]), middle(row[3]))
    assert sorted(hands.boxes) == row[:4] and hands.desk.content.faint.xyxy.tolist() == row[4:]
    hands.press("Return")
    hands.on_disk("a.jpg")
    assert corrections_made(hands.workspace.project)["a.jpg"][1] == 3


def test_pointing_previews_a_box_and_the_wheel_or_z_changes_its_size(hands):
    hands.press("D", "E")
    point, aim = middle(FAINT) + 15, hands.canvas.mouse.aim
    hands.hover(point)
    assert aim().adds.tolist() == FAINT
    hands.wheel(point, 1)
    larger = aim().adds
    hands.press("Shift+Z", "Shift+Z")
    smaller = aim().adds
    assert Boxes.of([smaller, FAINT, larger], "abc").sizes.prod(axis=1).argsort().tolist() == [0, 1, 2]
    hands.click(point)
    assert hands.boxes[0] == smaller.round().tolist()


def test_adding_works_inside_another_box(hands):
    hands.double_click((350, 250))
    hands.press("E")
    hands.click((320, 130))
    assert hands.boxes[:3] == [SMALL, BIG, FAR] and len(hands.boxes) == 5


def test_of_nested_suggestions_only_the_surer_is_offered_and_the_other_can_be_added(suggested):
    inner = [110, 110, 170, 170]
    hands = suggested(Boxes.of([BIG, inner], ["bud"] * 2, [0.9, 0.6]))
    assert hands.boxes == [BIG] and hands.page.headline.outlook.text().endswith(" 2.")
    hands.press("E")
    hands.click(middle(inner))
    assert hands.boxes == [inner, BIG]


@pytest.mark.parametrize("keys", [(), ("O",)])
def test_a_surer_suggestion_has_more_ink_and_a_label_differs_from_all(suggested, keys):
    hands = suggested(Boxes.of(SURE, ["bud"] * 4, [0.9, 0.9, 0.55, 0.3]))
    hands.page.threshold.step(-30)
    hands.click(middle(SURE[0]))
    hands.press("K", "Esc", *keys)
    hands.hover((600, 400))
    image, colour = hands.canvas.grab().toImage(), theme.class_colour("bud")

    def ink(box):
        left, top, right, bottom = np.rint(hands.canvas.view.to_screen(box)).astype(int).tolist()
        places = [(x, y) for x in range(left - 2, right + 3) for y in range(top - 2, bottom + 3)]
        return sum(image.pixelColor(x, y) == colour for x, y in places)

    label, sure, likely, unsure = map(ink, SURE)
    assert sure > likely > unsure > 0 and abs(label - sure) > 0.2 * sure


def test_a_crowd_is_shown_as_dots_and_its_labels_are_known_to_be_dots(suggested):
    hands = suggested(160)
    assert hands.desk.content.as_dots
    hands.press("Space")
    assert len(hands.on_disk().boxes) == 160 and provenances(hands.workspace.project)["a.jpg"].as_dots
    hands.press("O", "Return")
    hands.on_disk()
    assert not provenances(hands.workspace.project)["a.jpg"].as_dots


def test_q_goes_through_cells_in_which_small_objects_are_large_enough(hands_on, tmp_path):
    project = make_trial(tmp_path, {"a.jpg": None})
    predict(project, {"a.jpg": 200})
    hands = hands_on(tmp_path)
    hands.window.resize(1100, 520)
    hands.wait_for_photo()
    before, visited = [hands.page.quadrants.counts(n) for n in range(4)], []
    hands.press("Q")
    while hands.desk.cell:
        assert hands.canvas.view.scale >= 1
        visited.append(hands.desk.active_quadrant)
        hands.press("Q")
    assert len(visited) > 4 and visited == sorted(visited)
    assert (hands.desk.pending, hands.desk.content.done_quadrants) == (0, {0, 1, 2, 3})
    assert [hands.page.quadrants.counts(n) for n in range(4)] == before


def test_n_goes_on_from_a_deleted_suggestion(hands):
    hands.press("D", "N", "N", "Del", "N")
    assert hands.selected == [SURE[1]]


def test_q_keeps_no_hidden_suggestion(hands):
    hands.press("D")
    view = hands.page.box_list.view
    hands.click_widget(view.viewport(), view.visualRect(view.model().index(0)).topLeft() + QPoint(10, 10))
    hands.press(*"QQQQQ")
    assert hands.desk.cell is None and hands.desk.shown.snapshot.boxes.xyxy.tolist() == SURE[1:]
    hands.press("Return")
    assert hands.on_disk("b.jpg") is None and hands.desk.content.visible.all()


def test_enter_shows_the_suggestions_that_a_zoom_kept_off_the_screen(hands):
    hands.press("Ctrl+=", "Ctrl++", "Ctrl++", "Ctrl++", "D", "Return")
    assert hands.on_disk("b.jpg") is None and hands.canvas.view.fit == "window"
    hands.press("Return")
    assert len(hands.on_disk("b.jpg").boxes) == 4


def test_suggestions_outside_the_frame_are_not_written_and_come_up_if_it_grows(suggested):
    hands = suggested(
        Boxes.of(SURE, ["bud"] * 4, [0.9] * 4), Frame([(20, 20), (600, 20), (600, 780), (20, 780)])
    )
    hands.press("Space")
    assert hands.on_disk().boxes.xyxy.tolist() == [SURE[0], SURE[2]]
    hands.press("F")
    hands.drag((600, 20), (1150, 20))
    assert hands.desk.pending == 1 and len(hands.on_disk().boxes) == 2


def test_the_screen_says_when_d_finishes_a_photo_and_u_keeps_it_open(hands):
    outlook = hands.page.headline.outlook
    hands.press("D", "D")
    hands.draw([100, 100, 200, 200])
    assert outlook.text().startswith("D, A or Enter finishes")
    hands.press("U")
    hands.draw([300, 100, 400, 200])
    assert "no count" in outlook.text()
    hands.press("D", "A")
    assert hands.on_disk() is None and len(hands.boxes) == 2
    hands.press("A", "A", "U")
    assert hands.on_disk() is None and hands.boxes == [SMALL, BIG, FAR]
    hands.press("Ctrl+Z")
    assert len(hands.on_disk().boxes) == 3


def test_suggestions_follow_the_threshold_that_left_the_fewest_edits_and_no_count_does(hands_on, tmp_path):
    """Boxes at 0.3 are all right, and those at 0.55 are all false."""
    project = make_trial(tmp_path, {**{f"{n}.jpg": 15 for n in range(4)}, "last.jpg": None})
    predict(
        project,
        dict.fromkeys(project.photos, grid_boxes(22, [0.9] * 5 + [0.3] * 10 + [0.55] * 2 + [0.1] * 5)),
    )
    hands = hands_on(tmp_path)
    hands.qtbot.waitUntil(lambda: not hands.page.tuning.busy, timeout=20_000)
    hands.press(*"DDDD")
    assert hands.desk.pending == 17 and hands.workspace.editor.summary("last.jpg").counts == {"bud": 7}
