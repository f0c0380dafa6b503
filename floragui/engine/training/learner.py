"""A network in training: its optimisers, the exponential moving average (EMA) of its weights, a step."""

import copy
import math

import numpy as np
import torch
from torch import Tensor

from floragui.engine.torch_runtime import as_input
from floragui.engine.training.optimisers import learning_rate_factor, make_optimisers
from floragui.nets.detector import Detector

# The EMA remembers about this share of the steps so far, so it suits short and long runs alike.
_EMA_SPAN = 0.08


class Learner:
    def __init__(self, network: Detector, device: str, optimiser: str, pretrained: frozenset[str]) -> None:
        self._device = torch.device(device)
        self.network = network.to(self._device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
        self.ema = copy.deepcopy(self.network).eval().requires_grad_(False)
        if pretrained and self._device.type == "cpu":
            self.network.freeze_stem()
        self._optimisers = make_optimisers(self.network, optimiser, pretrained)
        self._dtype = _autocast_dtype(self._device)
        self._scaler = torch.GradScaler(self._device.type, enabled=self._dtype == torch.float16)
        self.precision = {torch.float16: "fp16", torch.bfloat16: "bf16"}.get(self._dtype, "fp32")
        self._weights, self._ema_weights = (
            [tensor for tensor in model.state_dict().values() if tensor.is_floating_point()]
            for model in (self.network, self.ema)
        )

    def step(self, images: np.ndarray, targets: list[np.ndarray], number: int, done: float) -> float:
        """Returns the loss. Nothing is learnt from one that is not finite."""
        with torch.autocast(self._device.type, self._dtype, enabled=self._dtype != torch.float32):
            maps = self.network.maps(as_input(images, self._device))
        rows = [torch.from_numpy(target).to(self._device) for target in targets]
        loss = self.network.loss([level.float() for level in maps], rows)
        if not math.isfinite(value := loss.item()):
            return value
        self.network.zero_grad()
        self._scaler.scale(loss).backward()
        for optimiser in self._optimisers:
            self._scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 10, foreach=True)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * learning_rate_factor(number, done)
            self._scaler.step(optimiser)
        self._scaler.update()
        torch._foreach_lerp_(self._ema_weights, self._weights, 1 / (1 + number * _EMA_SPAN))
        return value

    def tensors(self) -> dict[str, Tensor]:
        """All that a checkpoint needs to resume from."""
        tensors = prefixed("network", self.network.state_dict()) | prefixed("average", self.ema.state_dict())
        for index, optimiser in enumerate(self._optimisers):
            for weight, state in optimiser.state_dict()["state"].items():
                tensors |= prefixed(f"optimiser{index}/{weight}", state)
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        self.network.load_state_dict(unprefixed("network", tensors))
        self.ema.load_state_dict(unprefixed("average", tensors))
        for index, optimiser in enumerate(self._optimisers):
            for number, weight in enumerate(w for group in optimiser.param_groups for w in group["params"]):
                # Fused optimisers need each state laid out in memory as its weight is.
                optimiser.state[weight] = {
                    name: torch.empty_like(weight).copy_(tensor) if tensor.ndim else tensor.to(self._device)
                    for name, tensor in unprefixed(f"optimiser{index}/{number}", tensors).items()
                }


def prefixed(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}/{name}": tensor for name, tensor in tensors.items()}


def unprefixed(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    start = f"{prefix}/"
    return {name.removeprefix(start): tensor for name, tensor in tensors.items() if name.startswith(start)}


def _autocast_dtype(device: torch.device) -> torch.dtype:
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        return torch.bfloat16
    return torch.float32
