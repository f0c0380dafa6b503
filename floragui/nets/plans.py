"""The layer lists of YOLOv5 and of the two papers' networks.

The papers give no full layer lists, so CR-YOLOv5s and Improved YOLOv5 are reconstructions.
"""

from typing import Any

from floragui.nets.yolov5 import Plan

_UPSAMPLE = [-1, 1, "nn.Upsample", ["None", 2, "nearest"]]
_HEAD = [[17, 20, 23], 1, "Detect", []]


def _join(other: int) -> list[Any]:
    return [[-1, other], 1, "Concat", []]


def _yolov5(depth: float, width: float, *, attention: bool = False, repvgg: bool = False) -> Plan:
    layers: list[list[Any]] = [[-1, 1, "Conv", [64, 6, 2, 2]]]
    for channels, repeats in ((128, 3), (256, 6), (512, 9), (1024, 3)):
        layers.append([-1, 1, "RepVGG", [channels]] if repvgg else [-1, 1, "Conv", [channels, 3, 2]])
        layers.append([-1, repeats, "C3", [channels]])
    layers.append([-1, 1, "CoordAtt", []] if attention else [-1, 1, "SPPF", [1024, 5]])
    for channels, other in ((512, 6), (256, 4)):
        layers += [[-1, 1, "Conv", [channels]], _UPSAMPLE, _join(other), [-1, 3, "C3", [channels, False]]]
    for channels, other in ((256, 14), (512, 10)):
        layers += [[-1, 1, "Conv", [channels, 3, 2]], _join(other), [-1, 3, "C3", [2 * channels, False]]]
    return {"depth": depth, "width": width, "layers": [*layers, _HEAD]}


def _improved_yolov5() -> Plan:
    layers: list[list[Any]] = [[-1, 1, "Stem", [32]]]
    for channels, repeats in ((96, 2), (192, 4)):
        layers += [[-1, 1, "ShuffleDown", [channels]], [-1, 1, "Xception", []], [-1, repeats, "Shuffle", []]]
    layers += [[-1, 1, "ShuffleDown", [384]], [-1, 2, "Shuffle", []], [-1, 1, "RFB", [512]]]
    for channels, other, guide in ((256, 6, 10), (128, 3, 14)):
        layers += [[-1, 1, "CBF", [channels]], [-1, 1, "CARAFE", []], _join(other)]
        layers.append([[-1, guide], 1, "C3RA", [channels]])
    for channels, other, guide in ((128, 14, 10), (256, 10, 9)):
        layers += [[-1, 1, "CBF", [channels, 3, 2]], _join(other), [[-1, guide], 1, "C3RA", [2 * channels]]]
    return {"depth": 1.0, "width": 1.0, "layers": [*layers, _HEAD]}


PLANS: dict[str, Plan] = {
    "yolov5n": _yolov5(0.33, 0.25),
    "yolov5s": _yolov5(0.33, 0.50),
    "yolov5m": _yolov5(0.67, 0.75),
    "yolov5l": _yolov5(1.00, 1.00),
    "yolov5x": _yolov5(1.33, 1.25),
    "cr-yolov5s": _yolov5(0.33, 0.50, attention=True, repvgg=True),
    "c-yolov5s": _yolov5(0.33, 0.50, attention=True),
    "r-yolov5s": _yolov5(0.33, 0.50, repvgg=True),
    "improved-yolov5": _improved_yolov5(),
}
