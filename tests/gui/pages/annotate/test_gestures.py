import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QColorDialog

from floragui.gui.canvas.surface import Tool
from floragui.gui.widgets import theme
from tests.gui.pages.annotate.hands import BIG, CTRL, FAINT, FAR, MIDDLE, RIGHT, SHIFT, SMALL, SURE, near


def test_w_and_a_drag_in_any_direction_draws_one_box_clipped_to_the_photo(hands):
    hands.press("W")
    hands.click((600, 400))
    assert len(hands.boxes) == 3
    hands.drag((1100, 700), (1000, 900))
    assert near(hands.boxes[-1], [1000, 700, 1100, 800])
    assert hands.canvas.tool is Tool.SELECT
    assert hands.on_disk().boxes.label == ["bud", "bud", "bloom", "bud"]


def test_escape_abandons_a_box_and_advanced_mode_keeps_drawing(hands):
    hands.press("Ctrl+Shift+A", "W")
    hands.drag((500, 100), (600, 200), meanwhile=lambda: hands.press("Esc"))
    assert len(hands.boxes) == 3
    hands.drag((500, 100), (600, 200))
    hands.drag((700, 100), (800, 200))
    assert len(hands.boxes) == 5
    hands.press("Ctrl+J")
    assert hands.canvas.tool is Tool.SELECT


def test_squares_by_ctrl_and_by_a_switch_that_ctrl_does_not_cancel(hands):
    hands.press("W")
    hands.drag((500, 100), (700, 150), CTRL)
    hands.drag(FAR[2:], (1000, 620), CTRL)
    hands.press("Ctrl+Shift+R")
    QTest.keyClick(hands.window.windowHandle(), Qt.Key.Key_Control)
    hands.draw([500, 500, 540, 700])
    sizes = hands.desk.shown.boxes.sizes[2:]
    assert (sizes[:, 0] == sizes[:, 1]).all()
    assert near(sizes[:, 0], [200, 200, 200])


def test_a_click_picks_the_smallest_box_and_again_the_next(hands):
    for expected in ([SMALL], [BIG], [SMALL]):
        hands.click((200, 200))
        assert hands.selected == expected
    hands.click((600, 100))
    assert hands.selected == []


def test_a_box_moves_but_never_off_the_photo_and_resizes_by_corner_and_side(hands):
    hands.drag((850, 550), (1190, 550))
    assert hands.boxes[2] == [1100, 500, 1200, 600]
    hands.drag((1100, 500), (1050, 450))
    hands.drag((1125, 600), (1000, 700))
    assert near(hands.boxes[2], [1050, 450, 1200, 700])
    assert hands.page.bar.readout.text().startswith("X ")
    hands.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert hands.boxes == [SMALL, BIG, FAR]


def test_a_corner_is_grabbed_within_the_same_screen_distance_at_any_zoom(hands):
    for notches in (0, 8):
        hands.wheel(FAR[:2], notches, CTRL)
        scale, corner = hands.canvas.view.scale, np.array(FAR[:2])
        hands.drag(corner - 14 / scale, corner - 24 / scale)
        assert hands.boxes[2] == FAR
        hands.drag(corner - 5 / scale, corner - 25 / scale)
        assert near(hands.boxes[2][:2], corner - 20 / scale)
        hands.press("Ctrl+Z", "Esc")


def test_rubber_band_then_number_key_nudge_and_delete_act_on_all(hands):
    hands.drag((50, 50), (450, 350), SHIFT)
    assert hands.selected == [SMALL, BIG]
    hands.press("2", "Right", "Shift+Down")
    assert hands.labels == ["bloom"] * 3
    assert hands.boxes == [[161, 170, 241, 250], [101, 110, 401, 310], FAR]
    hands.press("Ctrl+Z")
    assert hands.boxes == [SMALL, BIG, FAR]
    hands.click((850, 550), SHIFT)
    hands.click((200, 200), CTRL)
    hands.press("Del")
    assert hands.on_disk().boxes.xyxy.tolist() == [SMALL]


def test_x_deletes_the_box_under_the_pointer_and_select_all_takes_the_rest(hands):
    hands.hover((200, 200))
    hands.press("X", "Ctrl+Alt+A")
    assert hands.selected == [BIG, FAR]


def test_a_duplicate_alone_is_saved(hands):
    hands.click((850, 550))
    hands.press("Ctrl+D", "D")
    assert hands.on_disk("a.jpg").boxes.xyxy.tolist()[-1] == [802, 502, 902, 602]


def test_right_button_menus(hands):
    hands.drag((850, 550), (650, 550), button=RIGHT)
    hands.choose_in_menu("Copy here")
    assert hands.boxes[2] == FAR and near(hands.boxes[3], [600, 500, 700, 600])
    hands.drag((850, 550), (850, 150), button=RIGHT)
    hands.choose_in_menu("Move here")
    assert near(hands.boxes[2], [800, 100, 900, 200])
    hands.click((200, 200), button=RIGHT)
    hands.choose_in_menu("Delete")
    assert SMALL not in hands.boxes


def test_one_click_adds_the_models_faint_box_else_one_of_typical_size(hands):
    hands.press("D")
    hands.double_click((430, 270))
    assert hands.boxes[0] == FAINT
    hands.press("E")
    hands.click((600, 600))
    assert near(hands.boxes[1], [550, 550, 650, 650])
    assert hands.boxes[2:] == SURE


def test_zoom_holds_the_point_under_the_pointer_and_survives_a_change_of_photo(hands):
    view, before = hands.canvas.view, hands.at((700, 300))
    hands.wheel((700, 300), 4, CTRL)
    assert (hands.at((700, 300)) - before).manhattanLength() <= 3
    for move in (
        lambda: hands.drag((700, 300), (700, 340)),
        lambda: hands.drag((700, 300), (700, 340), button=MIDDLE),
        lambda: hands.wheel((700, 300), 1),
        lambda: hands.press("Up"),
    ):
        top = view.offset[1]
        move()
        assert view.offset[1] > top + 30
    scale = view.scale
    hands.press("D")
    assert view.scale == scale
    hands.press("Ctrl+=", "Ctrl++", "Ctrl++", "Ctrl+-")
    assert view.scale == pytest.approx(1.1)
    hands.press("Ctrl+Shift+F")
    assert view.scale * 1200 == pytest.approx(hands.canvas.width(), abs=15)
    hands.press("Ctrl+F")
    assert (view.photo_size * view.scale <= view.size).all()


def share_of_top_edge_drawn(hands, box, name="bud"):
    image = hands.canvas.grab().toImage()
    x1, y, x2, _ = np.rint(hands.canvas.view.to_screen(box)).astype(int).tolist()
    colour = theme.class_colour(name)
    return np.mean([any(image.pixelColor(x, y + dy) == colour for dy in range(-2, 3)) for x in range(x1, x2)])


def test_labels_are_solid_suggestions_dashed_and_both_can_be_hidden(hands):
    assert share_of_top_edge_drawn(hands, BIG) > 0.95
    QTest.keyPress(hands.window.windowHandle(), Qt.Key.Key_H)
    assert share_of_top_edge_drawn(hands, BIG) == 0
    QTest.keyRelease(hands.window.windowHandle(), Qt.Key.Key_H)
    hands.press("Ctrl+H")
    hands.click((200, 200))
    assert share_of_top_edge_drawn(hands, BIG) == 0 and hands.selected == []
    hands.press("Ctrl+A", "D")
    assert 0.4 < share_of_top_edge_drawn(hands, SURE[1]) < 0.9


@pytest.mark.parametrize("key", ["B", "Shift+B", "G", "Ctrl+Shift+P", "Space", "W"])
def test_view_keys_change_the_picture_and_no_box(hands, key):
    hands.hover((600, 100))
    before = hands.canvas.grab().toImage()
    hands.press(key)
    assert hands.canvas.grab().toImage() != before
    assert hands.boxes == [SMALL, BIG, FAR]


def test_the_box_list_follows_selects_hides_and_marks_difficult(hands):
    panel = hands.page.box_list
    view, model = panel.view, panel.view.model()
    hands.click((850, 550))
    assert [index.row() for index in view.selectedIndexes()] == [2]
    hands.click_widget(view.viewport(), view.visualRect(model.index(1)).center())
    assert hands.selected == [BIG]
    hands.click_widget(panel.difficult, QPoint(8, 8))
    assert hands.on_disk().boxes.difficult.tolist() == [False, True, False]
    hands.press("T")
    assert not panel.difficult.isChecked()
    hands.click_widget(view.viewport(), view.visualRect(model.index(0)).topLeft() + QPoint(10, 10))
    assert hands.desk.content.visible.tolist() == [False, True, True]
    hands.pick(panel.only, "bloom")
    assert hands.desk.content.visible.tolist() == [False, False, True]
    hands.press("Ctrl+Shift+L")
    assert not panel.isVisible()


def test_ctrl_v_adds_the_previous_photos_boxes_but_not_its_verified_flag(hands):
    hands.press("Space", "D", "Ctrl+V", "Ctrl+V")
    assert hands.boxes == [SMALL, BIG, FAR, *SURE]
    assert not hands.desk.content.verified
    assert hands.on_disk() is None


def test_copy_and_paste_go_to_the_pointer_here_and_to_the_same_place_elsewhere(hands):
    hands.click((850, 550))
    hands.press("Ctrl+C")
    hands.hover((650, 150))
    hands.press("Ctrl+V")
    assert near(hands.boxes[3], [600, 100, 700, 200])
    hands.press("Ctrl+X", "D", "D", "Ctrl+Shift+V")
    assert len(hands.boxes) == 1 and near(hands.boxes[0], [600, 100, 700, 200])


def test_ctrl_l_sets_the_line_colour_of_the_current_class(hands, monkeypatch):
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("#123456"))
    hands.press("Ctrl+L")
    assert theme.class_colour("bud").name() == "#123456"
    assert share_of_top_edge_drawn(hands, BIG) > 0.95
