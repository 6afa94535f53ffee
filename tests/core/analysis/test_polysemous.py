import numpy as np
import pytest

from polyseme.analysis.polysemous import most_polysemous, polysemous_words


@pytest.mark.parametrize("names", [True, False])
def test_unfiltered_it_is_the_models_ranking(demo, names):
    words = polysemous_words(demo, names=names)[:200]
    assert demo.trained.vocabulary.spell(words) == demo.polysemous(200, names=names)["word"].tolist()


def test_filters_keep_the_order_and_exactly_the_words_that_pass(demo):
    trained, topic = demo.trained, demo.senses("java")[0].topic_ids[0]

    def leading_topics(word):
        pairs = trained.pairs_of(word)
        labels = demo.derived.ranking.labels[pairs]
        return {trained.pair_topics[pairs][np.argmax(trained.pair_shares[pairs] * (labels == n))] for n in set(labels)}

    common = [word for word in polysemous_words(demo) if trained.vocabulary.counts[word] >= 1000]
    expected = [word for word in common if topic in leading_topics(word)]
    assert 0 < len(expected) < len(common)
    assert polysemous_words(demo, least_count=1000, topic=topic).tolist() == expected


def test_a_sentences_most_polysemous_word(demo):
    assert most_polysemous(demo, ["october", "zzzzqq", "java"]) == "java"
    assert most_polysemous(demo, ["october", "zzzzqq"]) is None
    assert most_polysemous(demo, []) is None
