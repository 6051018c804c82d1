"""Finding and opening a pretrained encoder, and cutting words into its pieces."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import transformers
from huggingface_hub import snapshot_download
from huggingface_hub.utils import disable_progress_bars

from hmm_pos._util.progress import has_terminal
from hmm_pos.catalogue.cache import is_offline

_FILES = ["*.safetensors", "*.json", "*.model", "*.txt"]  # nothing that can hold code
_MOST_PIECES = 510  # in a window, whatever more an encoder would take
_MOST_WORD_PIECES = 16  # a longer word loses its middle
_CONTEXT = 0.2  # this share of a window, at each inner edge, is only context


def encoder_folder(name: str | os.PathLike[str]) -> Path:
    """The folder of an encoder, which is downloaded if it is one of Hugging Face's."""
    if not has_terminal():
        disable_progress_bars()
    if not os.path.isdir(name):
        try:
            name = snapshot_download(
                os.fspath(name),
                allow_patterns=_FILES,
                ignore_patterns="*/*",
                local_files_only=is_offline(),
            )
        except Exception as error:  # the hub's errors have no common base
            why = "HMM_POS_OFFLINE forbids a download" if is_offline() else type(error).__name__
            raise ValueError(
                f"the encoder {os.fspath(name)!r} is no folder, and cannot be had from Hugging "
                f"Face ({why}); check the connection and the name (FacebookAI/xlm-roberta-base)"
            ) from error
    if not any(Path(name).glob("*.safetensors")):
        raise ValueError(
            f"{name} has no .safetensors file, and other weights can run code as they load; "
            "choose an encoder that has one"
        )
    return Path(name)


def open_encoder(folder: Path) -> tuple[Any, "Pieces"]:
    """The network, in evaluation mode so that it has no dropout, and its pieces."""
    transformers.logging.set_verbosity_error()  # it would list the weights of the unused head
    transformers.logging.disable_progress_bar()
    safely = {"local_files_only": True, "trust_remote_code": False}
    network = transformers.AutoModel.from_pretrained(
        folder, use_safetensors=True, dtype="float32", **safely
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True, **safely)
    n_positions = getattr(network.config, "max_position_embeddings", _MOST_PIECES + 4)
    encoder = network.get_encoder() if network.config.is_encoder_decoder else network
    return encoder.eval(), Pieces(tokenizer, min(n_positions - 4, _MOST_PIECES))


class Window(NamedTuple):
    """What the encoder reads at once: a sentence, or a part of a long one with some context."""

    pieces: list[int]
    edges: list[tuple[int, int]]  # the first and last piece of each word that it is to tag
    start: int  # the number of the first such word, counted through all the sentences


class Pieces:
    """Cuts sentences into windows of at most `size` pieces, so that every word is in one."""

    def __init__(self, tokenizer: Any, size: int) -> None:
        self._tokenizer, self._size = tokenizer, size
        self._word_size = min(_MOST_WORD_PIECES, size // 4)
        sample = tokenizer("a", return_special_tokens_mask=True)
        pieces, is_special = sample["input_ids"], sample["special_tokens_mask"]
        self._opening = pieces[: is_special.index(0)]
        self._closing = pieces[len(pieces) - is_special[::-1].index(0) :]
        self.padding: int = tokenizer.pad_token_id or 0

    def windows(self, sentences: Sequence[Sequence[str]]) -> Iterator[Window]:
        pieces_of, start = self._of_words({word for words in sentences for word in words}), 0
        for words in sentences:
            pieces, at = [pieces_of[word] for word in words], 0
            while at < len(words):
                window = self._window(pieces, at, start)
                yield window
                at += len(window.edges)
            start += len(words)

    def _window(self, words: list[list[int]], at: int, start: int) -> Window:
        """The window whose first word to tag is `at`."""
        first = stop = at
        size, margin = 0, _CONTEXT * self._size
        while first > 0 and size + len(words[first - 1]) <= margin:
            first -= 1
            size += len(words[first])
        while stop < len(words) and size + len(words[stop]) <= self._size:
            size += len(words[stop])
            stop += 1
        pieces, edges = list(self._opening), []
        for i in range(first, stop):
            if i == at or (i > at and (stop == len(words) or len(pieces) < size - margin)):
                edges.append((len(pieces), len(pieces) + len(words[i]) - 1))
            pieces += words[i]
        return Window(pieces + self._closing, edges, start + at)

    def _of_words(self, words: set[str]) -> dict[str, list[int]]:
        if not words:
            return {}
        half, unknown = self._word_size // 2, [self._tokenizer.unk_token_id or 0]
        texts = [[word.encode("utf-8", "replace").decode()] for word in words]
        settings = {"add_special_tokens": False, "split_special_tokens": True}
        cut = self._tokenizer(texts, is_split_into_words=True, **settings)["input_ids"]
        return {
            word: (pieces[:half] + pieces[-half:] if len(pieces) > 2 * half else pieces) or unknown
            for word, pieces in zip(words, cut, strict=True)
        }
