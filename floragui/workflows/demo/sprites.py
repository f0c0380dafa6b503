"""Shaded leaves, shoots and blooms as RGBA pictures. Each variant is drawn once and then reused."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

VARIANTS = 96

_Colour = tuple[float, float, float]
_LIGHT_ANGLE = -2.2  # radians: from the upper left
_SHADOW_PX = 14


@dataclass(frozen=True)
class _Blade:
    """One leaf or petal, growing from the sprite's origin."""

    length: float
    slenderness: float  # half its width, over its length
    angle: float
    colour: _Colour
    veins: float = 1.0
    gloss: float = 1.0


@dataclass(frozen=True)
class Sprite:
    picture: Image.Image  # with its shadow
    body: tuple[int, int, int, int]  # the box of the plant itself, within the picture


@cache
def mature_leaf(variant: int, scale: float) -> Sprite:
    rng = np.random.default_rng([1, variant])
    colour = _mix((38, 88, 56), (78, 132, 62), rng.beta(1.6, 2.4))
    blade = _Blade(rng.uniform(230, 380) * scale, rng.uniform(0.19, 0.25), rng.uniform(0, 2 * np.pi), colour)
    return _with_shadow(_draw_blades([blade], rng), scale)


@cache
def shoot(variant: int, scale: float) -> Sprite:
    """A furled bud over two or three young leaves."""
    rng = np.random.default_rng([2, variant])
    size, angle = rng.uniform(66, 128) * scale, rng.uniform(0, 2 * np.pi)
    colour = _mix((136, 188, 66), (190, 214, 92), rng.random())
    side = rng.choice([-1, 1])
    blades = [
        _Blade(size, rng.uniform(0.17, 0.22), angle + side * rng.uniform(0.7, 1.5), colour, 0.5, 0.5),
        _Blade(
            size * 0.8,
            0.17,
            angle - side * rng.uniform(0.6, 1.4),
            _mix(colour, (205, 226, 120), 0.4),
            0.4,
            0.5,
        ),
        _Blade(size * rng.uniform(0.6, 0.9), 0.1, angle, _mix(colour, (232, 240, 176), 0.7), 0, 0.4),
    ]
    if rng.random() < 0.45:
        older = _mix(colour, (96, 156, 60), 0.5)
        blades.insert(0, _Blade(size * 0.9, 0.21, angle + rng.uniform(2.5, 3.8), older, 0.6, 0.6))
    return _with_shadow(_draw_blades(blades, rng), scale)


@cache
def bloom(variant: int, scale: float) -> Sprite:
    """White petals around yellow stamens."""
    rng = np.random.default_rng([3, variant])
    size, petals = rng.uniform(45, 85) * scale, rng.integers(5, 8)
    angles = rng.uniform(0, 2 * np.pi) + np.arange(petals) * 2 * np.pi / petals
    white = _mix((246, 244, 232), (246, 222, 226), rng.random())
    picture = _draw_blades([_Blade(size, 0.38, angle, white, 0, 0.2) for angle in angles], rng)
    pen, middle = ImageDraw.Draw(picture), picture.width / 2
    pen.circle((middle, middle), size * 0.3, (226, 168, 36))
    for x, y in middle + rng.normal(0, size * 0.15, (40, 2)):
        pen.circle((x, y), max(size * 0.04, 1), (252, 214, 72))
    return _with_shadow(picture, scale)


def _mix(first: _Colour, second: _Colour, share: float) -> _Colour:
    red, green, blue = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue


def _draw_blades(blades: list[_Blade], rng: np.random.Generator) -> Image.Image:
    """A square picture with the blades' common base at its centre."""
    reach = int(max(blade.length for blade in blades) * 1.1) + 3
    picture = Image.new("RGBA", (2 * reach, 2 * reach))
    for blade in blades:
        direction = np.array([np.cos(blade.angle), np.sin(blade.angle)])
        ends = np.array([(0, 0), direction * blade.length])
        pad = blade.length * (blade.slenderness + 0.05) + 2
        left, top = np.maximum(ends.min(0) - pad, -reach).astype(int).tolist()
        right, bottom = np.minimum(ends.max(0) + pad, reach).astype(int)
        x, y = np.arange(left, right, dtype=np.float32), np.arange(top, bottom, dtype=np.float32)[:, None]
        cos, sin = direction.tolist()
        pixels = _shade(blade, (x * cos + y * sin) / blade.length, (y * cos - x * sin) / blade.length, rng)
        picture.alpha_composite(Image.fromarray(pixels), (reach + left, reach + top))
    return picture


def _shade(blade: _Blade, along: np.ndarray, across: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """RGBA pixels of a blade, from coordinates in blade lengths along and across its midrib."""
    across = across - rng.uniform(-0.22, 0.22) * along * (1 - along)
    u = np.clip(along, 0, 1).astype(np.float32)
    teeth = 1 + 0.035 * blade.veins * (u * 30 % 1)
    half_width = blade.slenderness * np.abs(np.sin(np.pi * u**0.9)) ** 0.85 * (1 - 0.25 * u**4) * teeth
    alpha = np.clip((half_width - np.abs(across)) * blade.length, 0, 1)
    t = np.clip(across / (half_width + 1e-4), -1, 1).astype(np.float32)  # edge to edge

    # Each half arches up from the midrib, so one faces the light and the other turns away from it.
    facing = float(np.sin(_LIGHT_ANGLE - blade.angle))
    slope = np.tanh(t * 14) * (1.5 * np.abs(t) - 0.9)
    ribs = np.cos((u - 0.16 * np.abs(t) ** 0.8 + 0.04 * (t > 0)) * (2 * np.pi * 8))
    lengthwise = (u - 0.5) * float(np.cos(_LIGHT_ANGLE - blade.angle))
    light = 0.26 * facing * slope + 0.3 * lengthwise + 0.035 * blade.veins * np.roll(ribs, 3, axis=0)
    sheen = blade.gloss * rng.uniform(0.1, 1) * np.clip(light * 3.6, 0, 1) ** 2
    midrib = np.clip(1.2 + (1 - u) * blade.length * 0.007 - np.abs(across) * blade.length, 0, 1)
    pale = 0.5 * midrib + 0.13 * blade.veins * np.clip(ribs * 12 - 11, 0, 1) + 0.22 * (t * t) ** 8
    brightness = (0.72 + 0.28 * np.minimum(u * 3, 1) + light) * rng.uniform(0.92, 1.12)
    brightness += 0.018 * rng.standard_normal(u.shape, np.float32)

    pixels = np.empty((*u.shape, 4), np.uint8)
    for channel, (vein, sky) in enumerate(zip((84, 76, 34), (64, 66, 78), strict=True)):
        pixels[..., channel] = np.clip(blade.colour[channel] * brightness + vein * pale + sky * sheen, 0, 255)
    pixels[..., 3] = alpha * 255
    return pixels


def _with_shadow(picture: Image.Image, scale: float) -> Sprite:
    left, top, right, bottom = picture.getbbox() or (0, 0, 1, 1)
    pad = round(_SHADOW_PX * scale * 1.6) + 1
    body = picture.crop((left - pad, top - pad, right + pad, bottom + pad))
    shadow = Image.new("RGBA", body.size, (2, 10, 6))
    softened = body.getchannel("A").filter(ImageFilter.BoxBlur(_SHADOW_PX * scale))
    shadow.putalpha(softened.point(lambda alpha: min(alpha * 1.15, 170)))
    return Sprite(Image.alpha_composite(shadow, body), (pad, pad, body.width - pad, body.height - pad))
