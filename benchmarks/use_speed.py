"""How fast uses are tagged, beside the encoder that reads one context at a time; and how lines grow with the corpus.

    python benchmarks/use_speed.py MODEL [LARGER_MODEL] [--profile]

The models keep their text, and read it with the demo's encoder or a Bi-RAE of their own.
"""

import cProfile
import pstats
import sys
import time
from collections.abc import Callable
from statistics import median

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme.analysis.lines.uses import uses_table
from polyseme.contents import open_contents
from polyseme.maths.vectors import evenly
from polyseme.model import Model
from polyseme.text.context import Context

USES, PAGE, ROUNDS = 4000, 50, 3


def seconds(action: Callable[[], object], rounds: int = ROUNDS) -> float:
    times = []
    for _ in range(rounds):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return median(times)


def compare_tagging(folder: str, profile: bool) -> None:
    model = open_contents(folder)
    table = Model(model).polysemous(10**6)
    word, corpus, demo = table["word"][table["count"].idxmax()], model.corpus, open_contents()
    uses = corpus.find(model.query(word))
    uses = uses.take(evenly(uses.size, USES))
    contexts = [Context.between(word, line.before, line.after, demo.tokeniser) for line in corpus.lines(uses)]
    # A model keeps what it has read, so each round has one of its own.
    unread = [open_contents(folder).inventory(word) for _ in range(ROUNDS + 1)]
    singly, batched = seconds(lambda: demo.birae.vectors(contexts)), seconds(lambda: unread.pop().tag(corpus, uses))
    print(f"Uses of “{word}” a second, already tokenised: {uses.size / singly:,.0f} encoded by context, ", end="")
    print(f"{uses.size / batched:,.0f} read and tagged ({singly / batched:.1f} times)")
    if profile:
        with cProfile.Profile() as profiler:
            unread.pop().tag(corpus, uses)
        pstats.Stats(profiler).sort_stats("tottime").print_stats(10)


def first_page(folder: str, word: str) -> float:
    """From a model that has answered only about another word."""

    def once() -> float:
        model = open_contents(folder)

        def page(query: str) -> None:
            uses_table(model, query, model.corpus.find(model.query(query)).take(slice(PAGE)))

        page("light")
        return seconds(lambda: page(word), 1)

    return median(once() for _ in range(5))


def main(*arguments: str) -> None:
    folders = [argument for argument in arguments if argument != "--profile"]
    model = open_contents(folders[0])
    compare_tagging(folders[0], "--profile" in arguments)
    for query in ("raise|raised", "carry out", "state|states"):
        print(f"Senses of “{query}”, found on the spot: {seconds(lambda query=query: model.senses(query), 1):.2f} s")
    for folder in folders:
        opened = open_contents(folder)
        size = sum(array.nbytes for array in opened.parts["corpus"].arrays.values())
        print(f"{opened.trained.corpus['words']:,} words: {size / opened.trained.corpus['words']:.1f} bytes each")
    for word in ("the", "state", "bank"):
        times = np.array([first_page(folder, word) for folder in folders])
        print(f"First {PAGE} lines of “{word}”: {np.round(1000 * times)} ms, {times[-1] / times[0]:.1f} times")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
