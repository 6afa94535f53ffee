"""Newspaper articles as Nexis exports them, whether as text, Word, HTML or PDF.

In the classic layout an article starts with "1 of 2 DOCUMENTS", the source, the date and the headline. In that of Nexis
Uni it starts with the headline, the source and the date, and ends with "End of Document".
"""

import re
from collections.abc import Iterator

from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import PlacedRow, Table, make_table


def _line(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^[^\S\n]*(?:{pattern})[^\S\n]*$", re.MULTILINE)


CLASSIC_START = _line(r"\ufeff?(?:FOCUS - )?\d+ (?:of|de|van) \d+ DOCUMENT\w*|Do[ck]ument \d+ (?:von|de|van) \d+")
UNI_END = _line("End of Document|Ende des Dokuments|Fin du document")
UNI_BODY = _line("Body")
UNI_COVER = _line(r"Job Number:\s.*")
LENGTH_NAMES = ("LENGTH", "Length", "LÄNGE", "LONGUEUR", "LENGTE")
LENGTH = _line(rf"(?:{'|'.join(LENGTH_NAMES)}):\s+\d.*")
# Only known names end or begin the text, since in a transcript a speaker's name looks just like a field's.
HEAD = re.compile(r"(?:BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|HEADLINE|SOURCE|GUESTS|AUTOR|RUBRIK|ORIGINE-DEPECHE):")
CLASSIC_TAIL = _line(
    r"(?:LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|GRAPHIC|URL|CORRECTION-DATE|SPRACHE|GRAFIK|LANGUE|DATE-CHARGEMENT):\s.*"
    r"|UPDATE: \d\d?\. \w+ \d{4}|Copyright \d{4}\b.*(?=[\s\S]{0,200}\Z)"
)
UNI_TAIL = _line(r"Load-Date:\s.*|Classification|Graphic")
FIELD = re.compile(r"([^\W\d][\w-]{2,25}):\s+(.*)", re.DOTALL)
# "January 11, 2010", "Montag 11. Januar 2010" or "Spring 2010", before any weekday, hour or edition.
DATE = re.compile(r"(?!Copyright)(?:\w+,? )??((?:\d\d?(?:\.|er)? (?:de )?)?[^\W\d]{3,}\.?,? (?:de |\d\d?, ?)?\d{4})\b")
COPYRIGHT = re.compile(r"Copyright (?:©|\d{4})")
NAMES = {"headline": "title", "byline": "author", "autor": "author", "source": "origin"}


def is_nexis(text: str) -> bool:
    if "Client/Matter:" in text and UNI_COVER.search(text):
        return True
    if not any(f"{name}:" in text for name in LENGTH_NAMES) or not LENGTH.search(text):
        return False
    return bool(
        CLASSIC_START.search(text) or (UNI_BODY.search(text) and (COPYRIGHT.search(text) or UNI_END.search(text)))
    )


def open_nexis(source: SourceFile) -> Table:
    return nexis_articles(source.whole_text(), source)


def nexis_articles(text: str, source: SourceFile) -> Table:
    source.note("Read as a Nexis export, one document an article")
    return make_table(_rows(text.replace("\xa0", " ")), ("title", "source", "date"), text_column="text")


def _rows(export: str) -> Iterator[PlacedRow]:
    is_classic = bool(CLASSIC_START.search(export))
    articles = CLASSIC_START.split(export)[1:] if is_classic else UNI_END.split(export)
    for number, article in enumerate(filter(str.strip, articles), 1):
        cells, rest = _classic_head(article) if is_classic else _uni_head(article)
        end = tail.start() if (tail := (CLASSIC_TAIL if is_classic else UNI_TAIL).search(rest)) else len(rest)
        fields = _fields(_paragraphs(rest[end:]) if "\n\n" in rest[end:].strip() else rest[end:].split("\n"))
        yield f"article {number}", fields | cells | {"text": rest[:end].strip()}


def _classic_head(article: str) -> tuple[dict[str, str], str]:
    parts = _paragraphs(article)
    # LENGTH is the one field that every article has. Its text follows, after any further fields.
    start = next((at + 1 for at, part in enumerate(parts) if LENGTH.search(part)), min(2, len(parts)))
    while start < len(parts) and HEAD.match(parts[start]):
        start += 1
    head = [" ".join(part.split()) for part in parts[:start] if not COPYRIGHT.match(part)]
    named = next((at for at, part in enumerate(head) if HEAD.match(part) or LENGTH.match(part)), len(head))
    dated = next((at for at in range(1, named) if DATE.match(head[at])), 0)
    cells = {"source": " ".join(head[: dated or 1]), "date": _date(head[dated]) if dated else ""}
    cells["title"] = head[named - 1] if named > dated + 1 else ""
    return cells | _fields(head[named:]), "\n\n".join(parts[start:]).removeprefix("BODY:")


def _uni_head(article: str) -> tuple[dict[str, str], str]:
    head, *body = UNI_BODY.split(article, maxsplit=1)
    lines = [line.strip() for line in head.split("\n") if line.strip()]
    named = next((at for at, line in enumerate(lines) if LENGTH.match(line)), len(lines))
    dated = next((at for at in reversed(range(1, named)) if DATE.match(lines[at])), 0)
    if not dated:
        return {"title": "".join(lines[:1])} | _fields(lines[1:]), "".join(body)
    # The first article may follow a cover page, with a list of all of them.
    title = lines[dated - 2 if UNI_COVER.search(head) else 0 : dated - 1]
    cells = {"title": " ".join(title), "source": lines[dated - 1], "date": _date(lines[dated])}
    return cells | _fields(lines[dated + 1 :]), "".join(body)


def _paragraphs(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()]


def _fields(parts: list[str]) -> dict[str, str]:
    found = filter(None, (FIELD.match(part.strip()) for part in parts))
    return {NAMES.get(field[1].lower(), field[1].lower()): " ".join(field[2].split()) for field in found}


def _date(line: str) -> str:
    return found[1] if (found := DATE.match(line)) else ""
