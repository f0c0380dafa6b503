"""What CR-YOLOv5s (Zhao, Wu and Zheng 2023, doi 10.3390/s23094234) adds to YOLOv5."""

import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from floragui.nets.blocks import Conv, Fusable


class CoordAtt(Fusable):
    """Coordinate attention (Hou et al. 2021): one gate for each row and one for each column."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        squeezed = max(8, inputs // 32)
        self.squeeze = nn.Conv2d(inputs, squeezed, 1)
        self.bn: nn.Module = nn.BatchNorm2d(squeezed, eps=1e-3, momentum=0.03)
        self.row_gate = nn.Conv2d(squeezed, inputs, 1)
        self.column_gate = nn.Conv2d(squeezed, inputs, 1)

    def forward(self, x: Tensor) -> Tensor:
        height = x.shape[2]
        profiles = torch.cat([x.mean(3, keepdim=True), x.mean(2, keepdim=True).transpose(2, 3)], 2)
        profiles = nn.functional.hardswish(self.bn(self.squeeze(profiles)))
        rows, columns = profiles[:, :, :height], profiles[:, :, height:].transpose(2, 3)
        return x * self.row_gate(rows).sigmoid() * self.column_gate(columns).sigmoid()

    def fuse(self) -> None:
        if isinstance(self.bn, nn.BatchNorm2d):
            self.squeeze, self.bn = fuse_conv_bn_eval(self.squeeze, self.bn), nn.Identity()


class RepVGG(Conv):
    """A stride-2 RepVGG block (Ding et al. 2021): 3×3 and 1×1 branches that merge into one 3×3.

    The 3×3 branch keeps a plain Conv's names, so YOLOv5 weights load into it.
    """

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, 3, 2)
        self.side: Conv | None = Conv(inputs, outputs, 1, 2, act=nn.Identity)
        # Silent at first, so that a block started from a plain Conv begins unchanged.
        nn.init.zeros_(self.side.get_parameter("bn.weight"))

    def forward(self, x: Tensor) -> Tensor:
        y = self.bn(self.conv(x))
        return self.act(y if self.side is None else y + self.side(x))

    @torch.no_grad()
    def fuse(self) -> None:
        super().fuse()
        if self.side is not None:
            self.side.fuse()
            self.conv.weight[:, :, 1:2, 1:2] += self.side.conv.weight
            self.conv.get_parameter("bias").add_(self.side.conv.get_parameter("bias"))
            self.side = None
