"""Errors that a user can act on. Each message is one line that names the cause."""

from collections.abc import Sequence


class PolysemeError(Exception):
    """Something is wrong with the input, the settings or a model folder."""


class UnknownWordError(PolysemeError, KeyError):
    """The model has no such word; `suggestions` holds close spellings."""

    def __init__(self, word: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(word, list(suggestions))
        self.word = word
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        hint = f" Did you mean {', '.join(self.suggestions)}?" if self.suggestions else ""
        return f"{self.word!r} is not in the model's vocabulary.{hint}"
