"""Fine-tuning the teacher's network, with a checkpoint from which a killed run goes on."""

import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from hmm_pos._util.progress import Countdown

from .encoder import Window
from .network import Network, batches

_ENCODER_RATE, _HEAD_RATE = 7e-5, 1e-3
_WARM_UP = 0.1  # of the steps
_BATCH = 400  # pieces
_WORDS_SEEN, _PASSES = 200_000, (3, 10)  # a corpus is read until so many words, within these limits
_CHECKPOINT_SECONDS = 120
_MOMENTS = "step", "exp_avg", "exp_avg_sq"  # what AdamW keeps for each weight


class FineTuning:
    """`states` has the number of each word's state, counted through all the windows."""

    def __init__(self, network: Network, windows: list[Window], states: Sequence[int]) -> None:
        self._network, self._states = network, states
        n_passes = min(max(round(_WORDS_SEEN / len(states)), _PASSES[0]), _PASSES[1])
        order, self._steps = random.Random(0), list[list[Window]]()
        for _ in range(n_passes):
            one_pass = list(batches(order.sample(windows, len(windows)), _BATCH))
            self._steps += order.sample(one_pass, len(one_pass))
        encoder = [weights for weights in network.encoder.parameters() if weights.requires_grad]
        groups = [{"params": encoder}, {"params": list(network.head.parameters())}]
        self._optimizer = torch.optim.AdamW(groups, fused=True)
        self._n_done = 0

    @property
    def n_words_left(self) -> int:
        return sum(len(window.edges) for batch in self._steps[self._n_done :] for window in batch)

    def step(self) -> int:
        """Learn from the next batch, if there is one, and give its number of words."""
        if self._n_done == len(self._steps):
            return 0
        batch, done = self._steps[self._n_done], (self._n_done + 0.5) / len(self._steps)
        rates = zip(self._optimizer.param_groups, (_ENCODER_RATE, _HEAD_RATE), strict=True)
        for group, rate in rates:
            group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        gold = [self._states[part.start + i] for part in batch for i in range(len(part.edges))]
        scores = self._network(batch)
        loss = torch.nn.functional.cross_entropy(scores, torch.tensor(gold, device=scores.device))
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()
        self._n_done += 1
        return len(gold)

    def run(self, checkpoint: Path) -> None:
        countdown, saved = Countdown("Fine-tuning the teacher", self.n_words_left), time.monotonic()
        while n_words := self.step():
            countdown.advance(n_words)
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                self.save(checkpoint)
                saved = time.monotonic()

    def save(self, checkpoint: Path) -> None:
        tensors: dict[str, torch.Tensor] = {"n_done": torch.tensor(self._n_done)}
        for name, weights in self._network.trained_weights().items():
            moments = self._optimizer.state.get(weights, {})
            tensors |= {name: weights} | {f"{name}/{key}": value for key, value in moments.items()}
        save_tensors(tensors, checkpoint)

    def resume(self, checkpoint: Path) -> None:
        tensors = load_file(checkpoint, str(self._network.device))
        self._network.load_state_dict(tensors, strict=False)
        self._n_done = int(tensors["n_done"])
        for name, weights in self._network.trained_weights().items():
            if f"{name}/step" in tensors:  # an unused layer has no moments
                moments = {key: tensors[f"{name}/{key}"].clone() for key in _MOMENTS}
                self._optimizer.state[weights] = moments


def save_tensors(tensors: dict[str, torch.Tensor], path: Path) -> None:
    """A killed run leaves the earlier file, or none."""
    unfinished = path.with_suffix(".part")
    save_file({name: tensor.detach().cpu() for name, tensor in tensors.items()}, unfinished)
    unfinished.replace(path)
