"""Chooses the window's language."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from floragui.assets import RESOURCES
from floragui.core.translation import use_translator

# Each in its own words, so that it can be found from any other.
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}


def apply_language(choice: str) -> None:
    """Applies to widgets made from now on. A choice that is not in LANGUAGES follows the system."""
    app = QCoreApplication.instance()
    assert app is not None
    if choice not in LANGUAGES:
        choice = "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"
    for translator in app.findChildren(QTranslator):
        app.removeTranslator(translator)
        translator.deleteLater()
    use_translator(QCoreApplication.translate)
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in (("qtbase", qt_folder), ("floragui", str(RESOURCES / "translations"))):
        translator = QTranslator(app)
        if translator.load(f"{name}_{choice}", folder):
            app.installTranslator(translator)
