"""Runs a network in torch: on GPUs, and for validation while training."""

import threading
from collections.abc import Generator, Sequence

import numpy as np
import torch
from torch import Tensor

from floragui.core.errors import FloraError
from floragui.core.parallel import cpu_cores
from floragui.nets.detector import Detector


def as_input(
    images: np.ndarray, device: torch.device | str = "cpu", dtype: torch.dtype = torch.float32
) -> Tensor:
    """From (batch, height, width, 3) bytes. Bytes cross to a GPU four times sooner than floats."""
    return torch.from_numpy(images).to(device).permute(0, 3, 1, 2).to(dtype).div_(255)


class TorchRuntime:
    def __init__(self, network: Detector, device: str, exact: bool = False) -> None:
        self._device = torch.device(device)
        self._dtype = torch.float16 if self._device.type == "cuda" and not exact else torch.float32
        self._network = network.fused().to(self._device, self._dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._busy = threading.Lock()
        self.batch = 16
        # A GPU outruns one decoder, so many threads decode while one at a time uses it.
        self.workers = min(cpu_cores(), 12)
        self.title = "torch, fp16" if self._dtype == torch.float16 else "torch, fp32"

    def run(self, tiles: Sequence[np.ndarray]) -> Generator[np.ndarray, None, None]:
        rows: list[np.ndarray] = []
        while len(rows) < len(tiles):
            images = np.stack(tiles[len(rows) : len(rows) + self.batch])
            with self._busy, torch.inference_mode():
                try:
                    rows.extend(self._network(as_input(images, self._device, self._dtype)).cpu().numpy())
                except RuntimeError as error:
                    self.batch = halved_batch(error, len(images))
        yield from rows


def halved_batch(error: RuntimeError, tried: int) -> int:
    """The batch to try next if `error` is for lack of GPU memory. Any other error is raised again."""
    # MPS raises a plain RuntimeError where CUDA has a class of its own.
    if "out of memory" not in str(error):
        raise error
    if tried == 1:
        raise FloraError("The GPU has too little memory for one tile. Use smaller tiles, or the CPU.")
    return tried // 2
