import zipfile

import pytest


@pytest.mark.parametrize("options", [{}, {"encoding": "latin-1"}, {"encoding": "cp1252"}])
@pytest.mark.parametrize("zipped", [False, True])
def test_the_odd_files_are_all_named_whatever_encoding_is_asked_for(write, refusal, options, zipped):
    write("in/a.txt", "plain words")
    write("in/b.txt", "un café noir".encode("cp1252"))
    write("in/c.txt", "un café noir")
    write("in/d.xml", '<?xml version="1.0" encoding="ISO-8859-1"?><p>un café</p>'.encode("latin-1"))
    folder = write("in/e.csv", "text\nit’s wet".encode("utf-16")).parent
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w") as archive:
        for path in folder.iterdir():
            archive.write(path, path.name)
    message = refusal(folder.with_suffix(".zip") if zipped else folder, **options)
    odd = message.partition("these are not: ")[2]
    assert [name for name in ("a.txt", "b.txt", "c.txt", "d.xml", "e.csv") if name in odd] == ["b.txt", "e.csv"]
    assert "again as UTF-8" in message
    assert ("Leave out --encoding" in message) == ("--encoding" in message) == bool(options)


def test_where_no_file_is_utf_8_the_encoding_is_asked_for(write, refusal, texts):
    write("in/a.txt", "plain words")
    folder = write("in/b.txt", "“CAFÉ” noir".encode("cp1252")).parent
    assert "Name its encoding with --encoding" in refusal(folder)
    assert texts(folder, encoding="cp1252") == ["plain words", "“CAFÉ” noir"]


def test_utf_8_is_never_garbled_however_late_its_first_accent(write, refusal):
    assert "Leave out --encoding" in refusal(write("a.txt", "plain words\n" * 20_000 + "café"), encoding="latin-1")


def test_a_stray_byte_in_a_utf_8_file_is_found(write, refusal):
    assert "not in line 3" in refusal(write("a.txt", "café\nthé\n".encode() + b"caf\xe9 noir"))
