"""What the editor tells someone who has not read the manual."""

from tests.trials import make_trial, predict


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


def test_accepting_an_audited_photo_opens_the_next_one_drawn_and_no_other(hands_on, tmp_path, qtbot):
    project = make_trial(tmp_path, {f"{n}.jpg": None for n in range(12)})
    predict(project, dict.fromkeys(project.photos, 3))
    hands = hands_on(tmp_path)
    hands.workspace.show_page("audit")
    audit = hands.window.view.page("audit")
    qtbot.waitUntil(lambda: audit.up_to_date)
    audit.ask_draw().accept()
    qtbot.waitUntil(lambda: audit.audit is not None)
    order, opened = audit.audit.queue(3), []
    hands.window.activateWindow()
    audit.next_button.click()
    hands.wait_for_photo()
    hands.desk.photo_changed.connect(lambda: opened.append(hands.desk.key))
    hands.press("Return", "Return")
    assert opened == order[1:]
    assert hands.page.notices.audit.isVisible()
    hands.workspace.show_photo(order[0])
    assert not hands.page.notices.audit.isVisible()


def test_a_message_lights_the_status_bar_and_stays_with_its_page(hands):
    hands.press("D", "D", "Return")
    assert "no boxes" in hands.message and hands.window.statusBar().property("speaking")
    hands.press("Ctrl+2")
    assert not hands.message and not hands.window.statusBar().property("speaking")
