"""Optimisers and the learning-rate schedule, which scales each parameter group's `peak` rate."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import SGD, AdamW, Optimizer

from floragui.nets.detector import Detector

_MUON_RATE, _ADAMW_RATE, _SGD_RATE = 0.02, 0.002, 0.01


class Muon(Optimizer):
    """Momentum, orthogonalised by Newton-Schulz steps (Jordan et al. 2024), for convolution kernels.

    torch's own takes only matrices, and always computes in bf16, which most laptop CPUs emulate slowly.
    """

    def __init__(self, groups: list[dict[str, Any]], dtype: torch.dtype) -> None:
        super().__init__(groups, {"lr": 0.0})
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                state = self.state[weight]
                if not state:
                    state["momentum"] = torch.zeros_like(weight)
                    # Steps are relative to the layer's starting size, which varies widely when pretrained.
                    state["unit"] = weight.norm() / min(weight.flatten(1).shape) ** 0.5
                direction = weight.grad.lerp(state["momentum"].lerp_(weight.grad, 0.1), 0.9)
                update = _orthogonal(direction.flatten(1).to(self._dtype)).reshape(weight.shape)
                weight.addcmul_(update, state["unit"], value=-group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix


def make_optimisers(network: Detector, kind: str, shares: Mapping[str, float], bf16: bool) -> list[Optimizer]:
    """`kind` is muon, adamw or sgd. Parameters named in `shares` get that share of the learning rate."""
    kernels: dict[float, list[nn.Parameter]] = defaultdict(list)
    others: dict[tuple[float, bool], list[nn.Parameter]] = defaultdict(list)
    for name, weight in network.named_parameters():
        if not weight.requires_grad:
            continue
        share = shares.get(name, 1.0)
        mixes_channels = weight.ndim == 4 and min(weight.shape[:2]) > 3
        if kind == "muon" and mixes_channels and not name.startswith(f"{network.head_name}."):
            kernels[share].append(weight)
        else:
            # Biases never decay: a one-class YOLOv5 head relies on its class bias staying high.
            others[share, weight.ndim > 1].append(weight)

    rate, decay = (_SGD_RATE, 5e-4) if kind == "sgd" else (_ADAMW_RATE, 0.02)
    groups = [
        {"params": weights, "peak": rate * share, "weight_decay": decay * decays}
        for (share, decays), weights in others.items()
    ]
    if kind == "sgd":
        return [SGD(groups, momentum=0.937, nesterov=True)]
    optimisers: list[Optimizer] = [AdamW(groups, betas=(0.9, 0.99), fused=True)]
    if kernels:
        groups = [{"params": kernels[share], "peak": _MUON_RATE * share} for share in kernels]
        optimisers.append(Muon(groups, torch.bfloat16 if bf16 else torch.float32))
    return optimisers


def learning_rate_factor(step: int, done: float) -> float:
    """A short warm-up, a plateau, then a straight fall to nearly nothing at the end of the budget."""
    return min((step + 1) / 15, 1.0) * min((1 - done) / 0.7 + 0.02, 1.0)
