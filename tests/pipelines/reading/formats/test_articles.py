"""PubMed's XML and JATS."""

import pytest

PUBMED = """<?xml version="1.0" ?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle, 1st January 2024//EN" "pubmed_240101.dtd">
<PubmedArticleSet>{}</PubmedArticleSet>"""
CITATION = """<PubmedArticle><MedlineCitation><PMID>7</PMID><DateRevised><Year>2023</Year></DateRevised><Article>
<Journal><JournalIssue><PubDate>{date}</PubDate></JournalIssue><Title>Rivers</Title></Journal>
<ArticleTitle>On <i>E. coli</i>.</ArticleTitle>{abstract}
<AuthorList><Author><LastName>Lee</LastName><ForeName>Ann</ForeName></Author></AuthorList></Article>
<OtherAbstract><AbstractText>Otro resumen.</AbstractText></OtherAbstract>
<CommentsCorrectionsList><CommentsCorrections><PMID>8</PMID></CommentsCorrections></CommentsCorrectionsList>
</MedlineCitation></PubmedArticle>"""
ABSTRACT = """<Abstract><AbstractText Label="AIM">To count CO<sub>2</sub></AbstractText>
<AbstractText Label="RESULT">It rose.</AbstractText><CopyrightInformation>© Lee</CopyrightInformation></Abstract>"""
JATS = """<article article-type="research-article" xml:lang="en"><front><article-meta>
<title-group><article-title>Banks</article-title></title-group>
<contrib-group><contrib contrib-type="author"><name><surname>Lee</surname></name></contrib>
<contrib contrib-type="editor"><name><surname>Roy</surname></name></contrib><aff>Northtown</aff></contrib-group>
<pub-date pub-type="pmc-release"><year>2021</year></pub-date>
<pub-date pub-type="collection"><year>2019</year></pub-date>
<pub-date pub-type="epub"><day>4</day><month>7</month><year>2019</year></pub-date>
<permissions><license><license-p>Free to all.</license-p></license></permissions>
<abstract><p>In short.</p></abstract></article-meta></front>
<body><sec><label>1</label><title>Method</title><p>Banks erode [<xref ref-type="bibr">1</xref>,
<xref ref-type="bibr">2</xref>] in <italic>wet</italic> years<fig><label>Fig 1</label>
<caption><p>A bank.</p></caption></fig>
as mud<sup><xref ref-type="bibr">3</xref></sup> does <inline-formula><tex-math>\\frac</tex-math></inline-formula>.</p>
<table-wrap><table><tr><td>12</td></tr></table></table-wrap></sec></body>
<back><ref-list><ref><article-title>Another</article-title></ref></ref-list></back></article>"""


def test_a_pubmed_set(write, read, report):
    dates = ["<Year>2019</Year><Month>Jul</Month><Day>4</Day>", "<Year>2019</Year><Month>07</Month>"]
    dates += ["<MedlineDate>1998 Dec-1999 Jan</MedlineDate>", "<Year>2001</Year><Season>Spring</Season>"]
    citations = [CITATION.format(date=date, abstract=ABSTRACT) for date in dates]
    documents = read(write("a.xml", PUBMED.format("".join(citations) + CITATION.format(date="", abstract=""))))
    assert [document.metadata["date"] for document in documents] == ["2019-07-04", "2019-07", "1998-12", "2001"]
    assert {(document.title, document.text) for document in documents} == {("On E. coli.", "To count CO2\n\nIt rose.")}
    assert documents[3].metadata == {
        "pmid": "7",
        "journal": "Rivers",
        "date": "2001",
        "year": "2001",
        "authors": "Lee, Ann",
    }
    assert report.skipped == {"empty document": 1}


@pytest.mark.parametrize(
    ("name", "whole", "count"), [("a.nxml", JATS, 1), ("a.xml", f"<pmc-articleset>{JATS * 2}</pmc-articleset>", 2)]
)
def test_jats(write, read, name, whole, count):
    documents = read(write(name, whole))
    assert [one.text for one in documents] == [
        "In short.\n\nMethod\n\nBanks erode in wet years as mud does .\n\nA bank."
    ] * count
    assert documents[0].title == "Banks"
    assert documents[0].metadata == {
        "date": "2019-07-04",
        "year": "2019",
        "authors": "Lee",
        "type": "research-article",
        "language": "en",
    }
