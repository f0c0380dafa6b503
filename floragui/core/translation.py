"""Lets the window translate wording that is made below it, where Qt cannot be imported."""

import re
from collections.abc import Callable

from floragui.core.text import singular

_COUNTED = re.compile(
    r"(\{(\w+)\} (?:\w+ )?)(photos|pictures|boxes|files|names|others|reviews|quadrants|objects|rows|dates)\b"
)
_translator: Callable[[str, str], str] | None = None


class _WithAmounts(str):
    """An English text with places such as "{count} photos", which it fills in as "1 photo" for one."""

    def format(self, *unnamed: object, **values: object) -> str:
        def agreed(found: re.Match[str]) -> str:
            return found[1] + singular(found[3]) if str(values.get(found[2])) == "1" else found[0]

        return _COUNTED.sub(agreed, str(self)).format(*unnamed, **values)


def use_translator(translator: Callable[[str, str], str]) -> None:
    global _translator
    _translator = translator


def translate(context: str, text: str) -> str:
    """Named like Qt's own function, so that lupdate collects these texts too."""
    text = _translator(context, text) if _translator else text
    return _WithAmounts(text) if _COUNTED.search(text) else text
