"""A fine-tuned encoder that tags sentences, and keeps its weights and its tags in the cache."""

import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from hmm_pos import __version__
from hmm_pos._util.arguments import as_strings, each_sentence
from hmm_pos._util.progress import duration, warn
from hmm_pos.catalogue.cache import cache_folder, making
from hmm_pos.corpus.counts import TaggedSentences
from hmm_pos.corpus.sampling import held_out, key_of
from hmm_pos.corpus.states import parse_token

from .encoder import encoder_folder, open_encoder
from .fine_tuning import FineTuning, save_tensors
from .network import Network, batches

_BATCH = 2000  # pieces, in tagging
_TIMED_STEPS = 5
_TAGGING_SPEED = 5  # tagging is about this many times as fast as fine-tuning


def fine_tune(sentences: TaggedSentences, encoder: str | os.PathLike[str]) -> "EncoderTeacher":
    """Fine-tune a pretrained encoder to tag, or fetch it from the cache if that has been done.

    Args:
        sentences: Tagged sentences. Give the same ones to `hmm_pos.train`: the sentences that it
            holds out for scoring are then held out from the teacher too.
        encoder: A name on Hugging Face, such as "FacebookAI/xlm-roberta-base", or a folder.

    Returns:
        A teacher for `hmm_pos.train`: a callable from lists of words to tagged sentences.

    Raises:
        ValueError: The encoder cannot be had, or has no safetensors weights.
    """
    teacher = EncoderTeacher(sentences, encoder)
    teacher.prepare()
    return teacher


class EncoderTeacher:
    """What `fine_tune` returns. It takes the same arguments, but fine-tunes only on first use.

    Attributes:
        name: What a taught model's `about` calls it.
        folder: Where in the cache its weights and its tags are kept.
    """

    def __init__(self, sentences: TaggedSentences, encoder: str | os.PathLike[str]) -> None:
        numbered = enumerate(each_sentence(sentences), 1)
        parsed = [[parse_token(token, i) for token in sentence] for i, sentence in numbered]
        self._corpus = held_out(parsed)[0]
        self._states = sorted({state for sentence in self._corpus for _, state in sentence})
        if not self._states:
            raise ValueError("no tagged sentences to fine-tune on; an iterator is read only once")
        source = encoder_folder(encoder)
        title = source.resolve().name if os.path.isdir(encoder) else encoder
        self.name = f"{title}, fine-tuned on the tagged corpus"
        self.folder = cache_folder() / "teachers" / _digest(source, self._corpus)
        network, self._pieces = open_encoder(source)
        self._network = Network(network, self._states, self._pieces.padding)
        self._is_ready = False

    def prepare(self, n_words: int = 0) -> None:
        """Fine-tune, unless that is done. `n_words` are to be tagged afterwards."""
        if self._is_ready:
            return
        weights = self.folder / "teacher.safetensors"
        with making(self.folder, "the teacher"):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            warn(
                f"The teacher and its tags are kept in {self.folder}. They are made from your "
                "text, so delete that folder when you are done."
            )
            if weights.exists():
                warn("The teacher is fine-tuned already.")
                self._network.load_state_dict(load_file(weights), strict=False)
            else:
                self._fine_tune(n_words)
                save_tensors(dict(self._network.trained_weights()), weights)
            (self.folder / "checkpoint.safetensors").unlink(missing_ok=True)
        self._network.encoder.to(self._network.precision)
        self._is_ready = True

    def __call__(self, sentences: Iterable[Sequence[str]]) -> list[list[tuple[str, ...]]]:
        """Each word with its tag, UPOS and features."""
        self.prepare()
        given = list(map(as_strings, each_sentence(sentences)))
        with closing(sqlite3.connect(self.folder / "tags.sqlite", timeout=60)) as kept:
            kept.execute("CREATE TABLE IF NOT EXISTS tags (key BLOB PRIMARY KEY, states BLOB)")
            query = "SELECT states FROM tags WHERE key = ?"
            new = [words for words in given if not kept.execute(query, [key_of(words)]).fetchone()]
            rows = list(zip(map(key_of, new), self._tagged(new), strict=True))
            with kept:
                kept.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", rows)
            found = [kept.execute(query, [key_of(words)]).fetchone()[0] for words in given]
        numbers = (np.frombuffer(row, "<u2") for row in found)
        return [
            [(word, *self._states[i]) for word, i in zip(words, states, strict=True)]
            for words, states in zip(given, numbers, strict=True)
        ]

    def _fine_tune(self, n_words: int) -> None:
        numbers = {state: i for i, state in enumerate(self._states)}
        windows = self._pieces.windows([[word for word, _ in tokens] for tokens in self._corpus])
        states = [numbers[state] for sentence in self._corpus for _, state in sentence]
        tuning = FineTuning(self._network, list(windows), states)
        if (checkpoint := self.folder / "checkpoint.safetensors").exists():
            warn("Fine-tuning goes on from where it was stopped.")
            tuning.resume(checkpoint)
        tuning.step()  # the first step is slow, as it allocates
        start = time.monotonic()
        n_timed = sum(tuning.step() for _ in range(_TIMED_STEPS))
        pace = (time.monotonic() - start) / max(n_timed, 1)
        tagging = f", and tagging {n_words:,} words {duration(pace * n_words / _TAGGING_SPEED)}"
        precision = str(self._network.precision).removeprefix("torch.")
        warn(
            f"On the {self._network.device.type.upper()}, in {precision}, fine-tuning will take "
            f"{duration(pace * tuning.n_words_left)}{tagging if n_words else ''}."
        )
        tuning.run(checkpoint)

    def _tagged(self, sentences: list[list[str]]) -> list[bytes]:
        """The numbers of each sentence's states."""
        stops = np.cumsum([len(words) for words in sentences], dtype="i8")
        states = np.zeros(sum(map(len, sentences)), "<u2")
        for batch in batches(self._pieces.windows(sentences), _BATCH):
            places = [window.start + i for window in batch for i in range(len(window.edges))]
            with torch.inference_mode():
                states[places] = self._network(batch).argmax(1).cpu().numpy()
        return [part.tobytes() for part in np.split(states, stops)[:-1]]


def _digest(encoder: Path, corpus: object) -> str:
    """A name for all that decides a teacher."""
    digest = hashlib.sha256(json.dumps([__version__, corpus]).encode("ascii"))
    for file in sorted([*encoder.glob("*.safetensors"), *encoder.glob("config.json")]):
        with open(file, "rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()[:20]
