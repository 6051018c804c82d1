"""Lists of words: a lexicon gives each word's tags and any lemmas, and a dictionary its lemma."""

import os
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial
from itertools import chain
from reprlib import repr as brief

from hmm_pos.corpus.tagsets import UPOS_TAGS
from hmm_pos.formats import file_types
from hmm_pos.formats.core import headings
from hmm_pos.formats.core.cells import are_capitals, are_known_tags, are_lemmas
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.table.dialects import Csv, Spaces, Tabs

Lexicon = dict[str, list[str] | dict[str, str]]
_WORDY = re.compile("[a-z]{4}")
_COMMENT = re.compile(r"%%( |$)|# [A-Za-z][a-z]{3,}:?( |$)(?=.)")  # "# SYM" lists the word "#"
_SAMPLE = 500  # rows that decide the layout, as for a table
_LEAST_ROWS = 10  # of a dictionary, that show which column repeats itself
_ALIKE = 0.6  # difflib's own cut-off for a close match
_ADD_HEADER = "add a header row that names the columns, as in"
_NO_LEMMA = ("_", "-", "<unknown>")
_UNIMORPH_CLASSES = {
    "N": "NOUN", "V": "VERB", "PRO": "PRON", "ART": "DET", "CONJ": "CCONJ", "COMP": "SCONJ",
}  # fmt: skip


def read_lexicon(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> Lexicon:
    """Read a file of words and their tags, for `Tagger.with_lexicon`.

    Args:
        path: A file with a word on each line, then its tags, and perhaps their lemmas.
        encoding: The file's encoding, unless it has a byte-order mark.

    Returns:
        For each word, its tags from all its lines: a list, or a mapping from tag to lemma.

    Raises:
        FormatError: A line has no tags, or the columns are unclear without a header row.
    """
    return lexicon_of(path, encoding, "--encoding")


def lexicon_of(path: str | os.PathLike[str], encoding: str, encoding_flag: str) -> Lexicon:
    source = Source(os.fspath(path), encoding, encoding_flag=encoding_flag)
    file_types.refuse_document(source)
    rows = list(_rows_of(source))
    table = [cells for _, cells in rows]
    foreign = file_types.foreign_format(list(map("\t".join, table[:_SAMPLE])))
    word, skipped, lemma, paired = 0, {0}, None, False
    if rows and _is_header(header := table[0]):
        rows = [row for row in rows if row[1] != header]
        names = [name.rstrip("0123456789") for name in header]  # tag1, tag2
        word, tag = headings.find(names, headings.WORD)[0], headings.find(names, headings.TAG)[0]
        skipped = {i for i, name in enumerate(names) if name != names[tag] and (name or i < tag)}
        lemma = next(iter(headings.find(names, headings.LEMMA)), None)
    elif any(map(_is_header, table[1:6])):
        raise source.error(rows[0][0], "there is text above the header row; delete it")
    elif _is_title(table[:_SAMPLE]):
        problem = "this looks like a title, not a word and its tags; delete it"
        raise source.error(rows[0][0], problem)
    elif foreign == file_types.UNIMORPH:
        rows = [(n, [*cells[:2], *map(_unimorph_upos, cells[2:3])]) for n, cells in rows]
        word, skipped, lemma = 1, {0, 1}, 0
    elif _is_lefff(source, table):
        skipped, lemma = {0, *range(2, max(map(len, table)))}, 2
    elif foreign:
        raise source.error(rows[0][0], f"this is {foreign}; {_ADD_HEADER}: lemma, word, tag")
    elif are_known_tags([row[0] for row in table]) and not are_capitals([row[-1] for row in table]):
        raise source.error(rows[0][0], f"the tags come first; {_ADD_HEADER}: tag, word")
    elif _has_lemmas_first(table):
        problem = "lemmas come before the tags"
        raise source.error(rows[0][0], f"{problem}; {_ADD_HEADER}: word, lemma, tag")
    elif not (paired := _has_lemmas(table)) and (found := _word_among_tags(table)):
        problem = f"{found!r} looks like a lemma or a form, not a tag"
        raise source.error(rows[0][0], f"{problem}; {_ADD_HEADER}: word, tag, lemma, features")
    lexicon: dict[str, dict[str, str]] = {}
    for number, cells in rows:
        tags = " ".join(cell for i, cell in enumerate(cells) if i not in skipped).split()
        tags = [re.sub(r"(?<=\w)[,;]$", "", tag) for tag in tags[:-1]] + tags[-1:]  # NOUN, VERB
        if word >= len(cells) or not cells[word] or not tags:
            raise source.error(
                number,
                f"expected a word and then its tags, as in 'quillet NN VB'; found {brief(cells)}",
            )
        lemmas = [cells[lemma] if lemma is not None and lemma < len(cells) else ""] * len(tags)
        if paired:
            tags, lemmas = tags[::2], [*tags[1::2], ""]
        entry = lexicon.setdefault(cells[word], {})
        for name, given in zip(tags, lemmas, strict=False):
            entry[name] = entry.get(name) or ("" if given in _NO_LEMMA else given)
    return {word: entry if any(entry.values()) else list(entry) for word, entry in lexicon.items()}


def _unimorph_upos(features: str) -> str:
    """The UPOS for UniMorph's features, such as V;PST. They may come in any order."""
    names = [name.partition(".")[0] for name in re.split("[;|]", features)]
    classes = (_UNIMORPH_CLASSES.get(name, name) for name in names)
    return next((name for name in classes if name in UPOS_TAGS), "X")


def _is_lefff(source: Source, rows: list[list[str]]) -> bool:
    """Whether the columns are word, tag, lemma and features, as in Lefff's .mlex files."""
    if source.extension == ".mlex":
        return bool(rows)
    sample = rows[:: len(rows) // _SAMPLE + 1]
    if max(map(len, sample), default=0) != 4 or min(map(len, sample)) < 3:
        return False
    words, tags, lemmas = ([row[i] for row in sample] for i in range(3))
    return " " not in "".join(tags) and are_lemmas(lemmas, words) and not are_lemmas(tags, words)


def _is_title(rows: list[list[str]]) -> bool:
    """Whether the first row has words in small letters, where all others have tags in capitals."""
    tags = [cells[1] for cells in rows if len(cells) > 1]
    return len(tags) > 2 and bool(_WORDY.search(tags[0])) and are_capitals(tags[1:])


def _has_lemmas(rows: list[list[str]]) -> bool:
    """Whether a lemma follows each tag, as in TreeTagger's lexicons, and not another tag."""
    items = [(cells[0], " ".join(cells[1:]).split()) for cells in rows]
    tags = {tag for _, rest in items for tag in rest[::2]}
    pairs = [(word, x) for word, rest in items for x in rest[1::2] if x not in _NO_LEMMA]
    # A word in capitals, or a mark, may be its own lemma; any other item in capitals is a tag.
    others = [x for word, x in pairs if not word.startswith(x)]
    alike = sum(word[:1].lower() == x[:1].lower() and not x.isupper() for word, x in pairs)
    return (
        all(len(rest) == 1 or len(rest) % 2 == 0 for _, rest in items)
        and not any(x in tags or (x.isupper() and len(x) > 1) for x in others)
        and 2 * alike >= len(pairs) > 0
    )


def _word_among_tags(rows: list[list[str]]) -> str | None:
    """A supposed tag that is spelt much like its word, if a third of the rows have one."""
    sample = [row for row in rows[:: len(rows) // _SAMPLE + 1] if len(row[0]) > 2]
    found = [
        next(filter(partial(_is_spelt_like, word.lower()), " ".join(rest).split()), None)
        for word, *rest in sample
    ]
    return next(filter(None, found)) if 3 * sum(map(bool, found)) > len(sample) else None


def _is_spelt_like(word: str, other: str) -> bool:
    if other.isupper():
        return False
    return SequenceMatcher(None, word[:50], other[:50].lower()).ratio() > _ALIKE


def _has_lemmas_first(rows: list[list[str]]) -> bool:
    """Whether the second cell looks like the word, and the third does not."""

    def alike(column: int) -> int:
        return sum(
            row[0][:2].lower() == row[column][:2].lower() and not row[column].isupper()
            for row in rows
        )

    return all(len(row) > 2 for row in rows) and 2 * alike(1) > len(rows) + alike(2)


def _is_header(cells: list[str]) -> bool:
    names = [name.rstrip("0123456789") for name in cells]
    return bool(headings.find(names, headings.WORD) and headings.find(names, headings.TAG))


def pairs_in(source: Source) -> list[tuple[str, str]]:
    """Each form with its lemma. A header row allows any order, and other columns."""
    file_types.refuse_document(source)
    rows = list(_rows_of(source))
    header = next((cells for _, cells in rows[:_LEAST_ROWS] if _places(cells)), None)
    if header and header != rows[0][1]:
        raise source.error(rows[0][0], "there is text above the header row; delete it")
    form, lemma = _places(header or []) or (0, 1)
    pairs = []
    for number, cells in rows:
        is_whole = len(cells) > max(form, lemma) and cells[form] and cells[lemma]
        if not is_whole or (not header and any(cells[2:])):
            problem = f"expected a form and its lemma, as in 'geese goose'; found {brief(cells)}"
            raise source.error(number, f"{problem}. Mend it, or {_ADD_HEADER}: lemma, form")
        if cells != header:  # files that were joined repeat their header
            pairs.append((cells[form], cells[lemma]))
    n_forms, n_lemmas = (len({pair[i] for pair in pairs}) for i in (0, 1))
    if not header and len(pairs) >= _LEAST_ROWS and n_forms < 0.8 * n_lemmas:
        problem = "the first column repeats itself, as lemmas do"
        raise source.error(None, f"{problem}; {_ADD_HEADER}: lemma, form")
    return pairs


def _places(row: list[str]) -> tuple[int, int] | None:
    """Where a header row has the form and the lemma."""
    forms, lemmas = headings.find(row, headings.WORD), headings.find(row, headings.LEMMA)
    return (forms[0], lemmas[0]) if forms and lemmas else None


def _rows_of(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The line number and the cells of each row that is neither empty nor a comment."""
    is_csv = source.extension == ".csv"
    dialect = Csv.of([x for x in source.head() if x.strip(",; \t")]) if is_csv else Tabs()
    for number, line in chain.from_iterable(dialect.rows(source)):
        spaced = not is_csv and "\t" not in line.rstrip()
        cells = [cell.strip() for cell in (Spaces() if spaced else dialect).cells(line)]
        if any(cells) and not _COMMENT.match(line.rstrip()):
            yield number, cells
