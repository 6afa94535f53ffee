import io
import random
import zipfile

import pytest

from polyseme.errors import PolysemeError

CONTAINER = '<container><rootfiles><rootfile full-path="OEBPS/content.opf"/></rootfiles></container>'
PACKAGE = """<?xml version="1.0" encoding="UTF-8"?><package xmlns="http://www.idpf.org/2007/opf">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>The Mill</dc:title><dc:creator>Ann Lee</dc:creator>
<dc:date>2008-06-27</dc:date>{date}</metadata>
<manifest><item id="z" href="Text/z%20one.xhtml" media-type="application/xhtml+xml"/>
<item id="a" href="../a.xhtml" media-type="application/xhtml+xml"/>
<item id="i" href="i.svg" media-type="image/svg+xml"/>
<item id="toc" href="toc.xhtml" media-type="application/xhtml+xml" {nav}/></manifest>
<spine><itemref idref="i"/><itemref idref="toc"/><itemref idref="z"/><itemref idref="a"/></spine>{guide}</package>"""
EPUB_2 = {"nav": "", "guide": '<guide><reference type="toc" href="toc.xhtml"/></guide>'}
EPUB_2["date"] = '<dc:date opf:event="original-publication">1853</dc:date>'
EPUB_3 = {"nav": 'properties="nav"', "guide": "", "date": ""}


def book(version, more=()):
    page = '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    first = '<h1>One</h1><p>The ba<span epub:type="pagebreak" title="2"/>nk<a epub:type="noteref">1</a> rose.</p>'
    second = '<p>Café<br/>noir</p><section epub:type="backmatter colophon"><p>Set in Caslon.</p></section>'
    parts = {"META-INF/container.xml": CONTAINER, "OEBPS/content.opf": PACKAGE.format(**version), **dict(more)}
    pages = {"a.xhtml": second, "OEBPS/toc.xhtml": "<p>Contents</p>", "OEBPS/Text/z one.xhtml": first}
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (parts | {name: page.format(body) for name, body in pages.items()}).items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(("version", "dates"), [(EPUB_2, {"date": "1853"}), (EPUB_3, {})])
def test_the_chapters_in_their_reading_order(write, read, version, dates):
    (document,) = read(write("a.epub", book(version)))
    assert (document.title, document.text) == ("The Mill", "One\n\nThe bank rose.\n\nCafé\nnoir")
    assert document.metadata == {"author": "Ann Lee", "edition_date": "2008-06-27", **dates}


def test_a_locked_book_is_refused_but_not_one_with_a_scrambled_font(write, texts, refusal):
    def locked(name):
        return book(EPUB_3, {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'})

    assert "DRM" in refusal(write("a.epub", locked("a.xhtml")))
    assert len(texts(write("a.epub", locked("font.otf")))) == 1


def test_damage_never_ends_in_a_traceback(write, read):
    content, generator, refused = book(EPUB_3), random.Random(0), 0
    for _ in range(100):
        at = generator.randrange(len(content))
        try:
            read(write("a.epub", content[:at] + generator.randbytes(8) + content[at + 8 :]))
        except PolysemeError:
            refused += 1
    assert refused > 30
