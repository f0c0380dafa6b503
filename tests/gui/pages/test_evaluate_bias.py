from pytest import approx

import floragui
from floragui.gui.pages.results.evaluate import EvaluatePage
from tests.trials import make_trial, predict

# Camera 2 rises from 10 to 20 by a person's count, and falls from 20 to 10 by the model's.
PHOTOS = {
    "a.jpg": ("1", "2024-03-01", "wet", 10, 10),
    "b.jpg": ("1", "2024-03-08", "wet", 20, 22),
    "c.jpg": ("2", "2024-03-01", "dry", 10, 20),
    "d.jpg": ("2", "2024-03-08", "dry", 20, 10),
}


def two_cameras(folder):
    layout = "\n".join(["photo,plot,date,treatment", *(",".join([k, *v[:3]]) for k, v in PHOTOS.items())])
    project = make_trial(folder, {key: row[3] for key, row in PHOTOS.items()}, layout)
    predict(project, {key: row[4] for key, row in PHOTOS.items()})


def test_a_small_overall_bias_does_not_hide_a_reversed_trend(tmp_path):
    two_cameras(tmp_path)
    result = floragui.evaluate(tmp_path)
    (model,) = result.as_json()["models"]
    bias = {(row["by"], row["date"], row["plot"], row["treatment"]): row for row in model["bias"]}
    assert model["count_bias"] == 0.5
    assert [bias["date", date, None, None]["count_bias"] for date in ("2024-03-01", "2024-03-08")] == [5, -4]
    assert bias["treatment", None, None, "wet"]["half_width"] == approx(12.706, abs=0.001)
    assert bias["plot:date", "2024-03-08", "2", None]["relative_bias"] == -0.5
    assert "from -4.0 (2024-03-08) to +5.0 (2024-03-01)" in str(result)


def test_the_window_shows_the_same_rows(tmp_path, workspace_for, qtbot):
    two_cameras(tmp_path)
    page = EvaluatePage(workspace_for(tmp_path))
    qtbot.addWidget(page)
    page.show()
    qtbot.waitUntil(lambda: page.assessment is not None, timeout=20_000)
    page.tabs.pick("bias")
    assert page.biases.isVisible() and "+5.0 (2024-03-01)" in page.scope.text()
    assert page.biases.table.as_records() == floragui.evaluate(tmp_path).bias.as_records()


def test_without_a_layout_there_are_no_groups(tmp_path):
    predict(make_trial(tmp_path, {"a.jpg": 2, "b.jpg": 3}), {"a.jpg": 2, "b.jpg": 2})
    assert floragui.evaluate(tmp_path).as_json()["models"][0]["bias"] == []
