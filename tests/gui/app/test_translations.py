"""If these fail after a change of wording, see resources/translations/README.md."""

import ast
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from lxml import etree
from PySide6.QtCore import QTranslator

import floragui
from floragui.assets import RESOURCES
from floragui.gui.app.language import LANGUAGES, apply_language

PACKAGE = Path(floragui.__file__).parent


@pytest.fixture(scope="module", params=[code for code in LANGUAGES if code != "en"])
def catalogue(request):
    return RESOURCES / "translations" / f"floragui_{request.param}.ts"


def messages(path):
    return {
        (message.getparent().findtext("name"), message.findtext("source"), message.findtext("comment")): (
            None if message.find("translation").get("type") else message.findtext("translation")
        )
        for message in etree.parse(path).iter("message")
    }


def test_every_text_in_the_code_is_translated(catalogue, tmp_path):
    lupdate = shutil.which("pyside6-lupdate", path=sysconfig.get_path("scripts"))
    subprocess.run([lupdate, "-extensions", "py", PACKAGE, "-ts", tmp_path / "now.ts"], check=True)
    translated = messages(catalogue)
    in_code = messages(tmp_path / "now.ts")
    assert [key for key in in_code if not translated.get(key)] == []
    assert translated.keys() - in_code.keys() == set()


def test_placeholders_match(catalogue):
    for (_, source, _), translation in messages(catalogue).items():
        assert sorted(re.findall(r"\{.*?\}", translation)) == sorted(re.findall(r"\{.*?\}", source)), source


def test_the_compiled_file_is_up_to_date(catalogue):
    translator = QTranslator()
    assert translator.load(str(catalogue.with_suffix(".qm")))
    for key, translation in messages(catalogue).items():
        assert translator.translate(*key) == translation


def test_only_literal_texts_are_asked_for_since_no_others_are_collected():
    computed = [
        f"{path.name}:{node.lineno}"
        for path in (PACKAGE / "gui").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("self.tr", "translate", "QCoreApplication.translate")
        and not all(isinstance(argument, ast.Constant) for argument in node.args)
    ]
    assert computed == []


def test_the_language_changes_without_a_restart_and_the_project_stays_open(open_window, tmp_path, qtbot):
    window = open_window(tmp_path)
    window.view.show_page("gallery")
    try:
        window.set_language("zh_CN")
        qtbot.waitUntil(lambda: window.view.page_actions["gallery"].text() == "图库")
        assert window.view.page_name == "gallery"
        assert window.menus.menus["file"].title() == "文件(&F)"
        assert window.view.page("gallery").reject_button.text() == "剔除"
    finally:
        apply_language("en")
