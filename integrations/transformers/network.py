"""The teacher's network: an encoder, and a layer that scores each state of a word."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch

from hmm_pos.corpus.states import State

from .encoder import Window


class Network(torch.nn.Module):
    """A word is its first and last piece. A state scores for itself and for each of its parts."""

    def __init__(self, encoder: Any, states: Sequence[State], padding: int) -> None:
        super().__init__()
        self.encoder, self._padding = encoder, padding
        encoder.get_input_embeddings().requires_grad_(False)  # so unseen words stay comparable
        by_state = [set(state.parts) for state in states]
        parts = sorted(set[str]().union(*by_state))
        has_part = torch.tensor([[part in present for present in by_state] for part in parts])
        self.head = torch.nn.Linear(2 * encoder.config.hidden_size, len(states) + len(parts))
        for weights in self.head.parameters():
            torch.nn.init.zeros_(weights)
        self.device = torch.accelerator.current_accelerator(True) or torch.device("cpu")
        self.precision = _fast_precision(self.device)
        self._has_part = has_part.to(self.device, torch.float32)
        self.to(self.device)

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        """By word of the windows and by state, a score."""
        width = max(len(window.pieces) for window in windows)
        padded, edges = [], []
        for i, window in enumerate(windows):
            padded.append(window.pieces + [self._padding] * (width - len(window.pieces)))
            edges += [(i * width + first, i * width + last) for first, last in window.edges]
        lengths = torch.tensor([len(window.pieces) for window in windows])
        mask = (torch.arange(width) < lengths[:, None]).long().to(self.device)
        with torch.autocast(self.device.type, self.precision, self.precision != torch.float32):
            pieces = torch.tensor(padded, device=self.device)
            hidden = self.encoder(input_ids=pieces, attention_mask=mask).last_hidden_state
            words = hidden.flatten(0, 1)[torch.tensor(edges, device=self.device)].flatten(1)
            scores: torch.Tensor = self.head(words).float()
        n_states = self._has_part.shape[1]
        return scores[:, :n_states] + scores[:, n_states:] @ self._has_part

    def trained_weights(self) -> dict[str, torch.nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}


def batches(windows: Iterable[Window], size: int) -> Iterator[list[Window]]:
    """Windows of about the same length together, in batches of about `size` pieces."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: len(window.pieces)):
        if batch and (len(batch) + 1) * len(window.pieces) > size:
            yield batch
            batch = []
        batch.append(window)
    yield from [batch] if batch else []


def _fast_precision(device: torch.device) -> torch.dtype:
    """bfloat16 is several times as fast on a processor that has it, and far slower on others."""
    if device.type != "cpu":
        has_it = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if has_it else torch.float32

    def seconds(precision: torch.dtype) -> float:
        matrix, times = torch.ones(512, 512, dtype=precision), []
        for _ in range(4):
            start = time.perf_counter()
            torch.mm(matrix, matrix)
            times.append(time.perf_counter() - start)
        return min(times)

    return min((torch.float32, torch.bfloat16), key=seconds)
