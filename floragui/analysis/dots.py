"""Matching where a person has said only where each object is, and not how large."""

from dataclasses import replace

import numpy as np

from floragui.analysis.matching import greedy_match
from floragui.core.boxes import Boxes, nearby_blocks


def match_dots(dots: Boxes, boxes: Boxes) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the pairs in which a dot's centre lies inside a box of its class.

    The surest box chooses first, and takes the dot that is nearest to its middle.
    """
    points, class_id = dots.centres, dots.with_names(boxes.names).class_id
    pairs = [np.zeros((2, 0), int)]
    for rows, others in nearby_blocks(np.tile(points, 2), boxes.xyxy):
        point, xyxy = points[rows, None], boxes.xyxy[None, others]
        inside = ((point >= xyxy[..., :2]) & (point <= xyxy[..., 2:])).all(axis=2)
        dot, box = np.nonzero(inside & (class_id[rows, None] == boxes.class_id[others]))
        pairs.append(np.stack([rows[dot], others[box]]))
    dot, box = np.hstack(pairs)
    best_first = np.lexsort((np.hypot(*(points[dot] - boxes.centres[box]).T), -boxes.score[box]))
    taken = best_first[greedy_match(box[best_first], dot[best_first])]
    return dot[taken], box[taken]


def fitted_to(dots: Boxes, boxes: Boxes) -> Boxes:
    """Each dot with the corners of the box that it lies in, so that matching by overlap pairs the two."""
    dot, box = match_dots(dots, boxes)
    xyxy = dots.xyxy.copy()
    xyxy[dot] = boxes.xyxy[box]
    return replace(dots, xyxy=xyxy)
