import io

import docx
import pytest

CLASSIC = """Download Request: Selected Items: 1-3
Terms: (bank)


                               1 of 3 DOCUMENTS

                               Northtown Post (England)

                       January 11, 2010 Monday 5:30 PM GMT
                                   Edition 1;

May 2009 floods are back,
says the mayor

BYLINE: Ann Lee

SECTION: NEWS; Pg. 3

LENGTH: 30 words

DATELINE: NORTHTOWN

ROY: The bank rose.

UPDATE: It fell.

GRAPHIC: The bank at dawn

LOAD-DATE: January 12, 2010

PUBLICATION-TYPE: Newspaper

                       Copyright 2010 Northtown Post
                              All Rights Reserved

                               2 of 3 DOCUMENTS

                       Copyright 2004 Southtown Times

                               Southtown Times

                                 Spring 2004

LENGTH: 3 words

It has no headline.

                               Dokument 3 von 3

                               Nordstadter Bote

                           Montag 11. Januar 2010

Hochwasser

AUTOR: Bo Roy

LÄNGE: 3 Wörter

Das Ufer brach.

UPDATE: 11. Januar 2010
"""
COVER = [
    "Date and Time: Monday, 4 May 2020 10:00:00",
    "Job Number: 1",
    "Documents (2)",
    "1. Rain",
    "Client/Matter: -None-",
]
COVER += ["Search Terms: bank", "Content Type", "News", "Timeline: Jan 01, 2019 to Dec 31, 2019"]


def uni(title, *rest):
    head = [
        title,
        "Northtown Post",
        "July 4, 2019 Thursday",
        "Late Edition",
        "Copyright 2019 The Post All Rights Reserved",
    ]
    head += ["Section:\xa0NEWS", "Length:\xa012 words", "Byline:\xa0Ann Lee", "Highlight:\xa0May 2019 was wet."]
    return [
        *head,
        "Body",
        "The bank rose.",
        "Note: it fell too.",
        *rest,
        "Load-Date:\xa0July 5, 2019",
        "End of Document",
    ]


def saved(name, paragraphs):
    if name == "a.txt":
        return "\n\n".join(paragraphs)
    if name == "a.html":
        return "<p>".join(paragraphs)
    document, stream = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("name", ["a.txt", "a.docx", "a.html"])
def test_the_classic_layout(write, read, name):
    articles = read(write(name, saved(name, CLASSIC.split("\n\n"))))
    assert [(one.title, one.metadata["source"], one.metadata["date"], one.text) for one in articles] == [
        (
            "May 2009 floods are back, says the mayor",
            "Northtown Post (England)",
            "January 11, 2010",
            "ROY: The bank rose.\n\nUPDATE: It fell.",
        ),
        (f"{name}, article 2", "Southtown Times", "Spring 2004", "It has no headline."),
        ("Hochwasser", "Nordstadter Bote", "11. Januar 2010", "Das Ufer brach."),
    ]
    assert [articles[0].metadata[column] for column in ("author", "dateline", "publication-type")] == [
        "Ann Lee",
        "NORTHTOWN",
        "Newspaper",
    ]


@pytest.mark.parametrize("cover", [COVER, []])
@pytest.mark.parametrize("name", ["a.txt", "a.docx"])
def test_nexis_uni(write, read, name, cover):
    more = ["Graphic", "A bank", "Classification", "Language:\xa0ENGLISH"]
    articles = read(write(name, saved(name, cover + uni("Rain") + uni("Copyright 2019 is here", *more))))
    assert [one.title for one in articles] == ["Rain", "Copyright 2019 is here"]
    assert {(one.text, one.metadata["source"], one.metadata["date"], one.metadata["author"]) for one in articles} == {
        ("The bank rose.\n\nNote: it fell too.", "Northtown Post", "July 4, 2019", "Ann Lee")
    }
    assert articles[1].metadata["language"] == "ENGLISH"


def test_a_list_of_articles_alone_has_no_documents(write, refusal):
    assert "No documents" in refusal(write("a.docx", saved("a.docx", COVER)))


def test_other_text_with_such_lines_is_read_whole(write, texts):
    text = "A review of the canoe\n\nLength: 4 metres\n\nBody\n\nIt is light."
    assert texts(write("a.txt", text), documents="file") == [text]
