"""Opens a YOLOv5 `.pt` without running it.

The file is a pickle of whole objects. Each class that it may name is replaced by an inert stand-in
which only keeps the state it is handed, and the tensors are then collected from those states.
"""

import threading
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from floragui.core.limits import MAX_MODEL_BYTES
from floragui.core.tiles import View
from floragui.formats.models.metadata import BadModel, ModelMetadata, stored_class_names
from floragui.nets.plans import PLANS

_ALLOWED = {
    f"{prefix}.{name}"
    for prefixes, names in [
        ("models.yolo", "Model DetectionModel Detect"),
        ("models.common", "Conv C3 Bottleneck SPPF Concat Focus SPP"),
        ("torch.nn.modules.container", "Sequential ModuleList"),
        ("torch.nn.modules", "conv.Conv2d batchnorm.BatchNorm2d batchnorm.SyncBatchNorm activation.SiLU"),
        ("torch.nn.modules", "pooling.MaxPool2d upsampling.Upsample"),
        ("numpy", "dtype ndarray"),
        ("numpy.core.multiarray numpy._core.multiarray", "_reconstruct scalar"),
        ("pathlib pathlib._local", "PosixPath WindowsPath"),
    ]
    for prefix in prefixes.split()
    for name in names.split()
}
_NOT_BOXES = {"SegmentationModel", "Segment", "Proto", "ClassificationModel"}
_NOT_A_CHECKPOINT = "it is not a whole YOLOv5 training checkpoint such as best.pt."
_MOST_MODULES = 5_000
# torch keeps one list of allowed classes for all threads.
_LOADING = threading.Lock()


class _StandIn:
    state: Any = None

    def __init__(self, *_: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        self.state = state


def read_checkpoint(path: Path) -> tuple[ModelMetadata, dict[str, Tensor]]:
    try:
        return _metadata_and_weights(_unpickle(path), path)
    except BadModel:
        raise
    except Exception as error:  # A damaged zip or pickle fails in too many ways to list.
        raise BadModel(path, _NOT_A_CHECKPOINT) from error


def _unpickle(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_MODEL_BYTES:
            raise BadModel(path, "it unpacks to more than the limit for a model.")
        if any(name.endswith("/constants.pkl") for name in archive.namelist()):
            raise BadModel(path, "it is a TorchScript program. Use the original best.pt, or ONNX.")
    with _LOADING, warnings.catch_warnings(action="ignore"):
        names = torch.serialization.get_unsafe_globals_in_checkpoint(path)
        if unknown := sorted(set(names) - _ALLOWED):
            raise BadModel(path, _why_refused(unknown))
        stand_ins: list[Any] = [(type("StandIn", (_StandIn,), {}), name) for name in names]
        with torch.serialization.safe_globals(stand_ins):
            return torch.load(path, map_location="cpu", weights_only=True)


def _why_refused(names: list[str]) -> str:
    if any(name.startswith("ultralytics.") for name in names):
        return "it is of the YOLOv8, YOLO11 or YOLOv5u family. Export it to ONNX and open that."
    if any(name.rpartition(".")[2] in _NOT_BOXES for name in names):
        return "it is a segmentation or classification model, not a box detector."
    listed = ", ".join(names[:5])
    if all(name.startswith(("models.", "torch.nn.modules.")) for name in names):
        return f"it has parts that floragui lacks ({listed}). Export it to ONNX and open that."
    return (
        f"it names {listed}, which could run code. Nothing in it was run. Use the original best.pt, or ONNX."
    )


def _metadata_and_weights(checkpoint: dict[str, Any], path: Path) -> tuple[ModelMetadata, dict[str, Tensor]]:
    model = checkpoint.get("ema") or checkpoint["model"]
    weights = {key: tensor for key, tensor in _tensors(model) if not key.endswith(".anchor_grid")}
    if not any(".bn." in key for key in weights):
        raise BadModel(path, "it was saved after fusing its layers. Use the original best.pt, or ONNX.")
    config = model.state["yaml"]
    if config.get("ch", 3) != 3:
        raise BadModel(path, "it does not take three-colour photos.")
    plan = {
        "depth": float(config["depth_multiple"]),
        "width": float(config["width_multiple"]),
        "layers": [*config["backbone"], *config["head"]],
    }
    sizes = {
        (PLANS[name]["depth"], PLANS[name]["width"]): name for name in PLANS if name.startswith("yolov5")
    }
    options = checkpoint.get("opt")
    size = options.get("imgsz", 640) if isinstance(options, dict) else 640
    try:
        metadata = ModelMetadata(
            sizes.get((plan["depth"], plan["width"]), "yolov5"),
            stored_class_names(model.state.get("names"), config["nc"]),
            View(input_size=max(size) if isinstance(size, list) else size),
            plan=plan,
        )
    except ValueError as error:
        raise BadModel(path, f"{error}.") from error
    return metadata, weights


def _tensors(model: _StandIn) -> Iterator[tuple[str, Tensor]]:
    waiting = [("", model)]
    # A pickle can hold a cycle, so the walk is bounded.
    for _ in range(_MOST_MODULES):
        if not waiting:
            return
        prefix, module = waiting.pop()
        for name, tensor in {**module.state["_parameters"], **module.state["_buffers"]}.items():
            if tensor is not None:
                yield prefix + name, tensor.detach()
        waiting += [(f"{prefix}{name}.", child) for name, child in module.state["_modules"].items()]
    raise ValueError("too many modules")
