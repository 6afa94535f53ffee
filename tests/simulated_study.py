"""A simulated annotator does things at random to a word whose senses are known, and each interval is judged."""

import numpy as np
import pandas as pd
import pytest

import altered
import dated
import polyseme
from generated import TWO_SENSES as WORD
from in_process import take_over_builds
from polyseme.analysis.annotation.asking import lines_to_annotate
from polyseme.model import Model, contents_of

PERIODS = {"by": "year", "bins": [1933, 1966]}
REPRINTS = 15


def build_earlier(folder):
    """The dated corpus before its later documents were added, with one about music reprinted many times."""
    pytest.importorskip("numba")
    table = dated.table().query("subject in ('fish', 'music')").iloc[:70]
    table = pd.concat([table, *[table.iloc[[1]]] * REPRINTS], ignore_index=True)
    options = {"dim": 24, "epochs": 5, "sample": 0, "topic_sample": 0, "map": False, "workers": 1}
    with pytest.MonkeyPatch.context() as patch:
        take_over_builds(patch)
        polyseme.build(table, folder, group_by="subject", **options)


class Study:
    """Senses follow the subjects, but for some lines that no tagger can learn: more in some periods and documents."""

    def __init__(self, earlier, later, seed, noise=None):
        self.model, self._later, self.random = Model(altered.in_memory(earlier)), later, np.random.default_rng(seed)
        self.names, self.merged = ["fish", "music", "other"], {}
        self._noise = self.random.choice([0.02, 0.1, 0.25, 0.5], 3) if noise is None else np.array(noise)
        self._chances = self.random.random((2, 1000, 97))
        self.model.define(WORD, self.names)
        self.teach()

    def truth(self, lines):
        number, period = lines["title"].str.split().str[-1].astype(int).to_numpy(), self._periods(lines).clip(max=2)
        odd, which = self._chances[:, number, lines["start"] % 97]
        odd = odd < self._noise[period] * 2 * self._chances[0, number, 0]
        usual = (lines["subject"] == "music").to_numpy(int)
        senses = np.array(self.names)[np.where(odd, np.where(which < 0.6, 2, 1 - usual), usual)]
        return pd.Series(senses, lines.index).replace(self.merged)

    def _periods(self, lines):
        return np.where(lines["year"].isna(), 3, np.digitize(lines["year"].fillna(0), PERIODS["bins"]))

    def answer(self, lines, annotator="AB", **columns):
        if len(lines):
            self.model.annotate(WORD, lines.assign(annotation=self.truth(lines), **columns), annotator)

    def draw(self, count=None, **groups):
        return self.model.to_annotate(WORD, count or int(self.random.choice([15, 30, 60])), check=True, **groups)

    def are_wrong(self, lines):
        tags = lines[["document", "start"]].merge(self.model.uses(WORD)[["document", "start", "label"]], how="left")
        return tags["label"].fillna("").to_numpy() != self.truth(lines).to_numpy()

    def teach(self):
        self.answer(self.model.to_annotate(WORD, 10))

    def check(self):
        self.answer(self.draw())

    def check_by_period(self):
        self.answer(self.draw(**PERIODS))

    def check_one_period(self):
        self.answer(self.draw(20, **PERIODS, where={"year": self.random.choice(["..1932", "1966.."])}))

    def check_as_advised(self):
        needed = self.model.shares(WORD, **PERIODS).query("sense == 1")["to_check"].sum()
        self.answer(self.draw(max(needed, 1), **PERIODS))

    def skip_hard_checks(self):
        lines = self.draw(**PERIODS)
        self.answer(lines[~self.are_wrong(lines) | (self.random.random(len(lines)) < 0.2)])

    def stop_early(self):
        self.answer(self.draw(60, **PERIODS).head(20))

    def lose_a_sheet(self):
        sheets = [lines_to_annotate(contents_of(self.model), WORD, 30, check=True, sheet=True) for _ in range(2)]
        self.answer(sheets[1], "CD")

    def confirm_right_lines(self):
        lines = self.model.uses(WORD).query("annotation.isna()")
        self.answer(lines[~self.are_wrong(lines) & (self.random.random(len(lines)) < 0.75)], asked="corrected")

    def correct_wrong_lines(self):
        lines = self.model.uses(WORD).query("annotation.isna()")
        self.answer(lines[self.are_wrong(lines) & (self.random.random(len(lines)) < 0.5)], asked="corrected")

    def merge_check_and_undo(self):
        first, second = self.random.permutation(self.names)[:2].tolist()
        self.model.merge(WORD, [first, second])
        merge, self.merged = contents_of(self.model).word(WORD).entry.steps[-1].id, {second: first}
        lines = self.draw(30)
        for _, own in lines.groupby(self.truth(lines)):
            self.answer(own)
        contents = contents_of(self.model)
        contents.editor().undo(contents.query(WORD), [merge], later=True)
        self.merged = {}

    def undo_answers(self):
        contents = contents_of(self.model)
        if steps := [step.id for step in contents.word(WORD).entry.steps if step.action == "annotate"]:
            contents.editor().undo(contents.query(WORD), [self.random.choice(steps)])

    def replace_a_sense(self):
        self.names[2] += "s"
        self.model.define(WORD, self.names)
        self.answer(self.draw(40))

    def second_opinion(self):
        self.answer(self.model.to_annotate(WORD, 20, again_for="EF"), "EF")

    def rebuild(self):
        self.model = Model(self._later.with_store(contents_of(self.model).store))

    def intervals(self):
        """A row for each that is shown: its `figure`, its `width`, and whether it `held` the truth."""
        lines, opened = self.model.uses(WORD), contents_of(self.model).word(WORD)
        labels = {heading.id: heading.label for heading in opened.headings}
        guesses = opened._guessed(opened._probabilities(opened.lines.read(opened.lines.codes)))
        lines = lines.assign(
            truth=self.truth(lines),
            period=self._periods(lines),
            weight=1 / lines.groupby(["title", "start"])["start"].transform("size"),
            tag=[labels.get(sense) for sense in guesses],
        )
        rows = []

        def judge(figure, low, high, hits, among):
            if np.isfinite(low) and among.any():
                truth = np.average(hits[among], weights=lines["weight"][among])
                rows.append((figure, high - low, low - 1e-9 <= truth <= high + 1e-9))

        by_hand = [code for code, one in opened.located.verdicts.items() if not one.check]
        tagged, right = ~np.isin(opened.lines.codes, by_hand), lines["tag"] == lines["truth"]
        *senses, overall = self.model.accuracy(WORD).itertuples()
        judge("accuracy", overall.low, overall.high, right, tagged)
        for row in senses:
            judge("precision", row.low, row.high, right, tagged & (lines["tag"] == row.label))
            judge("recall", row.recall_low, row.recall_high, right, tagged & (lines["truth"] == row.label))
        shares = self.model.shares(WORD, **PERIODS)
        for period, row in zip(shares["group"].cat.codes, shares.itertuples(), strict=True):
            judge("share", row.low, row.high, lines["truth"] == row.label, lines["period"] == period)
            if np.isfinite(row.per_million_low) and row.words:
                rate = 1e6 * ((lines["truth"] == row.label) & (lines["period"] == period)).sum() / row.words
                held = row.per_million_low - 1e-6 <= rate <= row.per_million_high + 1e-6
                rows.append(("rate", np.nan, held))
        return pd.DataFrame(rows, columns=["figure", "width", "held"])


CHECKS = [Study.check, Study.check_by_period, Study.check_one_period, Study.skip_hard_checks, Study.stop_early]
ACTIONS = [
    *CHECKS,
    *(Study.teach, Study.lose_a_sheet, Study.confirm_right_lines, Study.correct_wrong_lines, Study.rebuild),
    *(Study.merge_check_and_undo, Study.undo_answers, Study.replace_a_sense, Study.second_opinion),
    Study.check_as_advised,
]


def simulate(earlier, later, seeds, length):
    """The intervals after each of `length` different actions, in a study for each seed. Each begins with a check."""
    found = []
    for seed in seeds:
        study = Study(earlier, later, seed)
        first = CHECKS[seed % len(CHECKS)]
        for action in [first, *study.random.permutation([one for one in ACTIONS if one != first])[: length - 1]]:
            action(study)
            found.append(study.intervals().assign(action=action.__name__, seed=seed))
    return pd.concat([one for one in found if len(one)], ignore_index=True)
