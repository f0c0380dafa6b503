"""Thousands of like files that take the room of a few."""

from pathlib import Path

_LINKS_A_FILE = 900  # NTFS allows 1,023


def write_numbered(folder: Path, number: int, suffix: str, data: bytes) -> Path:
    """Most are hard links to an earlier one, so numbers must come in order, with the same data."""
    path = folder / f"{number}{suffix}"
    path.unlink(missing_ok=True)
    if number % _LINKS_A_FILE:
        path.hardlink_to(folder / f"{number - number % _LINKS_A_FILE}{suffix}")
    else:
        path.write_bytes(data)
    return path
