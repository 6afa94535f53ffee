"""Some words' senses as one table."""

from collections.abc import Sequence

import numpy as np

from polyseme.contents import Contents
from polyseme.maths.deferred import pd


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
