"""The least score at which a model's box counts, and the one rule by which a slider moves it."""

from collections.abc import Collection


class Thresholds(dict[str, float]):
    """By the model's own class names. Never changed in place."""

    def level(self, classes: Collection[str]) -> int:
        """Where a slider for these classes stands, in hundredths."""
        return round(100 * sum(self[name] for name in classes) / len(classes))

    def moved_to(self, level: int, classes: Collection[str]) -> "Thresholds":
        """Classes keep their distance: each one's threshold was tuned for an unbiased count of its own."""
        shift = (level - self.level(classes)) / 100
        moved = {name: min(max(round(self[name] + shift, 2), 0.01), 0.99) for name in classes}
        return Thresholds(self | moved)

    def taking(self, other: "Thresholds", classes: Collection[str]) -> "Thresholds":
        return Thresholds(self | {name: other[name] for name in classes})
