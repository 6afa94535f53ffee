import numpy as np
import pytest

from polyseme.analysis.overview import topic_accuracies, topics_table


def test_each_topic_has_a_row_and_is_well_aligned(built_contents):
    table, trained = topics_table(built_contents, 5), built_contents.trained
    assert table["topic"].tolist() == [", ".join(words[:3]) for words in table["words"]]
    assert table["share"].sum() == pytest.approx(1)
    assert table["topic_vectors"].tolist() == [len(trained.pairs_in(topic)) for topic in range(4)]
    assert np.isfinite(topic_accuracies(built_contents)).tolist() == [True] * 4
