from itertools import combinations

import cv2
import numpy as np
import pytest

from floragui.core.colours import PALETTE, class_colours

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
EYES = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
MATURE_LEAF = "#2f6b3c"


def seen_lab(colour, eye):
    linear = (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2
    return cv2.cvtColor(np.float32([[np.clip(np.dot(eye, linear), 0, 1)]]), cv2.COLOR_LRGB2Lab)[0, 0]


@pytest.mark.parametrize("eye", EYES)
def test_colours_differ_from_each_other_and_from_leaves(eye):
    for first, second in combinations([*PALETTE, MATURE_LEAF], 2):
        assert np.linalg.norm(seen_lab(first, EYES[eye]) - seen_lab(second, EYES[eye])) > 20, (first, second)


def test_a_class_keeps_its_colour_across_projects_and_shares_it_with_no_other():
    assert class_colours(["shoot"], {})["shoot"] == class_colours(["blooming", "shoot"], {})["shoot"]
    assert len(set(class_colours(["bud", "blooming", "red", "green", "芽", "花"], {}).values())) == 6
