"""The text of documents and the speech of subtitles, as the `documents` extra extracts them."""

import html
import io
from collections.abc import Callable, Iterator
from threading import Lock
from typing import Any

from hmm_pos._util.arguments import require_package
from hmm_pos.formats import file_types
from hmm_pos.formats.core.base import Batch, ReadOptions
from hmm_pos.formats.core.source import LONG_CHUNK, Source
from hmm_pos.formats.text import RawText

MOST_BYTES = 200 * 10**6  # a document is held in memory
_PDFIUM = Lock()  # that library serves one thread at a time
_PARAGRAPHS = (
    "(//text:p | //text:h)[not(ancestor::office:annotation | ancestor::text:tracked-changes)]"
)


class Document(RawText):
    """Offsets count in the extracted text, and not in the file."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        self._type = file_types.of_source(source, by_content=True)
        try:
            purpose = f"reading {self._type.name}"
            self._library = require_package(self._type.library, purpose, extra="documents")
        except ModuleNotFoundError as error:
            raise source.error(None, str(error)) from None

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        source = self.source
        if source.size() > MOST_BYTES or len(source.first_bytes(MOST_BYTES + 1)) > MOST_BYTES:
            problem = f"a document may have {MOST_BYTES // 10**6} MB; save its text as a .txt file"
            raise source.error(None, problem)
        if not (content := source.first_bytes(MOST_BYTES)):
            raise source.error(None, "this file is empty; save it again, or leave it out")
        if self._type.library == "webvtt":  # subtitles are text, in the encoding that is named
            content = "".join(source.blocks()).encode("utf-8", "surrogatepass")
        try:
            text = _EXTRACTORS[self._type.library](self._library, content, source)
        except Exception as error:  # the libraries' errors have no common base
            problem = f"this is damaged, locked or not {self._type.name} ({error}); save it again"
            raise source.error(None, problem) from None
        if not text.strip():
            problem = "no text was found in it; if it is scanned, recognise its text (OCR) first"
            raise source.error(None, problem)
        for start in range(0, len(text), LONG_CHUNK):
            yield Batch(texts=[text[start : start + LONG_CHUNK].encode("utf-8", "surrogatepass")])


def _of_pdf(pypdfium2: Any, content: bytes, source: Source) -> str:
    with _PDFIUM, pypdfium2.PdfDocument(content) as document:
        pages = [page.get_textpage().get_text_bounded() for page in document]
    if 0 < (n_blank := sum(not page.strip() for page in pages)) < len(pages):
        source.say(f"{source.name}: {n_blank:,} of {len(pages):,} pages are blank or scanned.")
    return "\n\f".join(pages).replace("\x02", "-\n")  # its mark for a hyphen that ends a line


def _of_word(mammoth: Any, content: bytes, _: Source) -> str:
    page = mammoth.convert_to_html(
        io.BytesIO(content),
        convert_image=lambda image: [],
        style_map="p => p:fresh",  # so that lists get no bullets
        include_embedded_style_map=False,
    )
    return _of_html(page.value)


def _of_html(page: str) -> str:
    """Each cell of a table is made a paragraph, and Word's links to and from notes are dropped."""
    import turbohtml

    document = turbohtml.parse(page)
    for link in document.select('a[href^="#footnote-"], a[href^="#endnote-"]'):
        link.decompose()
    for element in document.select("table, tbody, thead, tfoot, tr, td, th, ul, ol, li"):
        element.tag = "p"
    return document.to_text()


def _of_odt(odfdo: Any, content: bytes, _: Source) -> str:
    body = odfdo.Document(io.BytesIO(content)).body
    paragraphs = (element.clone for element in body.get_elements(_PARAGRAPHS))
    return "\n\n".join(map(_without_notes_and_links, paragraphs))


def _without_notes_and_links(paragraph: Any) -> str:
    """A note's paragraphs come after this one, and a link would show its address."""
    for note in paragraph.get_elements("text:note | */text:note | office:annotation"):
        note.delete()
    return str(paragraph.remove_links().inner_text)


def _of_epub(kreuzberg: Any, content: bytes, _: Source) -> str:
    settings = kreuzberg.ExtractionConfig(use_cache=False, output_format="plain")
    return str(kreuzberg.extract_bytes_sync(content, "application/epub+zip", settings).content)


def _of_rtf(striprtf: Any, content: bytes, _: Source) -> str:
    if not (content.lstrip().startswith(b"{\\rtf") and content.rstrip(b"\0 \r\n").endswith(b"}")):
        raise ValueError("it lacks its start or its end")
    return str(striprtf.rtf_to_text(content.decode("latin-1"))).replace("\n", "\n\n")


def _of_e_mail(policy: Any, content: bytes, _: Source) -> str:
    """The subject and the body, without attachments."""
    from email import message_from_bytes

    message: Any = message_from_bytes(content, policy=policy.default)
    body = message.get_body(("plain", "html"))
    text = body.get_content() if body else ""
    text = _of_html(text) if body and body.get_content_subtype() == "html" else text
    return f"{message['subject'] or ''}\n\n{text}".lstrip()


def _of_subtitles(webvtt: Any, content: bytes, _: Source) -> str:
    """A sentence may run on from one cue to the next."""
    text = content.decode("utf-8", "surrogatepass").lstrip()
    cues = webvtt.from_buffer(io.StringIO(text, None), "vtt" if text[:6] == "WEBVTT" else "srt")
    return " ".join(word for cue in cues for word in html.unescape(cue.text).split())


# By library. Each is given that library, the file's content, and the file.
_EXTRACTORS: dict[str, Callable[[Any, bytes, Source], str]] = {
    "pypdfium2": _of_pdf,
    "mammoth": _of_word,
    "odfdo": _of_odt,
    "kreuzberg": _of_epub,
    "striprtf.striprtf": _of_rtf,
    "email.policy": _of_e_mail,
    "webvtt": _of_subtitles,
}
