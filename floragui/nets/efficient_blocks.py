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


class MBConv(nn.Module):
    """Widens, mixes neighbours, narrows. The fused form mixes as it widens, which suits large maps."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, *, fused: bool) -> None:
        super().__init__()
        wide = 4 * inputs
        if fused:
            self.branch = nn.Sequential(Conv(inputs, wide, 3, stride))
        else:
            self.branch = nn.Sequential(
                Conv(inputs, wide), Conv(wide, wide, 3, stride, groups=wide), SqueezeExcite(wide, inputs // 4)
            )
        self.branch.append(Conv(wide, outputs, act=nn.Identity))
        self.shortcut = stride == 1 and inputs == outputs

    def forward(self, x: Tensor) -> Tensor:
        return x + self.branch(x) if self.shortcut else self.branch(x)
