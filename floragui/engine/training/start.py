"""The network to start from: random weights, a pretrained backbone, or a model to fine-tune."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from floragui.core.tiles import View
from floragui.engine.training.anchors import fit_anchors
from floragui.formats.models.metadata import ModelMetadata
from floragui.nets.backbone_weights import load_imagenet_backbone
from floragui.nets.detector import Detector
from floragui.nets.flora import FLORA_PLAN, Flora
from floragui.nets.plans import PLANS
from floragui.nets.registry import build, copy_matching, load_model
from floragui.nets.yolov5 import YoloV5

_OWN_NMS_IOU = 0.4


@dataclass(frozen=True)
class Parent:
    """A model to fine-tune."""

    name: str
    metadata: ModelMetadata
    network: Detector


@dataclass(frozen=True)
class Start:
    metadata: ModelMetadata
    network: Detector
    pretrained: frozenset[str]  # the tensors that do not start at random
    knows_classes: bool
    origin: str


def load_parent(path: Path) -> Parent:
    return Parent(path.stem, *load_model(path))


def make_start(
    architecture: str | None,
    parent: Parent | None,
    classes: tuple[str, ...],
    view: View,
    box_sizes: np.ndarray,
    seed: int,
    from_scratch: bool,
) -> Start:
    """`box_sizes` are in network pixels."""
    torch.manual_seed(seed)
    if parent and architecture in (None, parent.metadata.architecture):
        architecture, plan = parent.metadata.architecture, parent.metadata.plan
    else:
        architecture = architecture or "flora"
        plan = PLANS.get(architecture)
    plan = FLORA_PLAN if architecture == "flora" else plan
    network = build(architecture, len(classes), plan)

    pretrained: frozenset[str] = frozenset()
    knows_classes, origin = False, "random weights"
    if parent:
        # Rows of a head are never reused for other classes, even where their number is the same.
        knows_classes = (parent.metadata.architecture, parent.metadata.classes) == (architecture, classes)
        pretrained = copy_matching(parent.network, network, with_head=knows_classes)
        origin = f"{parent.name} ({len(pretrained)} of {len(network.state_dict())} tensors)"
    elif isinstance(network, Flora) and not from_scratch:
        pretrained, origin = load_imagenet_backbone(network), "an ImageNet backbone"
    if isinstance(network, YoloV5) and not knows_classes:
        anchors = network.head.anchor_pixels.view(-1, 2).numpy()
        fitted = fit_anchors(box_sizes, anchors, np.random.default_rng(seed))
        network.head.anchor_pixels = torch.from_numpy(fitted).float()

    fused = network.fused()
    metadata = ModelMetadata(
        architecture,
        classes,
        replace(view, stride=network.stride),
        _OWN_NMS_IOU,
        plan=plan,
        voting=isinstance(network, Flora),
        parameters=fused.parameter_count(),
        gflops=fused.gflops(view.input_size),
    )
    return Start(metadata, network, pretrained, knows_classes, origin)
