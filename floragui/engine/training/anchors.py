"""Fits a YOLOv5-style head's anchors to the labelled boxes (AutoAnchor): k-means, then evolution."""

import numpy as np

from floragui.nets.anchor_head import ANCHOR_REACH

_GOOD_RECALL = 0.98
_MOST_BOXES = 3000


def fit_anchors(sizes: np.ndarray, anchors: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Both are rows of width and height in network pixels. Anchors whose recall is good are kept."""
    from scipy.cluster.vq import kmeans

    sizes = random.permutation(sizes[(sizes >= 2).any(1)].clip(min=1).astype(float))[:_MOST_BOXES]
    if len(np.unique(sizes, axis=0)) < len(anchors) or best_possible_recall(sizes, anchors) > _GOOD_RECALL:
        return anchors
    spread = sizes.std(0) + 1e-6
    fitted = kmeans(sizes / spread, len(anchors), iter=30, seed=random)[0] * spread
    if len(fitted) < len(anchors):
        return anchors
    best = _fitness(sizes, fitted)
    for _ in range(1000):
        mutation = (
            0.1 * random.random() * random.normal(size=fitted.shape) * (random.random(fitted.shape) < 0.9)
        )
        mutated = (fitted * (1 + mutation).clip(0.3, 3)).clip(min=2)
        if (fit := _fitness(sizes, mutated)) > best:
            fitted, best = mutated, fit
    fitted = fitted[fitted.prod(1).argsort()]
    return fitted if best_possible_recall(sizes, fitted) > best_possible_recall(sizes, anchors) else anchors


def best_possible_recall(sizes: np.ndarray, anchors: np.ndarray) -> float:
    return float((_best_fits(sizes, anchors) > 1 / ANCHOR_REACH).mean())


def _fitness(sizes: np.ndarray, anchors: np.ndarray) -> float:
    fits = _best_fits(sizes, anchors)
    return float((fits * (fits > 1 / ANCHOR_REACH)).mean())


def _best_fits(sizes: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    width_gap, height_gap = (np.abs(np.log(sizes[:, axis] / anchors[:, axis, None])) for axis in (0, 1))
    return np.exp(-np.maximum(width_gap, height_gap).min(0))
