"""Multiword tokens: a dictionary of those seen, and what can be learnt for the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from hmm_pos.kernel.characters import unit_starts, word_keys
from hmm_pos.kernel.hashing import pair_keys
from hmm_pos.kernel.split_model import Role
from hmm_pos.model.splitting_tables import LONGEST_SPELLING, SEPARATOR
from hmm_pos.model.tables import Tables
from hmm_pos.text.characters import folded

_LONGEST_ENDING = 3  # as the kernel has it
_MOST_CUTS = 64

Words = tuple[str, ...]
Entry = tuple[Role, str, Words]  # the words for a spelling
_Key = TypeVar("_Key", str, Words)


def _plain(word: str) -> str:
    return "".join(map(folded, word))


def align(token: str, words: Words) -> list[tuple[str, Words]]:
    """A token's pieces, each with its words: those that spell its two ends, and what is left."""
    before: list[tuple[str, Words]] = []
    after: list[tuple[str, Words]] = []
    while len(words) > 1 and 0 < (size := len(words[-1])) < len(token):
        if _plain(token[-size:]) != _plain(words[-1]):
            break
        after.insert(0, (token[-size:], words[-1:]))
        token, words = token[:-size], words[:-1]
    while len(words) > 1 and 0 < (size := len(words[0])) < len(token):
        if _plain(token[:size]) != _plain(words[0]):
            break
        before.append((token[:size], words[:1]))
        token, words = token[size:], words[1:]
    return [*before, (token, words), *after]


def _is_spelt(piece: str, words: Words) -> bool:
    return len(words) == 1 and _plain(piece) == _plain(words[0])


def _commonest(counter: Counter[_Key]) -> _Key:
    return min(counter, key=lambda key: (-counter[key], key))


def _lower(word: str) -> str:
    return word.replace("İ", "i").lower().replace("’", "'")


class Multiwords:
    """`tally` is the corpus's "multiwords". `whole` and `names` count the tokens that are one word:
    all of them, and those with a capital inside a sentence."""

    def __init__(self, tally: Counter[Words], whole: Counter[str], names: Counter[str]) -> None:
        analyses: dict[str, Counter[Words]] = defaultdict(Counter)
        capitalised: Counter[str] = Counter()
        self.forms: Counter[str] = Counter()
        self.pieces: dict[str, Words] = {}  # by token as written
        for (place, token, *words), count in sorted(tally.items()):
            analyses[_lower(token)][tuple(map(_lower, words))] += count
            capitalised[_lower(token)] += count * (not place and token[:1].isupper())
            self.forms[token] += count
        kept, kept_names = Counter[str](), Counter[str]()
        for counted, lowered in (whole, kept), (names, kept_names):
            for token in sorted(counted) if tally else ():
                lowered[_lower(token)] += counted[token]

        self.entries: list[Entry] = []
        aligned = {}
        for token, options in analyses.items():
            if options.total() > kept[token]:
                best = _commonest(options)
                aligned[token] = align(token, best)
                self.entries.append((Role.WHOLE_TOKEN, token, best))
                if capitalised[token] > kept_names[token] or not token.isalpha():
                    self.entries.append((Role.NAME_LIKE, token, best))
        for token in self.forms:
            if len(_lower(token)) == len(token) and _lower(token) in aligned:
                ends = np.cumsum([len(piece) for piece, _ in aligned[_lower(token)]]).tolist()
                self.pieces[token] = tuple(
                    token[start:end] for start, end in zip([0, *ends], ends, strict=False)
                )
        self.entries += _respellings([parts for parts in aligned.values() if len(parts) > 1])


def _respellings(tokens: list[list[tuple[str, Words]]]) -> Iterable[Entry]:
    """Pieces, and endings of pieces, that mostly stand for something else than they spell."""
    pieces: dict[str, Counter[Words]] = defaultdict(Counter)
    endings: dict[str, Counter[Words]] = defaultdict(Counter)
    for parts in tokens:
        for i, (piece, words) in enumerate(parts):
            pieces[piece][words] += 1
            for stem in range(max(1, len(piece) - _LONGEST_ENDING), len(piece)):
                if i < len(parts) - 1 and words[0][:stem] == piece[:stem]:
                    endings[piece[stem:]][(words[0][stem:], *words[1:])] += 1
    for piece, options in pieces.items():
        if not _is_spelt(piece, words := _commonest(options)) or words != (piece,):
            yield Role.PIECE, piece, words
    respelt = {e for e, seen in endings.items() if seen[_commonest(seen)] > max(1, seen[e,])}
    for ending, options in endings.items():
        # An ending that stays as it is matters only if a shorter one would not.
        if ending in respelt or any(ending[i:] in respelt for i in range(1, len(ending))):
            yield Role.PIECE_ENDING, ending, _commonest(options) if ending in respelt else (ending,)


def token_tables(entries: list[Entry]) -> Tables:
    roles, tokens, cuts, texts = [], [], [], []
    for role, token, words in entries:
        starts, parts = unit_starts(token), align(token, words)
        ends = np.cumsum([len(piece) for piece, _ in parts[:-1]]).tolist()
        spellings = [b""] * 3
        if role == Role.PIECE_ENDING and words == (token,):
            mask = 1  # no cut, and no respelling
        elif (
            role in (Role.WHOLE_TOKEN, Role.NAME_LIKE)
            and all(_is_spelt(*part) for part in parts)
            and set(ends) <= set(starts[:_MOST_CUTS])
        ):
            mask = 1 + sum(1 << starts.index(end) for end in ends)
        else:
            mask, text = 0, SEPARATOR.join(words)
            casings = text, text[:1].upper() + text[1:], text.upper()
            spellings = [casing.encode("utf-8", "surrogatepass") for casing in casings]
        if max(map(len, spellings)) <= LONGEST_SPELLING:
            roles.append(role)
            tokens.append(token)
            cuts.append(mask)
            texts += spellings
    return {
        "split_token_keys": pair_keys(word_keys(tokens), np.array(roles, "u8")),
        "split_token_cuts": np.array(cuts, "u8"),
        "split_token_lengths": np.array([len(text) for text in texts]).reshape(-1, 3),
        "split_text": np.frombuffer(b"".join(texts), "u1"),
    }
