import io
import zipfile

import pytest
from openpyxl import Workbook

import exactpaths as ep
from exactpaths.files.variables import read_groups
from exactpaths.files.workbook import WORKBOOK_CELLS

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

FORMULA = "<f>0.5*0.6</f><v></v>"
MATRIX = [[None, "a", "b"], ["a", 1, "=0.5*0.6"], ["b", 0.3, 1]]


def workbook(*sheets, stored=None):
    """`stored` replaces the formula's cell, as a spreadsheet would leave it."""
    book, content, changed = Workbook(), io.BytesIO(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    with zipfile.ZipFile(content) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            text = old.read(name).decode().replace("<v />", "<v></v>").replace("<v/>", "<v></v>")
            new.writestr(name, text.replace(f">{FORMULA}", stored) if stored else text)
    return changed.getvalue()


@pytest.mark.parametrize(
    "stored", ["><f>0.5*0.6</f><v>0.3</v>", '><f t="array" ref="C2:C2">MMULT(A9,B9)</f><v>0.3</v>']
)
def test_a_formula_gives_its_stored_value(stored, saved):
    model = ep.read_model(saved(workbook(MATRIX, stored=stored), "r.xlsx"), "correlation")
    assert model.correlation("a", "b") * 10 == 3


@pytest.mark.parametrize("stored", [None, "><f>0.5*0.6</f><v>0</v>"])
def test_a_workbook_that_was_never_calculated(stored, saved):
    with pytest.raises(ep.Error, match="never calculated"):
        ep.read_model(saved(workbook(MATRIX, stored=stored), "r.xlsx"), "correlation")


def test_a_formula_stored_as_zero_beside_one_with_a_value(saved):
    rows = [["x", "y", "z"], [1, "=0.5*0.6", "=0.5*0.6"], [2, 4, 5], [3, 1, 1]]
    content = workbook(rows, stored="><f>0.5*0.6</f><v>0</v>")
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(changed := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</f><v>0<", b"</f><v>0.3<", 1))
    path = saved(changed.getvalue(), "x.xlsx")
    with pytest.warns(ep.Notice, match="stored as 0, as in C2, may be uncalculated"):
        assert ep.read_data(path)["z"] == [0, 5, 1]


@pytest.mark.parametrize(
    ("read", "rows"),
    [
        (
            ep.read_observations,
            [["bmi", "w", "h"], *([f"=B{i}/C{i}", i, i * i] for i in (2, 3, 4))],
        ),
        (ep.read_data, [["w", "h", "bmi"], *([i, i * i, f"=A{i}/B{i}"] for i in (2, 3, 4))]),
        (ep.read_model, [["from", "to", "weight"], ["a", "b", 0.3], ["=B2", "c", 0.2]]),
        (read_groups, [["variable", "group"], ["a", "x"], ["b", "=B2"]]),
    ],
)
def test_a_formula_without_a_value_is_no_name(saved, read, rows):
    with pytest.raises(ep.Error, match="never calculated"):
        read(saved(workbook(rows), "x.xlsx"))


def test_hidden_rows_are_read_and_reported(tmp_path):
    book = Workbook()
    for row in ["x", "y"], [1, 2], [3, 5], [4, 4]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "x.xlsx")
    with pytest.warns(ep.Notice, match="hidden or filtered out count too"):
        assert ep.read_data(tmp_path / "x.xlsx")["x"] == [1, 3, 4]


def test_a_formula_that_gives_empty_text_is_a_missing_cell(saved):
    rows = [["x", "y"], [1, 2], [3, "=0.5*0.6"], [4, "#NULL!"]]
    content = workbook(rows, stored=' t="str"><f>IF(1,"")</f><v></v>')
    assert ep.read_data(saved(content, "x.xlsx"))["y"] == [2, None, None]


def test_sheets_are_tables(saved):
    notes = [["Variable", "Meaning"], ["x", "height"]]
    one, two = ([["x", "y"], [first, 2], [3, 5]] for first in (1, 7))
    assert ep.read_data(saved(workbook(notes, one), "x.xlsx"))["x"] == [1, 3]
    path = saved(workbook(one, notes, two), "x.xlsx")
    with pytest.raises(ep.Error, match=r"holds 2 tables.*on sheet 'Sheet3'"):
        ep.read_data(path)
    assert ep.read_data(path, table=2)["x"] == [7, 3]


def test_the_limit_on_cells(saved, both_sides):
    path = saved(workbook([["x", "y"], [1, 2], [3, 5]]), "x.xlsx")
    both_sides(WORKBOOK_CELLS, 6, lambda: ep.read_data(path))


def test_a_sheet_without_numbers_is_reported(saved):
    path = saved(workbook([["x", "y"], [1, 2], [3, 5]], [["x is age"], ["y is pay"]]), "book.xlsx")
    with pytest.warns(ep.Notice, match="skipped what stands on 'Sheet2'"):
        assert ep.read_data(path) == {"x": [1, 3], "y": [2, 5]}


def test_a_far_cell_is_refused_before_the_gap_is_filled(tmp_path, monkeypatch):
    book = Workbook()
    book.active["A1"], book.active["CQ1048576"] = 1, 2
    book.save(tmp_path / "far.xlsx")
    monkeypatch.delattr("python_calamine.load_workbook")
    with pytest.raises(ep.TooLarge, match="99,614,720"):
        ep.read_data(tmp_path / "far.xlsx")


def test_a_far_cell_that_is_only_formatted(tmp_path):
    book = Workbook()
    for row in [["x", "y"], [1, 2.5], [3, "#DIV/0!"]]:
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "far.xlsx")
    assert ep.read_data(tmp_path / "far.xlsx") == {"x": [1, 3], "y": [2.5, None]}


def test_a_formula_without_a_value_beyond_the_other_cells(saved):
    with pytest.raises(ep.Error, match="never calculated"):
        ep.read_observations(saved(workbook([["x", "y"], [1, 2], [3, 5], ["=1", "=2"]]), "x.xlsx"))


def test_a_formula_that_gives_an_error_or_an_ampersand(saved):
    rows = [["x", "y"], [1, 2], [3, "=0.5*0.6"]]
    content = workbook(rows, stored=' t="e"><f>NA()</f><v>#N/A</v>')
    assert ep.read_data(saved(content, "x.xlsx"))["y"] == [2, None]
    content = workbook(
        [["x", "=0.5*0.6"], [1, 2], [3, 5]], stored=' t="str"><f>A9</f><v>R&amp;D</v>'
    )
    assert ep.read_data(saved(content, "x.xlsx"))["R&D"] == [2, 5]


def test_broken_xml_loses_no_cell(saved):
    with pytest.raises(ep.Error, match="as a workbook: not well-formed"):
        ep.read_data(saved(workbook(MATRIX, stored="><v>1</v></c><9><v>2</v>"), "x.xlsx"))


@pytest.mark.parametrize("cells", ["<c r='CQ1048576'><v>2</v>", "<c/>" * 94 + "<c><v>2</v>"])
def test_a_far_cell_without_the_usual_address(saved, cells):
    content = workbook(MATRIX, stored=f'><v>1</v></c></row><row r="1048576">{cells}')
    with pytest.raises(ep.TooLarge, match="last row and column"):
        ep.read_data(saved(content, "x.xlsx"))
