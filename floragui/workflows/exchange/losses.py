"""Says beforehand what would not survive writing labels in another format."""

from collections.abc import Collection

from floragui.core.translation import translate
from floragui.formats.labels.label_file import CONFIDENCES, OTHER_FIELDS, POLYGONS
from floragui.project.labels.read import Labels

FORMAT_NAMES = {"voc": "Pascal VOC", "yolo": "YOLO", "coco": "COCO", "createml": "CreateML"}


def losses(labels: Collection[Labels], format_: str) -> list[str]:
    def having(extra: str) -> int:
        return sum(extra in found.extras for found in labels)

    difficult = sum(int(found.boxes.difficult.sum()) for found in labels)
    counted = [
        (
            translate(
                "Losses", "{format} has no “difficult” mark. Boxes that become ordinary ones: {count}."
            ),
            format_ != "voc" and difficult,
        ),
        (
            translate("Losses", "{format} has no “verified” mark. Photos that lose it: {count}."),
            format_ in ("yolo", "coco") and sum(found.verified for found in labels),
        ),
        (
            translate("Losses", "{format} has whole pixels. Photos whose corners are rounded: {count}."),
            format_ == "voc"
            and sum(bool((found.boxes.xyxy != found.boxes.xyxy.round()).any()) for found in labels),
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
    return [text.format(format=FORMAT_NAMES[format_], count=f"{count:,}") for text, count in counted if count]
