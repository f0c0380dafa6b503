"""Draws a tea-like canopy seen from above, and knows where every shoot in it is."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from floragui.core.boxes import Boxes, clip
from floragui.core.frame import Frame
from floragui.workflows.demo import sprites
from floragui.workflows.demo.sprites import Sprite

SHOOT, BLOOM = "shoot", "bloom"

_PIXELS_PER_LEAF = 27_000  # at scale 1: about one leaf deep
_SHARE_PARTLY_HIDDEN = 0.15
_MARK = "DRAWN, NOT A PHOTO"


def draw_canopy(
    width: int,
    height: int,
    shoots: int,
    seed: int,
    *,
    blooms: int = 0,
    scale: float = 1.0,
    frame: Frame | None = None,
    marked: bool = False,
    bush: int | None = None,
) -> tuple[np.ndarray, Boxes]:
    """RGB pixels and the boxes of their shoots and blooms. The same arguments give the same picture.

    At `scale` 1, box sides are about 70 to 220 px. `frame` is the inner edge of a marker frame to draw,
    and `marked` writes in a corner that this is a drawing. Photos of one `bush` share its lower leaves,
    which take most of the time to draw.
    """
    rng = np.random.default_rng(seed)
    if bush is None:
        picture = _undergrowth(width, height, scale, rng)
    else:
        picture = _undergrowth_of(bush, width, height, scale).copy()
    _scatter_leaves(picture, 0.55, scale, rng)
    if frame is not None:
        _draw_frame(picture, frame)
    mark_box = _mark_box(width, height) if marked else None
    labels = rng.permutation([SHOOT] * shoots + [BLOOM] * blooms).tolist()
    centres = _spread(len(labels), width, height, scale, mark_box, rng)

    xyxy = []
    hidden = round(len(labels) * _SHARE_PARTLY_HIDDEN)
    for index, (label, centre) in enumerate(zip(labels, centres, strict=True)):
        sprite = _any(sprites.shoot if label == SHOOT else sprites.bloom, scale, rng)
        xyxy.append(_paste(picture, sprite, centre))
        if index < hidden:
            _partly_cover(picture, centres[: index + 1], scale, rng)
    if mark_box is not None:
        _draw_mark(picture, mark_box)
    boxes = Boxes.of(clip(np.array(xyxy, np.float32).reshape(-1, 4), width, height), labels)
    return np.array(picture), boxes.with_names([SHOOT, BLOOM] if blooms else [SHOOT])


def _undergrowth(width: int, height: int, scale: float, rng: np.random.Generator) -> Image.Image:
    """The shaded leaves further down. Half the resolution is quicker, and looks like depth of field."""
    picture = Image.new("RGB", (-(-width // 2), -(-height // 2)), (46, 38, 26))
    daylight = rng.uniform(0.94, 1.06, 3)
    for depth, shade in ((1.3, 0.55), (1.0, 0.78)):
        _scatter_leaves(picture, depth, scale / 2, rng)
        picture = picture.point(np.outer(daylight * shade, np.arange(256)).astype(int).ravel().tolist())
    return picture.resize((width, height), Image.Resampling.BILINEAR)


@lru_cache(maxsize=4)
def _undergrowth_of(bush: int, width: int, height: int, scale: float) -> Image.Image:
    return _undergrowth(width, height, scale, np.random.default_rng([0, bush]))


def _any(kind: Callable[[int, float], Sprite], scale: float, rng: np.random.Generator) -> Sprite:
    return kind(int(rng.integers(sprites.VARIANTS)), scale)


def _scatter_leaves(picture: Image.Image, depth: float, scale: float, rng: np.random.Generator) -> None:
    count = round(depth * picture.width * picture.height / (_PIXELS_PER_LEAF * scale**2) * 1.5)
    for centre in rng.uniform(-0.03, 1.03, (count, 2)) * picture.size:
        _paste(picture, _any(sprites.mature_leaf, scale, rng), centre)


def _corner(sprite: Sprite, centre: np.ndarray) -> tuple[int, int]:
    return round(centre[0] - sprite.picture.width / 2), round(centre[1] - sprite.picture.height / 2)


def _paste(picture: Image.Image, sprite: Sprite, centre: np.ndarray) -> np.ndarray:
    corner = _corner(sprite, centre)
    picture.paste(sprite.picture, corner, sprite.picture)
    return np.add(sprite.body, corner * 2)


def _spread(
    count: int,
    width: int,
    height: int,
    scale: float,
    keep_out: tuple[int, int, int, int] | None,
    rng: np.random.Generator,
) -> np.ndarray:
    """Random places that may be close, but not on top of each other while there is room."""
    margin, apart = min(30 * scale, width / 4, height / 4), 105 * scale
    centres = np.empty((count, 2))
    for index in range(count):
        tries = rng.uniform(margin, (width - margin, height - margin), (24, 2))
        room = np.linalg.norm(tries[:, None] - centres[:index], axis=2).min(axis=1, initial=apart)
        if keep_out is not None:
            room[(tries[:, 0] < keep_out[2] + apart) & (tries[:, 1] > keep_out[1] - apart)] = -1
        centres[index] = tries[room.argmax()]
    return centres


def _partly_cover(picture: Image.Image, centres: np.ndarray, scale: float, rng: np.random.Generator) -> None:
    """Lay a leaf over one side of the last shoot, unless it would hide the middle of any."""
    leaf = _any(sprites.mature_leaf, scale, rng)
    angle = rng.uniform(0, 2 * np.pi)
    place = centres[-1] + rng.uniform(95, 135) * scale * np.array([np.cos(angle), np.sin(angle)])
    alpha = np.asarray(leaf.picture.getchannel("A"))
    x, y = (centres - _corner(leaf, place)).astype(int).T
    under = (x >= 0) & (x < alpha.shape[1]) & (y >= 0) & (y < alpha.shape[0])
    if not alpha[y[under], x[under]].any():
        _paste(picture, leaf, place)


def _draw_frame(picture: Image.Image, frame: Frame) -> None:
    def outline(outwards: float) -> np.ndarray:
        low, high = -outwards, 1 + outwards
        return frame.to_photo(np.array([(low, low), (high, low), (high, high), (low, high)]))

    pen = ImageDraw.Draw(picture, "RGBA")
    thickness = 0.022  # in frame widths

    def ring(inner: float, outer: float, colour: tuple[int, ...]) -> None:
        inside, outside = outline(inner * thickness).tolist(), outline(outer * thickness).tolist()
        for side in range(4):
            pen.polygon([inside[side - 1], inside[side], outside[side], outside[side - 1]], colour)

    for spread in (0.45, 0.3, 0.15):
        ring(-spread, 1 + spread, (0, 8, 4, 50))
    for outer in np.linspace(1, 0, 16, endpoint=False).tolist():
        grey = round(140 + 108 * np.sin(np.pi * (outer - 1 / 32)) ** 0.6)  # a round tube
        ring(0, outer, (grey, grey, grey - 6, 255))


def _mark_box(width: int, height: int) -> tuple[int, int, int, int]:
    line = max(min(width, height) // 30, 14)
    return 0, height - line, line * 8, height


def _draw_mark(picture: Image.Image, box: tuple[int, int, int, int]) -> None:
    left, top, right, bottom = box
    pen = ImageDraw.Draw(picture)
    pen.rectangle(box, (22, 26, 24))
    font = ImageFont.load_default((bottom - top) * 0.6)
    pen.text(((left + right) / 2, (top + bottom) / 2), _MARK, (255, 214, 102), font, "mm")
