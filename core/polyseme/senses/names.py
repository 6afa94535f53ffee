"""What a user has said about a model: names for topics and senses, and senses to merge.

A sense is remembered by its leading topic, which a refresh does not change, so these outlive it.
"""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

from polyseme.errors import PolysemeError
from polyseme.storage.folder import replace_file

MAX_NAME_LENGTH = 80


@dataclass(frozen=True)
class Names:
    """`senses[word][topic]` names the sense that holds the topic; `merges[word]` lists topics whose senses are one."""

    topics: dict[int, str] = field(default_factory=dict)
    senses: dict[str, dict[int, str]] = field(default_factory=dict)
    merges: dict[str, list[list[int]]] = field(default_factory=dict)

    def with_topic(self, topic: int, name: str) -> "Names":
        """An empty name restores the automatic one."""
        return replace(self, topics=_renamed(self.topics, [topic], name))

    def with_sense(self, word: str, topic_ids: list[int], name: str) -> "Names":
        """The sense is given by its `topic_ids`. An empty name restores the automatic one."""
        return replace(self, senses=self.senses | {word: _renamed(self.senses.get(word, {}), topic_ids, name)})

    def with_merge(self, word: str, senses: list[list[int]]) -> "Names":
        """Each sense is given by its `topic_ids`."""
        leading = [topic_ids[0] for topic_ids in senses]
        return replace(self, merges=self.merges | {word: [*self.merges.get(word, []), leading]})

    def without_word(self, word: str) -> "Names":
        return replace(
            self,
            senses={other: names for other, names in self.senses.items() if other != word},
            merges={other: merges for other, merges in self.merges.items() if other != word},
        )

    def save(self, folder: Path, trained_id: str) -> None:
        content = {"topics": self.topics, "senses": self.senses, "merges": self.merges}
        replace_file(_file(folder, trained_id), json.dumps(content, indent=1).encode())

    @classmethod
    def read(cls, folder: Path, trained_id: str) -> "Names":
        if not (file := _file(folder, trained_id)).exists():
            return cls()
        try:
            content = json.loads(file.read_text(encoding="utf-8-sig"))
            return cls(
                _by_topic(content["topics"]),
                {word: _by_topic(names) for word, names in content["senses"].items()},
                {word: [list(map(int, merge)) for merge in merges] for word, merges in content["merges"].items()},
            )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise PolysemeError(f"{file} is damaged; mend it, or delete it to lose only the names.") from error


def _file(folder: Path, trained_id: str) -> Path:
    """A rebuilt model has other topics, so it leaves the old names alone."""
    return folder / f"names-{Path(trained_id).name}.json"


def _by_topic(names: dict[str, str]) -> dict[int, str]:
    return {int(topic): str(name) for topic, name in names.items()}


def _renamed(names: dict[int, str], topics: list[int], name: str) -> dict[int, str]:
    if len(name := " ".join(name.split())) > MAX_NAME_LENGTH:
        raise PolysemeError(f"A name has at most {MAX_NAME_LENGTH} characters, and this one has {len(name):,}.")
    others = {topic: other for topic, other in names.items() if topic not in topics}
    return others | {topics[0]: name} if name else others
