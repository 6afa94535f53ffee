from itertools import combinations

import numpy as np

from polyseme.analysis.topics.landmarks import locate_senses, place_topic_names, spread_labels


def test_a_mapped_words_senses_stand_at_its_points(demo, demo_contents):
    sense_map, word = demo_contents.sense_map, demo.polysemous(1)["word"][0]
    landmarks = locate_senses(demo_contents, sense_map, word)
    assert not any(landmark.beside for landmark in landmarks)
    own = sense_map.places[sense_map.words == demo_contents.trained.vocabulary.id(word)]
    np.testing.assert_array_equal([landmark.place for landmark in landmarks], own)


def test_another_word_stands_at_its_nearest_mapped_neighbour(demo_contents):
    sense_map, word = demo_contents.sense_map, demo_contents.trained.vocabulary.words[-1]
    (landmark,) = locate_senses(demo_contents, sense_map, word)
    mapped = np.flatnonzero(np.bincount(sense_map.words)[: len(demo_contents.space.spaces.candidates)] == 1)
    nearest = mapped[
        np.argmax(demo_contents.space.spaces.global_vectors(mapped) @ demo_contents.senses(word)[0].vector)
    ]
    assert landmark.beside == demo_contents.trained.vocabulary.words[nearest]


def test_labels_do_not_pile_up(demo_contents):
    sense_map, room = demo_contents.sense_map, (0.2, 0.05)
    labels = spread_labels(sense_map, [sense_map.places[0]] * 3, 0.06)
    names = list(place_topic_names(sense_map, room, labels).values())
    assert len(names) > 5
    for one, other in combinations(labels + names, 2):
        assert (np.abs(one - other) / np.ptp(sense_map.places, axis=0) >= room).any()
