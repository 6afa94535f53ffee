"""Small benchmarks in their authors' formats, written in the generated corpus's words so that the answers are known."""

import shutil
import tarfile
from itertools import product

import pytest

import generated


def sides(subject, number):
    """The words before and after a target, in that subject."""
    return (
        f"{subject}ab {subject}a{'cd'[number % 2]}",
        f"{subject}a{'ef'[number // 2 % 2]} {subject}b{'abcdef'[number % 6]}",
    )


def plain(subject, number, word="bass"):
    return f" {word} ".join(sides(subject, number))


def write(file, lines, encoding="utf-8"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes("".join(f"{line}\n" for line in lines).encode(encoding))


def write_scws(folder):
    """24 pairs of *bass* with itself, 12 of other words, and two with an unknown word."""
    pairs = [("bass", one, "bass", other) for one, other in product(("fish", "music"), repeat=2)] * 6
    pairs += [(f"{one}cb", one, f"{other}cc", other) for one, other in product(("law", "star"), repeat=2)] * 3
    pairs += [("zebra", "fish", "bass", "music"), ("Lawcb", "law", "zebra", "star")]
    lines = []
    for number, (first, one, second, other) in enumerate(pairs, start=1):
        contexts = '" ' + plain(one, number, f"<b> {first} </b>"), plain(other, number // 4, f"<b> {second} </b>")
        rating = (8 if one == other else 1) + number % 7 / 10
        lines.append("\t".join(map(str, [number, first, "n", second, "n", *contexts, rating, *[5] * 10])))
    write(folder / "ratings.txt", lines)


def write_wic(folder):
    for split, repeats in (("train", 8), ("dev", 4)):
        pairs = [("bass", *subjects) for subjects in product(("fish", "music"), repeat=2)] * repeats
        pairs.append(("zebra", "law", "law"))
        lines = [
            f"{word}\tN\t2-2\t{plain(a, n, word)}\t{plain(b, n // 4, word)}" for n, (word, a, b) in enumerate(pairs)
        ]
        write(folder / split / f"{split}.data.txt", lines)
        write(folder / split / f"{split}.gold.txt", ["FT"[one == other] for _, one, other in pairs])


def write_coarsewsd(folder):
    for word, senses in (("bass", [0] * 6 + [1] * 4), ("zebra", [0, 1, 1, 1])):
        lines = [f"2\t{plain(generated.SUBJECTS[sense], number, word)}" for number, sense in enumerate(senses)]
        write(folder / word / "test.data.txt", lines)
        write(folder / word / "test.gold.txt", senses)


def write_senses(folder):
    rows = [["bass", *sides(subject, number), subject] for subject in ("fish", "music") for number in range(4)]
    write(folder / "uses.csv", ["word,before,after,sense", *map(",".join, rows)])


def write_mrpc(folder):
    for split, repeats in (("train", 4), ("test", 2)):
        pairs = list(product(generated.SUBJECTS[2:], repeat=2)) * repeats * 2
        lines = [f'{int(a == b)}\t1\t2\t"{plain(a, n // 4)}\t{plain(b, n // 4)}' for n, (a, b) in enumerate(pairs)]
        header = "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String"
        write(folder / f"msr_paraphrase_{split}.txt", [header, *lines], "utf-8-sig")


def write_20news(folder):
    for number, post in enumerate(generated.documents(48, seed=1)):
        file = folder / f"20news-bydate-{'train' if number < 32 else 'test'}" / post["subject"] / str(100 + number)
        write(file, [f"Newsgroups: {post['subject']}", "", "Café", "", post["text"]], "latin-1")
    with tarfile.open(folder.with_suffix(".tar.gz"), "w:gz") as archive:
        archive.add(folder, ".")


@pytest.fixture(scope="session")
def benchmarks(tmp_path_factory):
    """A folder for each benchmark, under its name. Never change it: `benchmarks_copy` is for that."""
    folder = tmp_path_factory.mktemp("benchmarks")
    for writer in (write_scws, write_wic, write_coarsewsd, write_senses, write_mrpc, write_20news):
        writer(folder / writer.__name__.removeprefix("write_"))
    return folder


@pytest.fixture
def benchmarks_copy(benchmarks, tmp_path):
    return shutil.copytree(benchmarks, tmp_path / "benchmarks")
