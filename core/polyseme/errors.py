"""Messages, and errors that a user can act on. Each error is one line that names the cause."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Setting(NamedTuple):
    """A setting that a message mentions, by its keyword, such as `text_column`; with a `value`, set to that."""

    name: str
    value: str = ""

    def __str__(self) -> str:
        return f"--{self.name.replace('_', '-')} {self.value}".rstrip()


# Text and settings in turn, so that the command line can name a flag where the dashboard names a field.
Message = tuple[str | Setting, ...]


def worded(message: Message, name: Callable[[Setting], str] = str) -> str:
    return "".join(name(piece) if isinstance(piece, Setting) else str(piece) for piece in message)


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 line" or "1,200 lines"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


class PolysemeError(Exception):
    """Something is wrong with the input, the settings or a model folder. Its arguments are a `Message`."""

    @property
    def message(self) -> Message:
        return self.args

    @property
    def settings(self) -> list[str]:
        """The settings that it is about."""
        return [piece.name for piece in self.message if isinstance(piece, Setting)]

    def __str__(self) -> str:
        return worded(self.message)


class ModelWarning(UserWarning):
    """A model opened, but a part of it is damaged or out of date."""


class UnknownWordError(PolysemeError, KeyError):
    """The model has no such word; `suggestions` holds close spellings."""

    def __init__(self, word: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(word, list(suggestions))
        self.word = word
        self.suggestions = list(suggestions)

    @property
    def message(self) -> Message:
        hint = f" Did you mean {', '.join(self.suggestions)}?" if self.suggestions else ""
        return (f"{self.word!r} is not in the model's vocabulary.{hint}",)


class EncoderMissingError(PolysemeError):
    """A pretrained encoder is needed, and cannot be had on this machine."""
