import pytest

from floragui.analysis.mistakes import Mistake, find_mistakes
from floragui.core.boxes import Boxes

THRESHOLDS = {"bud": 0.3, "bloom": 0.3}
HERE, BESIDE, FAR = (0, 0, 100, 100), (60, 0, 160, 100), (500, 500, 600, 600)
NEARLY_HERE, WITHIN = (3, 3, 102, 102), (10, 10, 50, 50)


def boxes(rows):
    return Boxes.of([row[0] for row in rows], [row[1] for row in rows], [(*row, 1)[2] for row in rows])


@pytest.mark.parametrize(
    ("labels", "predicted", "expected"),
    [
        ([], [], {}),
        ([(HERE, "bud")], [(NEARLY_HERE, "bud", 0.9)], {}),
        ([], [(FAR, "bud", 0.9)], {Mistake.MISSING: [(FAR, "bud")]}),
        ([], [(FAR, "bud", 0.35)], {}),
        ([(HERE, "bud")], [(HERE, "bud", 0.9), (BESIDE, "bud", 0.9)], {Mistake.MISSING: [(BESIDE, "bud")]}),
        ([(HERE, "bud")], [(HERE, "bud", 0.9), (WITHIN, "bud", 0.9)], {}),
        ([(HERE, "bud")], [], {Mistake.UNSEEN: [(HERE, "bud")]}),
        ([(HERE, "bud")], [(HERE, "bud", 0.02)], {Mistake.UNSEEN: [(HERE, "bud")]}),
        ([(HERE, "bud")], [(HERE, "bud", 0.15)], {}),
        ([(HERE, "bud")], [(NEARLY_HERE, "bloom", 0.9)], {Mistake.WRONG_CLASS: [(HERE, "bloom")]}),
        ([(HERE, "bud")], [(HERE, "bloom", 0.9), (HERE, "bud", 0.5)], {}),
        ([(HERE, "snail")], [(FAR, "weed", 0.9)], {}),
        ([(HERE, "bud"), (NEARLY_HERE, "bud")], None, {Mistake.DUPLICATE: [(NEARLY_HERE, "bud")]}),
        ([(HERE, "bud"), (BESIDE, "bud")], None, {}),
    ],
)
def test_what_counts_as_a_likely_mistake(labels, predicted, expected):
    found = find_mistakes(boxes(labels), None if predicted is None else boxes(predicted), THRESHOLDS)
    listed = {
        kind: list(zip(map(tuple, b.xyxy.tolist()), b.label, strict=True))
        for kind, b in found.items()
        if len(b)
    }
    assert listed == expected


def test_a_label_marked_difficult_is_expected_to_be_missed():
    labels = Boxes.of([HERE], ["bud"], difficult=[True])
    assert len(find_mistakes(labels, Boxes.of(), THRESHOLDS)[Mistake.UNSEEN]) == 0
