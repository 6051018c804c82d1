from collections.abc import Collection, Iterable

from hmm_pos._util.arrays import Array
from hmm_pos.pipeline.lemma_lookup import LemmaLookup
from hmm_pos.pipeline.worker import MorphologyTables, WorkerPool
from hmm_pos.split.scanner import Splitter

class Collector:
    def __init__(
        self,
        workers: WorkerPool,
        wanted: Collection[str],
        morphology: MorphologyTables | None,
        lemmas: LemmaLookup | None,
    ) -> None: ...
    def read_texts(
        self, splitter: Splitter, texts: list[str] | list[bytes], lines: bool
    ) -> dict[str, Array]: ...
    def read_stream(
        self, splitter: Splitter, content: bytes, lines: bool
    ) -> tuple[dict[str, Array], int]: ...
    def read_sentences(self, sentences: Iterable[Iterable[str]]) -> dict[str, Array]: ...
    def read_spans(
        self, content: bytes, starts: Array, ends: Array, stops: Array
    ) -> dict[str, Array]: ...
