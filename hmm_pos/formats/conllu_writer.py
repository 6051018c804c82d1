"""Putting tags into CoNLL-U, whether it was read or is made anew."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from hmm_pos._util.arrays import Array, run_starts
from hmm_pos.annotation.columns import Coded
from hmm_pos.annotation.table import Part
from hmm_pos.formats.conllu import FIELDS, Conllu
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Target, WouldLoseError, Writer, one_line
from hmm_pos.formats.core.grid import ByteGrid
from hmm_pos.split.run_cache import WordFlag

_COLUMNS = ("tag", "upos", "feats", "lemma", "probability")
_FIRST_COMMENTS = re.compile(rb"((?:# ?global\..*\n)?)(?:#.*\n)*")
_LINE_BREAK = re.compile(r"[-\xad\u2010\u2011]?\s+")
_SPACES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}


def _sorted_features(feats: str) -> str:
    return "|".join(sorted(feats.split("|"), key=str.lower)) or "_"


def _features_in(tag: str) -> str:
    return _sorted_features(tag.partition("|")[2])


def _predicted(tagged: Part, column: str) -> dict[str, Coded]:
    """The fields that the model gives. `column` is where its tags belong, or "" for nowhere."""
    if column == "":
        return {"LEMMA": rows.column_of(tagged, "lemma")}
    tags = rows.column_of(tagged, "tag")
    fields = {"XPOS": tags} if column == "xpos" else {}
    if column == "upos+feats":
        fields["FEATS"] = rows.relabelled(tags, _features_in)
    for name in tagged.columns.keys() & {"lemma", "upos"}:
        fields[name.upper()] = rows.column_of(tagged, name)
    if "feats" in tagged.columns:
        fields["FEATS"] = rows.relabelled(rows.column_of(tagged, "feats"), _sorted_features)
    return fields


def _with_probability(misc: Coded, tagged: Part) -> list[rows.RowPart]:
    def others(field: str) -> str:
        items = (x for x in field.split("|") if x != "_" and not x.startswith("TagProb="))
        return "".join(item + "|" for item in items)

    if "probability" not in tagged.columns:
        return [misc]
    return [rows.mapped(misc, others), "TagProb=", rows.column_of(tagged, "probability")]


class ConlluFiller(Writer):
    """Replaces the predicted fields of a file.

    A sentence that has any lemma keeps its lemmas, unless forced: they are someone's work.
    """

    copies_input = True

    def __init__(self, reader: Conllu, target: Target) -> None:
        names = reader.names
        self._target, self._names, self._is_named = target, names, not target.names_sources
        self.columns = target.having(n for n in _COLUMNS if n != "lemma" or "LEMMA" in names)
        needed = ["MISC"] if "probability" in target.layers else []  # CoNLL-U Plus may lack these
        if target.keeps_tags:
            needed.append("LEMMA")
        elif "UPOS" not in names:
            needed.append(target.conllu_column.removesuffix("+feats").upper())
        if lacking := [name for name in needed if name not in names]:
            problem = f"global.columns has no {lacking[0]} to fill"
            raise reader.source.error(1, f"{problem}; add it, or choose --output-format")

    def needs(self, batch: Batch) -> tuple[str, ...]:
        assert batch.grid is not None
        if "lemma" in self.columns and not self._lemmas_to_fill(batch.grid).any():
            return tuple(name for name in self.columns if name != "lemma")
        return self.columns

    def _lemmas_to_fill(self, grid: ByteGrid) -> Array:
        """By word: whether its sentence's lemmas are to be written."""
        given = ~grid.holds(self._names.index("LEMMA"), "_") & (not self._target.force)
        counts = np.diff(np.append(0, np.cumsum(given))[grid.stops], prepend=0)
        return np.repeat(counts == 0, np.diff(grid.stops, prepend=0))

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        grid = batch.grid
        assert grid is not None
        fields = _predicted(tagged, self._target.conllu_column)
        changes = []
        for at, name in enumerate(self._names):
            cells: list[rows.RowPart] = [fields[name]] if name in fields else []
            if cells and name == "LEMMA":
                kept = np.flatnonzero(~self._lemmas_to_fill(grid))
                cells = [rows.replaced(fields[name], kept, rows.taken(grid.column(at), kept))]
            if name == "MISC" and "probability" in tagged.columns:
                cells = _with_probability(grid.column(at), tagged)
            if cells and self._target.only_copy:
                self._check_nothing_is_lost(grid, at, rows.grouped(cells))
            if cells:
                changes.append((*grid.spans(at), cells))
        content = rows.spliced(grid.content, changes) if changes else grid.content
        return content if self._is_named else self._with_source(content, batch.source)

    def _with_source(self, content: bytes, source: str) -> bytes:
        """The file's first batch, with its name. A `# newdoc` of its own stays the only one."""
        comments = _FIRST_COMMENTS.match(content)
        assert comments is not None
        self._is_named, start = True, comments.end(1)
        key = "source" if re.search(rb"# ?newdoc\b", comments[0]) else "newdoc id"
        comment = f"# {key} = {one_line(source)}\n".encode("utf-8", "surrogatepass")
        return content[:start] + comment + content[start:]

    def _check_nothing_is_lost(self, grid: ByteGrid, at: int, new: Coded) -> None:
        """Raise if a filled cell of column `at` would change. MISC may gain items."""
        name, filled = self._names[at], np.flatnonzero(~grid.holds(at, "_"))
        columns = grid.column(self._names.index("FORM")), grid.column(at), new
        cells = (rows.grouped([rows.taken(column, filled)]).strings() for column in columns)
        for word, old, ours in zip(*cells, strict=True):
            if old != ours and not (name == "MISC" and set(old.split("|")) <= set(ours.split("|"))):
                raise WouldLoseError(f"replace the {name} {old!r} of {word!r} with {ours!r}")


class ConlluWriter(Writer):
    """Writes new sentences, numbered from 1, with raw text's multiword tokens and spacing."""

    def __init__(self, target: Target) -> None:
        self._column, self._count = target.conllu_column, 0
        self._names_sources, self._named_doc = target.names_sources, -1
        self.columns = target.having(("word", "start", "end", "flags", *_COLUMNS))

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        if not len(stops := tagged.stops):
            return b""
        sizes, words = rows.sizes_of(tagged), rows.column_of(tagged, "word")
        places = np.arange(stops[-1]) - np.repeat(stops - sizes, sizes) + 1
        ids = rows.taken(rows.numbers(np.arange(sizes.max() + 1)), places)
        lines: list[rows.RowPart] = []
        if batch.texts:
            tokens = _Tokens(batch.texts, tagged)
            texts, misc = tokens.texts(), tokens.misc_of_words()
            lines.append(tokens.range_lines(ids))
        else:
            texts, misc = rows.grouped([words], stops, " "), rows.same("_", len(places))
        fields = _predicted(tagged, self._column) | {"ID": ids, "FORM": words}
        lines += rows.separated([fields.get(name, "_") for name in FIELDS[:-1]], "\t")
        lines += "\t", *_with_probability(misc, tagged), "\n"

        documents = rows.same("", len(stops))
        if batch.ids is not None:
            firsts = run_starts(tagged.docs)
            names = (one_line(batch.ids[doc]) for doc in tagged.docs[firsts].tolist())
            source = f"# source = {one_line(batch.source)}\n" * self._names_sources
            comments = [f"# newdoc id = {name}".rstrip() + "\n" + source for name in names]
            documents = rows.replaced(documents, firsts, rows.strings(comments))
        elif self._names_sources and batch.doc != self._named_doc:
            self._named_doc, comment = batch.doc, f"# newdoc id = {one_line(batch.source)}\n"
            documents = rows.replaced(documents, [0], rows.strings([comment]))
        numbers = rows.numbers(np.arange(len(stops)) + self._count + 1)
        self._count += len(stops)
        body = rows.grouped(lines, stops)
        return rows.joined(
            [documents, "# sent_id = ", numbers, "\n# text = ", texts, "\n", body, "\n"]
        )


class _Tokens:
    """The tokens of raw text, of which some are several words."""

    def __init__(self, contents: Sequence[bytes], tagged: Part) -> None:
        texts = [content.decode("utf-8", "surrogatepass") for content in contents]
        text, bounds = "".join(texts), np.array([0, *accumulate(map(len, texts))])
        flags, docs = rows.array_of(tagged, "flags"), np.repeat(tagged.docs, rows.sizes_of(tagged))
        self._firsts = np.flatnonzero(flags & int(WordFlag.CONTINUES_MULTIWORD) == 0)
        self._lasts = np.append(self._firsts[1:], len(flags)) - 1
        self._multiwords = np.flatnonzero(self._lasts > self._firsts)
        self._stops, self._n_words = np.searchsorted(self._firsts, tagged.stops), len(flags)
        docs = docs[self._firsts]
        starts = rows.array_of(tagged, "start")[self._firsts] + bounds[docs]
        ends = rows.array_of(tagged, "end")[self._lasts] + bounds[docs]

        def written(starts: Array, ends: Array) -> list[str]:
            return [text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]

        words = rows.column_of(tagged, "word")
        forms = written(starts[self._multiwords], ends[self._multiwords])
        for i, token in enumerate(self._multiwords.tolist()):
            if "\n" in forms[i]:
                parts = rows.taken(words, np.arange(self._firsts[token], self._lasts[token] + 1))
                forms[i] = _unwrapped(forms[i], "".join(rows.grouped([parts]).strings()))
        firsts = rows.taken(words, self._firsts)
        self._forms = rows.replaced(firsts, self._multiwords, rows.strings(forms))
        # UD has no SpaceAfter=No at the end of a document.
        ends_document = ends == bounds[docs + 1]
        self._spaced = (flags[self._lasts] & int(WordFlag.SPACE_AFTER) > 0) | ends_document
        points = np.frombuffer((text + " ").encode("utf-32-le", "surrogatepass"), "<u4")
        gaps = np.append(starts[1:], 0) - ends
        gaps[self._stops - 1] = 0
        odd = np.flatnonzero(self._spaced & ((gaps > 1) | (gaps == 1) & (points[ends] != 32)))
        self._misc = rows.replaced(
            Coded.of(["SpaceAfter=No", "_"], self._spaced.astype("i4")),
            odd,
            rows.strings(list(map(_spaces_after, written(ends[odd], starts[odd + 1])))),
        )

    def texts(self) -> Coded:
        spaces = self._spaced.astype("i4")
        spaces[self._stops - 1] = 0
        return rows.grouped([self._forms, Coded.of(["", " "], spaces)], self._stops)

    def misc_of_words(self) -> Coded:
        single = np.flatnonzero(self._lasts == self._firsts)
        blank = rows.same("_", self._n_words)
        return rows.replaced(blank, self._firsts[single], rows.taken(self._misc, single))

    def range_lines(self, ids: Coded) -> Coded:
        """By word: the line of the multiword token that it begins, if any."""
        if not len(self._multiwords):
            return rows.same("", self._n_words)
        firsts, lasts = self._firsts[self._multiwords], self._lasts[self._multiwords]
        form, misc = (rows.taken(column, self._multiwords) for column in (self._forms, self._misc))
        first, last = rows.taken(ids, firsts), rows.taken(ids, lasts)
        lines = rows.grouped([first, "-", last, "\t", form, "\t_" * 7 + "\t", misc, "\n"])
        return rows.replaced(rows.same("", self._n_words), firsts, lines)


def _unwrapped(token: str, words: str) -> str:
    """A token without its line break, and without the hyphen there unless its words have that."""
    return words if "".join(token.split()) == words else _LINE_BREAK.sub("", token)


@lru_cache(maxsize=256)
def _spaces_after(gap: str) -> str:
    escapes = (_SPACES.get(c, f"\\u{ord(c):04X}" if c <= "\uffff" else c) for c in gap)
    return "SpacesAfter=" + "".join(escapes)
