"""Fills the holes in a lemma's paradigm from lemmas that inflect like it.

A dictionary that gives each spelling one lemma files French *porte* under the noun, and so *porter* lacks it. But
nearly every lemma that ends and inflects like *porter* has such a form.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

_ENDING = 3
_MOST_PEERS = 200
_LEAST_PEERS = 5
# A peer has this share of the lemma's own changes, and a change is expected if this share of the peers has it.
_ALIKE = 0.9
_USUAL = 0.7

# How many letters a lemma loses at its end, and which it gains.
EndingChange = tuple[int, str]


class Analogies:
    def __init__(self, forms: Mapping[str, Iterable[str]]) -> None:
        """`forms` maps each lemma to its forms."""
        self._forms = forms
        self._peers: dict[str, list[set[EndingChange]]] = {}

    def expected_forms(self, lemma: str) -> set[str]:
        """The forms that the lemma lacks, although most lemmas that inflect like it have such a form."""
        if len(lemma) <= _ENDING or not (own := self._changes(lemma)):
            return set()
        peers = [one for one in self._ending_in(lemma[-_ENDING:]) if len(own & one) >= _ALIKE * len(own)]
        if len(peers) < _LEAST_PEERS:
            return set()
        counts = Counter(change for peer in peers for change in peer - own)
        usual = [change for change, count in counts.items() if count >= _USUAL * len(peers) and change[0] < len(lemma)]
        return {lemma[: len(lemma) - lost] + gained for lost, gained in usual}

    def _ending_in(self, ending: str) -> list[set[EndingChange]]:
        if ending not in self._peers:
            lemmas = [lemma for lemma in self._forms if lemma.endswith(ending)]
            self._peers[ending] = list(map(self._changes, lemmas[:: len(lemmas) // _MOST_PEERS + 1]))
        return self._peers[ending]

    def _changes(self, lemma: str) -> set[EndingChange]:
        forms = {form.lower() for form in self._forms.get(lemma, ())} - {lemma}
        return {_change(lemma, form) for form in forms}


def _change(lemma: str, form: str) -> EndingChange:
    kept = min(len(lemma), len(form))
    while not form.startswith(lemma[:kept]):
        kept -= 1
    return len(lemma) - kept, form[kept:]
