"""Dictionary files: a form and its lemma on each line."""

from reprlib import repr as brief

from hmm_pos.formats import file_types
from hmm_pos.formats.core import headings
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.lexicon import rows_of

_HEADER = "add a header row that names the columns, as in: lemma, form"
_LEAST_ROWS = 10  # that show which column repeats itself


def pairs_in(source: Source) -> list[tuple[str, str]]:
    """Each form with its lemma. A header row allows any order, and other columns."""
    file_types.refuse_document(source)
    rows = list(rows_of(source))
    header = next((cells for _, cells in rows[:_LEAST_ROWS] if _places(cells)), None)
    if header and header != rows[0][1]:
        raise source.error(rows[0][0], "there is text above the header row; delete it")
    form, lemma = _places(header or []) or (0, 1)
    pairs = []
    for number, cells in rows:
        is_whole = len(cells) > max(form, lemma) and cells[form] and cells[lemma]
        if not is_whole or (not header and any(cells[2:])):
            problem = f"expected a form and its lemma, as in 'geese goose'; found {brief(cells)}"
            raise source.error(number, f"{problem}. Mend it, or {_HEADER}")
        if cells != header:  # files that were joined repeat their header
            pairs.append((cells[form], cells[lemma]))
    n_forms, n_lemmas = (len({pair[i] for pair in pairs}) for i in (0, 1))
    if not header and len(pairs) >= _LEAST_ROWS and n_forms < 0.8 * n_lemmas:
        raise source.error(None, f"the first column repeats itself, as lemmas do; {_HEADER}")
    return pairs


def _places(row: list[str]) -> tuple[int, int] | None:
    """Where a header row has the form and the lemma."""
    forms, lemmas = headings.find(row, headings.WORD), headings.find(row, headings.LEMMA)
    return (forms[0], lemmas[0]) if forms and lemmas else None
