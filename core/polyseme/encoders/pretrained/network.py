"""Runs a BERT-like model up to one layer. This is the only module that imports PyTorch and transformers."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError

from polyseme.encoders.pretrained.checkpoint import Checkpoint
from polyseme.errors import PolysemeError

if TYPE_CHECKING:
    from polyseme.encoders.pretrained.encoder import Passage

# The default layer of a model that we did not choose, as a share of its depth. Higher ones serve its training task.
_DEPTH = 0.75
_SUBWORDS_IN_A_BATCH = {"cpu": 1024, "cuda": 16384, "mps": 4096}
# In these, a layer ends with two modules that treat each subword alone, and so need run only where a word is read.
_ENDING_AS_BERT = ("bert", "camembert", "electra", "mpnet", "roberta", "xlm-roberta")
_SAFELY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


def read_shape(checkpoint: Checkpoint) -> tuple[int, int]:
    """The layer that will be read, and its width."""
    with _loading(checkpoint):
        config = transformers.AutoConfig.from_pretrained(str(checkpoint.folder), **_SAFELY)
    if type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING or getattr(config, "is_encoder_decoder", False):
        raise PolysemeError(f"{checkpoint.name} is a {config.model_type} model, and not a BERT-like encoder.")
    if checkpoint.layer > (depth := config.num_hidden_layers):
        raise PolysemeError(f"{checkpoint.name} has layers 1 to {depth}, and no layer {checkpoint.layer}.")
    return checkpoint.layer or max(round(_DEPTH * depth), 1), config.hidden_size


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


class Network:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.device, self._tokenising = best_device(), threading.Lock()
        with _loading(checkpoint):
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.folder, **_SAFELY)
            config = transformers.AutoConfig.from_pretrained(str(checkpoint.folder), **_SAFELY)
            config.num_hidden_layers = checkpoint.layer
            model, report = transformers.AutoModel.from_pretrained(
                checkpoint.folder,
                config=config,
                use_safetensors=True,
                dtype=torch.float32,
                output_loading_info=True,
                **_SAFELY,
            )
        # Weights that a file lacks would be left random.
        if missing := sorted(name for name in report["missing_keys"] if "pooler" not in name):
            raise PolysemeError(f"{checkpoint.name} lacks some of its weights, such as {missing[0]}.")
        if not self._tokenizer.is_fast or len(self._tokenizer) <= len(self._tokenizer.all_special_ids):
            raise PolysemeError(f"{checkpoint.name} needs a tokenizer.json, which says where each subword lies.")
        self._model = model.eval().to(self.device)
        self._longest = min(self._tokenizer.model_max_length, config.max_position_embeddings - 2)
        self._ending = _detach_ending(model) if config.model_type in _ENDING_AS_BERT else torch.nn.Identity()

    def roughly(self) -> torch.autocast:
        """Meanwhile this thread multiplies in 16 bits, if the processor has instructions for that."""
        return torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))

    def subwords(self, passages: Sequence["Passage"]) -> tuple[list[list[int]], list[np.ndarray]]:
        """Each passage's subword ids, and a mask (spans, subwords) of those that overlap each span."""
        with self._tokenising:
            encoded = self._tokenizer(
                [passage.text for passage in passages],
                return_offsets_mapping=True,
                truncation=True,
                max_length=self._longest,
                split_special_tokens=True,
            )
        masks = []
        for passage, offsets in zip(passages, encoded["offset_mapping"], strict=True):
            (starts, ends), spans = np.array(offsets).reshape(-1, 2).T, np.array(passage.spans).reshape(-1, 2)
            masks.append((starts < spans[:, 1:]) & (ends > spans[:, :1]) & (ends > starts))
        return encoded["input_ids"], masks

    def vectors(self, passages: Sequence["Passage"]) -> np.ndarray:
        """The sum of its subwords' states, for each span of each passage."""
        ids, masks = self.subwords(passages)
        sums: dict[int, np.ndarray] = {}
        for batch in _batches([len(one) for one in ids], _SUBWORDS_IN_A_BATCH[self.device]):
            wanted = [np.asarray(masks[row].any(axis=0)) for row in batch]
            states = self._states([ids[row] for row in batch], wanted)
            pieces = np.split(states, np.cumsum([one.sum() for one in wanted[:-1]], dtype=int))
            sums |= {row: masks[row][:, own] @ piece for row, own, piece in zip(batch, wanted, pieces, strict=True)}
        return np.concatenate([sums[row] for row in range(len(passages))])

    @torch.inference_mode()
    def _states(self, ids: list[list[int]], wanted: list[np.ndarray]) -> np.ndarray:
        def padded(rows: Sequence[Any], filler: int) -> torch.Tensor:
            tensors = [torch.as_tensor(row) for row in rows]
            return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=filler).to(self.device)

        present = padded([[1] * len(row) for row in ids], 0)
        output = self._model(input_ids=padded(ids, self._tokenizer.pad_token_id or 0), attention_mask=present)
        return self._ending(output.last_hidden_state[padded(wanted, False)]).float().cpu().numpy()


class _Ending(torch.nn.Module):
    """A layer's feed-forward half."""

    def __init__(self, intermediate: torch.nn.Module, output: torch.nn.Module) -> None:
        super().__init__()
        self.intermediate, self.output = intermediate, output

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.output(self.intermediate(states), states)


class _Skipped(torch.nn.Module):
    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return inputs[-1]


def _detach_ending(model: Any) -> _Ending:
    """Takes the feed-forward half, which is two thirds of a layer's work, out of the model's last layer."""
    last = model.encoder.layer[-1]
    ending = _Ending(last.intermediate, last.output)
    last.intermediate = last.output = _Skipped()
    return ending


def _batches(lengths: list[int], most: int) -> Iterator[list[int]]:
    """Rows of like length go together, so that little is padding."""
    order = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    while order:
        size = max(most // max(lengths[order[0]], 1), 1)
        yield order[:size]
        del order[:size]


@contextmanager
def _loading(checkpoint: Checkpoint) -> Iterator[None]:
    """The library would list every weight of the layers that are left out."""
    logging = transformers.utils.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise PolysemeError(f"The encoder {checkpoint.name} cannot be loaded: {reason}") from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
