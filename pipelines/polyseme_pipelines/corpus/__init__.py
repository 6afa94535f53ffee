"""Reads the user's files, as they are, into a stream of documents."""

from polyseme_pipelines.corpus.formats import FORMAT_NAMES
from polyseme_pipelines.corpus.reading import list_columns, list_files, read_documents
from polyseme_pipelines.corpus.records import Document, ReadOptions, ReadReport

__all__ = ["FORMAT_NAMES", "Document", "ReadOptions", "ReadReport", "list_columns", "list_files", "read_documents"]
