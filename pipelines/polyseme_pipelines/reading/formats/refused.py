"""Formats that are known and not read. Taken for prose, they would fill a corpus with their markup."""

import re

from polyseme.errors import Message, Setting
from polyseme_pipelines.reading.formats.xml_trees import root_named

AS_TABLE = "export the words as a table"
ELAN = (
    "ELAN file; export it as tab-delimited text, or read each tier with ",
    Setting("element", "TIER"),
    " and ",
    Setting("text_column", "ANNOTATION.ALIGNABLE_ANNOTATION.ANNOTATION_VALUE"),
)
TEXTGRID = (f"Praat TextGrid; {AS_TABLE}, with Praat's Down to Table",)
BY_SUFFIX: dict[str, Message] = {
    **dict.fromkeys(
        (".doc", ".odt", ".rtf", ".pages", ".pptx"), ("word-processor file; save it as .docx or plain text",)
    ),
    **dict.fromkeys((".mobi", ".azw", ".azw3"), ("Kindle book; convert it to EPUB",)),
    **dict.fromkeys((".eml", ".mbox"), (f"e-mail with its headers and attachments; {AS_TABLE}",)),
    ".textgrid": TEXTGRID,  # Praat often writes UTF-16, in which its opening would not be known.
}
BY_OPENING: dict[re.Pattern[str], Message] = {
    re.compile(r'File type = "ooTextFile'): TEXTGRID,
    re.compile(r"\{\\rtf"): BY_SUFFIX[".rtf"],
    root_named("ANNOTATION_DOCUMENT"): ELAN,
    root_named("basic-transcription", "segmented-transcription"): ("EXMARaLDA transcript; export it as TEI",),
    root_named("Trans"): ("Transcriber file; export it as plain text",),
    root_named("PcGts"): ("PAGE XML; export it as ALTO or plain text",),
    root_named("mets"): ("METS file, which only lists the pages; name the ALTO files",),
    root_named("mediawiki"): ("MediaWiki dump; run WikiExtractor on it first",),
    re.compile(r"\\_sh v\d"): (f"Toolbox file; {AS_TABLE}",),
    re.compile(r"\[Script Info\]"): ("SubStation Alpha subtitles; save them as .srt",),
    re.compile(r"(?:%.*\n+)*@[A-Za-z]+ ?\{[^\s,]*,\s*\w+\s*="): ("BibTeX; export the references as RIS",),
    re.compile(r"%0 [A-Z].*\n%[A-Z0-9] "): ("EndNote's tagged format; export the references as RIS",),
    re.compile(r"WARC/\d"): ("web archive (WARC); extract its pages first",),
    re.compile(r"-DOCSTART- |(?:\S+(?: \S+){0,3} (?:O|[BI]-[A-Z]+) *\n+){5}"): (
        "CoNLL columns with spaces between them; put tabs there, and name the file .vert",
    ),
}
