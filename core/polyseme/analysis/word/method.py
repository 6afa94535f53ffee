"""How did a word get its senses and tags, in sentences that a paper could print, and would a closer reading help?"""

from collections import Counter
from importlib.metadata import version

from polyseme.analysis.annotation.accuracy import accuracy_sentence
from polyseme.analysis.annotation.agreement import agreement_table
from polyseme.analysis.annotation.checked import checked_lines
from polyseme.contents import Contents
from polyseme.encoders.bags import Bags
from polyseme.encoders.pretrained.checkpoint import ENGLISH
from polyseme.senses.by_uses.word import COUNTED_IF_SLOW
from polyseme.senses.entries.entry import Entry
from polyseme.senses.entries.verdicts import LocatedEntry

COUNTS_OF_TAGS = "Each sense's count and share are of tags, and only a timeline is corrected by the checks."
_DONE = {
    "rename": "named or defined senses",
    "merge": "merged senses",
    "split": "split a sense",
    "add": "added a sense",
}


def method_of(model: Contents, word: str) -> str:
    """What the model did, what people did, and how far the result can be trusted."""
    entry, settings = model.method.entry(model.query(word)), model.trained.settings
    said = [_origin(model, entry), _changes(entry) if entry else "No person has changed them."]
    if entry and entry.by == "uses":
        said += [_annotations(model.word(word).located), who_answers(model, word)]
    if model.has_lines:
        said += [_agreement(model, word), accuracy_sentence(model, word) or "The tags have not been checked."]
        said.append(COUNTS_OF_TAGS if checked_lines(model, word) else "")
    said.append(f"Polyseme {version('polyseme')}, model {model.trained.id}, seed {settings.seed}.")
    return " ".join(filter(None, said))


def who_answers(model: Contents, word: str) -> str:
    """Which encoder's readings the tags come from."""
    return f"Every line is tagged from its reading by {model.word(word).encoder.id}."


def _origin(model: Contents, entry: Entry | None) -> str:
    if entry and not entry.draft:
        people = _people({step.annotator for step in entry.steps if step.action == "define"})
        is_read = entry.definitions and model.word(entry.word).encoder.reads_definitions
        return f"The senses were defined by {people}{', and lines were tagged by the definitions' if is_read else ''}."
    if model.method.follows_alignment:
        return "The senses were drafted with no labels, as groups of the word's topic vectors."
    draft = entry.last_draft.data if entry else {"encoder": model.senses_part.encoder_id}
    then = f" (Polyseme {draft['version']}, seed {draft['seed']})" if entry else ""
    # Format 3 could draft with one encoder, and tag with another.
    encoder = draft.get("close_encoder") or draft["encoder"]
    taught = " Its adapter was trained on SemCor and WordNet." if encoder == ENGLISH.id else ""
    return f"The senses were drafted with no labels of this corpus, from readings by {encoder}{then}.{taught}"


def _changes(entry: Entry) -> str:
    steps = [step for step in entry.steps if step.action in _DONE]
    done = [
        f"{_DONE[action]} ({count:,}×)" if count > 1 else _DONE[action]
        for action, count in Counter(s.action for s in steps).items()
    ]
    return f"Then {_people({step.annotator for step in steps})} {_joined(done)}." if done else ""


def _annotations(located: LocatedEntry) -> str:
    verdicts = list(located.verdicts.values())
    if not verdicts:
        return ""
    names = {name for one in verdicts for name in (*one.blind, one.standing.annotator)}
    lessons, checks = len(located.taught), sum(bool(one.check) for one in verdicts)
    said = f"{len(verdicts):,} line{' was' if len(verdicts) == 1 else 's were'} annotated by {_people(names)}, and "
    said += f"{'keeps its answer' if len(verdicts) == 1 else 'keep their answers'}."
    if lessons:
        said += f" {lessons:,} taught the tagger, by Gaussian process regression."
    if checks:
        were = "was" if checks == 1 else "were"
        said += f" {checks:,} {were} drawn at random, answered with the tag hidden, and used only to check."
    return said


def _agreement(model: Contents, word: str) -> str:
    pairs = agreement_table(model, word).dropna(subset="kappa").itertuples()
    return " ".join(
        f"{one.first} and {one.second} agreed on {one.agreed:.0%} of {one.lines:,} lines (Cohen's κ = {one.kappa:.2f})."
        for one in pairs
    )


def _people(names: set[str]) -> str:
    return _joined(sorted(names - {""}) + (["a person"] if "" in names else []))


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def uses_to_read(model: Contents, word: str) -> int:
    return min(model.word(word).lines.uses.size, COUNTED_IF_SLOW)


def has_only_bags(model: Contents, word: str) -> bool:
    """Whether the word's senses are a draft from bags of words, which nobody has worked on."""
    return type((opened := model.word(word)).encoder) is Bags and not opened.edited
