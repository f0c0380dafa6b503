"""The review as the ordinary way to work: its order, its progress and its blind counts."""

import numpy as np
import pytest

import floragui
from floragui.core.boxes import Boxes
from floragui.core.frame import Frame
from floragui.project.trial.blind_counts import read_blind_counts
from floragui.settings import store_setting
from floragui.workflows.annotate.blind_count import BlindTask
from floragui.workflows.annotate.cells import Cell
from floragui.workflows.results.count import CountOptions, count
from floragui.workflows.results.review_order import next_photos
from tests.trials import grid_boxes, make_trial, predict


@pytest.fixture
def hands(hands_on, tmp_path):
    """24 photos in 4 plots, each with 8 suggestions in the top left quadrant."""
    store_setting("random_order", True)
    layout = "\n".join(["photo,plot", *(f"{n}.jpg,{n % 4}" for n in range(24))])
    project = make_trial(tmp_path, {f"{n}.jpg": None for n in range(24)}, layout)
    predict(project, dict.fromkeys(project.photos, 8))
    return hands_on(tmp_path)


def settle(hands):
    hands.on_disk()
    hands.qtbot.waitUntil(lambda: not hands.page.turn.busy, timeout=20_000)


def count_by_eye(hands, boxes):
    main, hands.canvas = hands.canvas, hands.page.blind_count.canvas
    for centre in boxes.centres:
        hands.click(centre)
    hands.canvas = main
    hands.press("Return")


def test_enter_follows_the_stored_order_d_the_list_and_one_click_changes_enter(hands):
    hands.press("Return")
    hands.on_disk()
    order = next_photos(count(hands.workspace.project, CountOptions()), 3)
    assert hands.desk.key == order[0]
    hands.press("Return")
    assert hands.desk.key == order[1] and hands.desk.upcoming(1) == order[2:]
    hands.workspace.show_photo("0.jpg")
    hands.press("D")
    assert hands.desk.key == "1.jpg"
    hands.press("A")
    hands.click_widget(hands.page.bar.random_order)
    hands.press("Return")
    assert hands.desk.key == "1.jpg"


def test_the_button_on_counts_goes_back_to_the_random_order(hands, qtbot):
    hands.click_widget(hands.page.bar.random_order)
    hands.workspace.show_page("counts")
    page = hands.window.view.page("counts")
    qtbot.waitUntil(lambda: page.up_to_date, timeout=20_000)
    page.review.button.click()
    assert hands.page.bar.random_order.isChecked()
    assert [hands.desk.key] == next_photos(count(hands.workspace.project, CountOptions()), 1)


def test_a_careful_review_narrows_the_interval_until_it_may_stop(hands):
    margins, truth = [], grid_boxes(8)[1:]
    while not hands.page.progress.see_counts.isVisible():
        while not hands.page.blind_count.isVisible():
            hands.hover((25, 25))
            hands.press("X", "Return")
        count_by_eye(hands, truth)
        settle(hands)
        margins.append(hands.page.turn.progress.margin)
    known = [margin for margin in margins if not np.isnan(margin)]
    assert (
        not hands.desk.all_labelled
        and known[-1] < known[0]
        and "You may stop" in hands.page.progress.text.text()
    )
    assert set(read_blind_counts(hands.workspace.project)) == {(7, 7, 8, 7)}


def test_pressing_enter_throughout_checks_nothing_and_counts_no_zero_by_eye(hands):
    hands.press(*["Return"] * 20)
    settle(hands)
    assert len(hands.desk.labelled) == 15 and read_blind_counts(hands.workspace.project) == []
    assert hands.page.progress.doubt.isVisible() and not hands.page.progress.see_counts.isVisible()
    assert {row["basis"] for row in floragui.count(hands.workspace.project.root).as_json()["dates"]} == {
        "unchecked"
    }


def test_a_blind_count_shows_no_box_takes_no_key_of_the_page_and_changes_no_label(hands):
    hands.press("Return", "Return", "Return")
    view, key = hands.page.blind_count, hands.desk.key
    assert (
        view.isVisible()
        and not hands.page.quadrants.isVisible()
        and len(view.canvas.scene.content.boxes) == 0
    )
    before = hands.on_disk(key).version
    hands.press("U", "D", "Ctrl+Z", "Ctrl+V")
    count_by_eye(hands, grid_boxes(10)[3:])
    assert read_blind_counts(hands.workspace.project) == [(7, 8, 8, 5)]
    assert hands.on_disk(key).version == before and hands.desk.key != key and hands.canvas.hasFocus()


def test_an_object_on_the_cells_edge_is_no_disagreement():
    labels = Boxes.of([(30, 10, 60, 30), (45, 30, 75, 45)], ["bud"] * 2)
    task = BlindTask("a.jpg", Frame.whole((100, 100)), Cell(0, 0, 0, 0.5, 0.5), ("bud",), labels, 1)
    assert task.outcome(Boxes.of([(55, 20, 55, 20), (47, 40, 47, 40)], ["bud"] * 2)) == (1, 1, 1, 1)


def test_enter_throughout_records_no_zero_of_a_class_that_the_model_lacks(hands_on, tmp_path):
    project = make_trial(tmp_path, {"a.jpg": {"bud": 2, "bloom": 6}, "b.jpg": None, "c.jpg": None})
    predict(project, dict.fromkeys(project.photos, 3))
    hands = hands_on(tmp_path)
    hands.press("D", "Return")
    hands.click_widget(hands.page.notices.by_hand.buttons[0])
    hands.press("Return")
    hands.on_disk()
    photos = floragui.count(tmp_path).as_json()["photos"]
    assert [photos[key]["counts"].get("bloom") for key in project.photos] == [6, None, 0]
