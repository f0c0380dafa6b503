from itertools import combinations

import cv2
import numpy as np
import pytest

from floragui.core.colours import PALETTE, class_colours, palette_against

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


def test_no_two_classes_share_a_colour_and_the_users_choice_wins():
    assert len(set(class_colours(["bud", "blooming", "red", "green", "芽", "花"], {}).values())) == 6
    assert class_colours(["bud", "bloom"], {"bloom": "#123456"}, PALETTE[::-1]) == {
        "bud": PALETTE[-1],
        "bloom": "#123456",
    }


@pytest.mark.parametrize(
    ("background", "clashing"),
    [
        ((110, 70, 100), "#ff2fb3"),
        ((200, 170, 80), "#ffb000"),
        ((120, 180, 230), "#2ec9ff"),
        ((235, 230, 230), "#ffe0ee"),
    ],
)
def test_a_colour_like_that_of_the_photos_comes_late(background, clashing):
    pixels = np.array([background] * 4 + [(47, 107, 60)] * 6)
    assert palette_against(pixels).index(clashing) >= 4
