"""Corpora of every shape, from text to a model that answers."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pytest

import generated
import polyseme
from polyseme.alignment.anchoring import PAPER_ANCHORING
from polyseme.analysis.word.examples import file_examples
from polyseme.contents import open_contents
from polyseme.model import Model, contents_of
from polyseme.senses.drafts import survey
from polyseme.settings import PAPER_TRAINING
from polyseme.storage.arrays import ArrayFolder, compact, pack_lines
from polyseme_pipelines.build import text_stages
from polyseme_pipelines.build.corpus_part import choose_vocabulary, count_words
from polyseme_pipelines.build.tasks import Output, Task, read_info
from polyseme_pipelines.build.tokenising import tokenise_part


def counts_of(model):
    return dict(zip(model.trained.vocabulary.words, model.trained.vocabulary.counts.tolist(), strict=True))


def naive_counts(documents):
    return Counter(re.findall(r"\w+", " ".join(document["text"] for document in documents).lower()))


def examples_of(model, word):
    return [example for sense in file_examples(model, word) for example in sense.examples]


@pytest.mark.parametrize("by", ["uses", "topics"])
def test_a_planted_word_of_two_senses_goes_from_text_to_senses(built_contents, by):
    model = Model(built_contents.using(by))
    fish, music = (model.disambiguate("bass", generated.sentence_about(one)) for one in ("fish", "music"))
    assert len(fish) == 2
    senses = model.senses("bass")
    assert senses[fish.argmax()].neighbours[0].startswith("fish")
    assert senses[music.argmax()].neighbours[0].startswith("music")
    assert len(model.senses(generated.ONE_SENSE)) == 1


def test_counts_and_examples_are_the_corpus_own(build):
    build("--min-count", 1)
    model, documents = open_contents(build.out), list(generated.documents(48))
    assert counts_of(model) == naive_counts(documents)
    texts = {(document["title"], document["url"]): document["text"] for document in documents}
    assert len(examples := examples_of(model, "bass")) >= 3
    assert all("bass" in sentence.lower() and sentence in texts[document] for sentence, document, _ in examples)


@pytest.mark.parametrize("word", ["forêt", "ёлка", "किताब", "音乐", "です"])
def test_a_word_of_any_script_is_found_composed_or_not(build, write_documents, word):
    documents = list(generated.documents(24))
    expected = naive_counts(documents)["bass"]
    for number, document in enumerate(documents):
        document["text"] = re.sub("[Bb]ass", unicodedata.normalize(("NFC", "NFD")[number % 2], word), document["text"])
    build(corpus=write_documents(documents))
    model = open_contents(build.out)
    assert counts_of(model)[word] == expected
    assert model.senses(unicodedata.normalize("NFD", word.upper()))[0].word == word
    assert word in unicodedata.normalize("NFC", examples_of(model, word)[0].sentence)


@pytest.mark.parametrize("trainer", ["polyseme", "gensim"])
def test_one_long_line_with_no_punctuation(build, tmp_path, trainer):
    pytest.importorskip(trainer)
    documents = sorted(generated.documents(48), key=lambda document: document["subject"])
    (tmp_path / "long.txt").write_text(" ".join(document["text"] for document in documents).lower().replace(".", ""))
    said = build("--topics", 4, "--min-count", 1, "--trainer", trainer, corpus=tmp_path / "long.txt")
    model = open_contents(build.out)
    assert "Cut into parts" in said
    assert counts_of(model) == naive_counts(documents)
    assert {re.match("|".join(generated.SUBJECTS), name)[0] for name in model.topic_names} == set(generated.SUBJECTS)


def test_already_tokenised_text(build, tmp_path):
    text = "\n".join(document["text"] for document in generated.documents(24))
    (tmp_path / "tagged.txt").write_text(text.replace(".", " .").replace("bass", "bass|NOUN"))
    build("--tokeniser", "whitespace", corpus=tmp_path / "tagged.txt")
    model = polyseme.load(build.out)
    assert "Bass|noun" in model
    assert "bass" not in model
    assert contents_of(model).context("bass|NOUN", "fishab bass|NOUN .").words == ["fishab", "bass|noun"]


@pytest.mark.parametrize("options", [(), ("--group-by", "subject"), ("--lda", "gensim", "--control")])
def test_whole_parts_with_no_word_or_no_known_word(build, write_documents, options):
    if "gensim" in options:
        pytest.importorskip("gensim")
    wordless = [{"text": "*** --- " * 20_000, "subject": "art"}] * 2
    unknown = [{"text": f"hapax{number} " + "- " * 70_000, "subject": "fish"} for number in range(2)]
    documents = list(generated.documents(24))
    said = build(*options, corpus=write_documents(wordless + documents[:12] + unknown + documents[12:] + wordless))
    model = polyseme.load(build.out)
    assert "4 of the documents hold no word" in said
    assert "art" not in contents_of(model).topic_names
    assert {title.split(",")[0] for title in model.uses("bass")["title"]} == {"On fish", "On music"}


def test_groups_take_the_place_of_topics_and_tiny_ones_are_reported(build, write_documents):
    tiny = [{"text": "Commonaa commonab. " * 9, "subject": "a tiny one"}, {"text": "Hapax.", "subject": "zero"}]
    said = build("--group-by", "subject", corpus=write_documents([*generated.documents(48), *tiny]))
    model = polyseme.load(build.out)
    assert contents_of(model).topic_names == ["a tiny one", "fish", "law", "music", "star", "zero"]
    assert "Too small for a space of its own: a tiny one (18 words)." in said
    assert "Too small for a space of its own: zero (0 words)." in said
    assert {topic for sense in model.senses("bass", by="topics") for topic in sense.topics} == {"fish", "music"}
    assert model.disambiguate("commonaa", "Commonaa commonab.").sum() == pytest.approx(1)


def test_far_more_topics_than_the_corpus_has(build):
    said = build("--topics", 25, "--control")
    model = open_contents(build.out)
    assert said.count("Too small for a space") == 25 - len(model.trained.topics) > 0
    assert sum(sense.share for sense in model.senses("bass")) == pytest.approx(1)


def test_the_paper_preset_yields_only_to_given_options(build):
    pytest.importorskip("gensim")
    build("--preset", "paper", "--topics", 3)
    model = open_contents(build.out)
    expected = PAPER_TRAINING | {"topics": 3, "dim": 8, "epochs": 1}
    assert {name: getattr(model.trained.settings, name) for name in expected} == expected
    assert model.space.anchoring == PAPER_ANCHORING


def test_planted_pairs_are_trained_as_one_word_and_scored(build, corpus_file, monkeypatch):
    monkeypatch.setattr(survey, "LEAST_USES", 2000)
    build(*generated.BUILD_OPTIONS, "--plant", corpus=corpus_file)
    model = open_contents(build.out)
    planted, counts, naive = model.parts["planted"].info, counts_of(model), naive_counts(generated.documents())
    for name in planted["words"]:
        first, second = name.split("_")
        assert counts[name] == naive[first] + naive[second]
        assert first not in model.vocabulary
    assert sum(row["pairs"] for row in planted["rows"]) == len(planted["words"])
    assert sum(row["split"] for row in planted["rows"] if row["unrelated"]) > 0
    assert len(build.printed.splitlines()) == 1 + len(planted["rows"])


def test_counts_past_two_to_the_31(tmp_path):
    parts = [tmp_path / name for name in "abc"]
    for part in parts:
        counts = np.array([3, 2**31 - 1])
        Task(part, lambda output, counts=counts: output.save(words=pack_lines(["rare", "the"]), counts=counts)).run()
    Task(tmp_path / "lexicon", count_words, (parts, None, {})).run()
    Task(tmp_path / "vocabulary", choose_vocabulary, (tmp_path / "lexicon", 1)).run()
    assert ArrayFolder(tmp_path / "vocabulary")["counts"].tolist() == [3 * (2**31 - 1), 9]
    for largest in (127, 128, 2**15, 2**31 - 1, 2**31, 2**40):
        assert compact(np.array([-1, largest])).tolist() == [-1, largest]


def test_sentences_and_documents_numbered_past_two_to_the_32(build, assert_same_arrays, monkeypatch):
    def tokenise_as_if_huge(output, part, tokeniser):
        tokenise_part(output, part, tokeniser)
        info = read_info(output.folder)
        Output.save_info(output, info | {unit: info[unit] + 2**31 for unit in ("sentences", "documents")})

    plain = build.shared()
    monkeypatch.setattr(text_stages, "tokenise_part", tokenise_as_if_huge)
    build()
    assert open_contents(build.out).trained.corpus["sentences"] > 2**32
    assert_same_arrays(build.out, plain)


def test_a_saved_model_answers_as_the_one_that_was_built(build):
    from polyseme_pipelines.build import run as running

    request = running.Request.of([build.corpus], build.out, {"topics": 4, "dim": 8, "epochs": 3, "map": False})
    built, saved, sentence = Model(running.build(request)), polyseme.load(build.out), generated.sentence_about("fish")
    assert built.polysemous().equals(saved.polysemous())
    for word in ("bass", "fishab", "commonaa"):
        answers = [
            (
                [(sense.share, sense.topics, sense.neighbours) for sense in model.senses(word)],
                model.disambiguate(word, sentence).tolist(),
                model.vector(word, sentence).tolist(),
            )
            for model in (built, saved)
        ]
        assert answers[0] == answers[1]


def test_a_corpus_too_small_for_topic_spaces_has_senses_by_uses_alone(run, executor, tmp_path):
    corpus = generated.write_corpus(tmp_path / "tiny.jsonl", 4)
    status, _, said = run("build", corpus, "--out", tmp_path / "model", "--no-map", "--control", "--epochs", 1)
    model = polyseme.load(tmp_path / "model")
    assert (status, contents_of(model).kinds) == (0, ["uses"])
    assert "too small for topic spaces" in said
    assert len(model.uses(word := contents_of(model).vocabulary.words[0])) == model.senses(word)[0].count > 0
    assert model.senses(word, by="topics")[0].share == 1
    assert model.similarity(word, word, f"fishab {word}", f"fishab {word}") == pytest.approx(1)
    assert model.polysemous().empty
    assert run("refresh", model.folder)[0] == 0


def test_a_model_can_leave_its_text_out(build, few_drafts):
    few_drafts(100)
    assert "--no-text keeps no sentence" in build.refused("--examples", 0)
    said = build("--no-text", "--title-column", "title")
    model = open_contents(build.out)
    assert "none of the corpus's sentences" in said
    assert not list(build.out.glob("corpus*"))
    assert examples_of(model, word := model.vocabulary.words[0]) == []
    assert file_examples(model, word)[0].documents[0].title.startswith("On ")
