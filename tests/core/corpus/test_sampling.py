import numpy as np

from polyseme.corpus.stream import sampled_rows


def test_samples_are_nested_spread_over_the_text_and_share_their_sentences(built_contents):
    corpus, sentences, drawn = built_contents.corpus, [], 0
    for word in built_contents.vocabulary.words[:200]:
        uses = corpus.find(built_contents.query(word))
        few, more = (sampled_rows(corpus, uses, most) for most in (40, 80))
        assert len(few) == 40 and set(few) < set(more)
        assert np.bincount(4 * few // uses.size, minlength=4).min() > 0
        sentences += corpus.sentences_of(uses.places[few]).tolist()
        drawn += len(few)
    assert drawn / len(set(sentences)) > 4


def test_a_share_of_the_sentences_gives_that_share_of_the_uses(built_contents):
    corpus = built_contents.corpus
    uses = corpus.find(built_contents.query("common*"))
    assert abs(len(sampled_rows(corpus, uses, 10**6, share=0.2)) / uses.size - 0.2) < 0.01
