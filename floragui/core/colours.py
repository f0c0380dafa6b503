"""Class colours that stand out on leaves and stay apart for colour-blind eyes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

import numpy as np

# Sky, amber, pale pink, magenta, vermilion, violet. They differ in lightness as well as hue; none is green.
PALETTE = ("#2ec9ff", "#ffb000", "#ffe0ee", "#ff2fb3", "#ff4d12", "#6b4dff")


def palette_against(pixels: np.ndarray) -> list[str]:
    """The palette, beginning with the colour that stands out most from these rows of RGB."""
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in PALETTE])
    (light, tint), (own_light, own_tint) = _light_and_tint(pixels), _light_and_tint(colours)
    same_hue = (np.abs(np.angle(tint[:, None] * own_tint.conj(), deg=True)) < 35) & (np.abs(tint) > 0.05)[
        :, None
    ]
    both_pale = ((light > 0.7) & (np.abs(tint) < 0.15))[:, None] & (np.abs(own_tint) < 0.15)
    # Whatever the photo, a dark colour is lost in a mark's dark rim, and a pale one among glints.
    dull = np.maximum(0.5 - own_light, 0) + 0.25 * (np.abs(own_tint) < 0.15)
    lost = (same_hue | both_pale).mean(axis=0) + dull
    return [PALETTE[index] for index in np.argsort(lost, kind="stable")]


def class_colours(
    names: Iterable[str], chosen: Mapping[str, str], palette: Sequence[str] = ()
) -> dict[str, str]:
    """The user's choice, else the first colour of the project's `palette` that is free."""
    in_turn = zip(dict.fromkeys(names), cycle(palette or PALETTE))
    return {name: chosen.get(name, colour) for name, colour in in_turn}


def _light_and_tint(rgb: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A tint is a complex number, whose angle is the hue and whose size is the chroma."""
    return rgb @ np.array([0.3, 0.59, 0.11]) / 255, rgb @ np.exp(2j * np.pi / 3 * np.arange(3)) / 255
