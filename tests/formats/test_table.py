import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from vivalex import VivalexError
from vivalex.formats.atomic import replacing
from vivalex.formats.table import open_table, read_table

ROWS = [{"name": "ñu", "taxid": "9927", "note": ""}, {"name": "a, b", "taxid": "2", "note": ""}]


def read(path):
    return [row for _, row in read_table(path, ["name", "taxid"], ["note"])]


@pytest.mark.parametrize(
    "text",
    [
        'name,taxid\nñu,9927\n"a, b",2',
        "\ufeffName;TAXID;\r\nñu;9927;\r\n;;\r\na, b;2;\r\n",
        "My names, 2024\n\ntaxid\tname\n9927\t ñu \n\n2\ta, b\n",
        'name, taxid\rñu, 9927\r"a, b", 2\r',
        'sep=;\n"name";"taxid"\nñu;9927\nname;taxid\na, b;2\n',
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    assert read(tmp_path / "t.csv") == ROWS


def test_a_workbook_with_a_cover_sheet_and_numbers(tmp_path):
    book = Workbook()
    book.active.append(["About"])
    sheet = book.create_sheet()
    for row in [["Title"], [], ["Name", "Taxid", "Note"], ["ñu", 9927.0], ["a, b", 2]]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert list(read_table(tmp_path / "t.xlsx", ["name", "taxid"], ["note"])) == [
        *enumerate(ROWS, 4)
    ]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.csv", b"", "The file is empty"),
        ("t.csv", b"nombre,taxid\n", "line 1: no header row.*nombre"),
        ("t.csv", b"name,taxid,Name\n", "two columns are named"),
        ("t.csv", b'name,taxid\n"x\ny",1\na,b,2\n', "line 4: the row has 3 cells"),
        ("t.csv", b'name,taxid\n"a,1\nb,2\n', "line 2: a quoted cell"),
        ("t.csv", "name,taxid\nñu,1\n".encode("cp1252"), "line 2: the bytes are not valid utf-8"),
        ("t.csv", "name,taxid\n".encode("utf-16"), "line 1: the bytes are not valid utf-8"),
        ("t.xlsx", b"name,taxid\n", "not a readable XLSX"),
    ],
)
def test_bad_tables_name_the_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(VivalexError, match=message):
        read(tmp_path / name)


def test_a_stray_quote_swallows_no_row(tmp_path):
    (tmp_path / "t.tsv").write_text('name\ttaxid\n"a\t1\nb\t2\n"c" d\t3\n')
    assert [row["name"] for row in read(tmp_path / "t.tsv")] == ['"a', "b", '"c" d']


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.text('a ,;\t"\r\nñ\u2028'), max_size=4), st.sampled_from(",;\t"))
def test_any_cell_comes_back_unchanged(tmp_path_factory, cells, separator):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    rows = [[str(number), cell] for number, cell in enumerate(cells)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["id", "text"], *rows])
    assert [row.cells for row in open_table(path, ["text"]).rows] == rows


def test_replacing_keeps_the_old_file_until_the_new_one_is_whole(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(RuntimeError), replacing(path) as temporary:
        temporary.write_text("half")
        raise RuntimeError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    with replacing(path) as temporary:
        temporary.write_text("new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]
