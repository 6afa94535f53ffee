import pytest


@pytest.fixture
def write_wordnet(tmp_path):
    """Takes the synsets of each lemma by part of speech, and writes them in WordNet's layout."""

    def write(**lemmas):
        (folder := tmp_path / "wordnet").mkdir()
        for part in ("noun", "verb", "adj", "adv"):
            rows = [
                f"{lemma} {part[0]} {len(synsets)} 1 @ {len(synsets)} 0 {' '.join(f'{n:08d}' for n in synsets)}  \n"
                for lemma, synsets in lemmas.get(part, {}).items()
            ]
            (folder / f"index.{part}").write_text("  1 A licence stands here.\n" + "".join(rows))
        return folder

    return write
