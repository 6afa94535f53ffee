"""The text layer of a PDF, without its page numbers and running heads."""

import re
import threading
from collections import Counter
from contextlib import closing

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.records import ReadOptions, ReadReport, UnusableFileError
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table, one_document

# PDFium is not thread-safe, and the dashboard previews files from several threads.
PDFIUM = threading.Lock()
# What PDFium puts for a hyphen that ends a line.
LINE_END_HYPHEN = re.compile("[\x02\ufffe]\\s*")
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
FEWEST_REPEATS = 3
EDGE_LINES = 2


def open_pdf(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    import pypdfium2

    content = source.in_memory("Save it as plain text.").getvalue()
    pages, size = [], 0
    try:
        with PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            stated = document.get_metadata_dict()
            for page in document:
                with closing(page), closing(page.get_textpage()) as layer:
                    pages.append(layer.get_text_range())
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
            report.skip("PDF page with no text layer", f"{source.title}, page {number}")
    text = "\n".join(_without_running_heads([page.strip().splitlines() for page in pages], source, report))
    fields = {name.lower(): stated.get(name, "") for name in ("Title", "Author", "Keywords")}
    created = DATE.match(stated.get("CreationDate", ""))
    fields["created"] = "-".join(created.groups()) if created else ""
    return one_document(LINE_END_HYPHEN.sub("", text).translate(LIGATURES), fields, options)


def _without_running_heads(pages: list[list[str]], source: Source, report: ReadReport) -> list[str]:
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
            report.skip("page number or running head", f"{source.title}, {lines[at].strip()[:60]!r}")
        kept += [line for at, line in enumerate(lines) if at not in dropped]
    return kept
