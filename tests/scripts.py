"""Texts for property tests: words of many scripts, composed or not, with whatever may stand between them."""

import unicodedata

from hypothesis import strategies as st

WORDS = "Café Việt straße İzmir ΟΔΟΣ ёлка Москва й हिन्दी क़लम 北京大学 我们 がっこう です パン 한국어 ไทย שלום"
ODD_WORDS = (
    "l'eau l'qu'on Java's dell'acqua _very_ C++ AT&T "
    "It&#39;s <br> http://a.b/c re-\nad كتـاب Ｂａｎｋ Mr. 3.14 10 U.S. x_y 😀 ｶﾞ " + "a" * 61
)
BETWEEN = [
    "",
    ". ",
    "\n\n",
    "\r\n",
    *"  .\n\t。।!?'’-,:_\"\0\x1c\x85\xa0\xad\u0301\u200b\u200d\u2028\u202f\u3000\ufeff",
]

pieces = st.tuples(
    st.sampled_from([*WORDS.split(), *ODD_WORDS.split(" ")]), st.sampled_from(["NFC", "NFD"]), st.sampled_from(BETWEEN)
)
texts = st.lists(pieces.map(lambda piece: unicodedata.normalize(piece[1], piece[0]) + piece[2]), max_size=25).map(
    "".join
)
