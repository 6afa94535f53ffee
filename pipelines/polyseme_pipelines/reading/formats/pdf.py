"""The text layer of a PDF, without its page numbers and running heads."""

import cmath
import ctypes
import re
import threading
from collections import Counter
from contextlib import closing
from typing import Any

from polyseme.text.scripts import SPACING, Glyph, close_gaps, has_right_to_left, is_drop_cap, is_note_number, text_of
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.nexis import is_nexis, nexis_articles
from polyseme_pipelines.reading.records import UnusableFileError
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Table, one_document

# PDFium is not thread-safe, and the dashboard previews files from several threads.
PDFIUM = threading.Lock()
# PDFium puts \x02 or \ufffe for a hyphen that ends a line, but not for one that ends a page.
CUT_WORD = re.compile(r"(?<!\w)(\w*)(?:[\x02\x03\ufffe]\s*|(?<=\w)[-\xad]\r?\n)(?=(\w*))")
# This marks a drop cap until the whole text shows whether that letter is a word by itself.
DROP_CAP = "\x03"
# A letter beside a digit, or a lone capital before a word.
SEAM = re.compile(r"(?<=[^\W\d_])(?=\d)|(?<=\d)(?=[^\W\d_])|(?<=[^\W\da-z])(?<!\S\w)\s+(?=[^\W\d_]{2})")
SHORTEST_PART = 3
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
FEWEST_REPEATS = 3
EDGE_LINES = 2


def open_pdf(source: SourceFile) -> Table:
    import pypdfium2

    content = source.in_memory("Save it as plain text.").getvalue()
    pages, size = [], 0
    try:
        with PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            stated = document.get_metadata_dict()
            for page in document:
                with closing(page), closing(page.get_textpage()) as layer:
                    pages.append(_page_text(layer))
                size += len(pages[-1])
                if size > limits.MAX_RECORD_CHARACTERS:
                    raise limits.too_long(source.label)
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        problem = "protected by a password" if "password" in str(error).lower() else "cut short or damaged"
        raise UnusableFileError(f"PDF that is {problem}") from error
    if not any(page.strip() for page in pages):
        raise UnusableFileError("PDF with no text layer; run OCR on it first")
    for number, page in enumerate(pages, 1):
        if not page.strip():
            source.skip("PDF page with no text layer", f"page {number}")
    if is_nexis(text := "\n".join(line for page in pages for line in page.splitlines())):
        # Its lines at the edges of pages, such as "End of Document", are no running heads.
        return nexis_articles(_rejoined(re.sub(r"(?m)^Page \d+ of \d+ *\n", "", text)), source)
    text = "\n".join(_without_running_heads([page.strip().splitlines() for page in pages], source))
    fields = {name.lower(): stated.get(name, "") for name in ("Title", "Author", "Keywords")}
    created = DATE.match(stated.get("CreationDate", ""))
    fields["created"] = "-".join(created.groups()) if created else ""
    return one_document(_rejoined(text), fields, source)


def _page_text(layer: Any) -> str:
    from pypdfium2 import raw

    def glyph(index: int) -> Glyph:
        raw.FPDFText_GetCharOrigin(layer, index, x := ctypes.c_double(), y := ctypes.c_double())
        raw.FPDFText_GetMatrix(layer, index, matrix := raw.FS_MATRIX())
        # As complex numbers, places are easily turned so that the text is upright.
        turn, box = cmath.rect(1, -cmath.phase(scale := complex(matrix.a, matrix.b))), layer.get_charbox(index)
        left, right = sorted((complex(*corner) * turn).real for corner in (box[:2], box[2:]))
        origin, size = complex(x.value, y.value) * turn, raw.FPDFText_GetFontSize(layer, index) * abs(scale)
        return Glyph(chr(raw.FPDFText_GetUnicode(layer, index)), origin.real, origin.imag, left, right, size)

    def mended(seam: re.Match[str]) -> str:
        places = (len(seam.string[:place].encode("utf-16-le")) // 2 for place in (seam.start() - 1, seam.end()))
        before, after = (glyph(raw.FPDFText_GetCharIndexFromTextIndex(layer, place)) for place in places)
        if seam[0]:
            return DROP_CAP if is_drop_cap(before, after) else seam[0]
        return " " if is_note_number(before, after) else ""

    # PDFium turns some words of Arabic and Hebrew round and not others, and breaks lines at their vowel marks.
    is_turned = has_right_to_left(text := layer.get_text_range())
    return close_gaps(text_of(map(glyph, range(layer.count_chars()))) if is_turned else SEAM.sub(mended, text), SPACING)


def _rejoined(text: str) -> str:
    """Joins the words that a line's end has cut. The hyphen stays in Anglo-Saxon, and in the text's own compounds."""
    text = text.translate(LIGATURES)
    words = set(re.findall(r"\w+(?:-\w+)?", re.sub(CUT_WORD.pattern + r"\w*", " ", text).lower()))

    def joined(cut: re.Match[str]) -> str:
        start, end = cut[1].lower(), cut[2].lower()
        if DROP_CAP in cut[0]:
            return f"{cut[1]} " if end in words and start + end not in words else cut[1]
        are_words = min(len(start), len(end)) >= SHORTEST_PART and {start, end} <= words
        is_compound = start + end not in words and (are_words or f"{start}-{end}" in words)
        is_name = cut[2].istitle() or cut[1].isupper() != cut[2].isupper()
        return f"{cut[1]}-" if is_compound or is_name or not (start + end).isalpha() else cut[1]

    return CUT_WORD.sub(joined, text)


def _without_running_heads(pages: list[list[str]], source: SourceFile) -> list[str]:
    """Drops a line at a page's top or foot that is a bare number or, but for its numbers, stands there on many."""

    def shapes(lines: list[str]) -> dict[int, str]:
        depth = EDGE_LINES if len(lines) > 3 * EDGE_LINES else 1 if len(lines) > 1 else 0
        edges = (*range(depth), *range(len(lines) - depth, len(lines)))
        return {at: re.sub(r"\d+", "0", lines[at]).strip() for at in edges}

    counts = Counter(shape for lines in pages for shape in set(shapes(lines).values()))
    running = {shape for shape, count in counts.items() if count >= max(FEWEST_REPEATS, len(pages) / 3)} | {"0"}
    kept = []
    for lines in pages:
        dropped = {at for at, shape in shapes(lines).items() if shape in running}
        for at in sorted(dropped):
            source.skip("page number or running head", f"{lines[at].strip()[:60]!r}")
        kept += [line for at, line in enumerate(lines) if at not in dropped]
    return kept
