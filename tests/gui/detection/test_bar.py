import numpy as np
from PySide6.QtCore import Qt

from floragui.core.boxes import Boxes
from floragui.formats.photos.decode import encode_jpeg
from floragui.formats.photos.fingerprint import file_hash
from floragui.project.project import Project
from floragui.project.runs.store import RunInfo, current_run, open_run


def test_choosing_a_model_that_has_run_brings_back_its_predictions_and_threshold(
    open_window, tmp_path, qtbot
):
    (tmp_path / "a.jpg").write_bytes(encode_jpeg(np.zeros((60, 80, 3), np.uint8)))
    project = Project.open(tmp_path)
    for name in ("old", "new"):
        (path := tmp_path / f"{name}.onnx").write_text(name)
        run = open_run(project, RunInfo(name, path.name, file_hash(path), "onnx", (name,), {name: 0.3}))
        run.write("a.jpg", Boxes.of([(5, 5, 30, 30)], [name], [0.8]))
        run.set_thresholds({name: 0.6})
    view = open_window(tmp_path).view
    models = view.detect_bar.models
    assert models.currentText() == "new (new)"

    qtbot.keyClick(models, Qt.Key.Key_Down)
    assert view.workspace.editor.shown("a.jpg").boxes.label == ["old"]
    assert view.workspace.editor.predictions.thresholds == {"old": 0.6}
    assert current_run(project).info.model == "old"
