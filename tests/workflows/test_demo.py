import numpy as np
import pytest

from floragui.core.errors import Cancelled, FloraError
from floragui.core.progress import Progress
from floragui.project.labels.index import all_labels
from floragui.project.trial.frames import all_frames
from floragui.project.trial.layout import read_layout
from floragui.project.trial.settings import read_settings
from floragui.workflows.demo.canopy import draw_canopy
from floragui.workflows.demo.trial import draw_trial

SCALE = 0.125


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_seed_gives_one_picture():
    first, again, other = (draw_canopy(200, 150, 8, seed, scale=SCALE)[0] for seed in (1, 1, 2))
    assert first.shape == (150, 200, 3)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_boxes_lie_on_the_bright_shoots_and_blooms():
    pixels, boxes = draw_canopy(640, 480, 30, seed=3, blooms=5, scale=0.25)
    assert boxes.counts() == {"shoot": 30, "bloom": 5}
    bright = (pixels[..., 0] > 130) & (pixels[..., 1] > 170)
    boxed = np.zeros_like(bright)
    for left, top, right, bottom in boxes.xyxy.astype(int):
        assert bright[top:bottom, left:right].any()
        boxed[top:bottom, left:right] = True
    assert bright[boxed].sum() > 0.95 * bright.sum()


def test_a_canopy_may_have_no_shoots():
    assert len(draw_canopy(64, 64, 0, seed=0, scale=SCALE)[1]) == 0


def test_the_trial_is_a_complete_project_and_a_second_run_keeps_the_users_edits(tmp_path):
    project = draw_trial(tmp_path / "demo", scale=SCALE)
    labels, problems = all_labels(project)
    layout = read_layout(project)
    assert (len(project.photos), len(labels), problems, layout.problems) == (126, 63, [], [])
    assert len({(row.block, row.treatment) for row in layout.rows.values()}) == 9
    assert set(all_frames(project)) == set(layout.rows) == set(project.photos)
    assert read_settings(project).frame_m2 == pytest.approx(0.111, abs=0.001)

    project.label_path(next(iter(labels))).unlink()
    project.photo_path(project.photos[0]).unlink()
    edited = files(project.root)
    draw_trial(project.root, scale=SCALE)
    assert files(project.root) == edited


def test_an_interrupted_drawing_is_finished_next_time(tmp_path):
    class Impatient(Progress):
        cancelled = True

    with pytest.raises(Cancelled):
        draw_trial(tmp_path, Impatient(), SCALE)
    assert len(draw_trial(tmp_path, scale=SCALE).photos) == 126


def test_a_users_folder_is_left_alone(tmp_path):
    (tmp_path / "layout.csv").write_text("mine")
    with pytest.raises(FloraError, match="not empty"):
        draw_trial(tmp_path, scale=SCALE)
    assert [path.name for path in tmp_path.iterdir()] == ["layout.csv"]
