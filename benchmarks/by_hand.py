"""The paper's pipeline with gensim and scikit-learn alone, as a competent researcher would write it.

`build_speed.py` runs this beside `polyseme build`. Of Polyseme it uses only the progress lines and the SCWS reader.
"""

import argparse
import json
import re
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import smart_open
from gensim.corpora import Dictionary
from gensim.models import KeyedVectors, LdaMulticore, Word2Vec
from gensim.parsing.preprocessing import STOPWORDS
from scipy.linalg import orthogonal_procrustes
from scipy.stats import spearmanr
from sklearn.mixture import GaussianMixture

from polyseme_pipelines.evaluation.readers import Occurrence, read_scws
from polyseme_pipelines.running.progress import progress

WORD, SENTENCE_END = re.compile(r"\w+"), re.compile(r"(?<=[.!?])\s+")


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


def build(options: argparse.Namespace) -> tuple[LdaMulticore, KeyedVectors, list[KeyedVectors]]:
    out, topics = options.out, range(options.topics)
    with progress("Tokenising"), (out / "all.txt").open("w", encoding="utf-8") as everything:
        documents = []
        for shard in options.shards:
            for line in smart_open.open(shard, encoding="utf-8"):
                sentences = [words_of(sentence) for sentence in SENTENCE_END.split(json.loads(line)["text"])]
                everything.writelines(" ".join(sentence) + "\n" for sentence in sentences if sentence)
                documents.append([word for sentence in sentences for word in sentence if word not in STOPWORDS])
    with progress("Finding topics"):
        dictionary = Dictionary(documents)
        dictionary.filter_extremes()
        bags = [dictionary.doc2bow(document) for document in documents]
        del documents
        # gensim advises one worker fewer than the cores, since the parent process works too.
        lda = LdaMulticore(
            bags, options.topics, dictionary, max(options.workers - 1, 1), passes=10, eval_every=None, random_state=0
        )
    with progress("Sorting sentences into topics"), ExitStack() as stack:
        files = [stack.enter_context((out / f"{topic}.txt").open("w", encoding="utf-8")) for topic in topics]
        for line in stack.enter_context((out / "all.txt").open(encoding="utf-8")):
            for topic, _ in lda.get_document_topics(dictionary.doc2bow(line.split()), minimum_probability=0.1):
                files[topic].write(line)
    with progress("Training the spaces"):
        settings = {"vector_size": options.dim, "epochs": options.epochs, "workers": options.workers}
        whole, *spaces = [Word2Vec(corpus_file=str(out / f"{name}.txt"), **settings).wv for name in ("all", *topics)]
        for space in (whole, *spaces):
            space.unit_normalize_all()
    with progress("Aligning the spaces"):
        shared = [word for word in whole.index_to_key if all(word in space for space in spaces)]
        mean_rows = sum(space[shared] @ space[shared].T for space in spaces) / len(spaces)
        distances = np.linalg.norm(whole[shared] @ whole[shared].T - mean_rows, axis=1)
        anchors = [shared[number] for number in np.argsort(distances)[:5000]]
        for space in spaces:
            space.vectors = space.vectors @ orthogonal_procrustes(space[anchors], whole[anchors])[0]
    with progress("Finding senses"):
        means = {}
        for word in whole.index_to_key:
            if len(points := [space[word] for space in spaces if word in space]) > 2:
                means[word] = (
                    GaussianMixture(2, covariance_type="spherical", random_state=0).fit(np.array(points, float)).means_
                )
    with progress("Saving"):
        lda.save(str(out / "lda"))
        for name, space in zip(("all", *topics), (whole, *spaces), strict=True):
            space.save(str(out / f"{name}.kv"))
        np.savez(out / "means", words=list(means), means=list(means.values()))
    return lda, whole, spaces


def score(lda: LdaMulticore, whole: KeyedVectors, spaces: list[KeyedVectors], scws: Path) -> dict[str, float]:
    def vectors(occurrence: Occurrence) -> np.ndarray:
        """The global vector and the posterior-weighted one."""
        if (word := occurrence.word.lower()) not in whole:
            return np.zeros((2, whole.vector_size))
        bag = lda.id2word.doc2bow(words_of(" ".join(occurrence)))
        found = [(spaces[k][word], p + 1e-12) for k, p in lda.get_document_topics(bag, 0) if word in spaces[k]]
        points, weights = zip(*found, strict=True) if found else ([whole[word]], [1])
        return np.array([whole[word], np.average(points, axis=0, weights=weights)])

    pairs = read_scws(scws)
    similarities = np.array([(vectors(pair.first) * vectors(pair.second)).sum(axis=1) for pair in pairs]).round(5)
    ratings = [pair.rating for pair in pairs]
    return {
        name: 100 * spearmanr(column, ratings)[0]
        for name, column in zip(("global", "avgsimc"), similarities.T, strict=True)
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shards", nargs="+")
    for name, kind in {"out": Path, "scws": Path, "topics": int, "dim": int, "epochs": int, "workers": int}.items():
        parser.add_argument(f"--{name}", type=kind, required=True)
    options = parser.parse_args()
    built = build(options)
    with progress("Scoring"):
        print(json.dumps(score(*built, options.scws)))
