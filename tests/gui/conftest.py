import pytest

from floragui.gui.app.window import MainWindow
from floragui.gui.background.jobs import stop_all_jobs
from floragui.gui.workspace import Workspace
from floragui.project.project import Project


@pytest.fixture
def workspace_for(qapp):
    """Opens a folder the way the window does, for testing one page alone."""
    opened = []

    def open_workspace(folder):
        opened.append(Workspace(Project.open(folder)))
        return opened[-1]

    yield open_workspace
    stop_all_jobs()
    for workspace in opened:
        workspace.project.close()


@pytest.fixture
def open_window(qtbot):
    """Shows the real window at the size of a small laptop, with a project if one is given."""

    def show(*project_arguments):
        window = MainWindow()
        qtbot.addWidget(window)
        window.showNormal()
        window.resize(1366, 700)
        with qtbot.waitActive(window):
            window.activateWindow()
        if project_arguments:
            window.open_project(*project_arguments)
        return window

    return show
