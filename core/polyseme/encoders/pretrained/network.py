"""Turns passages into vectors: it cuts them into subwords, batches them, and pools each word's states."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib.util import find_spec

import numpy as np
from safetensors import SafetensorError
from tokenizers import Tokenizer

from polyseme.encoders.pretrained.checkpoint import Checkpoint
from polyseme.encoders.pretrained.passages import Passage
from polyseme.encoders.pretrained.weights import TransformerWeights
from polyseme.errors import EncoderMissingError

_MOST_SUBWORDS = 512
_SUBWORDS_IN_A_BATCH = 512

# From subword ids (texts, length) and a mask of that shape, to the last layer's states where the mask is true.
States = Callable[[np.ndarray, np.ndarray], np.ndarray]
# The last step for a "use" or a "gloss".
Head = Callable[[str, np.ndarray], np.ndarray]


class Network:
    def __init__(
        self, tokenizer: Tokenizer, states: States, width: int, longest: int, head: Head = lambda _, means: means
    ) -> None:
        self._tokenizer, self._states, self._width, self._head = tokenizer, states, width, head
        tokenizer.no_padding()
        tokenizer.enable_truncation(min(longest, _MOST_SUBWORDS))
        # "<mask>" in a user's text is text.
        tokenizer.encode_special_tokens = True

    def vectors(self, passages: Sequence[Passage]) -> np.ndarray:
        """For each span of each passage in turn, from its subwords."""
        texts = []
        for passage in passages:
            encoded = self._tokenizer.encode(passage.text)
            (starts, ends), spans = np.array(encoded.offsets).reshape(-1, 2).T, np.array(passage.spans).reshape(-1, 2)
            texts.append((encoded.ids, (starts < spans[:, 1:]) & (ends > spans[:, :1]) & (ends > starts)))
        return self._head("use", self._means(texts))

    def glosses(self, definitions: Sequence[str]) -> np.ndarray:
        """For each, from all its subwords."""
        ids = [self._tokenizer.encode(definition).ids for definition in definitions]
        return self._head("gloss", self._means([(own, np.ones((1, len(own)), bool)) for own in ids]))

    def _means(self, texts: list[tuple[list[int], np.ndarray]]) -> np.ndarray:
        """Each text has its ids and some masks over them. Only texts of one length go together, so none is padded."""
        by_length, means = defaultdict(list), [np.zeros((len(masks), self._width), np.float32) for _, masks in texts]
        for number, (ids, _) in enumerate(texts):
            by_length[len(ids)].append(number)
        for length, numbers in by_length.items():
            for batch in np.array_split(numbers, -(-len(numbers) // max(_SUBWORDS_IN_A_BATCH // length, 1))):
                if (wanted := np.array([texts[number][1].any(axis=0) for number in batch])).any():
                    states = np.zeros((*wanted.shape, self._width), np.float32)
                    states[wanted] = self._states(np.array([texts[number][0] for number in batch]), wanted)
                    for number, own in zip(batch, states, strict=True):
                        means[number][:] = [own[mask].sum(axis=0) / max(mask.sum(), 1) for mask in texts[number][1]]
        return np.concatenate([np.zeros((0, self._width), np.float32), *means])


def our_network(checkpoint: Checkpoint) -> Network:
    """One of the two that need no PyTorch."""
    assert checkpoint.folder
    try:
        weights = TransformerWeights(checkpoint.folder, checkpoint.layer, checkpoint.is_adapted)
        tokenizer = Tokenizer.from_buffer((checkpoint.folder / "tokenizer.json").read_bytes())
    except (OSError, ValueError, SafetensorError) as error:
        cure = f"Delete {checkpoint.folder.parents[1]}, and run `polyseme download {checkpoint.name}`."
        raise EncoderMissingError(f"The files of {checkpoint.name} are damaged. {cure}") from error
    if find_spec("onnxruntime"):
        from polyseme.encoders.pretrained.onnx_layers import OnnxLayers

        states = OnnxLayers(weights).states
    else:
        from polyseme.encoders.pretrained.numpy_layers import NumpyLayers

        states = NumpyLayers(weights).states
    return Network(tokenizer, states, weights.width, _MOST_SUBWORDS, weights.head)
