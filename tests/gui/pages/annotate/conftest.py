import pytest

from floragui.core.boxes import Boxes
from floragui.gui.widgets import theme
from floragui.settings import store_setting
from tests.gui.pages.annotate.hands import BIG, FAR, SMALL, SUGGESTED, Hands
from tests.trials import make_trial, predict


@pytest.fixture
def folder(tmp_path):
    """a.jpg is labelled, b.jpg has suggestions, and c.jpg and d.jpg have nothing."""
    labelled = Boxes.of([SMALL, BIG, FAR], ["bud", "bud", "bloom"])
    project = make_trial(tmp_path, {"a.jpg": labelled, "b.jpg": None, "c.jpg": None, "d.jpg": None})
    predict(project, {"b.jpg": SUGGESTED})
    return tmp_path


@pytest.fixture
def hands_on(open_window, qtbot, monkeypatch):
    # Styling the application anew for each window takes longer than the test that uses it.
    theme.apply_theme("light")
    monkeypatch.setattr("floragui.gui.app.window.apply_theme", lambda choice: None)
    store_setting("random_order", False)  # so that a test knows which photo Enter opens
    return lambda *arguments: Hands(open_window(*arguments), qtbot)


@pytest.fixture
def hands(hands_on, folder):
    return hands_on(folder)
