"""Copies of a built model with other words, names or vectors, which spare a test a build of its own."""

import io

import pyarrow as pa
import pyarrow.parquet as pq

import generated
from polyseme.alignment.anchoring import Anchoring
from polyseme.contents import Contents
from polyseme.spaces.trained import Trained
from polyseme.storage.arrays import pack_lines, unpack_lines
from polyseme.storage.folder import Part, open_part, publish_model, read_manifest
from polyseme_pipelines.build.deriving import derive

MARKUP = "<img src=x onerror=alert(1)> **b** $x^2$ [a](javascript:f()) \\input{a} </svg>\x01"
FORMULA = "=1+1"
WORD_MARKUP = '"><img/src=x/onerror=alert(1)>**b**$x$\\x{&}'
TWO_SENSES = "=" + generated.TWO_SENSES + WORD_MARKUP


def topic_named(topic, name):
    return lambda model: model.editor().name_topic(model.trained.id, topic, name)


def sense_named(model, word, number, name):
    return lambda own: own.editor().rename(own.query(word), model.senses(word)[number], name)


def senses_merged(model, word):
    return lambda own: own.editor().merge(own.query(word), model.senses(word))


def in_memory(model):
    """The same contents, with entries that can be changed and are never saved."""
    return model.with_store(model.store.copy())


def edited(model, *edits):
    model = in_memory(model)
    for edit in edits:
        edit(model)
    return model.current()


def save_entries(model, folder):
    model.store.copy(folder).secure()


def trained_part(folder):
    return open_part(folder, read_manifest(folder), "trained")


def save(part, folder):
    """With senses by topics only, and no text."""
    derived = derive(Trained(part), Anchoring(count=100), None, with_map=False, threads=1, report=lambda done: None)
    publish_model(folder, {"trained": part, "derived": derived.to_part()})
    return folder


def with_markup(source, folder):
    """Every word, title, link, topic name and the credit hold markup, or start like a formula."""
    part, documents = trained_part(source), io.BytesIO()
    words = pack_lines(f"={word}{WORD_MARKUP}" for word in unpack_lines(part.arrays["words"]))
    count = pq.read_metadata(io.BytesIO(part.files["documents.parquet"])).num_rows
    links = ["javascript:alert(1)", 'https://example.org/"><img src=x onerror=alert(1)>']
    titles = [f"{MARKUP} {number}" for number in range(count)]
    pq.write_table(pa.table({"title": titles, "url": (links * count)[:count]}), documents)
    arrays = part.arrays | {"words": words}
    info = part.info | {
        "training": part.info["training"] | {"tokeniser": "whitespace"},
        "corpus": part.info["corpus"] | {"credit": MARKUP},
    }
    save(Part(info, arrays, {"documents.parquet": documents.getvalue()}), folder)
    model = Contents.open(folder)
    topics = [topic_named(topic, name) for topic, name in enumerate([MARKUP, FORMULA] * 2)]
    senses = [sense_named(model, TWO_SENSES, n, MARKUP[: -n or None]) for n in range(len(model.senses(TWO_SENSES)))]
    save_entries(edited(model, *topics, *senses), folder)
    return folder
