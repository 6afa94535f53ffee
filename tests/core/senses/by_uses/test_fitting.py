from types import SimpleNamespace

from polyseme.senses.by_uses.fitting import MOST_TEACHING, sampled_lessons


def lessons(codes, given, asked):
    return [(code, SimpleNamespace(given=given, asked=asked)) for code in codes]


def test_a_bulk_move_crowds_out_no_careful_answer_and_one_more_hardly_changes_the_sample():
    careful, bulk = lessons(range(30), "a", "teach"), lessons(range(100, 5100), "b", "corrected")
    before, after = (dict(sampled_lessons(careful + bulk + more)) for more in ([], lessons([50], "b", "teach")))
    assert len(before) == len(after) == MOST_TEACHING and list(before) == sorted(before)
    assert set(range(30)) < set(before) and set(after) - set(before) == {50}
