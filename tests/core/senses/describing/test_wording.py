import pytest

from polyseme.contents import open_contents
from polyseme.senses.describing.wording import wordings_of


@pytest.fixture(scope="module")
def example(example_folder):
    return open_contents(example_folder)


def described(contents, typed):
    part, query = contents.by_uses.part, contents.query(typed)
    found = part.finder(query).find()
    wordings = wordings_of(part, contents.space.spaces, query, found.groups.sense_means(), found.profiles)
    return [wording.label.split(", ") for wording in wordings], found.profiles


def test_a_borrowed_encoder_does_not_lend_its_own_worlds_label(example):
    if not example.by_uses.part.saved.has_keywords:
        pytest.skip("needs an example built by this version")
    (label,), _ = described(example, "liberal")
    assert "generous" in label
    assert not {"democratic", "party", "conservative"} & set(label)


def test_a_keyword_enters_a_label_only_if_it_is_near_in_meaning(example):
    (concern, money, *_), profiles = described(example, "interest")
    keywords = [set(example.vocabulary.spell(profile.keywords)) for profile in profiles]
    assert "deep" in keywords[0] - set(concern)
    assert "debt" in keywords[1] & set(money)
    assert "interest" not in keywords[0] | keywords[1]
    assert len(concern) == len(money) == 3
