"""Opens the pretrained encoder that a user names."""

from collections.abc import Callable
from functools import lru_cache

from polyseme.encoders.pretrained.checkpoint import choose_checkpoint, is_installed
from polyseme.encoders.pretrained.encoder import PretrainedEncoder
from polyseme.encoders.pretrained.hub import Download, ask_user, located, on_this_machine
from polyseme.errors import PolysemeError

# Loading takes seconds, and the weights up to a gigabyte, so the last one used is kept.
loaded_encoder = lru_cache(maxsize=1)(PretrainedEncoder)


def open_encoder(
    name: str, language: str, *, layer: int | None = None, agree: Callable[[Download], bool] = ask_user
) -> PretrainedEncoder:
    """`name` is "pretrained", a name on the hub, a folder, or an encoder's id. `agree` is asked before a download."""
    return loaded_encoder(on_this_machine(choose_checkpoint(name, language, layer), agree))


def encoder_at_hand(encoder_id: str) -> PretrainedEncoder | None:
    """None if it would need installing, a download, or its folder named again."""
    try:
        checkpoint = located(choose_checkpoint(encoder_id, "")) if is_installed() else None
    except PolysemeError:
        return None
    return loaded_encoder(checkpoint) if checkpoint else None
