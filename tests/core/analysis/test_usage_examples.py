import numpy as np

import altered
import generated
from polyseme.analysis.usage_examples import file_examples

WORD = generated.TWO_SENSES


def test_sentences_and_documents_are_filed_under_their_subject(built_model):
    filed = file_examples(built_model, WORD)
    assert len(filed) == 2
    for sense, occurrences in zip(built_model.senses(WORD), filed, strict=True):
        subject = "fish" if sense.neighbours[0].startswith("fish") else "music"
        assert occurrences.examples and occurrences.documents
        assert all(subject in example.sentence for example in occurrences.examples)
        assert all(subject in document.title for document in occurrences.documents)


def test_the_clearest_sentence_comes_first(built_model):
    for number, occurrences in enumerate(file_examples(built_model, WORD)):
        sentences = [example.sentence for example in occurrences.examples]
        assert (np.diff(built_model.disambiguate_many(WORD, sentences)[:, number]) <= 1e-9).all()


def test_a_sentence_follows_its_words_rather_than_the_topic_it_was_kept_for(built_model, monkeypatch):
    expected, trained = file_examples(built_model, WORD), built_model.trained
    pairs, kept = trained.pairs_of(trained.vocabulary.id(WORD)).tolist(), trained.examples_of_pair
    monkeypatch.setattr(trained, "examples_of_pair", lambda pair: kept(pairs[pairs.index(pair) - 1]))
    assert [set(own.examples) for own in file_examples(built_model, WORD)] == [set(own.examples) for own in expected]


def test_merged_senses_keep_every_sentence(built_model):
    (merged,) = file_examples(altered.edited(built_model, altered.senses_merged(built_model, WORD)), WORD)
    assert set(merged.examples) == {example for own in file_examples(built_model, WORD) for example in own.examples}


def test_a_word_with_no_topic_vector_has_no_occurrences(demo):
    word = demo.trained.vocabulary.words[np.flatnonzero(np.diff(demo.trained.pair_offsets) == 0)[0]]
    assert file_examples(demo, word) == [([], [])]
