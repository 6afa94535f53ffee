"""CHAT, the transcripts of CHILDES and TalkBank: each utterance's words, with its speaker."""

import re
from collections.abc import Iterator

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.records import ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Row, Table, make_table

OPENING = re.compile(r"(?:@.*\n+){0,5}@Begin\s")
TIER = re.compile(r"^([*@][^:\n]+):(.*(?:\n[\t ].*)*)", re.MULTILINE)
# The fields of a line @ID, in order. The third is the speaker's code.
ID_FIELDS = ("language", "corpus", "speaker", "age", "sex", "group", "ses", "role")
# "gonna [: going to]" gives the standard spelling of the word before it.
REPLACED = re.compile(r"(?<!\S)\S+ \[::? ([^\[\]]*)\]")
# Times, codes in brackets, pauses; fillers and events (&), omitted words (0), linkers (+), and unintelligible speech.
NOT_SAID = re.compile(
    r"\x15[^\x15]*\x15|\[[^\[\]]*\]|\([\d:.]+\)|(?<![^\s<])(?:[&0]\S*|\+\S*?(?=[.?!]?(?!\S))|(?:xxx|yyy|www)\b)"
)
# Marks on a word: its kind (@c), unspoken letters in brackets, the scope of a code, and prosody.
MARKS = re.compile(r"@[\w:$]+|[()<>:^ˈˌ↑↓⌈⌉⌊⌋‡„]")


def open_chat(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    return make_table(_rows(limits.whole_text(source.text(options.encoding), source.label)), text_column="text")


def _rows(transcript: str) -> Iterator[Row]:
    speakers: dict[str, dict[str, str]] = {}
    date, number = "", 0
    for name, value in TIER.findall(transcript):
        value = " ".join(value.split())
        if name == "@ID":
            about = dict(zip(ID_FIELDS, value.split("|"), strict=False))
            speakers[about.get("speaker", "")] = about
        elif name == "@Date":
            date = value
        elif name.startswith("*"):
            number += 1
            words = MARKS.sub("", NOT_SAID.sub(" ", REPLACED.sub(r"\1", value))).replace("+", " ").replace("_", " ")
            text = " ".join(words.split()) if any(map(str.isalnum, words)) else ""
            yield f"utterance {number}", {"text": text, "speaker": name[1:], "date": date, **speakers.get(name[1:], {})}
