"""The blocks of EfficientNetV2 (Tan and Le 2021)."""

from torch import Tensor, nn

from floragui.nets.blocks import Conv


class SqueezeExcite(nn.Module):
    def __init__(self, channels: int, squeezed: int) -> None:
        super().__init__()
        self.gate = nn.Sequential(
            nn.Conv2d(channels, squeezed, 1), nn.SiLU(), nn.Conv2d(squeezed, channels, 1), nn.Sigmoid()
        )

    def forward(self, x: Tensor) -> Tensor:
        return x * self.gate(x.mean((2, 3), keepdim=True))


class _Branch(nn.Module):
    """Layers that are added to their input wherever the shapes allow."""

    def __init__(self, *layers: nn.Module, shortcut: bool) -> None:
        super().__init__()
        self.branch, self.shortcut = nn.Sequential(*layers), shortcut

    def forward(self, x: Tensor) -> Tensor:
        return x + self.branch(x) if self.shortcut else self.branch(x)


class MBConv(_Branch):
    """Widens, mixes neighbours channel by channel, narrows."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, widen: int = 4) -> None:
        wide = widen * inputs
        super().__init__(
            Conv(inputs, wide),
            Conv(wide, wide, 3, stride, groups=wide),
            SqueezeExcite(wide, inputs // 4),
            Conv(wide, outputs, act=nn.Identity),
            shortcut=stride == 1 and inputs == outputs,
        )


class FusedMBConv(_Branch):
    """Mixes neighbours as it widens, which is quicker on large maps."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__(
            Conv(inputs, 4 * inputs, 3, stride),
            Conv(4 * inputs, outputs, act=nn.Identity),
            shortcut=stride == 1 and inputs == outputs,
        )
