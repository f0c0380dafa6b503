from floragui.core.boxes import paired_iou


def iou(a, b):
    """Every box of `a` (rows) against every box of `b` (columns)."""
    return paired_iou(a[:, None], b[None])
