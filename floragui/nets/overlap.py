"""Differentiable IoU, GIoU and CIoU of xyxy boxes, paired by broadcasting."""

import math

import torch
from torch import Tensor

_TINY = 1e-7


def _shared_and_union(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    shared = _area((torch.minimum(a[..., 2:], b[..., 2:]) - torch.maximum(a[..., :2], b[..., :2])).relu())
    return shared, _area(_size(a)) + _area(_size(b)) - shared + _TINY


def _size(boxes: Tensor) -> Tensor:
    return boxes[..., 2:] - boxes[..., :2]


def _area(size: Tensor) -> Tensor:
    return size[..., 0] * size[..., 1]


def _hull_size(a: Tensor, b: Tensor) -> Tensor:
    return torch.maximum(a[..., 2:], b[..., 2:]) - torch.minimum(a[..., :2], b[..., :2])


def iou(a: Tensor, b: Tensor) -> Tensor:
    shared, union = _shared_and_union(a, b)
    return shared / union


def generalised_iou(a: Tensor, b: Tensor) -> Tensor:
    """Rezatofighi et al. 2019."""
    shared, union = _shared_and_union(a, b)
    return shared / union - 1 + union / (_area(_hull_size(a, b)) + _TINY)


def complete_iou(a: Tensor, b: Tensor) -> Tensor:
    """Zheng et al. 2020."""
    overlap = iou(a, b)
    centre_gap = ((a[..., :2] + a[..., 2:] - b[..., :2] - b[..., 2:]) / 2).square().sum(-1)
    diagonal = _hull_size(a, b).square().sum(-1) + _TINY
    angle_a, angle_b = (torch.atan(size[..., 0] / (size[..., 1] + _TINY)) for size in (_size(a), _size(b)))
    shape_gap = (2 / math.pi * (angle_a - angle_b)).square()
    weight = (shape_gap / (1 - overlap + shape_gap + _TINY)).detach()
    return overlap - centre_gap / diagonal - weight * shape_gap
