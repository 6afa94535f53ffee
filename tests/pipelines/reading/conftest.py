import re

import pytest

from polyseme.errors import PolysemeError, worded
from polyseme_pipelines.reading import ReadOptions, ReadReport, read_documents


class WordedReport(ReadReport):
    """A report whose messages are worded as on the command line."""

    @property
    def skipped(self):
        return {why if isinstance(why, str) else worded(why): count for why, count in self._skips.items()}

    def lines(self):
        return [worded(message) for message in self.messages()]


@pytest.fixture
def write(tmp_path):
    def write_file(name, content=b""):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def report():
    return WordedReport()


@pytest.fixture
def read(report):
    return lambda *inputs, **options: list(read_documents(inputs, ReadOptions(**options), report))


@pytest.fixture
def texts(read):
    return lambda *inputs, **options: [document.text for document in read(*inputs, **options)]


@pytest.fixture
def lemmas():
    return lambda document: {(form, lemma) for form, lemma, _ in document.tokens.words(document.text) if lemma}


@pytest.fixture
def refusal(read):
    def message(*inputs, **options):
        with pytest.raises(PolysemeError) as caught:
            read(*inputs, **options)
        assert "\n" not in str(caught.value)
        # The dashboard shows a field for each Setting, and would show a flag that is part of the text.
        assert not re.search(
            r"(?<!\S)--[a-z]", " ".join(piece for piece in caught.value.args if isinstance(piece, str))
        )
        return str(caught.value)

    return message
