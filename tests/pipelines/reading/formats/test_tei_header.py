"""Which of a TEI header's dates is the text's, in the styles of several collections."""

import pytest

PUBLISHED = "<publicationStmt><publisher>An archive</publisher><date>2019</date></publicationStmt>"
DTA = '<biblFull><publicationStmt><date type="publication">1890</date>{}</publicationStmt></biblFull>'


def bibl(kind, date, publisher=""):
    return f'<bibl type="{kind}"><publisher>{publisher}</publisher><date>{date}</date></bibl>'


@pytest.fixture
def facts(write, read):
    def of(sources, profile=""):
        header = (
            f"<fileDesc>{PUBLISHED}<sourceDesc>{sources}</sourceDesc></fileDesc><profileDesc>{profile}</profileDesc>"
        )
        return read(write("a.xml", f"<TEI><teiHeader>{header}</teiHeader><text>A bank.</text></TEI>"))[0].metadata

    return of


@pytest.mark.parametrize(
    ("sources", "profile", "date"),
    [
        (bibl("printSource", 1975) + bibl("firstEdition", 1872), "", "1872"),
        (bibl("digitalSource", 2012) + bibl("printSource", 1975) + bibl("unspecified", 1880), "", "1880"),
        (bibl("firstEdition", "n.d.") + bibl("printSource", 1900), "", "1900"),
        (f'<bibl type="digitalSource"><date>2012</date>{bibl("printSource", 1779)}</bibl>', "", "1779"),
        (DTA.format('<date type="firstPublication">1858</date>'), "", "1858"),
        (DTA.format('<date type="creation">1820</date>'), "", "1820"),
        (bibl("printSource", 1975), '<creation><date when="1871-05"/></creation>', "1871-05"),
        (bibl("printSource", 1975), '<creation><date notBefore="1265" notAfter="1270-06-01"/></creation>', "1265-1270"),
        (bibl("firstEdition", 1855), '<creation><date notBefore="1816" notAfter="1895"/></creation>', "1855"),
        (bibl("printSource", 1991), '<creation date="0000">Origination date not known</creation>', "1991"),
        ("<bibl><author>Lee, <date>1790-1860</date></author><date>1851</date></bibl>", "", "1851"),
        (bibl("digitalSource", 2012), "", None),
        ("<p>Typed from an old copy.</p>", "", None),
        ("<p>Born digital.</p>", "", "2019"),
    ],
)
def test_the_date_is_the_texts_own(facts, sources, profile, date):
    assert facts(sources, profile).get("date") == date


def test_the_other_dates_and_the_descriptions_are_columns(facts, report):
    sources = (
        bibl("digitalSource", 2012, "A library") + bibl("printSource", 1975, "Roy") + bibl("firstEdition", 1872, "Lee")
    )
    profile = """<textDesc><authorGender xmlns="eltec" key="F"/><timeSlot key="T2"/></textDesc>
    <textClass><classCode scheme="https://example.org/classes#main">Fiction</classCode>
    <catRef target="#a #b"/></textClass>"""
    assert facts(sources, profile) == {
        "date": "1872",
        "publisher": "Lee",
        "date.firstEdition": "1872",
        "date.printSource": "1975",
        "date.digitalSource": "2012",
        "date.file": "2019",
        "authorGender": "F",
        "timeSlot": "T2",
        "class": "Fiction",
        "class.main": "Fiction",
        "category": "a b",
    }
    assert report.lines() == ["Dated by the first edition: a.xml"]
