"""Whether a corpus gives a reason to cut plain words, which are those made only of letters.

Some corpora cut a clitic off any word that can carry it, as Spanish does with "se". Others cut only
a few fixed forms, such as "gonna", and the slips of writers who left out a space. A classifier that
learnt from those would cut "flagon" into "flag on".
"""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from math import sqrt

from hmm_pos.corpus.counts import Tally
from hmm_pos.text.characters import kind_of

_LETTERS = {"LOWER", "UPPER", "LETTER", "MARK"}
_LEAST_SHARE = 0.15  # of the words that end or begin with a productive clitic, so many are cut


def is_plain(word: str) -> bool:
    """Whether a word has only the letters of a script that writes spaces, and their marks."""
    return word.isalpha() if word.isascii() else _LETTERS.issuperset(map(kind_of, word))


def plain_words(runs: Tally) -> Counter[tuple[str, ...]]:
    """How often each plain word is written, in lower case, as the tokens that it is cut into."""
    words: Counter[tuple[str, ...]] = Counter()
    for key, count in runs.items():
        for plain, tokens in groupby(key[2:], is_plain):
            if plain:
                words[tuple(map(str.lower, tokens))] += count
    return words


def fused_words(words: Counter[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Those of `plain_words` that are cut more than once, and more often than they are whole."""
    return sorted(
        pieces
        for pieces, count in words.items()
        if len(pieces) > 1 and count > max(1, words["".join(pieces),])
    )


def has_productive_clitics(words: Iterable[tuple[str, ...]]) -> bool:
    """Whether some piece is cut off many different plain words, and off a fair share of those that
    have it. Each of `words` is given as the pieces into which the corpus cuts it."""
    distinct = {tuple(map(str.lower, pieces)) for pieces in words}
    cut = [pieces for pieces in distinct if len(pieces) > 1 and is_plain("".join(pieces))]
    whole = [pieces[0] for pieces in distinct if len(pieces) == 1]
    least_hosts = max(2, sqrt(len(distinct)) / 10)
    for side, has_piece in ((0, str.startswith), (-1, str.endswith)):
        for piece, hosts in Counter(pieces[side] for pieces in cut).most_common():
            if hosts < least_hosts:
                break
            if hosts >= _LEAST_SHARE * (hosts + sum(has_piece(word, piece) for word in whole)):
                return True
    return False
