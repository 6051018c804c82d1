"""Tables to work on in a spreadsheet. A corrected one is a corpus like any other."""

from collections.abc import Iterable, Iterator, Sequence

from hmm_pos.corpus.states import Token
from hmm_pos.formats.core.base import one_line
from hmm_pos.formats.table.dialects import Csv, SheetTabs

_MAX_RIVALS = 3  # other tags shown for a word
_MIN_PROBABILITY = 0.01  # of a rival, which is shown with two decimals


def sheet(rows: Iterable[Sequence[str]], is_csv: bool) -> str:
    dialect = Csv() if is_csv else SheetTabs()
    cells = ((dialect.write(one_line(cell)) for cell in row) for row in rows)
    return "".join(dialect.separator.join(row) + "\n" for row in cells)


def sentence_rows(sentences: Iterable[tuple[int, list[Token]]]) -> Iterator[Sequence[str]]:
    """A header, and then a row for each token of the numbered sentences."""
    yield "sentence", "word", "tag", "probability", "rivals"
    for number, tokens in sentences:
        for token in tokens:
            rivals = [
                f"{tag} {chance:.2f}"
                for tag, chance in token.alternatives.items()
                if tag != token.tag and chance >= _MIN_PROBABILITY
            ]
            chance = f"{token.probability:.4f}"
            yield str(number), token.word, token.tag, chance, ", ".join(rivals[:_MAX_RIVALS])
        yield ()
