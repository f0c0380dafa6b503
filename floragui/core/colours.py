"""Class colours that stand out on leaves and stay apart for colour-blind eyes."""

import zlib
from collections.abc import Iterable, Mapping

# Amber, sky, pale pink, vermilion, magenta, violet. They differ in lightness as well as hue; none is green.
PALETTE = ("#ffb000", "#2ec9ff", "#ffe0ee", "#ff4d12", "#ff2fb3", "#6b4dff")
# With this seed, the usual pairs of names (bud and blooming, red and green) get colours far apart.
_SEED = 3666


def class_colours(names: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The user's choice, else one that follows from the name, unless that is taken and another is free."""
    colours: dict[str, str] = {}
    for name in dict.fromkeys(names):
        own = PALETTE[zlib.crc32(name.encode(errors="replace"), _SEED) % len(PALETTE)]
        taken = set(colours.values())
        colours[name] = next((colour for colour in (own, *PALETTE) if colour not in taken), own)
    return {name: chosen.get(name, colour) for name, colour in colours.items()}
