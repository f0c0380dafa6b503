from PySide6.QtCore import Qt

from floragui.gui.pages.results.counts import CountsPage
from tests.api.test_designs import counted, factorial, project_of


def test_the_window_asks_and_the_answer_holds_for_commands_too(qtbot, workspace_for, tmp_path):
    page = CountsPage(workspace_for(project_of(tmp_path, factorial())))
    qtbot.addWidget(page)
    page.show()
    qtbot.waitUntil(page.design_button.isVisible, timeout=30_000)
    dialog = page.edit_layout()
    panel = dialog.design
    assert "“water”" in panel.question.text() and panel.pickers["water"].currentIndex() == -1
    qtbot.keyClick(panel.pickers["water"], Qt.Key.Key_Down)
    assert panel.sentence.text() == "Complete blocks: 2 treatments, 2 levels of water, 3 blocks."
    qtbot.keyClick(panel.pickers["water"], Qt.Key.Key_Down)
    assert panel.sentence.text() == "Split plot: 2 treatments, 2 levels of water on whole plots, 3 blocks."
    dialog.accept()
    qtbot.waitUntil(lambda: page.up_to_date and not page.design_button.isVisible(), timeout=30_000)
    expected = [("treatment", 4), ("water", 2), ("treatment:water", 4)]
    assert [(term.name, term.df_error) for term in page.counts.comparison("bud", "").terms] == expected
    assert {(row["term"], row["df_error"]) for row in counted(tmp_path)["anova"]} == set(expected)
