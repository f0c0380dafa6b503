import datetime
import re
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from lxml import etree, html
from pytest import approx

import floragui
from floragui.analysis.sizes import lengths_mm
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.core.frame import Frame
from floragui.project.trial.frames import set_frame
from floragui.project.trial.settings import StudySettings, store_settings
from floragui.reports.count_charts import CountCharts
from floragui.reports.figure import drawn
from floragui.reports.season.target import Target
from floragui.reports.training_curves import save_training_curves
from floragui.workflows.results.count import CountOptions, count
from tests.trials import make_trial, predict, season_trial


def rows(table, **wanted):
    return [row for row in table.as_records() if wanted.items() <= row.items()]


def test_a_season_gives_dates_that_are_compared_and_a_forecast(tmp_path):
    season_trial(tmp_path)
    result = floragui.count(tmp_path, reach="bloom=70%", out=tmp_path / "counts.xlsx")
    early, late = rows(result.season, label="bloom", of="share")
    assert (early["half_date"], late["half_date"]) == ("2026-03-11", "2026-03-15")
    assert early["half_day_low"] < 10 < early["half_day_high"] < late["half_day_low"]
    assert (early["half_date_letters"], late["half_date_letters"], early["basis"]) == ("b", "a", "reviewed")
    (test,) = rows(result.season_tests, label="bloom", of="share", measure="half_date")
    assert (test["df"], test["df_error"]) == (1, 2) and test["p"] < 0.01
    assert [row["day"] for row in result.as_json()["forecast"]] == ["2026-03-14", "2026-03-18"]
    shares = rows(result.shares, label="bloom", date="2026-03-13")
    assert shares[0]["p"] < 0.01 and shares[0]["letters"] != shares[1]["letters"]
    methods = " ".join(text for _, text in openpyxl.load_workbook(tmp_path / "counts.xlsx")["methods"].values)
    assert "logistic" in methods and "Matthews" in methods and "SciPy 1." in methods


def test_an_unchecked_season_gives_no_date_until_reviews_correct_it(tmp_path):
    project, truth = season_trial(tmp_path / "a", reviewed=0)
    found = {key: {name: round(0.7 * n) for name, n in counts.items()} for key, counts in truth.items()}
    predict(project, found, classes=("bud", "bloom"))
    result = floragui.count(project.root, reach=30)
    for row in result.season.as_records():
        assert (row["basis"], row["half_date"], row["peak"], row["peak_letters"]) == (
            "unchecked",
            *[None] * 3,
        )
    assert {row["day"] for row in result.forecast.as_records()} == {None} and not len(result.season_tests)
    assert {row["p"] for row in result.shares.as_records()} == {None}

    project, _ = season_trial(tmp_path / "b", reviewed=2)
    predict(project, found, classes=("bud", "bloom"))
    early, _ = rows(floragui.count(project.root).season, label="bloom", of="density")
    assert early["basis"] == "corrected" and early["peak_low"] < 100 < early["peak_high"]
    assert early["peak"] == approx(100, abs=8)


def test_a_fixed_camera_is_measured_on_its_highest_flush(tmp_path):
    days = np.arange(0, 57, 4)
    counts = 80 * np.exp(-(((days - 18) / 6) ** 2) / 2) + 40 * np.exp(-(((days - 52) / 4) ** 2) / 2)
    dates = [datetime.date(2026, 3, 1) + datetime.timedelta(int(day)) for day in days]
    layout = "photo,plot,date\n" + "\n".join(f"{date}.jpg,north,{date}" for date in dates)
    make_trial(tmp_path, {f"{date}.jpg": round(n) for date, n in zip(dates, counts, strict=True)}, layout)
    (row,) = floragui.count(tmp_path).season.as_records()
    assert (row["plot"], row["half_date"], row["peak_date"]) == ("north", "2026-03-12", "2026-03-19")
    floragui.report(tmp_path, out=tmp_path / "report.html")
    page = html.parse(tmp_path / "report.html").getroot()
    assert len(page.xpath("//figure")) == 1 and "95% interval of" not in page.text_content()


@pytest.mark.parametrize(
    ("text", "target"),
    [("800", (800, False, "")), (" 12,5 ％", (0.125, True, "")), ("a=b=0.5", (0.5, False, "a=b"))],
)
def test_a_target_is_read_as_people_type_it(text, target):
    assert Target.read(text) == target


@pytest.mark.parametrize("reach", ["1,200", "0", "100%", "-3", "nan", "soon", "flower=50%"])
def test_a_target_that_cannot_be_meant_is_refused(tmp_path, reach):
    make_trial(tmp_path, {"a.jpg": {"bud": 1, "bloom": 1}}, "photo,plot,date\na,1,2026-03-01")
    with pytest.raises(FloraError, match=re.escape(reach.split("=")[0])):
        floragui.count(tmp_path, reach=reach)


def test_lengths_allow_for_perspective_and_for_a_frame_held_either_way():
    frame = Frame([(300, 100), (900, 100), (1100, 700), (100, 700)])
    ends = frame.to_photo([(0.4, 0.1), (0.6, 0.1), (0.4, 0.9), (0.6, 0.9)]).reshape(2, 4) + np.array(
        [0, -2, 0, 2]
    )
    boxes = Boxes.of([*ends, (0, 300, 50, 350)], "aaa")
    for frame_cm in ((40, 30), (30, 40)):
        assert lengths_mm(boxes, frame, frame_cm, (1200, 800)) == approx(
            [80, 80, np.nan], rel=1e-4, nan_ok=True
        )


def test_sizes_need_a_frame_and_keep_the_models_boxes_apart(tmp_path):
    project = make_trial(tmp_path, {"a.jpg": 3, "b.jpg": None, "unframed.jpg": 9})
    predict(project, {"b.jpg": Boxes.of([(100, 100, 180, 120)], ["bud"], [0.9])})
    assert not len(floragui.count(tmp_path).sizes)
    store_settings(project, StudySettings(frame_cm=(20, 20)))
    for key in ("a.jpg", "b.jpg"):
        set_frame(project, key, Frame.whole((800, 800)))
    sizes = floragui.count(tmp_path).sizes.as_records()
    assert [(row["source"], row["boxes"], row["median_mm"]) for row in sizes] == [
        ("labels", 3, approx(10)),
        ("model", 1, approx(20)),
    ]


def test_twelve_treatments_keep_their_names_and_letters_in_a_figure_of_a_journals_width(tmp_path):
    names = [f"_a long $name$ & 花 number {n}" for n in range(12)]
    plots = {
        f"{n}-{block}": (name, block, 20 + 9 * n + (n * block) % 4)
        for n, name in enumerate(names)
        for block in (1, 2, 3)
    }
    layout = "photo,plot,treatment,block\n" + "\n".join(f"{p},{p},{t},{b}" for p, (t, b, _) in plots.items())
    counts = count(
        make_trial(tmp_path, {f"{p}.jpg": n for p, (*_, n) in plots.items()}, layout), CountOptions()
    )
    charts = CountCharts(counts, "bud", "")
    svg, pdf = drawn([charts.treatments()], [".svg", ".pdf"])
    texts = set(etree.fromstring(svg).itertext())
    assert texts >= {*names, *counts.comparison("bud", "").letters}
    assert set(etree.fromstring(*drawn([charts.plots()], [".svg"])).itertext()) >= set(names)
    (narrow,) = drawn([replace(charts.photos(), legend={})], [".pdf"])
    widths = [float(re.search(rb"MediaBox \[ 0 0 ([\d.]+)", file)[1]) * 25.4 / 72 for file in (narrow, pdf)]
    assert widths == approx([85, 175], abs=0.1) and b"Type3" not in pdf


def test_the_report_opens_with_its_findings_and_a_photo(tmp_path):
    season_trial(tmp_path / "trial")
    floragui.report(tmp_path / "trial", out=tmp_path / "report.html", reach="bloom=70%")
    page = html.parse(tmp_path / "report.html").getroot()
    assert [page.xpath("//h2/text()")[n] for n in (0, -3, -2)] == ["Findings", "Methods", "References"]
    opening = " ".join(page.xpath("//img/preceding::li/text()"))
    assert "reached 50% on 2026-03-11" in opening and "The treatments differed in that" in opening
    assert "early, 2026-03-14" in opening


def test_training_curves_are_saved_as_a_table_and_as_a_figure(tmp_path):
    curves = [
        {"epoch": 1, "loss": 3, "box": 2},
        {"epoch": 2, "loss": 2, "box": 1},
        {"epoch": 2, "ap50": 0.5, "precision": 0.6, "recall": 0.4},
    ]
    for name in ("curves.csv", "curves.svg"):
        save_training_curves(curves, "model", tmp_path / name)
    lines = (tmp_path / "curves.csv").read_text("utf-8-sig").split()
    assert lines == ["epoch,loss,box,ap50,precision,recall", "1,3,2,,,", "2,2,1,0.5,0.6,0.4"]
    assert set(etree.parse(tmp_path / "curves.svg").getroot().itertext()) >= {
        "box",
        "AP50",
        "Recall",
        "Epoch",
    }
    with pytest.raises(FloraError, match="no training curves"):
        save_training_curves([], "model", tmp_path / "none.pdf")
