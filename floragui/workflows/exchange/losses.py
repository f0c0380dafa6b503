"""Says beforehand what would not survive writing labels in another format."""

from collections.abc import Collection

from floragui.core.translation import translate
from floragui.formats.labels.label_file import CONFIDENCES, OTHER_FIELDS, POLYGONS
from floragui.formats.labels.label_format import LabelFormat
from floragui.project.labels.read import Labels


def losses(labelled: Collection[Labels], label_format: LabelFormat) -> list[str]:
    def having(extra: str) -> int:
        return sum(extra in labels.extras for labels in labelled)

    difficult = sum(int(labels.boxes.difficult.sum()) for labels in labelled)
    counted = [
        (
            translate(
                "Losses", "{format} has no “difficult” mark. Boxes that become ordinary ones: {count}."
            ),
            "difficult" in label_format.lacks and difficult,
        ),
        (
            translate("Losses", "{format} has no “verified” mark. Photos that lose it: {count}."),
            "verified" in label_format.lacks and sum(labels.verified for labels in labelled),
        ),
        (
            translate("Losses", "{format} has whole pixels. Photos whose corners are rounded: {count}."),
            label_format.whole_pixels
            and sum(bool((labels.boxes.xyxy != labels.boxes.xyxy.round()).any()) for labels in labelled),
        ),
        (
            translate("Losses", "Polygons become their boxes. Photos with polygons: {count}."),
            having(POLYGONS),
        ),
        (translate("Losses", "Confidences are left out. Photos with them: {count}."), having(CONFIDENCES)),
        (
            translate(
                "Losses",
                "Other programs' extra fields, such as a pose, are left out. Photos with them: {count}.",
            ),
            having(OTHER_FIELDS),
        ),
    ]
    return [text.format(format=label_format.title, count=f"{count:,}") for text, count in counted if count]
