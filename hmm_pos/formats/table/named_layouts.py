"""Published formats whose columns have fixed places. To read another, add a row to `LAYOUTS`."""

from collections.abc import Callable
from typing import NamedTuple

from hmm_pos.formats.core import cells

# What a column must hold to fit each of these headings. Any column fits any other heading.
_TESTS: dict[str, Callable[[list[str]], bool]] = {
    "doc_id": lambda column: len(set(column)) == 1 or cells.are_runs(column),
    "id": cells.are_ids,
    "word_id": lambda column: cells.are_ids(column) and cells.are_counting(column),
    "word": lambda column: not cells.are_ids(column),
    "head": cells.are_ids,
    "relation": lambda column: cells.share(column, lambda cell: cell[0].isalpha()) == 1,
}


class NamedLayout(NamedTuple):
    name: str
    headings: str  # the header row that the format lacks; "-" is a column that is not read
    min_width: int
    ragged: bool = False  # the number of columns may differ from row to row

    def fits(self, rows: list[list[str]]) -> bool:
        """Whether a table whose first rows have these cells is in this format."""
        return any(len(row) >= self.min_width for row in rows) and all(
            _TESTS[heading]([row[i] for row in rows if i < len(row) and row[i]])
            for i, heading in enumerate(self.headings.split())
            if heading in _TESTS
        )


# The first that fits is used. A table that fits none has its words first, after any ids.
LAYOUTS = [
    NamedLayout("CoNLL-2012", "doc_id id word_id word tag - lemma", 12, ragged=True),
    NamedLayout("CoNLL-2008", "word_id word lemma tag pos - - - head relation", 11, ragged=True),
    NamedLayout("CoNLL-2009", "word_id word lemma - tag pos", 14, ragged=True),
    NamedLayout("CoNLL-X", "word_id word lemma pos tag", 8),
    NamedLayout("CoNLL-2012, cut short", "doc_id id word_id word", 5),
]
