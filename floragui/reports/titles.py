"""The headings and names that several tables and charts share."""

from floragui.analysis.estimate.figures import Basis
from floragui.core.translation import translate
from floragui.reports.table import Column
from floragui.workflows.results.count import ALL_CLASSES


def layout_titles() -> dict[str, str]:
    return {
        "photo": translate("Results", "Photo"),
        "plot": translate("Results", "Plot"),
        "plant": translate("Results", "Plant"),
        "treatment": translate("Results", "Treatment"),
        "block": translate("Results", "Block"),
        "date": translate("Results", "Date"),
        "area_m2": translate("Results", "Area, m²"),
        "source_photo": translate("Results", "Cut from"),
        "split": translate("Results", "Split"),
        "row": translate("Results", "Field row"),
        "column": translate("Results", "Field column"),
    }


def basis_title() -> str:
    return translate("Results", "Basis")


def basis_words() -> dict[Basis, str]:
    return {
        Basis.REVIEWED: translate("Results", "reviewed"),
        Basis.CORRECTED: translate("Results", "corrected"),
        Basis.UNCHECKED: translate("Results", "unchecked"),
    }


def class_title(label: str | None) -> str:
    return translate("Results", "all classes") if label is ALL_CLASSES else label


def label_column(label: str | None, rows: int) -> Column:
    return Column("label", "", [class_title(label)] * rows)
