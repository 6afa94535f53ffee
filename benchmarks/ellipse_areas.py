"""Does the area of a word's ellipse track its polysemy, as the paper's Figure 3 claims?

    python benchmarks/ellipse_areas.py WORDNET_FOLDER [--model DIR]

Each word with one synset in WordNet is matched with a word that has several, the same number of topic vectors and
nearly the same count. Pairs are drawn three to a figure, as on the Word page. Chance would give the polysemous word the
larger area in half of the pairs.
"""

import argparse
from pathlib import Path

import numpy as np

from polyseme.analysis.anchors.projection import project_words
from polyseme.contents import Contents, open_contents
from polyseme.text.wordnet import count_synsets

FEWEST_VECTORS = 5
COUNT_RATIO = 1.15
PAIRS_IN_A_FIGURE = 3


def matched_pairs(model: Contents, polysemous: np.ndarray, monosemous: np.ndarray) -> np.ndarray:
    """Word ids (pairs, 2), the polysemous word first. No word is used twice."""
    vectors, logs = np.diff(model.trained.pair_offsets), np.log(model.trained.vocabulary.counts)
    free, pairs = polysemous.copy(), []
    for word in np.random.default_rng(0).permutation(np.flatnonzero(monosemous & (vectors >= FEWEST_VECTORS))):
        rivals = np.flatnonzero(free & (vectors == vectors[word]))
        gaps = np.abs(logs[rivals] - logs[word])
        if gaps.min(initial=np.inf) <= np.log(COUNT_RATIO):
            pairs.append((rivals[gaps.argmin()], word))
            free[rivals[gaps.argmin()]] = False
    return np.array(pairs)


def areas(model: Contents, pairs: np.ndarray, aligned: bool) -> np.ndarray:
    found = []
    for start in range(0, len(pairs), PAIRS_IN_A_FIGURE):
        words = pairs[start : start + PAIRS_IN_A_FIGURE].ravel().tolist()
        projection = project_words(model.space, words, aligned=aligned)
        found += [projection.ellipse(word).area for word in words]
    return np.reshape(found, (-1, 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wordnet", type=Path)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    model = open_contents(arguments.model)
    words = model.trained.vocabulary.words
    synsets = count_synsets(arguments.wordnet, words) * np.array([word.isalpha() for word in words])
    print("| Synsets, against one | Pairs | Larger area before | Larger area after |\n|---|---|---|---|")
    for name, least, most in (("2 or more", 2, np.inf), ("2 to 4", 2, 4), ("10 or more", 10, np.inf)):
        pairs = matched_pairs(model, (synsets >= least) & (synsets <= most), synsets == 1)
        shares = [np.greater(*areas(model, pairs, aligned).T).mean() for aligned in (False, True)]
        cells = [f"{share:.0%} ± {196 * np.sqrt(share * (1 - share) / len(pairs)):.0f}" for share in shares]
        print(f"| {name} | {len(pairs):,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
