import tracemalloc

import numpy as np

from floragui.analysis.mistakes import find_mistakes
from floragui.core.boxes import Boxes
from floragui.project.editing import edits
from floragui.project.editing.snapshot import Snapshot, merge, new_ids
from floragui.project.editing.suggestions import show

SIZE = (6000, 4000)


def test_pasting_and_reviewing_20_000_boxes_take_little_memory():
    corners = np.mgrid[0:6000:30, 0:4000:40].reshape(2, -1).T
    boxes = Boxes.of(np.hstack([corners, corners + 25]), ["bud"] * len(corners))
    mine = Snapshot(boxes, new_ids(len(boxes)), labelled=True)
    shown = show(mine, None, lambda: SIZE)

    tracemalloc.start()
    try:
        assert not len(edits.not_there_yet(shown, boxes, SIZE))
        assert shown.rows_at(boxes).tolist() == list(range(20_000))
        assert len(merge(Snapshot(), mine, mine).boxes) == 20_000
        assert not any(map(len, find_mistakes(boxes, boxes, {"bud": 0.25}).values()))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert peak < 100e6
