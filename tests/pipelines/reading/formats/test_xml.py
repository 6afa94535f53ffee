import pytest

from polyseme_pipelines.reading import limits

HEADER = """<teiHeader><fileDesc><titleStmt><title>{title}</title>
<author><persName><forename>Ann</forename><surname>Lee</surname></persName></author></titleStmt>
<publicationStmt><p>Licence words</p><date>2024</date></publicationStmt>
<sourceDesc><bibl><date when="1851-03-01">March</date></bibl></sourceDesc></fileDesc></teiHeader>"""


def tei(body, title="Rivers"):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER.format(title=title)}<text><body>{body}</body></text></TEI>'
    )


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<head>One</head><p>A <hi>B</hi>ank\n   rose.</p><p>Two</p>", "One\n\nA Bank rose.\n\nTwo"),
        (
            "<p>the <choice><sic>bnak</sic><corr>bank</corr></choice> <del>fell</del><add>rose</add></p>",
            "the bank rose",
        ),
        ('<p>govern\n<lb break="no"/>ment <fw>12</fw><pb/>acts</p>', "government acts"),
        ("<p>The bank<note>A note.</note> rose.</p>", "The bank rose.\n\nA note."),
        ("<sp><speaker>HAMLET</speaker><l>To be</l>\n<l>or not</l></sp>", "To be\nor not"),
        ("<p><app><lem>bank</lem><rdg>tank</rdg></app></p>", "bank"),
        ('<s><w>The</w><w join="right">bank</w>\n<pc>.</pc></s><s><w>Yes</w></s>', "The bank.\n\nYes"),
        ('<p>govern-<lb break="no"/>ment of Anglo-<lb break="no"/>Saxons</p>', "government of Anglo-Saxons"),
        ("<p>the govern-<pb/>ment<lb/>\n<fw>A 2</fw><lb/><pb/>\n<lb/>fell</p>", "the govern-\nment\nfell"),
        ("<lg><l>To be<lb/></l>\n<l>or not</l></lg>", "To be\nor not"),
        ('<p><gap extent="2 letters"/>ank of kin<gap/> and <gap/> so</p>', "ˍank of kinˍ and so"),
        ('<p>the<gap unit="words" quantity="2"/>bank<vocal><desc>laughs</desc></vocal>rose</p>', "the bank rose"),
        ("<u>a <seg>river</seg><seg>side</seg> walk</u>", "a riverside walk"),
        ("<div><label>One</label><quote>Two</quote></div><p>a <quote>b</quote> c</p>", "One\n\nTwo\n\na b c"),
    ],
)
def test_the_reading_text_of_tei(write, texts, body, text):
    assert texts(write("a.xml", tei(body))) == [text]


def test_a_tei_corpus_with_its_headers_and_lemmas(write, read, lemmas):
    speech = '<div type="debate"><u who="#{0}"><w lemma="bank">Banks</w> <w lemma="rise">rose</w></u></div>'
    path = write("a.xml", f"<teiCorpus>{tei(speech.format('a'))}{tei(speech.format('b') * 2, 'Keys')}</teiCorpus>")
    first, second = read(path)
    assert (first.title, second.title) == ("Rivers", "Keys")
    assert first.metadata == {
        "author": "Ann Lee",
        "date": "1851-03-01",
        "date.source": "1851-03-01",
        "date.file": "2024",
    }
    assert lemmas(first) == {("Banks", "bank"), ("rose", "rise")}
    turns = read(path, element="u", group_by="who")
    assert [(turn.title, turn.group, turn.metadata["div.type"]) for turn in turns] == [
        ("Rivers", "#a", "debate"),
        *[("Keys", "#b", "debate")] * 2,
    ]


def test_the_british_national_corpus(write, read, lemmas):
    words = '<s><w hw="we">We</w><w hw="be">\'re </w><w hw="here">here</w><c>.</c></s>'
    (document,) = read(write("A00.xml", f"<bncDoc><teiHeader/><wtext>{words}</wtext></bncDoc>"))
    assert document.text == "We're here."
    assert ("'re", "be") in lemmas(document)


TEXTS = ["The bank raised its rate.", "We sat on the river bank."]


@pytest.mark.parametrize(
    ("outer", "record"),
    [
        ("<all>{}</all>", "<item><year>1990</year><title>A b</title><story>{}</story></item>"),
        ("<all>{}</all>", '<row year="1990" Body="{}"/>'),
        ("<all>{}</all>", '<doc year="1990">{}</doc>'),
        ("<all>{}</all>", '<doc year="1990"><p>{}</p></doc>'),
        ("<rss><channel><title>News</title>{}</channel></rss>", "<item><year>1990</year><text><p>{}</p></text></item>"),
        ('<x:all xmlns:x="u">{}</x:all>', "<x:post><x:year>1990</x:year><x:body><![CDATA[{}]]></x:body></x:post>"),
    ],
)
def test_records_in_other_xml(write, read, outer, record):
    documents = read(write("a.xml", outer.format("\n".join(map(record.format, TEXTS)))), group_by="year")
    assert [(document.text, document.group) for document in documents] == [(text, "1990") for text in TEXTS]


def test_xml_that_is_one_document(write, read):
    body = "<body><p>The <b>bank</b> rose.</p><p>It fell.</p></body>"
    (document,) = read(write("a.xml", f'<news id="7"><headline>Up</headline><tag>a</tag><tag>b</tag>{body}</news>'))
    assert (document.text, document.title) == ("The bank rose.\n\nIt fell.", "Up")
    assert document.metadata == {"id": "7", "tag": "a; b"}


def test_a_record_is_not_mistaken_for_its_list_of_authors(write, texts):
    author = "<author>Ann Lee, of the Department of Rivers at the University of Northtown</author>"
    record = f"<record><abstract>The bank rose.</abstract><authors>{author * 3}</authors></record>"
    assert texts(write("a.xml", record)) == ["The bank rose."]


def test_alto_without_whole_words_leaves_the_hyphen_to_the_tokeniser(write, texts):
    line = '<TextLine><String CONTENT="{}"/><SP/><String CONTENT="{}"/>{}</TextLine>'
    head = f"<TopMargin><TextBlock>{line.format('Page', '2', '')}</TextBlock></TopMargin>"
    blocks = [
        line.format("The", "govern", '<HYP CONTENT="¬"/>'),
        line.format("ment", "fell", ""),
        line.format("A", "b", ""),
    ]
    body = "".join(f"<TextBlock>{block}</TextBlock>" for block in blocks)
    page = f"<alto><Layout><Page>{head}<PrintSpace>{body}</PrintSpace></Page></Layout></alto>"
    assert texts(write("a.xml", page)) == ["The govern-\nment fell\n\nA b"]


def test_xml_declares_its_encoding_unless_one_is_named(write, texts, refusal):
    declared = '<?xml version="1.0" encoding="{}"?><p>un café noir</p>'
    assert texts(write("a.xml", declared.format("ISO-8859-1").encode("latin-1"))) == ["un café noir"]
    for name, encoding in (("UTF-8", "latin-1"), ("GB18030", "gb18030")):
        path = write("a.xml", declared.format(name).encode(encoding))
        assert "--encoding" in refusal(path)
        assert texts(path, encoding=encoding) == ["un café noir"]


def test_external_entities_are_never_opened(write, texts, report):
    secret, dtd = write("secret.txt", "private words"), write("a.dtd", '<!ENTITY outside "private words">')
    doctype = f'<!DOCTYPE TEI SYSTEM "{dtd.as_uri()}" [<!ENTITY own "river"><!ENTITY leak SYSTEM "{secret.as_uri()}">]>'
    assert texts(write("a.xml", doctype + tei("<p>The &own;&mdash;bank &leak; &outside;</p>"))) == ["The river—bank"]
    assert report.skipped == {"external entity, never opened": 1, "entity that the file does not define": 1}


def test_entities_cannot_multiply_without_end(write, refusal):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    assert "amplification" in refusal(write("a.xml", f'<!DOCTYPE p [<!ENTITY e0 "many words ">{entities}]><p>&e9;</p>'))


def test_broken_xml(write, texts, refusal):
    path = write("a.xml", "<doc>Bread & butter</doc>")
    assert "--format html" in refusal(path)
    assert texts(path, format="html") == ["Bread & butter"]
    assert "cut short" in refusal(write("a.xml", "<all>" + "<doc>some words</doc>" * 3 + "<doc>cut"))
    assert "nested too deeply" in refusal(write("a.xml", "<p>a b" * 5000 + "</p>" * 5000))
    assert "'all', 'doc'" in refusal(write("a.xml", "<all><doc>a b</doc></all>"), element="item")


def test_the_limit_is_on_a_record_and_not_on_the_file(write, texts, refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 200_000)
    path = write("a.xml", tei(f"<div><p>{'some words ' * 1000}</p></div>" * 40))
    assert "--element" in refusal(path)
    assert len(texts(path, element="div")) == 40
