"""Reads the user's files, as they are, into a stream of documents."""

from polyseme_pipelines.reading.documents import list_columns, list_files, list_members, read_documents
from polyseme_pipelines.reading.formats import FORMAT_NAMES
from polyseme_pipelines.reading.records import Document, ReadOptions, ReadReport

__all__ = [
    "FORMAT_NAMES",
    "Document",
    "ReadOptions",
    "ReadReport",
    "list_columns",
    "list_files",
    "list_members",
    "read_documents",
]
