"""Calibrates int8 quantisation for each convolution: its activation range and its bias correction."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor, nn

from floragui.engine.int8_graph import quantise_weight
from floragui.formats.models.metadata import Quantisation
from floragui.nets.detector import Detector


def measure_quantisation(network: Detector, batches: Sequence[Tensor]) -> dict[str, Quantisation]:
    fused = network.fused()
    # The mean of the extremes: clipping a rare peak costs less than coarser steps everywhere.
    extremes = _mean_by_layer(fused, batches, lambda _name, _conv, x, _y: torch.stack(x.aminmax()))
    ranges = {name: Quantisation(min(low, 0), max(high, 1e-6), ()) for name, (low, high) in extremes.items()}

    def error(name: str, conv: nn.Conv2d, x: Tensor, y: Tensor) -> Tensor:
        integers, steps = quantise_weight(conv.weight.numpy())
        x = torch.fake_quantize_per_tensor_affine(x, ranges[name].step, ranges[name].zero, 0, 255)
        return (y - conv._conv_forward(x, torch.from_numpy(integers * steps), conv.bias)).mean((0, 2, 3))

    # Bias correction: rounding moves each channel's mean a little, which adds up to some percent of a count.
    errors = _mean_by_layer(fused, batches, error)
    return {name: replace(ranges[name], shifts=tuple(round(x, 5) for x in errors[name])) for name in ranges}


def _mean_by_layer(
    fused: Detector, batches: Sequence[Tensor], measure: Callable[[str, nn.Conv2d, Tensor, Tensor], Tensor]
) -> dict[str, list[float]]:
    """The first layer, the head and the gates stay in floats: they cost little and matter much."""
    seen: dict[str, list[Tensor]] = defaultdict(list)

    def note(name: str, conv: nn.Conv2d, inputs: tuple[Tensor], output: Tensor) -> None:
        seen[name].append(measure(name, conv, inputs[0], output))

    convs = [(name, module) for name, module in fused.named_modules() if isinstance(module, nn.Conv2d)]
    hooks = [
        conv.register_forward_hook(partial(note, name))
        for name, conv in convs[1:]
        if not name.startswith(fused.head_name) and ".gate." not in name
    ]
    for images in batches:
        fused.maps(images)
    for hook in hooks:
        hook.remove()
    return {name: torch.stack(values).mean(0).tolist() for name, values in seen.items()}
