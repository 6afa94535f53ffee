"""Which words have several senses, and which senses are those?"""

from collections.abc import Sequence

import numpy as np

from polyseme.contents import Contents
from polyseme.maths.deferred import pd
from polyseme.senses.drafts.survey import surveyed_share, surveyed_words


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


def unfinished_ranking(model: Contents) -> str:
    """Says how much of the ranking there is while a build still reads the common words, and otherwise nothing."""
    if model.by != "uses" or (part := model.senses_part).is_surveyed:
        return ""
    share = surveyed_share(part.encoder(), model.trained, with_text=True)
    ranked = len(part.saved)
    left = len(surveyed_words(model.vocabulary, share, with_text=True)) - ranked
    if not ranked:
        return f"The {left:,} common words are still to be read, and none is ranked yet"
    return f"Only the {ranked:,} commonest words are ranked, and {left:,} are still to be read"


def senses_table(model: Contents, words: Sequence[str], *, read: bool = True) -> "pd.DataFrame":
    return pd.DataFrame(
        {
            "word": sense.word,
            "sense": number,
            "label": sense.label,
            "share": sense.share,
            "count": sense.count,
            "support": sense.support,
            "false_discovery_rate": np.nan if sense.false_discovery_rate is None else sense.false_discovery_rate,
            "neighbours": sense.neighbours,
            "topics": " | ".join(sense.topics),
            "kind": sense.kind,
            "weak": sense.weak,
            "collocations": " | ".join(collocation.phrase for collocation in sense.phrases),
            "id": sense.id,
            "definition": sense.definition,
            "annotated": sense.annotated,
            "gloss": sense.gloss or "",
        }
        for word in words
        for number, sense in enumerate(model.senses(word, read=read), start=1)
    )
