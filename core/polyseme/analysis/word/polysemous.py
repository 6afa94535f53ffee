"""Which words have several senses?"""

import numpy as np

from polyseme.contents import Contents
from polyseme.maths.deferred import pd


def ranking_table(
    model: Contents, *, least_count: int = 0, topic: int | None = None, names: bool = True
) -> "pd.DataFrame":
    """Ranks the words by polysemy. With `topic`, only those with a sense that is used there more than elsewhere."""
    vocabulary, (words, scores) = model.vocabulary, model.ranking.ordered(names=names)
    kept = vocabulary.counts[words] >= least_count
    if topic is not None:
        kept &= np.isin(words, model.method.words_led_by(topic))
    words, scores = words[kept], scores[kept]
    table = pd.DataFrame({"word": pd.array(vocabulary.spell(words), "str"), "score": scores.astype(float)})
    table["senses"] = model.ranking.sense_counts[words].astype(int)
    table["count"] = vocabulary.counts[words].astype(int)
    if (rates := model.method.false_discovery_rates(scores)) is not None:
        table["false_discovery_rate"] = rates
    return table
