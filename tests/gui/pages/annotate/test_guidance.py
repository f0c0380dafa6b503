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


def test_long_names_are_cut_where_they_stay_different(hands_on, tmp_path):
    make_trial(tmp_path, {f"north_field_{day}_camera_one_3648_2736_original.jpg": None for day in range(5)})
    photos = hands_on(tmp_path).page.photo_list
    metrics = photos.fontMetrics()
    width = metrics.horizontalAdvance("north_field_0_came")
    assert len({photos.view.itemDelegate().shortened(key, metrics, width) for key in photos.model.keys}) == 5


def test_a_message_lights_the_status_bar_and_stays_with_its_page(hands):
    hands.press("D", "D", "Return")
    assert "no boxes" in hands.message and hands.window.statusBar().property("speaking")
    hands.press("Ctrl+2")
    assert not hands.message and not hands.window.statusBar().property("speaking")
