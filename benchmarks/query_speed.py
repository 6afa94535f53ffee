"""How long the first page of a query's lines takes, beside a plain word's, in a large corpus.

    python benchmarks/query_speed.py WORK_FOLDER SHARD...

It builds only the corpus part, and keeps it in the folder for the next run. A page is the query's parsing, all its uses
found and counted, and the text and metadata of the first lines. Senses are not part of it.
"""

import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import numpy as np

from polyseme.corpus.asking import query_of
from polyseme.corpus.kept import Corpus
from polyseme.errors import PolysemeError
from polyseme.text.tokeniser import Tokeniser
from polyseme.text.vocabulary import Vocabulary
from polyseme_pipelines.build.reading import Files
from polyseme_pipelines.build.tasks import PartFolder
from polyseme_pipelines.build.text_stages import TextStages
from polyseme_pipelines.build.workers import local_workers
from polyseme_pipelines.reading import ReadOptions

PLAIN = "security"
QUERIES = (PLAIN, "secur*", "take * off", "take off", "*ness", "wom?n", "{leave}", "{take} * * off", "of the", "*e*")
PAGE, ROUNDS = 25, 15
TOKENISER = Tokeniser(language="en")


def keep_text(work: Path, shards: list[Path]) -> PartFolder:
    work.mkdir(parents=True, exist_ok=True)
    with local_workers(work, 1) as runner:
        text = TextStages(Files(shards, ReadOptions()), TOKENISER, runner)
        text.count(keep_repeats=False, merged={})
        return PartFolder.of_stage(runner.run("Keeping the text", [text.keeping()])[0])


def page(corpus: Corpus, typed: str) -> int:
    """The number of uses, or -1 if the query is refused."""
    with suppress(PolysemeError):
        uses = corpus.find(query_of(typed, Vocabulary([], np.zeros(0), TOKENISER), corpus))
        lines = list(corpus.lines(uses.take(slice(PAGE))))
        corpus.metadata.rows(np.array([line.document for line in lines], np.int64))
        return uses.size
    return -1


def first_page(part: PartFolder, typed: str) -> tuple[float, int]:
    """CPU seconds, in a corpus that was just opened and has answered only about another word."""
    page(corpus := Corpus(part.open()), "light")
    started = time.process_time()
    uses = page(corpus, typed)
    return time.process_time() - started, uses


def main(work: str, *shards: str) -> None:
    part = keep_text(Path(work), list(map(Path, shards)))
    corpus = Corpus(part.open())
    print(f"{len(corpus.tokens):,} words, {len(corpus.lexicon):,} of them different")
    rounds = [{typed: first_page(part, typed) for typed in QUERIES} for _ in range(ROUNDS)]
    seconds = {typed: median(one[typed][0] for one in rounds) for typed in QUERIES}
    for typed, (_, uses) in rounds[0].items():
        found = f"{uses:,} uses" if uses >= 0 else "refused"
        print(f"{typed:<16}{found:>16}{1000 * seconds[typed]:8.1f} ms{seconds[typed] / seconds[PLAIN]:7.1f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
