"""Whole projects through `floragui.count`. Expected figures are from R 4.4 with emmeans."""

import csv
import json
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

import floragui
from floragui.cli.commands.results.count import command
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from tests.trials import make_trial


def project_of(folder, records):
    """A photo of 1 m² for each record, with `count` boxes. Its other keys are the layout."""
    headings = [name for name in records[0] if name != "count"]
    lines, labels = [",".join(["photo", *headings])], {}
    for number, record in enumerate(records):
        corners = [(n % 60 * 20 + 1, n // 60 * 20 + 1) for n in range(int(record["count"]))]
        labels[f"{number}.jpg"] = Boxes.of(
            [(x, y, x + 15, y + 15) for x, y in corners], ["bud"] * len(corners)
        )
        lines.append(",".join([f"{number}.jpg", *(str(record[name]) for name in headings)]))
    make_trial(folder, labels, "\n".join(lines))
    return folder


@pytest.fixture
def published(real_data, tmp_path):
    def make(name):
        with (real_data / "trials" / f"{name}.csv").open() as file:
            return project_of(tmp_path, list(csv.DictReader(file)))

    return make


def counted(folder, **options):
    return floragui.count(folder, area_m2=1, **options).as_json()


def by(key, rows):
    return {row[key]: row for row in rows}


def difference(found, treatment, minus):
    (row,) = (r for r in found["differences"] if (r["treatment"], r["minus"]) == (treatment, minus))
    return row


def read(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_oats_are_a_split_plot(published):
    arguments = [str(published("oats")), "--factors", "variety,nitrogen", "--whole-plot", "variety"]
    found = json.loads(CliRunner().invoke(command, [*arguments, "--area-m2", "1", "--json"]).stdout)
    assert found["design"] == "Split plot: 3 varieties on whole plots, 4 nitrogen rates, 6 blocks."
    assert [(row["term"], row["df"], row["df_error"], row["f"]) for row in found["anova"]] == [
        ("variety", 2, 10, approx(1.48534, abs=1e-5)),
        ("nitrogen", 3, 45, approx(37.68565, abs=1e-5)),
        ("variety:nitrogen", 6, 45, approx(0.30282, abs=1e-5)),
    ]
    assert found["anova"][0]["p"] == approx(0.27239, abs=1e-5)
    row = difference(found, "Victory", "Marvellous")
    assert (row["difference"], row["sed"], row["p"]) == approx((-12.17, 7.08, 0.2458), rel=5e-4)
    assert by("trend", found["trend"])["linear"]["slope"] == approx(73.6667, abs=1e-4)


def test_barley_has_adjusted_means_in_every_table(published):
    found = counted(published("barley"))
    (test,) = found["anova"]
    assert (test["term"], test["df"], test["df_error"]) == ("treatment", 4, 18)
    assert (test["f"], test["p"]) == approx((2.6535, 0.06693), abs=5e-5)
    means = by("treatment", found["treatments"])
    expected = {"M": 1014.979, "P": 1097.5, "S": 1020.333, "T": 1229.926, "V": 1034.667}
    assert {name: row["density"] for name, row in means.items()} == approx(expected, abs=5e-4)
    assert (means["M"]["low"], means["M"]["high"]) == approx((896.383, 1133.574), abs=5e-4)
    assert difference(found, "T", "M")["difference"] == approx(1229.926 - 1014.979, abs=1e-3)


def test_peas_lose_the_interaction_that_is_confounded_with_blocks(published):
    result = floragui.count(published("peas"), area_m2=1, factors=["N", "P", "K"])
    tests = by("term", result.as_json()["anova"])
    assert (tests["N"]["df_error"], tests["N"]["f"]) == approx((12, 12.2587), abs=5e-5)
    expected = {"N": 0.004372, "P": 0.474904, "K": 0.028795, "N:P": 0.263165}
    assert {term: tests[term]["p"] for term in expected} == approx(expected, abs=1e-6)
    assert "N:P:K" not in tests
    assert by("term", result.anova.as_records())["N:P:K"]["df"] == 0


def test_sprays_get_the_count_model(published):
    found = counted(published("sprays"))
    row = difference(found, "D", "C")
    assert row["p"] == approx(0.0081, abs=5e-5)
    assert 0 < row["low"] < row["difference"] == approx(59 / 12 - 25 / 12)


def factorial():
    random = np.random.default_rng(0)
    return [
        {
            "plot": n,
            "block": block,
            "treatment": name,
            "water": water,
            "n": 7,
            "count": random.integers(40, 60),
        }
        for n, (block, name, water) in enumerate(product("123", "AB", ["dry", "wet"]))
    ]


def test_two_readings_give_no_test_but_the_cause_and_files_for_r(tmp_path):
    folder = project_of(tmp_path / "trial", factorial())
    found = counted(folder, out=tmp_path / "counts.csv")
    assert found["anova"] == found["differences"] == []
    assert {row["letters"] for row in found["treatments"]} == {None}
    assert "“water”" in found["notes"][0]
    assert 'factors <- c("treatment", "water")' in (tmp_path / "counts.R").read_text(encoding="utf-8")
    tidy = read(tmp_path / "counts-tidy.csv")
    assert sorted(int(row["count"]) for row in tidy) == sorted(record["count"] for record in factorial())
    assert counted(folder, ignore="water")["anova"][0]["df_error"] == 8
    terms = [row["term"] for row in counted(folder, factors="Water, treatment")["anova"]]
    assert terms == ["water", "treatment", "water:treatment"]


def test_a_column_or_control_that_is_not_there_is_named(tmp_path):
    folder = project_of(tmp_path, factorial())
    with pytest.raises(FloraError, match=r"no column “watter”.*water"):
        counted(folder, factors="treatment,watter")
    with pytest.raises(FloraError, match="No treatment is called “C”"):
        counted(folder, ignore="water", control="C")


def test_the_users_columns_reach_the_exports(tmp_path):
    counted(project_of(tmp_path / "trial", factorial()), factors="treatment,water", out=tmp_path / "c.csv")
    photo, plot = (
        by("photo", read(tmp_path / "c.csv"))["1.jpg"],
        by("plot", read(tmp_path / "c-plots.csv"))["1"],
    )
    assert (photo["water"], photo["n"]) == ("wet", "7")
    assert (plot["treatment"], plot["treatment_layout"], plot["water"]) == ("A × wet", "A", "wet")
    assert (plot["n"], plot["n_layout"]) == ("1", "7")
    assert not (tmp_path / "c.R").exists()


def test_visits_of_two_days_are_one_test_each_and_one_over_time(tmp_path):
    random = np.random.default_rng(1)
    records = [
        {"plot": f"{name}{block}", "重复": block, "Variety": name, "date": f"2026-03-{day + block // 2:02}"}
        | {"count": random.integers(40, 60)}
        for day, block, name in product((2, 4), range(4), "ABC")
    ]
    found = counted(project_of(tmp_path, records))
    assert [(row["date"], row["df_error"]) for row in found["anova"]] == [
        ("2026-03-02", 6),
        ("2026-03-04", 6),
    ]
    assert {(row["date"], row["visit"]) for row in found["plots"] if row["plot"] == "A3"} == {
        ("2026-03-03", "2026-03-02"),
        ("2026-03-05", "2026-03-04"),
    }
    assert [row["term"] for row in found["repeated"]] == ["treatment", "date", "treatment:date"]


def test_a_treatment_of_zeros_has_an_interval_of_some_width(tmp_path):
    counts = {"control": (9, 4, 7, 12), "hot": (0, 0, 0, 0), "warm": (2, 5, 1, 3)}
    records = [
        {"plot": f"{name}{n}", "treatment": name, "count": count}
        for name, values in counts.items()
        for n, count in enumerate(values)
    ]
    found = counted(project_of(tmp_path, records))
    hot = by("treatment", found["treatments"])["hot"]
    assert (hot["density"], hot["low"]) == (0, 0)
    assert 3.68 / 4 < hot["high"] < 3
    assert by("treatment", found["control"])["hot"]["p"] < 0.001
