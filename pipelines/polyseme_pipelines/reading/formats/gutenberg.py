"""Project Gutenberg's plain text: the books between its START and END lines, without the licence around them."""

import re
from collections.abc import Iterable, Iterator

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.sentences import Sentence, sentence_table
from polyseme_pipelines.reading.pieces import PIECE_CHARACTERS
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Table

START = re.compile(
    r"^ *(\*{3} ?START OF (THE|THIS) (COPYRIGHTED )?PROJECT GUTENBERG|\*END\W*THE SMALL PRINT)", re.I | re.M
)
END = re.compile(r" *(\*{3} ?)?END OF (THE |THIS )?(COPYRIGHTED )?PROJECT GUTENBERG", re.IGNORECASE)
FACT = re.compile(r"(Title|Author|Translator|Editor|Language): +(.+)")
FACTS = ("title", "author", "language")
CHARACTERS_BEFORE_NAME = 1000


def is_gutenberg(head: str) -> bool:
    return "project gutenberg" in head[:CHARACTERS_BEFORE_NAME].lower() and bool(START.search(head))


def open_gutenberg(source: SourceFile) -> Table:
    return sentence_table(_paragraphs(source.lines(), source.options.documents == "line", source), FACTS)


def without_licence(text: str, source: SourceFile) -> str:
    """Strips Gutenberg's header and licence from a book in HTML or EPUB. Any other text is left as it is."""
    if not is_gutenberg(text[: limits.BUFFER_BYTES]):
        return text
    lines = enumerate(text.splitlines(keepends=True), 1)
    return "\n\n".join(paragraph.text for paragraph in _paragraphs(lines, False, source))


def _paragraphs(lines: Iterable[tuple[int, str]], by_line: bool, source: SourceFile) -> Iterator[Sentence]:
    """Yields the paragraphs of each book. A file may hold several, joined end to end."""
    books, book, size = 0, None, 0
    facts: dict[str, str] = {}
    held: list[str] = []
    for number, line in lines:
        if book is None:
            if fact := FACT.match(line):
                facts[fact[1].lower()] = fact[2].strip()
            elif START.match(line):
                books += 1
                book = f"book {books}" if books > 1 else ""
                source.skip("Project Gutenberg's header and licence")
            continue
        has_ended = bool(END.match(line))
        if held and (has_ended or line.isspace() or size > PIECE_CHARACTERS):
            yield Sentence(book, "".join(held).rstrip(), facts)
            held, size = [], 0
        if has_ended:
            book, facts = None, {}
        elif line.isspace() or (not held and line.rstrip().endswith("***") and line[0].isalnum() and line.isupper()):
            continue  # The second is the rest of a START line that was wrapped.
        elif by_line:
            yield Sentence(f"line {number}", line.strip(), facts)
        else:
            held.append(line)
            size += len(line)
    if held:
        yield Sentence(book or "", "".join(held).rstrip(), facts)
