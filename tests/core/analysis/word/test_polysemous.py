from polyseme.analysis.word.polysemous import ranking_table
from polyseme.model import Model


def test_filters_keep_the_order_and_exactly_the_words_that_pass(demo_contents):
    model = demo_contents.using("topics")
    topic, common = model.senses("java")[0].topic_ids[0], ranking_table(model, least_count=50_000)
    ranking = Model(model).polysemous(10**6)
    assert common["word"].tolist() == [row.word for row in ranking.itertuples() if row.count >= 50_000]
    expected = [word for word in common["word"] if topic in [sense.topic_ids[0] for sense in model.senses(word)]]
    assert 0 < len(expected) < len(common)
    assert ranking_table(model, least_count=50_000, topic=topic)["word"].tolist() == expected
