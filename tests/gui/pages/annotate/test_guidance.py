"""What the editor tells someone who has not read the manual."""

from tests.trials import make_trial


def test_after_pre_annotating_a_labelled_photo_points_to_the_suggestions(hands, qtbot):
    bar, notice = hands.window.view.detect_bar, hands.page.notices.no_suggestions
    bar.models.choose("tea")
    with qtbot.waitSignal(hands.workspace.pre_annotated, timeout=120_000):
        hands.click_widget(bar.start_button)
    assert notice.isVisible()
    notice.buttons[0].click()
    assert (hands.desk.key, notice.isVisible()) == ("b.jpg", False)


def test_a_class_that_the_model_lacks_is_asked_about_once_and_not_shown_as_zero(hands, hands_on, folder):
    classes, question = hands.page.classes, hands.page.notices.by_hand
    assert not question.isVisible()
    hands.press("D")
    assert question.isVisible() and "bloom" in question.label.text()
    assert [classes.table.topLevelItem(row).text(2) for row in range(2)] == ["4", "–"]
    hands.press("Space")
    assert [classes.table.topLevelItem(row).text(2) for row in range(2)] == ["4", "–"]
    hands.press("Ctrl+Z")
    hands.click_widget(question.buttons[0])
    assert not question.isVisible() and "bloom" in classes.by_hand.text()
    hands.window.close()

    again = hands_on(folder)
    assert again.desk.key == "b.jpg" and not again.page.notices.by_hand.isVisible()
    again.press("Space")
    assert [again.page.classes.table.topLevelItem(row).text(2) for row in range(2)] == ["4", "0"]


def test_long_names_lose_what_they_share_and_keep_all_that_differs(hands_on, tmp_path):
    parts = [f"{plot}_of_may_{day}" for plot in (1, 2) for day in (10, 11)]
    make_trial(tmp_path, {f"north_field_plot_{part}_camera_3648_2736_original.jpg": None for part in parts})
    photos = hands_on(tmp_path).page.photo_list
    metrics = photos.fontMetrics()
    width = metrics.horizontalAdvance("…plot_1_of_may_10…")
    shown = [photos.view.itemDelegate().shortened(key, metrics, width) for key in photos.model.keys]
    assert all(part in name and "north" not in name for part, name in zip(parts, shown, strict=True))


def test_deleting_a_class_takes_its_boxes_and_suggestions_for_good_and_can_be_undone(hands, hands_on, folder):
    hands.answer("Delete")
    hands.page.classes.delete("bud")
    editor = hands.workspace.editor
    assert hands.on_disk().boxes.label == ["bloom"] and editor.class_names == ["bloom"]
    assert len(editor.shown("b.jpg").boxes) == 0
    hands.press("Ctrl+Z")
    assert hands.on_disk().boxes.label == ["bud", "bud", "bloom"] and len(editor.shown("b.jpg").boxes) == 4
    hands.press("Ctrl+Y")
    hands.window.close()
    assert hands_on(folder).workspace.editor.class_names == ["bloom"]


def test_a_message_lights_the_status_bar_and_stays_with_its_page(hands):
    hands.press("D", "D", "Return")
    assert "no boxes" in hands.message and hands.window.statusBar().property("speaking")
    hands.press("Ctrl+2")
    assert not hands.message and not hands.window.statusBar().property("speaking")
