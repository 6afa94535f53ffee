"""Formats whose file is one text: HTML, Markdown, Word, PDF, subtitles and Project Gutenberg's books."""

import io
import json
import random

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml

from polyseme.errors import PolysemeError

PAGE = """<!DOCTYPE html><html lang="en"><head><title>Rivers &amp; banks</title><style>p {color: red}</style>
<meta name="Author" content="Ann Lee"><link rel="canonical" href="https://example.org/a"></head>
<body><nav><a href="/">Home</a><script>menu()</script></nav><h1>Rivers</h1><p>The <b>b</b>ank
  rose.<p>Line one<br>line two<ul><li>Mud<li>Sand</ul><!-- unseen --><p hidden>Unseen</p>
<pre>Set  out

in type</pre><footer>All rights reserved</footer></body></html><p>Afterword"""


@pytest.mark.parametrize("name", ["a.html", "a.txt"])
def test_a_web_page(write, read, name):
    (page,) = read(write(name, PAGE))
    paragraphs = ["Rivers", "The bank rose.", "Line one\nline two", "Mud", "Sand", "Set out", "in type", "Afterword"]
    assert page.text.split("\n\n") == paragraphs
    assert (page.title, page.url) == ("Rivers & banks", "https://example.org/a")
    assert page.metadata == {"author": "Ann Lee", "language": "en"}


def test_only_the_main_part_of_a_page_and_not_the_files_saved_with_it(write, texts):
    write("in/a_files/site.js", "function menu() {}")
    assert texts(write("in/a.html", "<div>Menu</div><main>" + "<font>a " * 2000 + "</main>").parent) == [
        "a " * 1999 + "a"
    ]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Rivers\ndate: 2020-01-02\ntags: [a, no]\n---",
        '+++\ntitle = "Rivers"\ndate = 2020-01-02\ntags = ["a", "no"]\n+++',
    ],
)
def test_markdown(write, read, texts, front):
    path = write(
        "a.md",
        f"{front}\n\nA *bank*[^1] ![photo](a.png) [rose][r].\n\n| Mud |\n|---|\n| Sand |\n\n[r]: https://example.org\n",
    )
    (document,) = read(path)
    assert (document.text, document.title) == ("A bank rose.\n\nMud\n\nSand", "Rivers")
    assert document.metadata == {"date": "2020-01-02", "tags": "a; no"}
    assert texts(path, documents="line") == ["A bank rose.", "Mud", "Sand"]


def word_file():
    document, saved = docx.Document(), io.BytesIO()
    document.core_properties.title, document.core_properties.author = "Rivers", "Ann Lee"
    paragraph = document.add_paragraph("The b")
    paragraph.add_run("ank\t").bold = True
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph._p.append(parse_xml(f"<w:del {namespace}><w:r><w:delText>fell</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {namespace}><w:r><w:t>rose.</w:t></w:r></w:ins>"))
    document.add_table(1, 1).cell(0, 0).text = "In a table"
    document.add_paragraph("The end.")
    document.sections[0].header.paragraphs[0].text = "Running head"
    notes = f"<w:footnotes {namespace}><w:footnote><w:p><w:r><w:t>A note.</w:t></w:r></w:p></w:footnote></w:footnotes>"
    part = docx.opc.part.Part(docx.opc.packuri.PackURI("/word/footnotes.xml"), "application/xml", notes.encode())
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(saved)
    return saved.getvalue()


def test_a_word_file(write, read):
    (document,) = read(write("a.docx", word_file()))
    assert document.text == "The bank rose.\n\nIn a table\n\nThe end.\n\nA note."
    assert (document.title, document.metadata["author"]) == ("Rivers", "Ann Lee")


def test_words_hidden_text_is_left_out(write, texts, report):
    document, saved = docx.Document(), io.BytesIO()
    document.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Remark", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Remark"]
    paragraph = document.add_paragraph("The bank ")
    paragraph.add_run("of Ann Lee ").font.hidden = True
    paragraph.add_run("in Northtown ", "Secret")
    paragraph.add_run("rose.", "Secret").font.hidden = False
    document.add_paragraph("Check this.", "Aside")
    document.save(saved)
    assert texts(write("a.docx", saved.getvalue())) == ["The bank rose."]
    assert report.skipped == {"hidden text": 1}


def pdf_file(*pages):
    """The least that PDFium opens: it builds the table of objects itself."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects += ["<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", "<</Title(Rivers)/CreationDate(D:20200102030405)>>"]
    for lines in pages:
        drawn = "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        page = f"/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page/Parent 2 0 R{page}>>", f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream"]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 4 0 R>>\n%%EOF\n".encode()


def test_a_pdf_loses_its_running_heads_and_mends_its_hyphens(write, read, report):
    bodies = [["They asked the govern-", "ment to look at the"], ["river bank."], ["It did so."]]
    pages = [[f"Town Journal {number}", *lines, str(number)] for number, lines in enumerate(bodies, 1)]
    (document,) = read(write("a.pdf", pdf_file(*pages, [])))
    assert document.text == "They asked the government to look at the\nriver bank.\nIt did so."
    assert (document.title, document.metadata) == ("Rivers", {"created": "2020-01-02"})
    assert report.skipped == {"page number or running head": 6, "PDF page with no text layer": 1}


def test_a_pdf_keeps_the_hyphens_of_its_own_compounds(write, texts):
    lines = ["A co-op is well and is known, with or without. The co-", "op is well-", "known with-", "out the NATO-"]
    (text,) = texts(write("a.pdf", pdf_file([*lines, "led GOVERN-", "MENT."])))
    assert text.endswith("The co-op is well-known without the NATO-led GOVERNMENT.")


def test_a_pdfs_note_numbers_stand_apart_and_its_drop_caps_do_not(write, texts):
    def drop_cap(letter, rest):
        return f") Tj 0 -60 Td /F 36 Tf ({letter}) Tj ET BT /F 12 Tf 77 {{}} Td ({rest}"

    note = "B12 by the bank) Tj ET BT /F 8 Tf 137 704 Td (12) Tj ET BT /F 12 Tf 50 700 Td ("
    drawn = (
        note + drop_cap("S", "pring came.").format(664) + ") Tj -27 0 Td (" + drop_cap("A", "bank fell.").format(628)
    )
    assert texts(write("a.pdf", pdf_file([drawn]))) == ["B12 by the bank 12\nSpring came.\nA bank fell."]


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        ("a.html", "<p>{} <a href='#n'>3</a>a bank<sup><a>12</a></sup> on the 1<sup>st</sup>"),
        ("a.md", "{} <sup>3</sup>a bank<sup>12</sup> on the 1<sup>st</sup>"),
        ("a.xml", "<doc><p>{} <sup>3</sup>a bank<sup>12</sup> on the 1<sup>st</sup></p></doc>"),
        ("a.tei", "<TEI><p>{} <ref>3</ref>a bank<hi rend='sup'>12</hi> on the 1<hi rend='sup'>st</hi></p></TEI>"),
    ],
)
def test_markup_neither_cuts_a_chinese_word_nor_joins_a_note_to_its_word(write, texts, name, markup):
    assert texts(write(name, markup.format("银\n  行"))) == ["银行 3 a bank 12 on the 1st"]


@pytest.mark.parametrize(
    ("name", "spans", "text"),
    [
        ("text", [{"type": "bold", "text": "The b"}, {"type": "plain", "text": "ank rose."}], "The bank rose."),
        ("body", ["The ", {"bold": True, "text": "bank"}, " rose."], "The bank rose."),
        ("body", ["It rose.", {"type": "quote", "text": "It fell."}], "It rose.\n\nIt fell."),
    ],
)
def test_styled_spans_in_json(write, texts, name, spans, text):
    assert texts(write("a.json", json.dumps([{name: "A plain one."}, {name: spans}]))) == ["A plain one.", text]


def test_a_nexis_export_as_pdf(write, read):
    def page(title):
        head = ["Page 1 of 1", title, "in the north", "Northtown Post", "May 5, 2020 Tuesday", "Length: 3 words"]
        return [*head, "Body", "The bank", "rose.", "Load-Date: May 6, 2020", "End of Document"]

    articles = read(write("a.pdf", pdf_file(*map(page, ["Rain", "Snow", "Hail"]))))
    assert [(one.title, one.text) for one in articles][1:] == [
        (f"{title} in the north", "The bank\nrose.") for title in ("Snow", "Hail")
    ]


def test_files_that_cannot_be_read_say_what_to_do(write, refusal):
    assert "run OCR" in refusal(write("scan.pdf", pdf_file([])))
    assert "damaged" in refusal(write("a.docx", word_file()[:2000]))
    assert "save it as .docx" in refusal(write("a.rtf", r"{\rtf1 words}"))


@pytest.mark.parametrize("name", ["a.docx", "a.pdf"])
def test_damage_never_ends_in_a_traceback(write, read, name):
    content, generator, refused = word_file() if name == "a.docx" else pdf_file(["Some words."]), random.Random(0), 0
    for _ in range(40):
        at = generator.randrange(len(content))
        try:
            read(write(name, content[:at] + generator.randbytes(8) + content[at + 8 :]))
        except PolysemeError:
            refused += 1
    assert refused > 10


def test_webvtt_gives_only_what_is_said(write, texts):
    cues = """WEBVTT - a talk

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.000 align:start
<v Ann>Bread &amp; butter,

NOTE not spoken

second-cue
00:02.000 --> 00:03.000
<c.loud>please</c>
- No

00:09.000 --> 00:10.000
much later
"""
    assert texts(write("a.vtt", cues)) == ["Bread & butter, please\n\nNo\n\nmuch later"]


def test_subrip_gives_only_what_is_said(write, texts, refusal):
    shown = ["{\\an8}<i>It was in</i>\n1984", "[Music]", "ANN: Was it?\n- It was\n-5 outside", "12"]
    cues = "".join(f"{at + 1}\n00:00:0{at},000 --> 00:00:0{at},900\n{lines}\n\n" for at, lines in enumerate(shown))
    for saved in (cues, cues.replace("\n\n", "\n"), cues.replace("\n", "\n\n")):
        assert texts(write("a.srt", saved)) == ["It was in 1984\n\nWas it?\n\nIt was -5 outside 12"]
    assert "no line of times" in refusal(write("a.srt", "1\n1s to 2s\nHello"))


def test_scrolling_captions_count_each_line_once(write, texts):
    shown = [
        " \nwe<00:00:00.500><c> sat</c><00:00:00.700><c> down</c>",
        "we sat down\n ",
        "we sat down\nby<00:00:02.500><c> it</c>",
    ]
    cues = "".join(f"00:00:0{at}.000 --> 00:00:0{at + 1}.000\n{lines}\n\n" for at, lines in enumerate(shown))
    assert texts(write("a.vtt", f"WEBVTT\nKind: captions\n\n{cues}")) == ["we sat down by it"]


def book(title, text):
    return (
        f"The Project Gutenberg eBook of {title}\n\nTitle: {title}\n\nAuthor: Ann Lee\n\n"
        f"*** START OF THIS PROJECT GUTENBERG EBOOK {title.upper()} ***\n\n{text}\n\n"
        f"End of Project Gutenberg's {title}\n\n*** END OF THIS PROJECT GUTENBERG EBOOK ***\n\nThe licence.\n"
    )


def test_gutenberg_books_joined_end_to_end(write, read, texts):
    path = write("a.txt", book("Rivers", "The bank\nrose.\n\nIt fell.") + book("Keys", "A key."))
    assert [(document.title, document.text, document.metadata) for document in read(path)] == [
        ("Rivers", "The bank\nrose.\n\nIt fell.", {"author": "Ann Lee"}),
        ("Keys", "A key.", {"author": "Ann Lee"}),
    ]
    assert texts(path, documents="line") == ["The bank", "rose.", "It fell.", "A key."]
    assert "The licence." in texts(path, format="text")
    assert texts(write("a.html", book("Keys", "A key.").replace("\n\n", "<p>"))) == ["A key."]
