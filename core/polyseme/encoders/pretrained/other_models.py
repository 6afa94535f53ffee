"""Runs any other BERT-like model up to one layer. This is the only module that imports PyTorch and transformers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import numpy as np
import torch
import transformers

from polyseme.encoders.pretrained.checkpoint import Checkpoint
from polyseme.encoders.pretrained.network import Network
from polyseme.encoders.pretrained.passages import Passage
from polyseme.errors import PolysemeError

# The default layer, as a share of a model's depth. Higher ones serve its training task.
_DEPTH = 0.75
_SAFELY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
_TRIAL = Passage("A model reads this sentence before it is taken.", [(8, 13)])


def read_shape(checkpoint: Checkpoint) -> tuple[int, int]:
    """The layer that will be read, and its width."""
    with _loading(checkpoint):
        config = transformers.AutoConfig.from_pretrained(str(checkpoint.folder), **_SAFELY)
    if type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING or getattr(config, "is_encoder_decoder", False):
        raise PolysemeError(f"{checkpoint.name} is a {config.model_type} model, and not a BERT-like encoder.")
    if checkpoint.layer > (depth := config.num_hidden_layers):
        raise PolysemeError(f"{checkpoint.name} has layers 1 to {depth}, and no layer {checkpoint.layer}.")
    return checkpoint.layer or max(round(_DEPTH * depth), 1), config.hidden_size


def other_network(checkpoint: Checkpoint) -> Network:
    """On a GPU if it reads a sentence there, and otherwise on the processor."""
    with _loading(checkpoint):
        tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.folder, **_SAFELY)
        config = transformers.AutoConfig.from_pretrained(str(checkpoint.folder), **_SAFELY)
        config.num_hidden_layers = checkpoint.layer
        options = {"use_safetensors": True, "dtype": torch.float32, "output_loading_info": True, **_SAFELY}
        model, report = transformers.AutoModel.from_pretrained(checkpoint.folder, config=config, **options)
    # Weights that a file lacks would be left random.
    if missing := sorted(name for name in report["missing_keys"] if "pooler" not in name):
        raise PolysemeError(f"{checkpoint.name} lacks some of its weights, such as {missing[0]}.")
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise PolysemeError(f"{checkpoint.name} needs a tokenizer.json, which says where each subword lies.")
    # Threads take turns where PyTorch spreads a batch over the cores itself, and on a GPU, since Apple's needs that.
    turn = threading.Lock() if torch.get_num_threads() > 1 or best_device() != "cpu" else nullcontext()

    def states(ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        with turn, torch.inference_mode():
            return model(input_ids=torch.as_tensor(ids, device=model.device)).last_hidden_state.cpu().numpy()[wanted]

    longest = min(tokenizer.model_max_length, config.max_position_embeddings - 2)
    network = Network(tokenizer.backend_tokenizer, states, config.hidden_size, longest)
    with suppress(Exception):
        model.eval().to(best_device())
        network.vectors([_TRIAL])
        return network
    with _loading(checkpoint):
        model.to("cpu")
        network.vectors([_TRIAL])
    return network


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


@contextmanager
def _loading(checkpoint: Checkpoint) -> Iterator[None]:
    """The library would list every weight of the layers that are left out. Its models fail with any kind of error."""
    logging = transformers.utils.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise PolysemeError(f"The encoder {checkpoint.name} cannot be loaded: {reason}") from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
