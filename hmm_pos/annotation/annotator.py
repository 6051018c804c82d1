"""Running a model over texts or sentences, to get the columns that a caller asks for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from itertools import chain
from reprlib import repr as brief
from typing import Any, NamedTuple, cast

import numpy as np

from hmm_pos._util.arguments import is_int64, not_one_of
from hmm_pos._util.arrays import Array
from hmm_pos.annotation.columns import Coded, LabelSet, Spans
from hmm_pos.annotation.table import LABELS, Annotation, Part
from hmm_pos.annotation.threads import check_threads, run_in_order
from hmm_pos.corpus.states import State
from hmm_pos.corpus.tagsets import UPOS_TAGS, TagMap
from hmm_pos.pipeline.collector import Collector
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.split.scanner import Scanner, Splitter

COLUMNS = (
    "doc", "sentence", "start", "end", "word", "lemma", "tag", "upos", "feats", "known",
    "probability",
)  # fmt: skip
# Rows other than words: their columns, and what makes them from the words of some texts.
View = tuple[Sequence[str], Callable[[Part, Sequence[str]], Part]]
_TITLES = {"upos": "UPOS", "feats": "features", "lemma": "lemmas"}
_TAIL = 4096  # how many bytes before the end `late_cut` starts to look
_PIECE = 1 << 19  # characters: enough to keep a thread busy, and few enough to share out evenly
_LEAST_WEIGHT = 16  # an empty text is as much work as this many characters


class _Piece(NamedTuple):
    texts: list[str]
    doc: int  # the number of the first text
    start: int = 0  # for a part of a long text, its offset in that text


class Layers:
    """The kinds of label that a model can give a word: tag, UPOS, features and lemma.

    `source` names the model's corpus for messages, if that is known.
    """

    def __init__(
        self, states: Sequence[State], tag_map: TagMap, has_lemmas: bool, source: str
    ) -> None:
        self.tag_map, self._source = tag_map, source
        self.labels = {"tag": LabelSet([state.tag for state in states])}
        if tag_map.known:
            from_context = [*UPOS_TAGS] if tag_map.needs_context else []
            self.labels["upos"] = LabelSet(tag_map.upos, from_context)
            self.labels["universal"] = LabelSet(tag_map.universal)
        if any(state.feats for state in states):
            self.labels["feats"] = LabelSet([state.feats for state in states])
        self._lacking = set(LABELS) - self.labels.keys()
        if not has_lemmas:
            self._lacking.add("lemma")

    @property
    def missing(self) -> list[str]:
        return [title for name, title in _TITLES.items() if name in self._lacking]

    def require(self, name: str) -> None:
        """Raise ValueError if the model lacks this layer."""
        if name in self._lacking:
            lack, fix = f"this model has no {_TITLES.get(name, name)}", f"ask for no {name!r}"
            if self._source:
                raise ValueError(f"{lack}, as {self._source} has none; {fix}")
            raise ValueError(
                f"{lack}; {fix}, or train on a corpus that has them, such as a CoNLL-U treebank "
                "or (word, tag, upos, feats, lemma) tokens"
            )

    def choose(self, columns: Iterable[str] | None, has_ids: bool = False) -> list[str]:
        """Check a caller's columns. None means all that the model has, except the probability."""
        if columns is None:
            columns = [name for name in COLUMNS[:-1] if name not in self._lacking]
        chosen = [columns] if isinstance(columns, str) else list(columns)
        for name in chosen:
            if name == "id" and not has_ids:
                raise ValueError("the column 'id' needs an id for each text; pass ids=[...]")
            if name not in ("id", *COLUMNS):
                raise not_one_of("column", name, COLUMNS)
            self.require(name)
        if not chosen:
            raise ValueError("columns is empty; name at least one, as in ['word', 'tag']")
        return list(dict.fromkeys(["id"] * (has_ids and "id" not in chosen) + chosen))


class Annotator:
    """Decodes each input once, for all of `columns`. Threads may share it.

    `columns` may name the public columns, "universal" for NLTK's tags, and the scanner's "flags".
    """

    def __init__(
        self, runtime: Runtime, layers: Layers, columns: Sequence[str], lines: bool
    ) -> None:
        self._runtime, self._layers = runtime, layers
        self._columns, self._lines = columns, lines
        self._guesses_upos = "upos" in columns and layers.tag_map.needs_context
        self._wanted = {"state" if name in LABELS else name for name in columns}
        self._wanted |= {"word"} if self._guesses_upos else set()

    def table(
        self, texts: Any, threads: int = 1, ids: Any = None, view: View | None = None
    ) -> Annotation:
        """A row for each word, or else the rows of a `view`."""
        check_threads(threads)
        ids = None if ids is None else _as_ids(ids)
        pieces = _pieces(texts, self._runtime.splitter, self._lines)
        results: list[tuple[Part, int]] = []
        run_in_order((partial(self._piece, each, view) for each in pieces), results.append, threads)
        parts, n_texts = [part for part, _ in results], results[-1][1]
        if ids is not None and len(ids) != n_texts:
            raise ValueError(f"got {n_texts:,} texts and {len(ids):,} ids; give one id a text")
        return Annotation(view[0] if view else self._columns, parts, ids)

    def text(self, text: str) -> Part:
        return self.texts([as_text(text)])

    def texts(self, texts: list[str] | list[bytes]) -> Part:
        """Annotate whole texts, given as strings or in UTF-8."""
        return self._part(self._collector().read_texts(self._runtime.splitter, texts, self._lines))

    def stream(self, content: bytes) -> tuple[Part, int]:
        """Annotate the sentences that no further text can change, and count their bytes."""
        splitter = self._runtime.splitter
        arrays, settled = self._collector().read_stream(splitter, content, self._lines)
        return self._part(arrays), settled

    def late_cut(self, content: bytes) -> int:
        """The offset of a late line end at which cutting the text changes no result, or 0."""
        scanner, cut = Scanner(self._runtime.splitter), 0
        start = max(content.rfind(b"\n", 0, max(len(content) - _TAIL, 0)), 0)
        while (start := scanner.next_cut(content, start, self._lines)) >= 0:
            cut = start
        return cut

    def sentences(self, sentences: Iterable[Iterable[str]]) -> Part:
        if isinstance(sentences, Spans):
            return self._part(self._collector().read_spans(**vars(sentences)))
        return self._part(self._collector().read_sentences(sentences))

    def _collector(self) -> Collector:
        morphology = self._runtime.morphology if "feats" in self._columns else None
        lemmas = self._runtime.lemmas if "lemma" in self._wanted else None
        return Collector(self._runtime.workers, self._wanted, morphology, lemmas)

    def _piece(self, piece: _Piece, view: View | None) -> tuple[Part, int]:
        """The piece's rows, and the number of texts up to its end."""
        part = self.texts(piece.texts)
        if view:
            part = view[1](part, piece.texts)
        for name, column in part.columns.items():
            if piece.start and name in ("start", "end"):
                np.add(column, piece.start, out=cast(Array, column))
        return part._replace(docs=part.docs + piece.doc), piece.doc + len(piece.texts)

    def _part(self, arrays: dict[str, Array]) -> Part:
        part = Part(arrays["stop"], arrays["doc"], {})
        for name in self._wanted - {"id", "doc", "sentence"}:
            part.columns[name] = arrays[name]
        for name in self._wanted & {"word", "lemma"}:
            part.columns[name] = Coded(arrays["content"], arrays["offsets"], arrays[name])
        for name in self._layers.labels.keys() & self._columns:
            part.columns[name] = self._layers.labels[name].of_states(arrays["state"])
        if self._guesses_upos:
            labels, guess = self._layers.labels["upos"], self._layers.tag_map.upos_in_context
            classes = chain.from_iterable(map(guess, part.lists("word"), part.lists("state")))
            codes = np.fromiter(map(labels.numbers.get, classes), "i2")
            part.columns["upos"] = labels.column(codes)
        return part


def as_text(value: Any, doc: int | None = None) -> str:
    """The value as a string, or "" for a dataframe's missing value."""
    if hasattr(value, "as_py"):  # an Arrow scalar
        value = value.as_py()
    if isinstance(value, str):
        return value
    is_nan = isinstance(value, float) and value != value
    if value is None or is_nan or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bytes):
        fix = "decode it first, as in content.decode('utf-8')"
    elif isinstance(value, list | tuple):
        fix = "for words that are already split, use tag or tag_sents"
    else:
        fix = "pass the text itself, as a string"
    which = "the text" if doc is None else f"text {doc:,}"
    raise TypeError(f"{which} is the {type(value).__name__} {brief(value)}, not a string; {fix}")


def _as_ids(ids: Any) -> Any:
    """The ids as a column of pandas or Arrow, whose type is kept, or else as a NumPy array."""
    ids = _in_order(ids, "id")
    if hasattr(ids, "to_numpy") or isinstance(ids, np.ndarray):
        return copy(ids)
    ids = list(ids)
    return np.fromiter(ids, "i8" if all(map(is_int64, ids)) else object, len(ids))


def _in_order(values: Any, what: str) -> Any:
    """A list or a column as it is, and a single value in a list. Tables and sets are refused."""
    if hasattr(values, "columns") or isinstance(values, Mapping | set | frozenset):
        raise TypeError(
            f"expected {what}s in order, got a {type(values).__name__}; "
            f"pass a list, or one column, as in frame[{what!r}]"
        )
    is_single = isinstance(values, str | bytes) or not isinstance(values, Iterable)
    return [values] if is_single else values


def _pieces(texts: Any, splitter: Splitter, lines: bool) -> Iterator[_Piece]:
    """Group the texts into pieces of work. A long text is cut where no result changes."""
    piece, size = _Piece([], 0), 0
    for doc, text in enumerate(_in_order(texts, "text")):
        if type(text) is not str:
            text = as_text(text, doc)
        if len(text) > 2 * _PIECE:
            yield piece
            yield from _cut_up(text, doc, Scanner(splitter), lines)
            piece, size = _Piece([], doc + 1), 0
            continue
        piece.texts.append(text)
        size += len(text) + _LEAST_WEIGHT
        if size > _PIECE:
            yield piece
            piece, size = _Piece([], doc + 1), 0
    yield piece


def _cut_up(text: str, doc: int, scanner: Scanner, lines: bool) -> Iterator[_Piece]:
    content, offset, start = text.encode("utf-8", "surrogatepass"), 0, 0
    while offset < len(content):
        cut = scanner.next_cut(content, min(offset + _PIECE, len(content)), lines)
        cut = len(content) if cut < 0 else cut
        part = content[offset:cut].decode("utf-8", "surrogatepass")
        yield _Piece([part], doc, start)
        offset, start = cut, start + len(part)
