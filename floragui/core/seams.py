"""Joins the boxes of overlapping tiles so that each object is whole and counted once.

A box belongs to the tile whose core holds its centre. Taking the better of two tiles' scores
instead would give every object in an overlap two chances to pass the threshold, and raise counts.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from floragui.core.boxes import Boxes, clip, paired_iou
from floragui.core.nms import non_max_suppression
from floragui.core.tiles import TileGrid

# Two tiles place one centre a little apart. Without slack, both could leave it to the other.
_SLACK_OF_BOX = 0.1
_EDGE_PIXELS = 4
_SAME_PIECE_IOU = 0.5


def merge_tiles(per_tile: Sequence[Boxes], grid: TileGrid, iou_limit: float) -> Boxes:
    """From each tile's boxes in its own pixels to one set in pixels of the resized photo."""
    tile = np.repeat(np.arange(len(per_tile)), [len(boxes) for boxes in per_tile])
    windows, cores = grid.windows[tile].astype(np.float32), grid.cores[tile]
    boxes = Boxes.concat(per_tile)
    boxes = replace(boxes, xyxy=clip(clip(boxes.xyxy, *grid.tile) + windows[:, [0, 1, 0, 1]], *grid.size))

    centres, slack = boxes.centres, boxes.sizes * _SLACK_OF_BOX
    owned = ((centres + slack >= cores[:, :2]) & (centres - slack < cores[:, 2:]) & (slack > 0)).all(1)
    boxes, tile, windows, cores = boxes[owned], tile[owned], windows[owned], cores[owned]
    if len(per_tile) == 1:
        return boxes

    is_cut = ((np.abs(boxes.xyxy - windows) < _EDGE_PIXELS) & np.isfinite(cores)).any(1)
    crosses = ((boxes.xyxy[:, :2] < cores[:, :2]) | (boxes.xyxy[:, 2:] > cores[:, 2:])).any(1)
    joined = _join_pieces(boxes[crosses], tile[crosses], windows[crosses], is_cut[crosses])
    merged = Boxes.concat([boxes[~crosses], joined[non_max_suppression(joined, iou_limit)]])
    return merged[np.argsort(-merged.score, kind="stable")]


def _join_pieces(boxes: Boxes, tile: np.ndarray, windows: np.ndarray, is_cut: np.ndarray) -> Boxes:
    """Unites the pieces of objects longer than the overlap: they agree in the strip both tiles see."""
    cut = np.flatnonzero(is_cut)
    rows, second = np.nonzero((tile[cut, None] != tile) & (boxes.class_id[cut, None] == boxes.class_id))
    first = cut[rows]
    low = np.maximum(windows[first, :2], windows[second, :2])[:, [0, 1, 0, 1]]
    high = np.minimum(windows[first, 2:], windows[second, 2:])[:, [0, 1, 0, 1]]
    agreement = paired_iou(boxes.xyxy[first].clip(low, high), boxes.xyxy[second].clip(low, high))
    strength = np.where(agreement > _SAME_PIECE_IOU, agreement * boxes.score[first] * boxes.score[second], 0)

    groups = {row: [row] for row in range(len(boxes))}
    for pair in np.argsort(-strength)[: np.count_nonzero(strength)]:
        one, other = groups[first[pair]], groups[second[pair]]
        # Two boxes of one tile are two objects, however the other tiles see them.
        if set(tile[one]).isdisjoint(tile[other]):
            groups.update(dict.fromkeys(one + other, one + other))

    xyxy, kept = boxes.xyxy.copy(), []
    for row, group in groups.items():
        if len(group) == 1:
            kept.append(row)
        elif row == max(group, key=lambda member: boxes.score[member]):
            xyxy[row] = *boxes.xyxy[group, :2].min(0), *boxes.xyxy[group, 2:].max(0)
            kept.append(row)
    return replace(boxes, xyxy=xyxy)[kept]
