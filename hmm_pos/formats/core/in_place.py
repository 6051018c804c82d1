"""Tagging a file in place keeps its line ends, its blank lines and its byte-order marks."""

import codecs

from hmm_pos.formats.core.source import LINE_END, Source

_BLANK = " \t\r\n\ufeff"


def is_utf8(source: Source) -> bool:
    """Whether a source, of which something has been read, is in the output's encoding."""
    if source.start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    name = codecs.lookup(source.encoding).name
    return source.start == codecs.BOM_UTF8 or name in ("utf-8", "utf-8-sig", "ascii")


def _is_left_out(old: str, new: str) -> bool:
    """Whether `old` is a blank line, and not the no-break space that `new` has as its word."""
    rest = old.strip(_BLANK)
    return not rest or (rest.isspace() and rest not in new)


class LineKeeper:
    """Lays a tagged copy over the lines of `source`, which it reads anew.

    The copy must have each line that is not blank, in order.
    """

    def __init__(self, source: Source) -> None:
        self._old = (line for chunk in source.as_written() for _, line in chunk.lines_with_ends())
        self._next, self._end = next(self._old, ""), "\n"

    def __call__(self, copy: bytes) -> bytes:
        """The copy's next whole lines, with the source's line ends and blank lines."""
        text, kept = copy.decode("utf-8", "surrogatepass"), []
        lines = LINE_END.split(text)[::2] if "\r" in text else text.split("\n")
        for line in lines[:-1]:
            if line.strip(_BLANK):
                while self._next and _is_left_out(self._next, line):
                    kept.append(self._take(None))
                kept.append(self._take(line))
            elif self._next and not self._next.lstrip("\ufeff").strip():
                kept.append(self._take(None))
            else:  # a blank line that the writer added after the last sentence
                kept.append(self._end)
        return "".join(kept).encode("utf-8", "surrogatepass")

    def rest(self) -> bytes:
        """The blank lines that follow the copy's last line. Reading them closes the source."""
        kept = []
        while self._next:
            kept.append(self._take(None))
        return "".join(kept).encode()

    def _take(self, new: str | None) -> str:
        """The next old line or its new text, with the old line's end."""
        old = self._next.rstrip("\r\n")
        self._next, self._end = next(self._old, ""), self._next[len(old) :] or self._end
        if new is not None and old[:1] == "\ufeff":
            new = "\ufeff" + new.lstrip("\ufeff")
        return (old if new is None else new) + self._end
