"""A teacher for `tea`: a fine-tuned DINOv2 and the first `tea` together, too slow for users to run."""

import copy
import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from huggingface_hub import hf_hub_download
from torch import Tensor, nn
from torch.nn.functional import gelu, interpolate, scaled_dot_product_attention

from benchmarks.bundled.steps import run_steps
from floragui.core.boxes import Boxes
from floragui.core.tiles import plan_tiles
from floragui.engine.training.augment import Augmentation, make_batch
from floragui.engine.training.examples import Example
from floragui.engine.training.learner import Caution, Learner
from floragui.engine.training.start import Model
from floragui.nets.blocks import Conv
from floragui.nets.flora import Flora

REPOSITORY = "timm/vit_small_patch14_reg4_dinov2.lvd142m"  # Apache-2.0
WIDTH, HEADS, PATCH, BLOCKS, FROZEN_BLOCKS = 384, 6, 14, 10, 5
STEPS, CROPS, SIDE = 800, 6, 256
WINDOW_STEP = 192


class Block(nn.Module):
    """Child names are those of the stored weights."""

    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.attn = nn.ModuleDict({"qkv": nn.Linear(WIDTH, 3 * WIDTH), "proj": nn.Linear(WIDTH, WIDTH)})
        self.mlp = nn.ModuleDict({"fc1": nn.Linear(WIDTH, 4 * WIDTH), "fc2": nn.Linear(4 * WIDTH, WIDTH)})
        self.ls1, self.ls2 = (nn.ParameterDict({"gamma": torch.ones(WIDTH)}) for _ in range(2))

    def forward(self, x: Tensor) -> Tensor:
        qkv = self.attn["qkv"](self.norm1(x)).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = scaled_dot_product_attention(*qkv).transpose(1, 2).flatten(2)
        x = x + self.ls1["gamma"] * self.attn["proj"](attended)
        return x + self.ls2["gamma"] * self.mlp["fc2"](gelu(self.mlp["fc1"](self.norm2(x))))


class Dino(nn.Module):
    """DINOv2-small for crops of `SIDE`, with one token for each 16 pixels."""

    def __init__(self) -> None:
        super().__init__()
        stored = safetensors.torch.load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
        self.patch_embed = nn.ModuleDict({"proj": nn.Conv2d(3, WIDTH, PATCH, PATCH)})
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)))
        self.norm = nn.LayerNorm(WIDTH, 1e-6)
        self.load_state_dict({name: stored[name] for name in self.state_dict()})
        places = stored["pos_embed"].view(1, 37, 37, WIDTH).permute(0, 3, 1, 2)
        self.places = interpolate(places, SIDE // 16, mode="bicubic", antialias=True)
        self.prefix = torch.cat([stored["cls_token"], stored["reg_token"]], 1)
        self.patch_embed.requires_grad_(False)
        self.blocks[:FROZEN_BLOCKS].requires_grad_(False)

    def forward(self, images: Tensor) -> Tensor:
        patches = self.patch_embed["proj"](interpolate(images, SIDE // 16 * PATCH, mode="bilinear"))
        tokens = (patches + self.places).flatten(2).transpose(1, 2)
        tokens = self.norm(self.blocks(torch.cat([self.prefix.expand(len(images), -1, -1), tokens], 1)))
        return tokens[:, self.prefix.shape[1] :].transpose(1, 2).unflatten(2, patches.shape[2:])


class DinoFlora(Flora):
    """`flora` with DINOv2 in place of its layers at stride 16."""

    def __init__(self, source: Flora) -> None:
        super().__init__(1)
        self.load_state_dict(source.state_dict())
        del self.backbone[2]
        self.dino, self.lateral16 = Dino(), Conv(WIDTH, self.head.in_channels, act=nn.ReLU)
        self.lateral16.bn.momentum = 0.1

    def freeze_stem(self) -> None:
        self.backbone.eval().requires_grad_(False)

    def maps(self, images: Tensor) -> list[Tensor]:
        images = (images - self.mean) / self.deviation
        at8, x = self.backbone[1](self.backbone[0](images)), self.mix16(self.lateral16(self.dino(images)))
        return [self.head(self.mix8(self.lateral8(at8) + interpolate(x, scale_factor=2.0)))]


class Ensemble(Flora):
    """The mean of both networks' outputs. The small one also sees each tile mirrored."""

    def __init__(self, dino: DinoFlora, small: Flora) -> None:
        super().__init__(1)
        self.dino, self.small = dino, small

    def maps(self, images: Tensor) -> list[Tensor]:
        with torch.autocast("cpu", torch.bfloat16):
            mirrored = self.small.maps(images.flip(3))[0].flip(3)[:, [2, 1, 0, 3, 4]].float()
            return [(2 * self._by_windows(images) + self.small.maps(images)[0].float() + mirrored) / 4]

    def _by_windows(self, images: Tensor) -> Tensor:
        total = images.new_zeros(len(images), 5, images.shape[2] // 8, images.shape[3] // 8)
        weights, ramp = torch.zeros_like(total), torch.hann_window(SIDE // 8 + 2, False)[1:-1]
        starts = (range(0, length - SIDE + 1, WINDOW_STEP) for length in images.shape[2:])
        for top, left in itertools.product(*starts):
            cells = (..., slice(top // 8, (top + SIDE) // 8), slice(left // 8, (left + SIDE) // 8))
            window = self.dino.maps(images[..., top : top + SIDE, left : left + SIDE])[0]
            total[cells] += window * ramp.outer(ramp)
            weights[cells] += ramp.outer(ramp)
        return total / weights


def train_teacher(first_tea: Model, examples: list[Example], work: Path) -> Model:
    torch.manual_seed(0)
    network = DinoFlora(first_tea.network)
    pretrained = frozenset(name for name in network.state_dict() if name.startswith("dino."))
    learner = Learner(network, "cpu", "muon", pretrained, Caution(rate=0.04))
    augmentation = Augmentation(0.9)

    def batch(random: np.random.Generator) -> tuple[np.ndarray, list[np.ndarray]]:
        return make_batch(examples, CROPS, SIDE, augmentation, random)

    run_steps(learner, batch, STEPS, work / "teacher.steps")
    return replace(first_tea, network=Ensemble(learner.result(), copy.deepcopy(first_tea.network)))


def teachers_boxes(teacher: Model, examples: list[Example], file: Path) -> list[Boxes]:
    if not file.exists():
        detector, view = teacher.detector(), teacher.metadata.view
        found = (detector.detect_resized(one.image, plan_tiles(one.size, view), 0.01) for one in examples)
        np.savez(file, *(np.column_stack([boxes.xyxy, boxes.score]) for boxes in found))
    with np.load(file) as stored:
        return [Boxes.of(rows[:, :4], ["shoot"] * len(rows), rows[:, 4]) for rows in stored.values()]
