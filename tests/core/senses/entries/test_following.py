"""Whatever happens to the corpus, an annotation is on its own line or unplaced, and never on another."""

import itertools
import random
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import generated
from in_process import InProcess
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.model import Model, contents_of
from polyseme.senses.entries.store import Store
from polyseme_pipelines.build.frames import FrameSource
from polyseme_pipelines.build.tasks import PartFolder
from polyseme_pipelines.build.text_stages import TextStages
from polyseme_pipelines.reading import ReadOptions

WORD = generated.TWO_SENSES


class Shelf:
    """Documents by title, each a list of sentences of (word, serial number), with boilerplate and reprints."""

    def __init__(self, seed):
        self.random, self._serials = random.Random(seed), itertools.count()
        texts = (one["text"].lower().split(". ") for one in generated.documents(8, seed))
        self._sentences = [sentence.strip(".").split() for text in texts for sentence in text]
        self._formulas = [
            [*words[:place], WORD, *words[place:]] for words, place in zip(self._sentences, (0, 5, 12), strict=False)
        ]
        self.documents, self.copied_at, self.time = {}, {}, 0
        for _ in range(14):
            self.add()

    def _sentence(self):
        words = list(self.random.choice(self._formulas if self.random.random() < 0.25 else self._sentences))
        if WORD not in words and self.random.random() < 0.5:
            words.insert(self.random.choice([0, len(words), self.random.randrange(len(words))]), WORD)
        return [(word, next(self._serials)) for word in words]

    def add(self):
        title = f"title {next(self._serials)}"
        if self.documents and self.random.random() < 0.3:
            self.documents[title] = [list(sentence) for sentence in self.documents[self._title()]]
            self.copied_at[title] = self.time
        else:
            self.documents[title] = [self._sentence() for _ in range(self.random.choice([1, 3, 8, 15]))]
        self.documents = {title: self.documents[title]} | self.documents

    def drop(self):
        if len(self.documents) > 8:
            del self.documents[self._title()]

    def reorder(self):
        self.documents = dict(self.random.sample(list(self.documents.items()), len(self.documents)))

    def edit_a_word(self):
        sentence = self.random.choice(self.documents[self._title()])
        place = self.random.randrange(len(sentence))
        sentence[place : place + self.random.randrange(2)] = [(self.random.choice(["", "lawaa"]), next(self._serials))]

    def edit_a_sentence(self):
        sentences = self.documents[self._title()]
        place = self.random.randrange(len(sentences))
        sentences[place : place + (len(sentences) > 1) * self.random.randrange(2)] = [
            self._sentence()
        ] * self.random.randrange(2)

    def _title(self):
        return self.random.choice(list(self.documents))

    def written(self):
        """The table, and for the document and start of each word, its title and serial number."""
        rows, words = [], {}
        for number, (title, sentences) in enumerate(self.documents.items()):
            text = ""
            for sentence in sentences:
                for word, serial in sentence:
                    words[number, len(text)] = title, serial
                    text += f"{word} "
                text += ". "
            rows.append({"title": title, "text": text})
        return pd.DataFrame(rows), words


def rebuilt(model, table, store, version, encoder):
    """The built model's other parts around this corpus, which spares a training. Another centre is another encoder."""
    with tempfile.TemporaryDirectory() as work:
        stages = TextStages(
            FrameSource.of(table, ReadOptions()), model.tokeniser, runner := InProcess().runner(Path(work))
        )
        stages.count(False, {})
        corpus = replace(PartFolder.of_stage(runner.run("", [stages.keeping()])[0]).open(), id=f"corpus{version}")
    senses = model.parts["senses"]
    senses = replace(
        senses, arrays=senses.arrays | {"reader_centre": senses.arrays["reader_centre"] * (1 - encoder / 50)}
    )
    return Model(
        Contents.of_parts(model.folder, model.trained, model.parts | {"corpus": corpus, "senses": senses}).with_store(
            store
        )
    )


@pytest.mark.parametrize("seed", range(4))
def test_annotations_follow_their_lines_or_are_reported(built_contents, seed):
    shelf, store, given = Shelf(seed), Store(None), {}
    choice, placed, lost, encoders = shelf.random.choice, 0, 0, set()
    for shelf.time in range(1, 9):
        table, words = shelf.written()
        model = rebuilt(built_contents, table, store, shelf.time, shelf.random.randrange(2))
        encoders.add(contents_of(model).senses_part.encoder_id)

        # Each answer has an annotator of its own, by which it is known again.
        record = model.annotations(WORD)
        assert bool(model.entries()["unplaced"].sum()) == (record["status"] == "unplaced").any()
        for row in record.itertuples():
            title, serial, time = given[row.annotator]
            if row.status == "unplaced":
                lost += 1
                continue
            found_title, found_serial = words[row.document, row.start]
            # A reprint made since is as much the line as the original, if that is gone or has changed.
            assert found_serial == serial and (found_title == title or shelf.copied_at.get(found_title, 0) >= time)
            placed += 1

        uses = model.uses(WORD)
        for _, row in uses.sample(6, random_state=shelf.random.randrange(1000)).iterrows():
            given[name := f"annotator {len(given)}"] = *words[row["document"], row["start"]], shelf.time
            model.annotate(WORD, pd.DataFrame([row]).assign(annotation=choice(model.senses(WORD)).id), name)
        with suppress(PolysemeError):
            choice(
                [
                    lambda model: model.rename(WORD, 1, f"name {shelf.time}"),
                    lambda model: model.merge(WORD, [1, 2]),
                    lambda model: model.split(WORD, 1),
                    lambda model: model.add_sense(WORD, f"added {shelf.time}"),
                    lambda model: model.undo(WORD, choice(model.history(WORD)["step"].tolist()), later=True),
                    lambda model: model.redo(WORD),
                ]
            )(model)
        lines = model.uses(WORD).dropna(subset="annotation")
        assert (lines["label"] == lines["annotation"]).all()
        for _ in range(6):
            choice(
                [shelf.add, shelf.drop, shelf.reorder, shelf.edit_a_word, shelf.edit_a_word, shelf.edit_a_sentence]
            )()
    assert placed > 2 * lost > 0 and len(encoders) == 2


def test_a_deleted_line_does_not_pass_to_its_neighbour_in_a_formulaic_text(built_contents):
    opening = " ".join(f"commona{letter}" for letter in "abcdefghij") + " lawaa lawab lawac."
    sentences = [f"Fishab {WORD} fishac fishad star{x}{y} starb{y} starc{x}." for x, y in ("ab", "cd", "ef")]
    store = Store(None)
    model = rebuilt(built_contents, pd.DataFrame({"text": [" ".join([opening, *sentences, opening])]}), store, 1, 0)
    model.move(WORD, model.uses(WORD).head(1), name="mine")
    model = rebuilt(built_contents, pd.DataFrame({"text": [" ".join([opening, *sentences[1:], opening])]}), store, 2, 0)
    assert model.annotations(WORD)["status"].tolist() == ["unplaced"] and model.uses(WORD)["annotation"].count() == 0
