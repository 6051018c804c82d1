"""The text of documents and the speech of subtitles, which the `documents` extra extracts."""

import html
import io
from collections.abc import Iterator
from typing import Any

from hmm_pos._util.arguments import require_package
from hmm_pos.formats.core.base import Batch, ReadOptions
from hmm_pos.formats.core.source import LONG_CHUNK, Source
from hmm_pos.formats.foreign import SUBTITLES, Kind
from hmm_pos.formats.text import RawText

MOST_BYTES = 200 * 10**6  # a document is held in memory


class Document(RawText):
    """Offsets count in the extracted text, and not in the file."""

    def __init__(self, source: Source, options: ReadOptions, kind: Kind) -> None:
        super().__init__(source, options)
        self._kind = kind
        package = "webvtt" if kind is SUBTITLES else "kreuzberg"
        try:
            self._library = require_package(package, f"reading {kind.name}", extra="documents")
        except ModuleNotFoundError as error:
            raise source.error(None, str(error)) from None

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        if (
            self.source.size() > MOST_BYTES
            or len(self.source.first_bytes(MOST_BYTES + 1)) > MOST_BYTES
        ):
            problem = f"a document may have {MOST_BYTES // 10**6} MB; save its text as a .txt file"
            raise self.source.error(None, problem)
        is_speech = self._kind is SUBTITLES
        content = (
            "".join(self.source.blocks()) if is_speech else self.source.first_bytes(MOST_BYTES)
        )
        try:
            text = self._speech(content) if is_speech else self._text(content)
        except Exception as error:  # the libraries' errors have no common base
            problem = f"this is damaged, locked or not {self._kind.name} ({error}); save it again"
            raise self.source.error(None, problem) from None
        if not text.strip():
            problem = (
                "no text was found in it, so it may be scanned; recognise its text (OCR) first"
            )
            raise self.source.error(None, problem)
        for start in range(0, len(text), LONG_CHUNK):
            yield Batch(texts=[text[start : start + LONG_CHUNK].encode("utf-8", "surrogatepass")])

    def _text(self, content: Any) -> str:
        settings = self._library.ExtractionConfig(use_cache=False, output_format="plain")
        return str(
            self._library.extract_bytes_sync(content, self._kind.media_type, settings).content
        )

    def _speech(self, content: Any) -> str:
        """A sentence may run on from one cue to the next."""
        format = "vtt" if content.lstrip().startswith("WEBVTT") else "srt"
        cues = self._library.from_buffer(io.StringIO(content.lstrip(), None), format)
        return " ".join(word for cue in cues for word in html.unescape(cue.text).split())
