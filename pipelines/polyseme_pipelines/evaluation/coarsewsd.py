"""CoarseWSD: how well the senses found match those that people labelled."""

from pathlib import Path

from polyseme.contents import Contents
from polyseme_pipelines.evaluation.readers import read_coarsewsd
from polyseme_pipelines.evaluation.report import Figure, Report, Row, ScoreTable, sizes
from polyseme_pipelines.evaluation.sense_scores import HOW_TO_READ, KINDS, MEASURES, Scores, mean_figures, score_word
from polyseme_pipelines.running.progress import progress

_TUNED_ON = ("apple", "bow", "deck", "mole", "spring")
_COLUMNS = {
    "purity": MEASURES["purity"],
    "one_sense": "Purity of one sense, %",
    "ari": MEASURES["ari"],
    "senses": MEASURES["senses"],
    "labelled": "Labelled senses",
}


def evaluate_coarsewsd(model: Contents, path: Path) -> Report:
    words, rows, whole = read_coarsewsd(path), {}, []
    found: dict[str, list[Scores]] = {by: [] for by in (model.by, *model.kinds)}
    lacking = []
    with progress("CoarseWSD", len(words)) as update:
        for word, (occurrences, labels) in words.items():
            contexts = [each.context(model.tokeniser) for each in occurrences]
            whole.append(Scores.of_one_sense(labels))
            scored = {by: score_word(model.using(by), word, contexts, labels) for by in {model.by, *model.kinds}}
            for by, scores in scored.items():
                found[by].append(scores or whole[-1])
            lacking += [] if scored[model.by] else [word]
            figures = mean_figures(found[model.by][-1:])
            figures |= {"one_sense": Figure(whole[-1].purity), "labelled": Figure(len(set(labels)))}
            rows[word] = Row(
                word, {key: figures[key] for key in _COLUMNS}, remark="not in the model" if word in lacking else ""
            )
            update(len(rows))

    means = {"default" if by == model.by else by: Row(KINDS[by], mean_figures(scores)) for by, scores in found.items()}
    means["one-sense"] = Row("One sense a word", mean_figures(whole))
    tables = {
        "scores": ScoreTable("Means over the words", MEASURES, means),
        "words": ScoreTable("Each word", _COLUMNS, rows),
    }
    sentences = sum(len(labels) for _, labels in words.values())
    notes = [
        f"Words: {len(words)}. Sentences: {sentences:,}. Each sentence goes to its likeliest sense.",
        HOW_TO_READ,
        "Neither paper reports CoarseWSD.",
    ]
    if tuned := [word for word in words if word in _TUNED_ON]:
        notes.append(f"Polyseme's senses were tuned on these words, which flatters their figures: {', '.join(tuned)}.")
    if lacking:
        notes.append(f"Not in the model, and so counted as one sense: {', '.join(lacking)}.")
    return Report("coarsewsd", "CoarseWSD: senses against labelled senses", sizes(model), tables, notes)
