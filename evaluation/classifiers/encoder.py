"""A pretrained encoder's vector of a target in its context. It needs the optional `contextual` install."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsdreview.errors import InputError

#: Word pieces kept on each side of the target. Time grows with the window, and senses depend little on more.
WINDOW = 32
LAYERS = 4
_BATCH = 16
_MAX_TARGET_PIECES = 16
# Enough text to fill the window, so that a long document is not tokenised whole.
_WINDOW_CHARACTERS = WINDOW * 15


class Passage(NamedTuple):
    left: str
    target: str
    right: str


class _Pieces(NamedTuple):
    ids: list[int]
    target: slice


class Encoder:
    def __init__(self, model: str) -> None:
        """`model` is a Hugging Face name or a folder. Code that comes with a model is never run."""
        try:
            import torch
            from transformers import AutoModel, AutoTokenizer
            from transformers.utils import logging
        except ImportError:
            raise InputError("The contextual system needs: pip install 'wsdreview[contextual]'") from None
        # Loading reports the unused weights of the model's own task as if they were a fault.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(model, trust_remote_code=False)
            network = AutoModel.from_pretrained(model, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise InputError(f"The model “{model}” cannot be loaded: {str(error).splitlines()[0]}") from error
        if not self._tokenizer.is_fast or network.config.is_encoder_decoder:
            raise InputError(f"The model “{model}” does not suit: choose an encoder with a fast tokenizer, like BERT.")
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        # Half precision is about three times as fast on processors that have it, and far slower on the others.
        abilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
        halved = self._device == "cpu" and abilities.get("avx512_bf16")
        self._network = network.to(self._device, torch.bfloat16 if halved else torch.float32).eval()

    def encode(self, passages: Sequence[Passage]) -> NDArray[np.float32]:
        """A row a passage: the mean over the target's pieces and the last layers."""
        pieces = [self._pieces(passage) for passage in passages]
        # Batches of like length waste least on padding.
        order = np.argsort([len(each.ids) for each in pieces], kind="stable")
        batches = [[pieces[row] for row in order[at : at + _BATCH]] for at in range(0, len(order), _BATCH)]
        return np.concatenate([self._run(batch) for batch in batches])[np.argsort(order)]

    def _pieces(self, passage: Passage) -> _Pieces:
        left, right = passage.left[-_WINDOW_CHARACTERS:], passage.right[:_WINDOW_CHARACTERS]
        start, end = len(left), len(left) + len(passage.target)
        coded = self._tokenizer(
            left + passage.target + right, return_offsets_mapping=True, return_special_tokens_mask=True, verbose=False
        )
        special = coded["special_tokens_mask"]
        inside = [at for at, (begin, stop) in enumerate(coded["offset_mapping"]) if begin < end and stop > start]
        # A target that the tokenizer drops is stood for by the passage's first piece.
        inside = inside[:_MAX_TARGET_PIECES] or [0]
        kept = [at for at, mark in enumerate(special) if mark or inside[0] - WINDOW <= at <= inside[-1] + WINDOW]
        first = kept.index(inside[0])
        return _Pieces([coded["input_ids"][at] for at in kept], slice(first, first + len(inside)))

    def _run(self, batch: list[_Pieces]) -> NDArray[np.float32]:
        import torch

        ids = torch.full((len(batch), len(batch[-1].ids)), self._tokenizer.pad_token_id or 0)
        mask = torch.zeros_like(ids)
        for row, pieces in enumerate(batch):
            ids[row, : len(pieces.ids)] = torch.tensor(pieces.ids)
            mask[row, : len(pieces.ids)] = 1
        with torch.inference_mode():
            output = self._network(
                input_ids=ids.to(self._device), attention_mask=mask.to(self._device), output_hidden_states=True
            )
            states = torch.stack(output.hidden_states[-LAYERS:]).float().mean(0)
            return torch.stack([states[row, pieces.target].mean(0) for row, pieces in enumerate(batch)]).cpu().numpy()
