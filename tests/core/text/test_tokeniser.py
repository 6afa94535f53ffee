import subprocess
import sys
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from polyseme.text.masking import mask_markup
from polyseme.text.tokeniser import Tokeniser
from scripts import texts

tokenisers = st.builds(Tokeniser, st.sampled_from(["icu", "whitespace"]), st.sampled_from(["", "tr"]))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("govern-\nment, re-\r\n  read; but Anglo-\nSaxon, 1914-\n18", "government reread but anglo saxon 1914 18"),
        ("Straße ΛΌΓΟΣ ﬁne Ｂａｎｋ", "straße λόγος fine bank"),
        ("Java’s L'eau dell'acqua lorsqu'il aujourd'hui don't O'Neill", "java eau acqua il aujourd'hui don't o'neill"),
        ("_very_ __init__ snake_case", "very init snake_case"),
        ("a&nbsp;b caf&eacute; &amp;gt; It&#39;s &bogus;", "a b café it bogus"),
        ('one<br/>two <a href="x">three</a> 1 < 2 and x<y', "one two three 1 2 and x y"),
        ("See https://a.org/b?c=1, www.b.org and WWW.C.ORG.", "see and"),
        ("见http://a.cn/b我们", "见 我们"),
        ("C++ C# R&D AT&amp;T Smith&Jones 1+1 #tag", "c++ c# r&d at&t smith jones 1 1 tag"),
        ("e-mail 3.14 " + "a" * 61, "e mail 3.14"),
    ],
)
def test_words(text, words):
    assert Tokeniser().words(text) == words.split()


@pytest.mark.parametrize(("language", "words"), [("tr", ["insan", "ışık"]), ("", ["insan", "işık"])])
def test_only_turkish_has_a_dotless_i(language, words):
    assert Tokeniser(language=language).words("İnsan Işık") == words


@pytest.mark.parametrize(
    ("text", "count"),
    [("Mr. Brown met Dr. Green.", 1), ("J. S. Bach sang. We left.", 2), ("We saw it. Then we left.", 2), ("A\n\nB", 2)],
)
def test_sentences(text, count):
    assert len(Tokeniser().sentences(text)) == count


@pytest.mark.parametrize(
    ("language", "text", "count"),
    [
        ("de", "Am 3. Oktober kam z. B. Peter.", 1),
        ("de", "Er sah u. a. Berlin bzw. Bonn. Das war am 3.10. 1990. Dann ging er.", 3),
        ("cs", "Přišel 3. Května.", 1),
        ("en", "See page 3. Then take plan b. It works.", 3),
    ],
)
def test_ordinals_and_abbreviations_end_no_sentence(language, text, count):
    assert len(Tokeniser(language=language).sentences(text)) == count


@pytest.mark.parametrize("name", ["icu", "whitespace"])
def test_an_old_umlaut_is_the_modern_one(name):
    assert Tokeniser(name).words("Scho\u0364n U\u0364bel schön") == ["schön", "übel", "schön"]


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("", "bank \u202bbank\u202c \u2067bank's\u2069 ba\u061cnk bank\ufe0f", "bank"),
        ("", "שלום שָׁלוֹם שָׁל֑וֹם", "שלום"),
        ("", 'צה"ל צה״ל', 'צה"ל'),
        ("", "كتابي کتابی", "كتابي"),
        ("fa", "كتابي کتابی", "کتابی"),
        ("", "银行 银\n行 银 \r\n  行", "银行"),
    ],
)
def test_spellings_of_one_word(language, text, word):
    assert set(Tokeniser(language=language).words(text)) == {word}
    assert len(set(Tokeniser(language=language, version=3).words(text))) > 1


def test_a_wrapped_chinese_text_has_the_same_words_each_in_its_place():
    text = "今天早上我和朋友去了学校旁边的银行，然后回家吃饭。"
    for width in range(1, 9):
        wrapped = "\n".join(text[start : start + width] for start in range(0, len(text), width))
        found = [wrapped[start:end] for _, start, end in Tokeniser().tokens(wrapped)]
        assert [word.replace("\n", "") for word in found] == Tokeniser().words(text) == Tokeniser().words(wrapped)
        assert found == list(map(str.strip, found))
    assert Tokeniser().words("银\n\n行 한국\n사람") == ["银", "行", "한국", "사람"]


def test_version_2_is_as_it_was_released():
    tokeniser = Tokeniser(language="de", version=2)
    assert tokeniser.words("Scho\u0364n") == ["scho\u0364n"]
    assert len(tokeniser.sentences("Am 3. Oktober kam z. B.")) == 3


def test_folding_keeps_words_apart():
    assert Tokeniser().fold(" Take  off ") == "take off"


@settings(max_examples=200)
@given(tokenisers, texts | st.text())
@example(Tokeniser(), "ｌ’eau java＇s ＿a＿ ㎒ ǅ ẞ a´b Ｌ'Ｌ'eau x's_'s")
def test_a_folded_word_folds_to_itself(tokeniser, text):
    words = tokeniser.words(text)
    assert list(map(tokeniser.fold, words)) == words


@settings(max_examples=200)
@given(texts)
@example("学校です。한국어.Word")
def test_composed_and_decomposed_text_have_the_same_words_each_in_its_place(text):
    tokeniser = Tokeniser()
    for form in ("NFC", "NFD"):
        tokens = tokeniser.tokens(written := unicodedata.normalize(form, text))
        assert len(tokeniser.prepared(written)) == len(written)
        assert [tokeniser.fold(written[start:end]) for _, start, end in tokens] == [token.word for token in tokens]
        assert [token.word for token in tokens] == tokeniser.words(text)


def test_version_1_is_as_it_was_released():
    text = "Mr. Straße's ΟΔΟΣ, İz. dell'acqua l'eau _very_ C++ &gt; govern-\nment Ｂａ http://a.b <br>"
    words = "mr strasse οδοσ i̇z dell'acqua eau _very_ c gt govern ment ｂａ http a.b br"
    assert Tokeniser(version=1).words(text) == words.split()
    assert len(Tokeniser(version=1).sentences(text)) == 2


def test_no_run_of_marks_makes_it_hang():
    """Each text would take many minutes if a pattern's time grew with the square of its length."""
    script = r"""
from polyseme.text.tokenised import tokenise
from polyseme.text.masking import mask_markup
from polyseme.text.tokeniser import Tokeniser
for opening, unit in [
    ("", "<a "), ("<a", " b=c"), ("<a", " "), ('<a b="', "c"), ("", "www."), ("http://", "."), ("", "&amp;"), ("", "&"),
    ("a-", " "), ("", "a-\n"), ("", "\n "), ("", "_"), ("a", "'s"), ("", "l'"), ("a", "+"), ("a&", "\u2060"), ("", "."),
    ("", "A. "), ("a.", " "), ("a", "\u0301\u0316"),
]:
    print(ascii(unit), flush=True)
    tokenise([opening + unit * (200_000 // len(unit)) + "!"], Tokeniser())
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


@pytest.mark.parametrize("before", range(0, 33, 4))
def test_the_shortest_endless_run_of_marks_is_cut_wherever_it_starts(before):
    assert mask_markup("a" * before + "\u0301" * 257 + "b") == "a" * before + "\u0301" * 256 + " b"
