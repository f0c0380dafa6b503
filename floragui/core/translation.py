"""Lets the window translate wording that is made below it, where Qt cannot be imported."""

from collections.abc import Callable

_translator: Callable[[str, str], str] | None = None


def use_translator(translator: Callable[[str, str], str]) -> None:
    global _translator
    _translator = translator


def translate(context: str, text: str) -> str:
    """Named like Qt's own function, so that lupdate collects these texts too."""
    return _translator(context, text) if _translator else text
