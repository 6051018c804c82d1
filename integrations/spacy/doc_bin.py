"""spaCy's .spacy files as a corpus, for `read_corpus` and the shell."""

from collections.abc import Iterator

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.formats.core.base import Batch, Reader, in_parts

from .annotator import sentences_of
from .examples import TrainingSentences


class DocBinReader(Reader):
    def sentences(self) -> Iterator[Sentence]:
        for sentence in TrainingSentences(self._docs()):
            sentence.file = self.source.name
            yield from in_parts(sentence)

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        for doc in self._docs():
            yield Batch([[token.text for token in tokens] for tokens in sentences_of(doc)])

    def _docs(self) -> Iterator[Doc]:
        try:
            return DocBin().from_disk(self.source.path).get_docs(Vocab())
        except (ValueError, KeyError, TypeError):
            problem = "not a whole .spacy file; make it again with `spacy convert` or DocBin"
            raise self.source.error(None, problem) from None
