import json

import pytest

LONG = "The bank raised its rate again this spring, and the savers of the town were very glad of it."
SHORT = "We sat on the river bank."


@pytest.fixture
def lines(write):
    return lambda *records: write("a.jsonl", "\n".join(map(json.dumps, records)))


@pytest.mark.parametrize(
    "record",
    [
        {"Abstract": SHORT, "Cited References": LONG * 9, "Authors with affiliations": LONG, "Funding Text 1": LONG},
        {"title": LONG, "sections": [{"paragraphs": [{"text": SHORT}]}]},
        {"text": SHORT, "user": {"description": LONG * 9}},
        {"body": SHORT, "tags": [{"name": "a b"}]},
    ],
)
def test_a_clear_choice(lines, texts, record):
    assert texts(lines(record, record)) == [SHORT] * 2


@pytest.mark.parametrize(
    "record",
    [
        {"abstract": SHORT, "notes": LONG * 9},
        {"body": SHORT, "comments": [{"body": LONG * 9}]},
        {"title": LONG, "author": "Ann Lee"},
        {"text": LONG[:30], "article": LONG},
    ],
)
def test_a_doubtful_choice_is_the_users(lines, refusal, record):
    assert "--text-column" in refusal(lines(record, record))


def test_a_text_that_is_sometimes_cut_short(lines, texts, refusal):
    cut = {"text": LONG[:70] + "… https://example.org/1", "extended_tweet": {"full_text": LONG}}
    path = lines(*[{"text": SHORT}] * 50, cut)
    assert '--text-column "extended_tweet.full_text|text"' in refusal(path)
    assert texts(path, text_column="extended_tweet.full_text|text") == [SHORT] * 50 + [LONG]


def test_a_list_of_records_is_answered_with_its_fields(lines, texts, refusal):
    path = lines(*[{"turns": [{"ask": SHORT, "reply": LONG}]}] * 2)
    assert "'turns[].ask', 'turns[].reply'" in refusal(path, text_column="turns")
    assert texts(path, text_column="turns[].ask") == texts(path, text_column="turns.ask") == [SHORT] * 2


def test_nested_records_taken_apart_keep_their_lines_fields(lines, read, refusal, report):
    chat = {"about": LONG * 9, "turns": [{"role": "user", "said": SHORT}, {"role": "bot", "said": LONG}]}
    documents = read(lines(chat, {"about": "nothing"}, chat), sheet="turns", group_by="role")
    assert [(document.group, document.text) for document in documents] == [("user", SHORT), ("bot", LONG)] * 2
    assert documents[0].metadata["about"] == LONG * 9
    assert report.skipped == {"record with no list 'turns'": 1}
    assert "among 'turns'" in refusal(lines(chat, chat), sheet="data")
