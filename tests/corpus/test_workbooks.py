import datetime
import io
import zipfile
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossling_ner.corpus import workbooks
from crossling_ner.errors import UserError

PIECES = [
    "a",
    "ሰ",
    " ",
    "\xa0",
    "\n",
    "\r",
    "\t",
    "\x1f",
    "&",
    "<r>",
    "</r>",
    "_x0041_",
    "\ud83d",
    "=",
]
CELLS = st.one_of(
    st.lists(st.sampled_from(PIECES), max_size=3).map("".join),
    st.text(max_size=3),
    st.integers(),
    st.floats(),
    st.sampled_from([None, True, datetime.date(2024, 2, 29), 10**15]),
)


def sheet_of(rows):
    stream = io.BytesIO()
    workbooks.write_xlsx(stream, {"rows": [["one", "two"], [1], *rows]})
    return zipfile.ZipFile(stream).read("xl/worksheets/sheet1.xml")


@settings(max_examples=40)
@given(st.lists(st.lists(CELLS, max_size=4), min_size=4, max_size=12))
def test_the_quick_way_writes_what_the_library_does(rows):
    quick, plain_row = sheet_of(rows), workbooks._Sheet._write_plain_row

    def first_row_only(sheet, row, values):  # so that both number their styles alike
        return row == 1 and plain_row(sheet, row, values)

    with mock.patch.object(workbooks._Sheet, "_write_plain_row", first_row_only):
        assert quick == sheet_of(rows)


def test_a_cell_is_never_cut_short():
    with pytest.raises(UserError, match="write CSV instead"):
        sheet_of([["🙂" * 17_000]])
