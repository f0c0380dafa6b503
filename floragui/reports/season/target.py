"""The density or share that a forecast is asked for."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, Self

from floragui.core.errors import FloraError
from floragui.core.text import listed
from floragui.core.translation import translate
from floragui.workflows.results.count import Counts


class Target(NamedTuple):
    value: float
    is_share: bool
    label: str = ""  # empty for every class

    @classmethod
    def read(cls, text: str) -> Self:
        """From "800", "80%" or "bloom=80%"."""
        label, _, amount = text.rpartition("=")
        amount = unicodedata.normalize("NFKC", amount).replace(" ", "")
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}%?", amount):
            raise FloraError(
                translate("Results", "Write “{text}” with no sign between the thousands.").format(text=text)
            )
        if found := re.fullmatch(r"(\d{0,9}[.,]?\d{1,9})(%?)", amount):
            value = float(found[1].replace(",", ".")) / (100 if found[2] else 1)
            if value > 0 and not (found[2] and value >= 1):
                return cls(value, bool(found[2]), label.strip())
        message = translate(
            "Results",
            "“{text}” is neither a density above 0, such as 800, nor a share under 100%, such as 80%.",
        )
        raise FloraError(message.format(text=text))

    def is_for(self, label: str | None, is_share: bool) -> bool:
        return self.is_share == is_share and self.label in ("", label)

    def wording(self, unit: str) -> str:
        return f"{100 * self.value:.10g}%" if self.is_share else f"{self.value:,.10g} {unit}"


def check_targets(counts: Counts, targets: Sequence[Target]) -> None:
    """Refuses one that would give no row at all."""
    for target in targets:
        if target.label and target.label not in counts.classes:
            text = translate("Results", "No class is called “{label}”. There are: {classes}.")
            raise FloraError(text.format(label=target.label, classes=listed(counts.classes, 20)))
        if not any(counts.design.dates):
            raise FloraError(translate("Results", "A forecast needs a layout with plots and dates."))
        if target.is_share and len(counts.classes) < 2:
            raise FloraError(translate("Results", "A share needs two classes, such as buds and blooms."))
