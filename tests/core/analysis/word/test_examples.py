import numpy as np

import altered
import generated
from polyseme.analysis.word.examples import file_examples

WORD = generated.TWO_SENSES


def test_sentences_and_documents_are_filed_under_their_subject(built_contents):
    filed = file_examples(built_contents, WORD)
    assert len(filed) == 2
    for sense, occurrences in zip(built_contents.senses(WORD), filed, strict=True):
        subject = "fish" if sense.neighbours[0].startswith("fish") else "music"
        assert occurrences.examples and occurrences.documents
        assert all(subject in example.sentence for example in occurrences.examples)
        assert all(subject in document.title for document in occurrences.documents)


def test_examples_are_whole_sentences_of_the_senses_own_lines_from_different_documents(built_model, built_contents):
    uses, texts = built_model.uses(WORD), {document["title"]: document["text"] for document in generated.documents()}
    for number, occurrences in enumerate(file_examples(built_contents, WORD), 1):
        titles = [example.document.title for example in occurrences.examples]
        assert 1 < len(titles) == len(set(titles))
        for sentence, document, (start, _) in occurrences.examples:
            assert sentence.removesuffix(".") in texts[document.title].removesuffix(".").split(". ")
            own = (uses["title"] == document.title) & (uses["start"] == texts[document.title].index(sentence) + start)
            assert uses["sense"][own].tolist() == [number]


def test_merged_senses_have_one_list_of_examples(built_contents):
    (merged,) = file_examples(altered.edited(built_contents, altered.senses_merged(built_contents, WORD)), WORD)
    assert merged.examples


def test_a_word_with_no_topic_vector_has_no_occurrences_by_topics(demo_contents):
    word = demo_contents.trained.vocabulary.words[np.flatnonzero(np.diff(demo_contents.trained.pair_offsets) == 0)[0]]
    assert file_examples(demo_contents.using("topics"), word) == [([], [])]
