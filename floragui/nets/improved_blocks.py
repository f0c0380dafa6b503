"""What Improved YOLOv5 (Wang et al. 2022, doi 10.3390/f13122091) puts in place of YOLOv5's blocks."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from floragui.nets.blocks import C3, Conv


def _depthwise(channels: int, stride: int = 1) -> Conv:
    return Conv(channels, channels, 3, stride, groups=channels, act=nn.Identity)


def _pointwise(inputs: int, outputs: int) -> Conv:
    return Conv(inputs, outputs, act=nn.ReLU)


def _channel_shuffle(first: Tensor, second: Tensor) -> Tensor:
    return torch.stack([first, second], 2).flatten(1, 2)


class Stem(nn.Module):
    """PeleeNet's stem (Wang et al. 2018), to a quarter of the resolution."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.first = Conv(inputs, outputs, 3, 2)
        self.branch = nn.Sequential(Conv(outputs, outputs // 2), Conv(outputs // 2, outputs, 3, 2))
        self.join = Conv(2 * outputs, outputs)

    def forward(self, x: Tensor) -> Tensor:
        x = self.first(x)
        return self.join(torch.cat([self.branch(x), functional.max_pool2d(x, 2)], 1))


class ShuffleDown(nn.Module):
    """ShuffleNetV2's downsampling unit (Ma et al. 2018)."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        half = outputs // 2
        self.short = nn.Sequential(_depthwise(inputs, 2), _pointwise(inputs, half))
        self.long = nn.Sequential(_pointwise(inputs, half), _depthwise(half, 2), _pointwise(half, half))

    def forward(self, x: Tensor) -> Tensor:
        return _channel_shuffle(self.short(x), self.long(x))


class Shuffle(nn.Module):
    """ShuffleNetV2's basic unit."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.half_width = half = channels // 2
        self.branch = nn.Sequential(_pointwise(half, half), _depthwise(half), _pointwise(half, half))

    def forward(self, x: Tensor) -> Tensor:
        return _channel_shuffle(x[:, : self.half_width], self.branch(x[:, self.half_width :]))


class Xception(nn.Module):
    """Xception's middle-flow block (Chollet 2017)."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = nn.Sequential()
        for _ in range(3):
            self.branch.append(nn.ReLU())
            self.branch.append(nn.Conv2d(channels, channels, 3, padding=1, groups=channels, bias=False))
            self.branch.append(Conv(channels, channels, act=nn.Identity))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.branch(x)


class RFB(nn.Module):
    """Receptive field block (Liu et al. 2018): branches of growing dilation."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        unit = inputs // 8

        def branch(widths: list[int], dilation: int) -> nn.Sequential:
            layers = [_pointwise(inputs, widths[0])]
            layers += [Conv(widths[i - 1], widths[i], 3, act=nn.ReLU) for i in range(1, len(widths))]
            return nn.Sequential(*layers, Conv(2 * unit, 2 * unit, 3, dilation=dilation, act=nn.Identity))

        self.branches = nn.ModuleList(
            [branch([2 * unit], 1), branch([unit, 2 * unit], 2), branch([unit, unit * 3 // 2, 2 * unit], 3)]
        )
        self.join = Conv(6 * unit, outputs, act=nn.Identity)
        self.shortcut = Conv(inputs, outputs, act=nn.Identity)

    def forward(self, x: Tensor) -> Tensor:
        joined = self.join(torch.cat([branch(x) for branch in self.branches], 1))
        return functional.relu(0.1 * joined + self.shortcut(x))


class CBF(nn.Module):
    """Convolution, batch norm and the funnel activation FReLU (Ma et al. 2020)."""

    def __init__(self, inputs: int, outputs: int, kernel: int = 1, stride: int = 1) -> None:
        super().__init__()
        self.conv = Conv(inputs, outputs, kernel, stride, act=nn.Identity)
        self.funnel = _depthwise(outputs)

    def forward(self, x: Tensor) -> Tensor:
        x = self.conv(x)
        return torch.maximum(x, self.funnel(x))


class CARAFE(nn.Module):
    """Doubles the resolution with a 5×5 kernel predicted for each output pixel (Wang et al. 2019)."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.kernels = nn.Sequential(nn.Conv2d(channels, 64, 1), nn.Conv2d(64, 25 * 4, 3, padding=1))

    def forward(self, x: Tensor) -> Tensor:
        height, width = x.shape[2:]
        # The four output pixels of an input pixel share its patch, so patches are gathered once.
        weights = self.kernels(x).permute(0, 2, 3, 1).reshape(-1, height, width, 25, 4).softmax(3)
        padded = functional.pad(x, (2, 2, 2, 2)).permute(0, 2, 3, 1)
        shifted = [padded[:, dy : dy + height, dx : dx + width] for dy in range(5) for dx in range(5)]
        mixed = torch.stack(shifted, 3).transpose(3, 4) @ weights
        return functional.pixel_shuffle(mixed.flatten(3).permute(0, 3, 1, 2), 2)


class C3RA(nn.Module):
    """C3 with reverse attention (Chen et al. 2018): stresses what a deeper layer overlooks."""

    def __init__(self, inputs: int, guide_channels: int, outputs: int) -> None:
        super().__init__()
        self.c3 = C3(inputs, outputs, shortcut=False)
        self.guide = nn.Conv2d(guide_channels, 1, 1)

    def forward(self, x: Tensor, guide: Tensor) -> Tensor:
        features = self.c3(x)
        seen = functional.interpolate(self.guide(guide), features.shape[2:], mode="bilinear").sigmoid()
        return features * (2 - seen)
