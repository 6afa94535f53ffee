"""Hidden and merged cells."""

import io
import zipfile
from datetime import datetime, time

import openpyxl
import pytest
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

ROWS = [["year", "text", "who", "mail"], [1990, "The bank rose.", "Ann", "a@x.org"], [None, None, "Bo", "b@x.org"]]
ROWS += [[None, "Out of sight.", "Cy", "c@x.org"], [None, "It fell again.", "Di", "d@x.org"], [None, "No year here."]]


def xlsx():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    workbook.active.row_dimensions[2].hidden = True
    sheet = workbook.create_sheet("Texts")
    for row in ROWS:
        sheet.append(row)
    sheet.merge_cells("A2:A5")
    sheet.merge_cells("B2:B3")
    sheet.row_dimensions[4].hidden = True
    sheet.column_dimensions.group("C", "D", hidden=True)
    workbook.save(stream)
    return stream.getvalue()


def ods():
    def cell(value):
        if value is None:
            return "<table:covered-table-cell/>"
        span = {1990: 4, "The bank rose.": 2}.get(value, 1)
        attributes = f'office:value-type="string" table:number-rows-spanned="{span}"'
        return f"<table:table-cell {attributes}><text:p>{value}</text:p></table:table-cell>"

    columns = '<table:table-column table:number-columns-repeated="2"{}/>'
    content = columns.format("") + columns.format(' table:visibility="collapse"')
    for number, row in enumerate(ROWS, 1):
        hidden = ' table:visibility="filter"' * (number == 4)
        content += f"<table:table-row{hidden}>{''.join(map(cell, row))}</table:table-row>"
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<office:body><table:table table:name="Texts">{content}</table:table></office:body>'
        )
    return stream.getvalue()


@pytest.mark.parametrize(("name", "content"), [("a.xlsx", xlsx), ("a.ods", ods)])
def test_a_sheet_is_read_as_it_is_seen(write, read, name, content):
    path = write(name, content())
    assert [(one.text, one.metadata, one.skipped_before) for one in read(path)] == [
        ("The bank rose.", {"year": "1990"}, 0),
        ("It fell again.", {"year": "1990"}, 2),
        ("No year here.", {}, 0),
    ]
    assert [one.group for one in read(path, group_by="who")] == ["Ann", "Di", "(none)"]


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_a_date_before_the_workbooks_first_day_is_no_time_of_day(write, read, epoch):
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    workbook.epoch = epoch
    for date in ["date", datetime(1850, 3, 4), time(0), datetime(1950, 1, 1), datetime(1875, 6, 20, 12)]:
        workbook.active.append([None, date, "text" if date == "date" else "The bank rose."])
    workbook.save(stream)
    dates = [one.metadata["date"] for one in read(write("a.xlsx", stream.getvalue()))]
    assert dates == ["1850-03-04", "00:00:00", "1950-01-01", "1875-06-20T12:00:00"]
