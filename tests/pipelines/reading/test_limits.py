"""Small files that would be vast are refused by a process with little memory and processor time."""

import gzip
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
from polyseme.errors import PolysemeError
from polyseme_pipelines.reading import ReadOptions, ReadReport, read_documents
try:
    print(sum(1 for _ in read_documents([sys.argv[1]], ReadOptions(), ReadReport())), "documents")
except PolysemeError as error:
    print(error)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def outcome(path):
    result = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True, check=True)
    message, peak_kilobytes = result.stdout.splitlines()
    assert int(peak_kilobytes) < 500_000
    return message


def ods(path, rows):
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    table = f'<table:table table:name="a">{rows}</table:table>'
    sheet = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {names}>{sheet}</office:document-content>")
    return path


def row(text="", blanks=0, times=1):
    blank = f'<table:table-cell table:number-columns-repeated="{blanks}"/>' * bool(blanks)
    cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>' * bool(text)
    return f'<table:table-row table:number-rows-repeated="{times}">{blank}{cell}</table:table-row>'


def test_opendocument(tmp_path):
    table = row("text") + row("some words")
    assert outcome(ods(tmp_path / "a.ods", table + row(blanks=1024, times=1_048_000))) == "1 documents"
    stray = table + row(blanks=1, times=89_997) + row("stray", blanks=999)
    assert "90,000 rows by 1,000 columns" in outcome(ods(tmp_path / "a.ods", stray))
    assert "expands" in outcome(ods(tmp_path / "a.ods", table + row("words " * 1000, times=1_000_000)))


def test_a_nearly_empty_excel_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["ALL45000"] = "text", "stray"
    workbook.save(tmp_path / "a.xlsx")
    assert "nearly empty" in outcome(tmp_path / "a.xlsx")


def test_compressed_short_lines(write):
    assert "expands" in outcome(write("a.txt.gz", gzip.compress(b"a b\n" * 1_000_000, 6) * 80))


@pytest.mark.parametrize("column", ["text", "unused"])
def test_parquet_that_repeats_a_long_value(tmp_path, column):
    repeated = pa.DictionaryArray.from_arrays([0] * 1000, ["some words " * 900_000])
    table = pa.table({"text": ["a b"] * 1000, column: repeated})
    pq.write_table(table, tmp_path / "a.parquet", store_schema=False, dictionary_pagesize_limit=1 << 30)
    assert "expands" in outcome(tmp_path / "a.parquet")


@pytest.mark.parametrize("start", ['[{"text": "', '[\n{"text": "'])
def test_json_too_large_to_hold(write, start):
    path = write("a.json", start + "some words " * 1000)
    with path.open("r+b") as file:
        file.truncate(1_100_000_000)
    assert "over the limit of 1,000 MB" in outcome(path)
