"""Chooses where a network runs. torch takes seconds to import, so it is asked only where a GPU may be."""

import platform
import re
import shutil
from dataclasses import dataclass

from floragui.core.errors import FloraError, logged

_UNUSABLE_CARD = (
    "This computer has an NVIDIA card, but the installed torch cannot use it. "
    'The README, under "Choosing a torch build", says how to get one that can.'
)


@dataclass(frozen=True)
class Device:
    name: str  # as torch spells it
    title: str
    advice: str = ""


def choose_device(wanted: str = "auto") -> Device:
    wanted = wanted.strip().lower()
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", wanted):
        raise FloraError(f'The device cannot be "{wanted}". Use auto, cpu, cuda, cuda:N or mps.')
    has_card = shutil.which("nvidia-smi") is not None
    if wanted.startswith("cuda") or (wanted == "auto" and has_card):
        if device := _cuda(int(wanted.partition(":")[2] or 0)):
            return device
        if wanted != "auto":
            raise FloraError(
                _UNUSABLE_CARD if has_card and wanted == "cuda" else f"There is no GPU {wanted} here."
            )
        return Device("cpu", "the CPU", _UNUSABLE_CARD)
    if wanted == "mps" or (wanted == "auto" and platform.system() == "Darwin"):
        import torch

        if torch.backends.mps.is_available():
            return Device("mps", "the Apple GPU (MPS)")
        if wanted == "mps":
            raise FloraError("There is no Apple GPU (mps) here.")
    return Device("cpu", "the CPU")


def _cuda(index: int) -> Device | None:
    import torch

    if index >= torch.cuda.device_count():
        return None
    with logged(f"GPU {index} cannot be used", RuntimeError):
        # A card older than this build of torch is listed, but fails at its first sum.
        torch.ones(1, device=f"cuda:{index}").sum().item()
        return Device(f"cuda:{index}", f"{torch.cuda.get_device_name(index)} (CUDA)")
    return None
