import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.pasted_photos import paste_photos
from floragui.assets import MODELS
from floragui.core.parallel import in_parallel
from floragui.core.tiles import plan_tiles
from floragui.engine.devices import choose_device
from floragui.engine.loading import open_detector
from floragui.formats.models.metadata import read_metadata
from floragui.formats.photos.fingerprint import photo_fingerprint
from tests.detectors import floragui
from tests.overlaps import iou


@pytest.mark.parametrize(("options", "share"), [(["--exact"], 0.99), ([], 0.90)], ids=["exact", "fast"])
def test_a_users_checkpoint_gives_stock_yolov5s_boxes(real_data, copy_real, options, share):
    stock = json.loads((real_data / "checkpoints/tea-yolov5n.json").read_text())["photos"]
    model, photos = real_data / "checkpoints/tea-yolov5n.pt", [f"--photo={key}" for key in stock]
    ours = floragui(
        "detect", copy_real("tea"), "--model", model, "--tiles", "none", "--json", *options, *photos
    )
    matched = []
    for key, rows in stock.items():
        boxes = np.array([row["box"] for row in ours["photos"][key]]).reshape(-1, 4)
        scores = np.array([row["score"] for row in ours["photos"][key]])
        for row in rows:
            if row["score"] > 0.3:
                alike = (iou(np.array([row["box"]]), boxes)[0] >= 0.9) & (abs(scores - row["score"]) <= 0.03)
                matched.append(alike.any())
    assert len(matched) > 1000 and np.mean(matched) >= share


@pytest.fixture(scope="module")
def pasted(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pasted")
    return [folder / name for name in paste_photos(real_data, folder, 30)]


@pytest.mark.parametrize("model", ["tea", "checkpoint"])
def test_cutting_into_quadrants_changes_the_count_by_under_3_percent(real_data, pasted, model):
    path = MODELS / "tea.safetensors" if model == "tea" else real_data / "checkpoints/tea-yolov5n.pt"
    tiled = open_detector(path, choose_device("cpu"))
    view, threshold = tiled.metadata.view, tiled.metadata.thresholds["shoot"]
    plan = plan_tiles((3648, 2736), view)
    uncut = replace(tiled, metadata=replace(tiled.metadata, view=replace(view, scale=plan.size[0] / 3648)))

    def count(photo):
        return len(tiled.detect(photo, "auto", threshold)), len(uncut.detect(photo, "none", threshold))

    in_quadrants, whole = np.sum([done.result() for _, done in in_parallel(count, pasted, 2)], axis=0)
    print(f"{model}: {in_quadrants} in quadrants, {whole} uncut")
    assert len(plan.windows) == 4 and whole > 3000
    assert in_quadrants == pytest.approx(whole, rel=0.03)


def test_the_bundled_model_scores_as_it_says_on_photos_it_never_saw(copy_real):
    folder, model = copy_real("tea"), read_metadata(MODELS / "tea.safetensors")
    rows = (folder / "layout.csv").read_text().splitlines()
    val = {photo_fingerprint(folder / row.split(",")[0]) for row in rows if row.endswith(",val")}
    assert len(val) == 37 and not val & set(model.trained_on)
    (scores,) = floragui("evaluate", folder, "--model", "tea", "--split", "val", "--json")["models"]
    assert scores["ap50"] == pytest.approx(model.scores["ap50"], abs=0.01)
