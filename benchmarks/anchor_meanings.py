"""How often each strategy's anchors change sense with the topic on the demo, and how often chance passes that test.

    python benchmarks/anchor_meanings.py SHARD

For chance, each split word's uses in a shard of the demo's corpus are dealt to its senses at random.

A measure of how far the mix of senses moves, their total variation distance, was tried and dropped. A sense's topics
come from at most 40 uses, so chance alone gave the shared words 16% against their real 23%.
"""

import sys
from pathlib import Path

import numpy as np

from polyseme.alignment.strategies import all_strategies
from polyseme.analysis.anchors.meanings import LEVEL, USES_FOR_TOPICS, independence_p, meanings_table
from polyseme.analysis.anchors.strategy_comparison import Bench
from polyseme.contents import Contents, open_contents
from polyseme_pipelines.reading import ReadOptions, ReadReport, read_documents

ANCHORS, REACH = 200, 20


def chance_ps(model: Contents, shard: Path) -> np.ndarray:
    """For the shared words that have several senses, and enough uses in the shard."""
    documents = read_documents([shard], ReadOptions(), ReadReport())
    text = np.concatenate([model.vocabulary.ids(model.tokeniser.words(one.text)) for one in documents])
    random, found = np.random.default_rng(0), []
    for word in model.trained.shared_words.tolist():
        draft, places = model.senses_part.saved.get(word), np.flatnonzero(text[REACH:-REACH] == word) + REACH
        sizes = np.array([min(profile.uses, USES_FOR_TOPICS) for profile in draft.profiles] if draft else [])
        if len(sizes) > 1 and len(places) >= sizes.sum():
            drawn = random.choice(places, sizes.sum(), replace=False)
            topics = model.trained.topic_model.quick_posteriors(text[drawn[:, None] + np.arange(-REACH, REACH + 1)])
            found.append(independence_p(np.add.reduceat(topics, sizes.cumsum() - sizes)))
    return np.array(found)


if __name__ == "__main__":
    model = open_contents()
    bench, names = Bench(model, True), [one.name for one in all_strategies() if not one.takes_words]
    trials = [bench.trial(model.space.anchoring.varied(name, ANCHORS, True, 0, ())) for name in names]
    table = meanings_table(model, trials).assign(Found=[*(trial.quality.accuracy for trial in trials), np.nan])
    print((100 * table.set_index("Anchors")).round(1).to_string())
    chance = chance_ps(model, Path(sys.argv[1]))
    print(f"Dealt at random, {(chance < LEVEL).sum()} of {len(chance):,} words with several senses pass the test.")
