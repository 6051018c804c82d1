"""The part of a table's layout that says which column is which."""

import re
from itertools import groupby, zip_longest
from reprlib import repr as brief
from typing import TYPE_CHECKING

from hmm_pos.formats import FormatError
from hmm_pos.formats.core import headings as columns
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.table.dialects import Csv, Spaces, Tabs

if TYPE_CHECKING:
    from hmm_pos.formats.table.layout import Layout

# As pandas, R and Polars name columns that have no names.
_DEFAULT_HEADINGS = re.compile(r"(,|Unnamed: 0,|X,)?(0(,\d+)*,[1-9]|((V|X|column_)\d+(,|$))+)")


class Roles:
    """Fills in a layout's columns."""

    def __init__(
        self,
        source: Source,
        layout: "Layout",
        choices: ReadOptions,
        rows: list[tuple[int, list[str]]],
    ) -> None:
        self.source, self.layout, self.choices = source, layout, choices
        others = [cells[0] for _, cells in rows if cells[0][:1] != "#"]
        if layout.width > 1 and columns.are_ids(others):  # where words are numbered, # is no token
            rows = [(n, row) for n, row in rows if row[0][:1] != "#" or self.is_header(row)]
        self.line, self.first = rows[0]
        self.rows = [cells for _, cells in rows]

    def error(self, problem: str) -> FormatError:
        return self.source.error(self.line, problem)

    def assign(self) -> None:
        layout, choices = self.layout, self.choices
        layout.sample = self.rows
        if self.has_header():
            layout.header, layout.sample = self.first, [r for r in self.rows if r != self.first]
            longer = all(len(row) == len(self.first) + 1 for row in layout.sample)
            layout.unnamed = int(longer and columns.are_counting(layout.column(0)))
        layout.width = len(layout.names) or max(map(len, self.rows))
        if choices.tagging and self.find_text():
            return
        layout.word = self.find_word()
        self.check_words()
        self.find_sentences()
        self.find_tags()

    def chosen(self, choice: str | int | None, flag: str) -> int | None:
        if choice is None:
            return None
        names = self.layout.names
        is_number = str(choice).isdecimal()
        i = int(choice) - 1 if is_number else columns.named(names, str(choice))
        if i is None or not 0 <= i < self.layout.width:
            headings = f"a heading from {brief(names)}" if names else "add a header row"
            raise self.error(
                f"there is no column {choice!r}; for {flag}, give the column's number, "
                f"from 1 to {self.layout.width}, or {headings}"
            )
        return i

    def is_header(self, row: list[str]) -> bool:
        """By its headings. "word NN" is a token, and so is a lone "word"."""
        words = columns.find(row, columns.WORD)
        if not words:
            return False
        others = [cell for i, cell in enumerate(row) if i != words[0]]
        return any(columns.plain(cell) in columns.KNOWN for cell in others)

    def has_header(self) -> bool:
        first, choices, below = self.first, self.choices, self.rows[1:]
        given = choices.column, choices.word_column, choices.text_column, choices.id_column
        names = [str(name) for name in given if name is not None and not str(name).isdecimal()]
        if self.is_header(first) or any(columns.named(first, name) is not None for name in names):
            return True
        if _DEFAULT_HEADINGS.fullmatch(",".join(first)):
            return True
        if any(map(self.is_header, below[:5])):
            raise self.error("there is text above the header row; delete it")
        under = [[row[i] for row in below if i < len(row) and row[i]] for i in range(len(first))]
        pairs = list(zip(first, under, strict=True))
        if words := columns.find(first, columns.WORD + columns.TEXT):
            others = [pair for i, pair in enumerate(pairs) if i != words[0] and pair[0]]
            if columns.are_prose(under[words[0]]):
                return True
            if not others:
                opens = first[0] in ("word", "token") and "".join(under[0])[:1].isupper()
                texts = first[0] == "text" and any(re.search(r"\s", cell) for cell in under[0])
                return len(first) > 1 or opens or texts or isinstance(self.layout.dialect, Csv)
            if any(cell.isalpha() and "".join(cells).isdecimal() for cell, cells in others):
                return True
            if first[words[0]].islower() and all(
                len(cell) > 3 and cell.islower() and cell not in (*cells, first[words[0]])
                for cell, cells in others
            ):
                return True
        numbers = any(
            len(cells) > 1 and columns.are_ids(cells) and not columns.are_ids([cell])
            for cell, cells in pairs[: 1 if not choices.text_column else None]
        )
        odd = any(
            len(cells) > (choices.tagging and 2)
            and cell not in cells
            and (
                (cell[:1].isalpha() and not cell.isupper() and all(c == c.upper() for c in cells))
                or (cell != "POS" and columns.plain(cell) in columns.TAG)
            )
            for cell, cells in pairs[1:2]
        )
        if not (odd or (numbers and len(first) > 1 and columns.are_counting(under[0]))):
            return False
        if choices.word_column or choices.text_column or (words and choices.tagging):
            return True
        raise self.error(
            f"{brief(first)} looks like a header or a comment; delete it, use the headings "
            "'word' and 'tag', or name the words' column with --word-column"
            + " (for documents, --text-column)"
            * choices.tagging
        )

    def find_text(self) -> bool:
        layout, choices = self.layout, self.choices
        layout.text = self.chosen(choices.text_column, "--text-column")
        named_words = choices.word_column or columns.find(layout.names, columns.WORD[:-1])
        if layout.text is None and not named_words:
            # spaCy calls a token its `text`, too.
            groups = [layout.column(i) for i in columns.find(layout.names, columns.GROUP)]
            tagged = columns.find(layout.names, columns.TAG[:-1] + columns.LEMMA)
            of_tokens = tagged or any(map(columns.are_runs, groups))
            for i in columns.find(layout.names, columns.TEXT)[:1]:
                cells = layout.column(i)
                spaced = columns.share(cells, re.compile(r"\s").search) > 0.1
                if columns.are_prose(cells) or not (
                    of_tokens or (layout.has_breaks and not spaced)
                ):
                    layout.text = i
        if layout.text is None:
            return False
        layout.id = self.chosen(choices.id_column, "--id-column")
        if layout.id is None:
            ids = columns.record_ids(layout.names)
            distinct = [i for i in ids if len(set(layout.column(i))) == len(layout.sample)]
            if len(ids) > 1 and len(distinct) != 1:
                names = brief([layout.names[i] for i in ids])
                raise self.error(f"{names} may each be a record's id; choose with --id-column")
            layout.id = next(iter(distinct + ids), None)
        if layout.id is None and layout.text > 0 and columns.are_ids(layout.column(0)):
            layout.id = 0 if len(set(layout.column(0))) == len(layout.sample) else None
        return True

    def find_word(self) -> int:
        layout = self.layout
        if (word := self.chosen(self.choices.word_column, "--word-column")) is not None:
            return word
        if found := columns.find(layout.names, columns.WORD):
            return found[0]
        advice = "name the words' column with --word-column"
        advice += ", or a column of documents with --text-column" * self.choices.tagging
        if layout.header and not _DEFAULT_HEADINGS.fullmatch(",".join(layout.header)):
            raise self.error(f"no heading in {brief(layout.header)} is 'word'; {advice}")
        cells = [layout.column(i) for i in range(layout.width)]
        numbered = layout.width > 4 and all(map(str.isdecimal, cells[1]))
        if numbered and columns.are_counting(cells[2]) and len(set(cells[0])) <= len(set(cells[3])):
            return 3  # CoNLL-2012: document, part, number, word
        if layout.width == 2 and set(cells[1]) <= {"CD", "NUM", "CARD", "LS"}:
            return 0
        word = 0
        while word < layout.width - 1 and columns.are_ids(cells[word]):
            last = word == layout.width - 2 and columns.are_known_tags(cells[word + 1])
            if last and word == 0:
                return 0
            word += 1
        rest = cells[word + 1 :]
        documents = any(map(columns.are_prose, rest)) and not (
            layout.has_breaks or layout.marked_up
        )
        if documents and self.choices.tagging:
            raise self.error(f"no heading says whether the rows are words or documents; {advice}")
        varied = any(2 * len(set(c)) > len(c) and not columns.are_capitals(c) for c in rest)
        if varied and columns.are_runs(cells[word]):
            raise self.error(f"column {word + 1} repeats itself, as words do not; {advice}")
        if any(columns.are_utterances(column, cells[word]) for column in rest):
            fix = "; for a transcript, give --input-format text" * self.choices.tagging
            raise self.error(f"column {word + 1} looks like speakers, not words; {advice}{fix}")
        if varied and len(cells[word]) > 1 and all(re.search(r"\d", c) for c in cells[word]):
            raise self.error(f"column {word + 1} looks like ids, not words; {advice}")
        tags_first = columns.are_known_tags(cells[word]) and len(set(cells[word])) > 1
        if varied and tags_first:
            raise self.error(f"column {word + 1} holds tags, not words; {advice}")
        return word

    def check_words(self) -> None:
        layout, tagging = self.layout, self.choices.tagging
        words = layout.column(layout.word)
        if self.choices.word_column:
            return
        if 2 * len(words) < len(layout.sample):
            raise self.error(
                f"column {layout.word + 1} is mostly empty; name the words' column with "
                "--word-column" + ", or for raw text give --input-format text" * tagging
            )
        ragged = isinstance(layout.dialect, Spaces) and len(set(map(len, layout.sample))) > 2
        loose = ragged and layout.word == 0 and not columns.are_capitals(layout.column(1))
        if tagging and (loose or (layout.width == 1 and columns.are_prose(words))):
            raise self.error(
                "line after line has spaces; for raw text give --input-format text, for a "
                "tokenised sentence on each line --input-format tokens, and for a token on each "
                "line --word-column 1"
            )
        if columns.are_prose(words) and (tagging or layout.header):
            raise self.error(
                f"column {layout.word + 1} holds sentences, not words; "
                + f"for documents give --text-column {layout.word + 1}, or else " * tagging
                + "name the words' column with --word-column"
            )
        if tagging and layout.width == 1 and len(words) > 1 and type(layout.dialect) is Tabs:
            for mark in ",;":
                if sum(mark in word[1:] for word in words) > max(0.7 * len(words), 1):
                    raise self.error(f"its rows are divided by {mark!r}; add --input-format csv")

    def find_sentences(self) -> None:
        layout = self.layout
        layout.groups = [i for i in columns.find(layout.names, columns.GROUP) if i != layout.word]
        ids = columns.find(layout.names, columns.POSITION)
        if not columns.find(layout.names, columns.WORD) and not any(map(str.isalpha, layout.names)):
            ids = list(range(layout.word))
        for i, name in enumerate(layout.names[: layout.word]):  # such as tweet_id
            if name.lower().endswith("id") and i not in layout.groups + ids:
                cells = layout.column(i)
                if columns.are_runs(cells) and len(list(groupby(cells))) == len(set(cells)):
                    layout.groups.append(i)
        for i in ids:
            cells = layout.column(i)
            if columns.are_counting(cells):
                layout.position = (
                    i if layout.position is None or i < layout.word else layout.position
                )
            elif columns.are_runs(cells):
                layout.groups.append(i)

    def find_tags(self) -> None:
        layout, names = self.layout, self.layout.names
        word = layout.word
        if columns.find(names, columns.WORD + columns.TAG) or any(map(str.isalpha, names)):
            tags = [i for i in columns.find(names, columns.TAG) if i != word]
            layout.lemma = next(iter(columns.find(names, columns.LEMMA)), None)
            if not tags and layout.width == 2 and layout.lemma is None and self.choices.word_column:
                tags = [1 - word]
        elif word == 1 and layout.width >= 8 and layout.position == 0:  # CoNLL-X and 2009
            layout.lemma, tags = 2, [4, 3]
        elif word == 3 and layout.width >= 12 and layout.position == 2:  # CoNLL-2012
            layout.lemma, tags = 6, [4]
        else:
            tags = self.unnamed_tags()
        layout.tag = self.chosen(self.choices.column, "--column")
        if layout.tag is None and tags:
            cells = {i: layout.column(i) for i in tags}
            unfit = columns.are_filler, columns.are_ids, columns.are_entities
            layout.tag = min(tags, key=lambda i: [test(cells[i]) for test in unfit])
            found = cells[layout.tag]
            wordy = 4 * len(set(found)) > len(found) > 1 and not columns.are_capitals(found)
            rivals = [i for i in tags if i != layout.tag and columns.are_known_tags(cells[i])]
            if wordy and rivals and not (layout.header or self.choices.tagging):
                raise self.error(
                    f"column {rivals[0] + 1} looks more like tags than column {layout.tag + 1}; "
                    "choose one with --column"
                )
        if layout.lemma == layout.tag:
            layout.lemma = None
        if layout.tag is None and not self.choices.tagging:
            if layout.width > 1:
                raise self.error(
                    f"column {word + 1} holds the words, but none is known to hold tags; "
                    "name it with --column, and any other for the words with --word-column"
                )
            layout.tag = 1

    def unnamed_tags(self) -> list[int]:
        """The columns that may hold tags, where there are no headings. Finds the lemmas too."""
        layout, word = self.layout, self.layout.word
        rows = [row for row in layout.sample if len(row) > word] or [[""] * (word + 1)]
        aligned = type(layout.dialect) is Tabs and not layout.header and word == 0
        if aligned and not self.choices.tagging:
            rows = layout.sample = [row[:1] + list(filter(None, row[1:])) for row in rows]  # TnT
        cells = list(zip_longest(*rows, fillvalue=""))
        after = list(range(word + 1, len(cells)))
        tags = after or [i for i in range(word) if not columns.are_ids(cells[i])]
        like_words = [i for i in tags if columns.are_lemmas(cells[i], cells[word])]
        if len(like_words) in (0, len(tags)):
            return tags
        copies = {
            i: sum(a.lower() == b.lower() for a, b in zip(cells[i], cells[word], strict=True))
            for i in like_words
        }
        layout.lemma = min(like_words, key=copies.__getitem__)  # and not a normalised spelling
        return [i for i in tags if i not in like_words]
