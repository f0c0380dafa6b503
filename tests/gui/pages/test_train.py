from PySide6.QtCore import Qt

from floragui.gui.pages.train.page import TrainPage
from tests.detectors import buds_and_blooms, floragui


def test_train_stop_go_on_and_pre_annotate(qtbot, tmp_path, workspace_for):
    workspace = workspace_for(buds_and_blooms(tmp_path / "photos", photos=12, side=128).root)
    page = TrainPage(workspace)
    qtbot.addWidget(page)
    page.show()
    qtbot.waitUntil(lambda: "It learns from" in page.data.text())
    assert page.choices.arguments() == ["--minutes=15"] and not page.go_on_button.isVisible()

    def points(name):
        return len(page.curves.lines[name].xData) if page.curves.lines[name].xData is not None else 0

    def train_a_little(button):
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        qtbot.waitUntil(lambda: points("loss") > 1, timeout=120_000)
        with qtbot.waitSignal(page.job.ended, timeout=120_000):
            qtbot.mouseClick(page.strip.cancel_button, Qt.MouseButton.LeftButton)

    page.choices.minutes.setValue(2)
    train_a_little(page.train_button)
    assert "model-1 " in page.status.text() and points("ap50") >= 1
    steps = page.models.chosen.metadata.training["steps"]
    assert page.models.chosen.classes == ("bloom", "bud") and steps > 0

    earlier = points("ap50")
    train_a_little(page.go_on_button)
    assert points("ap50") >= earlier and page.models.entries[-1].name == "model-1"
    with qtbot.waitSignal(workspace.pre_annotation_requested) as request:
        qtbot.mouseClick(page.use_button, Qt.MouseButton.LeftButton)
    assert request.args[0] == ".floragui/models/model-1.safetensors"


def test_a_project_without_labels_is_told_what_training_needs(qtbot, tmp_path, workspace_for):
    page = TrainPage(workspace_for(buds_and_blooms(tmp_path / "photos", photos=0).root))
    qtbot.addWidget(page)
    page.show()
    qtbot.waitUntil(lambda: "too few labels" in page.data.text())


def test_a_users_checkpoint_gets_a_quicker_copy(qtbot, real_data, copy_real, workspace_for):
    folder = copy_real("tea")
    photo, checkpoint = next(folder.glob("*.jpg")).name, real_data / "checkpoints/tea-yolov5n.pt"
    floragui("detect", folder, "--model", checkpoint, "--photo", photo)
    page = TrainPage(workspace_for(folder))
    qtbot.addWidget(page)
    page.show()
    page.models.choose("tea-yolov5n")
    qtbot.mouseClick(page.quicken_button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: page.job is None, timeout=240_000)
    assert "tea-yolov5n-int8-1 is ready: AP50 0.4" in page.status.text()
    assert page.models.chosen.metadata.int8 and not page.quicken_button.isVisible()
