import contextlib
import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from floragui.core.errors import FloraError
from floragui.formats.tables.dates import UnclearDates, iso_dates
from floragui.formats.tables.layout_sheet import Sheet, read_sheet
from floragui.project.discovery.photo_names import find_photos
from floragui.project.trial.layout import Row, layout_from_sheet, read_layout, split_of
from tests.trials import make_trial

CLEAN = "photo,plot,treatment,date,area_m2\na.jpg,007,对照,2020-03-14,0.25\nb.jpg,7,N,2020-04-02,0.25\n"
EXPECTED = {
    "a.jpg": Row("007", treatment="对照", date="2020-03-14", area_m2=0.25, source_photo="a.jpg"),
    "b.jpg": Row("7", treatment="N", date="2020-04-02", area_m2=0.25, source_photo="b.jpg"),
}


@pytest.fixture
def project(tmp_path):
    return make_trial(tmp_path, {"a.jpg": None, "b.jpg": None})


def layout_of(project, text, **options):
    (project.root / "layout.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_layout(project, **options)


def messages(layout):
    return " | ".join(f"{problem.file}: {problem.message}" for problem in layout.problems)


def test_no_layout_is_no_problem(project):
    assert (read_layout(project).rows, read_layout(project).problems) == ({}, [])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("0.25", "0,25"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("0.25", '"0,25"'),
        CLEAN.replace("0.25", "２.5E-1 m²"),
        "Spring trial; photo list, 2020\n\n" + CLEAN.replace("\nb", "\n,,,,\n\nb") + "Total,,,,0.5\n",
        CLEAN.replace(
            "photo,plot,treatment,date,area_m2", "File name,PLOT ,Treatment,Date,Area (m²)\n,,,,m²"
        ),
        CLEAN.replace("photo,plot,treatment,date", "照片,小区,处理,日期"),
        CLEAN.replace("2020-03-14", "14/03/2020").replace("2020-04-02", "02/04/2020"),
        CLEAN.replace("2020-03-14", "3/14/20").replace("2020-04-02", "4/2/20"),
        CLEAN.replace("a.jpg", "C:\\trial\\A.JPG").replace("b.jpg", "b").replace("007", "００７"),
        CLEAN.replace("\n", ",\n"),
    ],
)
def test_sheets_as_people_save_them_read_like_the_clean_one(project, text):
    layout = layout_of(project, text)
    assert (layout.rows, messages(layout)) == (EXPECTED, "")


def test_what_r_and_pandas_write_for_blanks_and_whole_numbers(project):
    layout = layout_of(project, "photo,plot,plant,source_photo\na.jpg,1.0,NA,NA\nb.jpg,2.0,NA,NA")
    assert list(layout.rows.values()) == [Row("1", source_photo="a.jpg"), Row("2", source_photo="b.jpg")]


def test_an_excel_workbook_with_notes_typed_cells_and_merged_cells(project):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the photo campaign"])
    sheet = book.create_sheet()
    sheet.append([])
    sheet.append([None, "Photo", "Plot", "Treatment", "Date", "area_m2"])
    sheet.append([None, "a.jpg", 7, "对照", datetime.datetime(2020, 3, 14, 9), 0.25])
    sheet.append([None, "b.jpg", 7.0, "N", "2 Apr 2020"])
    sheet["C3"].number_format = "000"
    sheet.merge_cells("F3:F4")
    sheet["XFD1048576"].number_format = "0"
    book.save(project.root / "layout.xlsx")
    layout = read_layout(project)
    assert (layout.rows, messages(layout)) == (EXPECTED, "")


@pytest.mark.parametrize(
    "text",
    [
        "2020/3/4",
        "2020.03.04",
        "20200304",
        "2020年3月4日",
        "4 Mar 2020",
        "04-Mar-20",
        "March 4th, 2020",
        "43894",
        "43894.4",
        "2020-03-04T09:30:00+08:00",
        "2020:03:04 09:30:00",
        "Wednesday, 4 March 2020",
    ],
)
def test_dates_that_speak_for_themselves(text):
    assert iso_dates([text]) == {text: "2020-03-04"}


def test_a_date_that_could_be_two_days_is_never_guessed(project):
    text = CLEAN.replace("2020-03-14", "03/04/2020").replace("2020-04-02", "05/04/2020")
    layout = layout_of(project, text)
    assert layout.unclear_dates.readings == {"day-first": "2020-04-03", "month-first": "2020-03-04"}
    assert all(part in messages(layout) for part in ("Row 2", "03/04/2020", "--dates day-first"))
    assert not any(row.plot for row in layout.rows.values())
    assert layout_of(project, text, date_order="month-first").rows["b.jpg"].date == "2020-05-04"
    with pytest.raises(UnclearDates):
        iso_dates(["13/04/2020", "04/13/2020", "03/04/2020"])


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("b.jpg,7,N,2020-04-02,0", "Row 3: the area “0”"),
        ("b.jpg,7,N,2020-04-02,#REF!", "Row 3: the area"),
        ("b.jpg,7,N,2020-04-02,0,25", "Row 3: there are more cells"),
        ("b.jpg,7,N,2020-02-30,1", "“2020-02-30” is not a date"),
        ("b.jpg,7,N,,1", "b.jpg has no date"),
        ("b.jpg,,N,2020-04-02,1", "the plot is blank"),
        ("b.jpg,7,N,2020-04-02,1\nb.jpg,8,N,2020-04-02,1", "Rows 3, 4 all name b.jpg, and disagree"),
        ("c.jpg,7,N,2020-04-02,1", "Row 3: there is no photo c.jpg. | b.jpg: No row"),
    ],
)
def test_a_faulty_row_is_named_and_left_out_while_the_others_count(project, row, said):
    layout = layout_of(project, CLEAN.rpartition("b.jpg")[0] + row)
    assert said in messages(layout)
    assert {key: row for key, row in layout.rows.items() if row.plot} == {"a.jpg": EXPECTED["a.jpg"]}


@pytest.mark.parametrize(
    ("second", "treatments", "said"),
    [
        ("1,", ["Urea", "Urea"], ""),
        ("1,urea.", ["Urea", "Urea"], ""),
        ("1,Ash", [], "more than one treatment"),
        ("2,urea", ["Urea", "urea"], "count as two treatments"),
    ],
)
def test_a_plot_has_one_treatment(project, second, treatments, said):
    layout = layout_of(project, f"photo,plot,treatment\na.jpg,1,Urea\nb.jpg,{second}")
    assert [row.treatment for row in layout.rows.values() if row.plot] == treatments
    assert said in messages(layout) and bool(said) == bool(layout.problems)


@pytest.mark.parametrize(
    ("data", "said"),
    [(b"", "headings"), (bytes(range(256)), "UTF-8"), (b"photo,plot,Plot\n", "Two columns")],
)
def test_an_unreadable_layout_says_what_to_do(project, data, said):
    layout = layout_of(project, data)
    assert not layout.rows and said in messages(layout)


def test_a_loose_name_never_picks_between_photos_or_takes_another_folder():
    photos = ["A/1.jpg", "B/1.jpg", "B/2.jpg", "3.jpg"]
    found = find_photos(["1.jpg", "2", "A/2.jpg", "3.jpg", "old/3.jpg"], photos)
    assert list(found.values()) == [["A/1.jpg", "B/1.jpg"], ["B/2.jpg"], [], ["3.jpg"], []]


def test_the_split_comes_from_the_layout_or_else_from_a_folder(project):
    layout = layout_of(project, "photo,plot,split\na.jpg,1,Validation\nb.jpg,1,")
    assert [split_of(key, layout) for key in ("a.jpg", "b.jpg", "valid/images/c.jpg")] == ["val", "", "val"]


@given(st.lists(st.text('ab =+-@,;"\n茶', min_size=1).map(str.strip).filter(bool), min_size=1, max_size=4))
def test_any_names_survive_saving(tmp_path_factory, names):
    sheet = Sheet(rows={n: {"photo": f"{n}.jpg", "plot": name} for n, name in enumerate(names, 2)})
    path = tmp_path_factory.mktemp("sheet") / "layout.csv"
    path.write_bytes(sheet.as_csv())
    assert read_sheet(path) == sheet


@given(
    st.integers(0, 200),
    st.binary(max_size=8) | st.text('0123/.,;"\n\0²٣', max_size=12).map(str.encode),
    st.booleans(),
)
def test_damaged_sheets_end_only_in_our_own_errors(tmp_path_factory, place, damage, as_workbook):
    path = tmp_path_factory.mktemp("sheet") / ("layout.xlsx" if as_workbook else "layout.csv")
    if as_workbook:
        openpyxl.Workbook().save(path)
    data = path.read_bytes() if as_workbook else CLEAN.encode()
    place = len(data) * place // 200
    path.write_bytes(data[:place] + damage + data[place + 2 :])
    with contextlib.suppress(FloraError):
        assert set(layout_from_sheet(read_sheet(path), ["a.jpg", "b.jpg"], path.name).rows) <= set(EXPECTED)


@pytest.mark.parametrize(("second", "said"), [(",1", "no treatment"), ("B,", "no block")])
def test_a_gap_that_would_spoil_the_comparison_is_named_and_the_plot_still_counts(project, second, said):
    layout = layout_of(project, f"photo,plot,treatment,block\na.jpg,P1,A,1\nb.jpg,P2,{second}")
    assert said in messages(layout) and messages(layout).endswith(": P2.")
    assert layout.rows["b.jpg"].plot == "P2"


@pytest.mark.parametrize(("treatment", "encoding"), [("对照", "gbk"), ("Düngung 25°C", "cp1252")])
def test_a_csv_opens_as_excel_saves_it(project, treatment, encoding):
    layout = layout_of(project, CLEAN.replace("对照", treatment).encode(encoding))
    assert (layout.rows["a.jpg"].treatment, layout.problems) == (treatment, [])


@pytest.mark.parametrize("blank", ["NA", "#N/A", "NaN", "-"])
def test_a_missing_value_is_not_a_plot(project, blank):
    layout = layout_of(project, f"photo,plot\na.jpg,{blank}\nb.jpg,1")
    assert [row.plot for row in layout.rows.values()] == ["", "1"] and "plot is blank" in messages(layout)
