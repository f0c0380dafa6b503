import csv
import json
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner
from lxml import etree, html
from pytest import approx

from floragui.cli.main import cli
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.core.frame import Frame
from floragui.formats.photos.decode import read_photo
from floragui.formats.photos.fingerprint import photo_fingerprint
from floragui.project.editing.review import Review, store_review
from floragui.project.project import Project
from floragui.project.trial.frames import set_frame
from floragui.project.trial.settings import StudySettings, store_settings
from tests.trials import block_trial, grid_boxes, label, make_trial, predict

HOSTILE = "=1+1 <script>茶芽</script>"


def run(*arguments, status=0):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


def plots(result, *names):
    return [tuple(plot[name] for name in names) for plot in result["plots"]]


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_an_empty_folder_has_no_counts(tmp_path):
    result = run("count", tmp_path, "--json")
    assert (result["photos"], result["plots"]) == ({}, [])


def test_unlabelled_is_not_zero_and_labels_come_before_predictions(tmp_path):
    labelled = {"a.jpg": 6, "b.jpg": 0, "c.jpg": None, "d.jpg": None, "e.jpg": None}
    project = make_trial(tmp_path, labelled, "photo,plot\na,1\nb,1\nc,1\nd,1\ne,2")
    predict(project, {"a.jpg": 99, "c.jpg": grid_boxes(4, [0.9, 0.9, 0.5, 0.49])})
    result = run("count", tmp_path, "--area-m2", 0.5, "--json")
    assert [(photo["counts"], photo["source"]) for photo in result["photos"].values()] == [
        ({"bud": 6}, "labels"),
        ({"bud": 0}, "labels"),
        ({"bud": 3}, "model"),
        (None, None),
        (None, None),
    ]
    figures = plots(
        result, "plot", "date", "n", "density", "low", "photos", "photos_counted", "photos_reviewed"
    )
    assert figures == [("1", None, 3, 6, None, 4, 3, 2), ("2", None, 0, None, None, 1, 0, 0)]
    assert "3 of 4" in run("count", tmp_path)


def test_no_area_is_ever_assumed_and_files_with_and_without_one_never_mix(tmp_path):
    make_trial(tmp_path, {"a.jpg": 6, "b.jpg": 2}, "photo,plot\na,1\nb,1")
    assert plots(run("count", tmp_path, "--json"), "density", "per_photo") == [(None, 4)]
    (tmp_path / "layout.csv").write_text("photo,plot,area_m2\na,1,0.5\nb,1,")
    result = run("count", tmp_path, "--json", status=1)
    assert (plots(result, "n", "density"), result["problems"][0]["file"]) == ([(1, 12)], "b.jpg")
    assert plots(run("count", tmp_path, "--area-m2", 0.1, "--json"), "n", "density") == [(2, 16)]
    with pytest.raises(FloraError, match="above 0"):
        run("count", tmp_path, "--area-m2", "nan")


def test_a_frame_decides_what_counts_and_its_size_fits_only_whole_frames(tmp_path):
    centres = np.array([(150, 150), (450, 150), (450, 450), (460, 460), (900, 700)])
    boxes = Boxes.of(np.hstack([centres - 20, centres + 20]), ["bud"] * 5)
    names = ["framed.jpg", "tile1.jpg", "tile2.jpg", "whole.jpg"]
    layout = "photo,plot,source_photo\nframed,1,\ntile1,1,x\ntile2,1,x\nwhole,1,"
    project = make_trial(tmp_path / "trial", dict.fromkeys(names, boxes), layout)
    set_frame(project, "framed.jpg", Frame([(100, 100), (500, 100), (500, 500), (100, 500)]))
    for cropped, last_area in ((False, None), (True, 0.25)):
        store_settings(project, StudySettings(frame_cm=(50, 50), cropped_to_frame=cropped))
        result = run("count", project.root, "--json", "--out", tmp_path / "counts.csv", status=1)
        assert [photo["area_m2"] for photo in result["photos"].values()] == [0.25, None, None, last_area]
    framed, *_, whole = rows_of(tmp_path / "counts.csv")
    quadrants = ("count", "upper_left", "upper_right", "lower_left", "lower_right")
    assert ["".join(row[name] for name in quadrants) for row in (framed, whole)] == ["41102", "52021"]


def test_a_class_that_only_one_side_knows_is_blank_on_the_other(tmp_path):
    project = make_trial(tmp_path, {"a.jpg": 6, "b.jpg": None}, "photo,plot,area_m2\na,1,1\nb,1,1")
    predict(project, {"b.jpg": {"shoot": 2, "leaf": 9}}, classes=("shoot", "leaf"))
    apart = run("count", tmp_path, "--json")
    assert plots(apart, "label", "n", "density") == [("bud", 1, 6), ("shoot", 1, 2), ("leaf", 1, 9)]
    matched = run("count", tmp_path, "--json", "--map", "shoot=bud", "--map", "leaf=")
    assert plots(matched, "label", "n", "density") == [("bud", 2, 4)]


def test_unclear_dates_give_no_plot_figures_until_the_order_is_given(tmp_path):
    make_trial(tmp_path, {"a.jpg": 6}, "photo,plot,date\na,1,03/04/2020")
    result = run("count", tmp_path, "--json", status=1)
    assert result["plots"] == [] and "--dates day-first" in result["problems"][0]["message"]
    assert plots(run("count", tmp_path, "--json", "--dates", "day-first"), "date") == [("2020-04-03",)]


def test_tables_hold_names_as_text_and_the_figures_of_the_json(tmp_path):
    project, _ = block_trial(tmp_path / "trial", HOSTILE)
    store_settings(project, StudySettings(surface_m2=6000, buds_per_500g=56_000, weighed="fresh buds"))
    result = run("count", project.root, "--json", "--out", tmp_path / "counts.xlsx")
    run("count", project.root, "--out", tmp_path / "counts.csv")
    book = openpyxl.load_workbook(tmp_path / "counts.xlsx")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    header, *cells = book["plots"].values
    in_csv = rows_of(tmp_path / "counts-plots.csv")
    densities = [plot["density"] for plot in result["plots"]]
    assert [row[header.index("density")] for row in cells] == approx(densities)
    assert [float(row["density"]) for row in in_csv] == approx(densities)
    assert (cells[0][header.index("label")], in_csv[0]["label"]) == (HOSTILE, f"'{HOSTILE}")
    day = result["dates"][0]
    assert (day["yield_kg"], day["weighed"]) == (approx(day["density"] * 3000 / 56_000), "fresh buds")
    with pytest.raises(FloraError, match="layout"):
        run("count", project.root, "--out", project.root / "layout.csv")


def test_the_report_stands_alone_and_names_stay_text(tmp_path):
    project, truth = block_trial(tmp_path / "trial", HOSTILE)
    for key in run("audit", project.root, "--draw", "--seed", 3, "--json")["next"][:4]:
        label(project.root, key, truth[key])
    assert "after 4 reviews" in run("audit", project.root)
    run("report", project.root, "--out", tmp_path / "report.html", "--charts", tmp_path / "charts")
    page = html.parse(tmp_path / "report.html").getroot()
    text = page.text_content()
    assert not page.xpath("//script | //link | //*[@href] | //*[@src][not(starts-with(@src, 'data:'))]")
    for part in (
        HOSTILE,
        "stand-in",
        "threshold of 0.5",
        "0.1 m²",
        "plants (n = 2)",
        "floragui 0.",
        "seed 3",
    ):
        assert part in text
    assert f"{run('count', project.root, '--json')['plots'][0]['density']:.1f}" in text
    figures = [etree.parse(path) for path in (tmp_path / "charts").glob("*.svg")]
    assert len(figures) == len(page.xpath("//figure")) == len([*(tmp_path / "charts").glob("*.pdf")]) > 8


def test_a_report_needs_neither_layout_nor_model_and_photos_get_their_boxes(tmp_path):
    project = make_trial(tmp_path / "trial", {"x/a.jpg": 1, "b.jpg": None})
    run("report", project.root, "--out", tmp_path / "report.html", "--photos", tmp_path / "drawn")
    assert "1 of 2 photos" in (tmp_path / "report.html").read_text("utf-8")
    picture = read_photo(tmp_path / "drawn/x/a.jpg-person.jpg").astype(int)
    assert abs(picture[5, 25] - picture[400, 400]).max() > 60
    with pytest.raises(FloraError, match="outside the project"):
        run("report", project.root, "--out", tmp_path / "report.html", "--photos", project.root / "drawn")


def test_results_from_stored_predictions_load_neither_torch_nor_qt(tmp_path):
    block_trial(tmp_path)
    script = (
        "import sys; from floragui.cli.main import cli\n"
        "for words in (['count'], ['evaluate'], ['report', '--out', sys.argv[1] + '/report.html']):\n"
        "    try: cli([*words, sys.argv[1]])\n"
        "    except SystemExit as end: assert not end.code\n"
        "assert not {'torch', 'PySide6'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, capture_output=True)
    assert (tmp_path / "report.html").exists()


@pytest.fixture
def two_models(tmp_path):
    layout = "photo,plot,split\na,1,train\nb,1,val\nc,1,val\nd,1,val"
    project = make_trial(tmp_path, {"a.jpg": 4, "b.jpg": 4, "c.jpg": 2, "d.jpg": None}, layout)
    trained_on = frozenset([photo_fingerprint(tmp_path / "a.jpg")])
    predict(project, {"a.jpg": 4, "b.jpg": 3, "c.jpg": 4}, "ours", trained_on=trained_on)
    predict(project, {key: {"shoot": 4} for key in project.photos}, "theirs", classes=("shoot",))
    return project


def test_evaluation_leaves_out_training_photos_for_every_model_and_says_so(two_models):
    models = ("--model", "ours", "--model", "theirs", "--map", "shoot=bud")
    result = run("evaluate", two_models.root, *models, "--json")
    ours, theirs = result["models"]
    assert (result["photos"], result["trained_left_out"]) == (["b.jpg", "c.jpg"], 1)
    assert ours["confusion"] == {"labels": ["bud", "background"], "rows": [[5, 1], [2, 0]]}
    figures = [ours[name] for name in ("threshold", "precision", "recall", "count_mae", "count_bias")]
    assert figures == approx([0.5, 5 / 7, 5 / 6, 1.5, 0.5])
    assert (theirs["recall"], theirs["count_bias"]) == (1, 1)
    assert "background" in run("evaluate", two_models.root, *models)


def test_what_flatters_a_model_is_flagged(two_models):
    store_review(two_models, "b.jpg", Review(models=frozenset(["hash of ours"])))
    notes = run("evaluate", two_models.root, "--model", "ours", "--include-trained", "--json")["models"][0][
        "notes"
    ]
    assert "trained on 1 of" in notes[0] and "labels of 1 of these photos began as suggestions" in notes[1]
    assert "no class name in common" in run("evaluate", two_models.root, "--json")["models"][0]["notes"][-1]


def test_the_report_scores_a_model_of_unknown_training_on_the_held_out_split(two_models):
    run("report", two_models.root, "--model", "theirs", "--out", two_models.root / "report.html")
    assert "Scored on 2 labelled photos" in (two_models.root / "report.html").read_text("utf-8")


def test_a_split_chooses_the_photos(two_models):
    assert run("evaluate", two_models.root, "--model", "ours", "--split", "train", "--json")["photos"] == [
        "a.jpg"
    ]
    with pytest.raises(FloraError, match="test"):
        run("evaluate", two_models.root, "--split", "test")


def test_a_model_is_run_where_it_has_no_predictions_and_the_counts_keep_their_own(copy_real, real_data):
    folder = copy_real("tea", "153_*", "PDS*")
    predict(Project.open(folder), {})
    model = real_data / "checkpoints/tea-yolov5n.pt"
    result = run("evaluate", folder, "--model", model, "--split", "val", "--json", status=1)
    assert all("there is no photo" in problem["message"] for problem in result["problems"])
    assert 0.25 < result["models"][0]["ap50"] < 0.7
    assert run("count", folder, "--json", status=1)["model"] == "stand-in"


def test_the_model_does_not_stand_in_for_labels_that_cannot_be_read(tmp_path):
    project = make_trial(tmp_path, {"a.jpg": 6, "b.jpg": 8, "c.jpg": None}, "photo,plot\na,1\nb,1\nc,1")
    predict(project, {"a.jpg": 99, "b.jpg": 99, "c.jpg": 4})
    (tmp_path / "b.xml").write_text("<annotation><object>")

    result = run("count", tmp_path, "--area-m2", 1, "--json", status=1)
    assert result["photos"]["b.jpg"] == {"counts": None, "source": None, "area_m2": 1}
    assert plots(result, "n", "density") == [(2, 5)]


def test_one_plot_a_treatment_is_said_to_allow_no_test(tmp_path):
    make_trial(tmp_path, {"a.jpg": 3, "b.jpg": 5, "c.jpg": 9}, "photo,plot,treatment\na,1,A\nb,1,A\nc,2,B")
    result = run("count", tmp_path, "--json")
    assert result["differences"] == [] and "bud: No test is possible" in result["notes"][-1]


def test_photos_with_nothing_in_them_are_reported_as_zeros_and_give_no_ap(tmp_path):
    project = make_trial(tmp_path / "p", {"a.jpg": 0, "b.jpg": 0}, "photo,plot\na,1\nb,1")
    run("report", project.root, "--out", tmp_path / "r.html")
    assert html.parse(tmp_path / "r.html").xpath("//tr[td='a.jpg']/td/text()")[:4] == [
        "a.jpg",
        "1",
        "person",
        "0",
    ]

    predict(project, {"a.jpg": 1, "b.jpg": 0})
    (model,) = run("evaluate", project.root, "--json")["models"]
    assert (model["ap50"], model["ap50_95"], model["precision"]) == (None, None, 0)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("count --map shot=bud", "no class “shot”"),
        ("evaluate --map shot=bud", "no class “shot”"),
        ("audit --within plot", "need --draw"),
        ("audit --draw --date 14.3.2020", "no plot on 14.3.2020"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(tmp_path, words, said):
    predict(make_trial(tmp_path, {"a.jpg": 1, "b.jpg": None}), {"a.jpg": 1, "b.jpg": 1})
    with pytest.raises(FloraError, match=said):
        run(*words.split(), tmp_path)


def test_nan_is_no_threshold(tmp_path):
    with pytest.raises(FloraError, match="min_score must be a number from 0 to 1"):
        run("evaluate", tmp_path, "--min-score", "nan")


def test_count_names_an_unreadable_photo_and_a_class_spelt_two_ways(tmp_path):
    make_trial(tmp_path, {"a.jpg": 3, "b.jpg": {"Bud": 1}, "c.jpg": None, "d.jpg": None, "e.jpg": 1})
    for name in ("c.jpg", "e.jpg"):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:2000])

    result = run("count", tmp_path, "--json", status=1)
    assert sorted(problem["file"] for problem in result["problems"]) == ["b.xml", "c.jpg", "e.jpg"]
    assert result["photos"]["b.jpg"]["counts"] == {"Bud": 1, "bud": 0}
