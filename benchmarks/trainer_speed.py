"""Our word2vec beside gensim's fastest form (`corpus_file`), on one core, with the same settings.

    NUMBA_CACHE_DIR=$(mktemp -d) python benchmarks/trainer_speed.py SCWS SHARD...

With an empty cache, the first of our times includes compiling. gensim's leaves out its scan for the vocabulary.
"""

import sys
import time
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import gensim
import numpy as np
from scipy.stats import spearmanr

from polyseme.maths.vectors import unit
from polyseme.text.tokeniser import Tokeniser
from polyseme.training import word2vec
from polyseme_pipelines.evaluation.readers import read_scws
from polyseme_pipelines.reading import ReadOptions, ReadReport, read_documents

DIM, EPOCHS, SAMPLE = 128, 5, 1e-4


def main(scws: str, *shards: str) -> None:
    tokeniser, pairs = Tokeniser(), read_scws(Path(scws))
    documents = read_documents([Path(shard) for shard in shards], ReadOptions(), ReadReport())
    sentences = [tokeniser.words(sentence) for document in documents for sentence in tokeniser.sentences(document.text)]
    for skipgram in (True, False):
        with TemporaryDirectory() as folder:
            file = str(Path(folder) / "sentences.txt")
            gensim.utils.save_as_line_sentence(sentences, file)
            model = gensim.models.Word2Vec(vector_size=DIM, sg=int(skipgram), sample=SAMPLE, workers=1)
            model.build_vocab(corpus_file=file)
            started = time.process_time()
            model.train(corpus_file=file, total_words=model.corpus_total_words, epochs=EPOCHS)
            theirs = time.process_time() - started

        ids = model.wv.key_to_index
        known = [[ids[word] for word in sentence if word in ids] for sentence in sentences]
        tokens, offsets = np.fromiter(chain(*known), np.int32), np.cumsum([0, *map(len, known)])
        pieces = np.array_split(np.arange(len(known)), 8 * len(shards))
        parts = [lambda t=tokens, o=offsets, p=piece: word2vec.SentenceSpans(t, o[p], o[p + 1]) for piece in pieces]
        settings = word2vec.Word2Vec(DIM, EPOCHS, skipgram, 5, 0.025, SAMPLE, 0)
        started = time.process_time()
        vectors = word2vec.train(parts, np.bincount(tokens), settings, lambda fraction: None)
        ours = time.process_time() - started

        rows = np.array(
            [[ids.get(tokeniser.fold(side.word), -1) for side in (pair.first, pair.second)] for pair in pairs]
        )
        print(f"{'Skip-gram' if skipgram else 'CBOW'}: ours is {theirs / ours:.1f} times as fast")
        for name, seconds, found in (("gensim", theirs, model.wv.vectors), ("ours", ours, vectors)):
            cosines = unit(found)[rows].prod(axis=1).sum(axis=1).round(5) * (rows >= 0).all(axis=1)
            quality = 100 * spearmanr(cosines, [pair.rating for pair in pairs])[0]
            print(
                f"  {name:<7}{EPOCHS * len(tokens) / seconds / 1e6:5.2f} million words a second, SCWS {quality:.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
