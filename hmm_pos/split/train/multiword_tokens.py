"""Multiword tokens: a dictionary of those seen, and what can be learnt for the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import unpack
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts
from hmm_pos.split.graphemes import grapheme_starts, word_keys
from hmm_pos.split.model import Role
from hmm_pos.split.tables import LONGEST_SPELLING, SEPARATOR
from hmm_pos.split.train.vocabulary import UNKNOWN_TAG, state_tags, tag_ids
from hmm_pos.text.characters import folded

_LONGEST_ENDING = 3  # as the kernel has it
_MOST_CUTS = 64
_MARGIN = 1.5  # the lead in counts by which a context overrules a token's usual reading

TokenWords = tuple[str, ...]
TokenEntry = tuple[int, str, TokenWords]  # a `Role`, a spelling, and its words if the role has any
_Key = TypeVar("_Key", str, TokenWords)


def _plain(word: str) -> str:
    return "".join(map(folded, word))


def align(token: str, words: TokenWords) -> list[tuple[str, TokenWords]]:
    """A token's pieces, each with its words: those that spell its two ends, and what is left."""
    before: list[tuple[str, TokenWords]] = []
    after: list[tuple[str, TokenWords]] = []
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


def _is_spelt(piece: str, words: TokenWords) -> bool:
    return len(words) == 1 and _plain(piece) == _plain(words[0])


def _commonest(counter: Counter[_Key]) -> _Key:
    return min(counter, key=lambda key: (-counter[key], key))


def _lower(word: str) -> str:
    return word.replace("İ", "i").lower().replace("’", "'")


def _is_title(word: str) -> bool:
    return word[:1].isupper() and word[-1:].islower()


class Multiwords:
    """A corpus's multiword tokens: how often each of their `forms` is written, the `entries` for
    the kernel's dictionary, and the `pieces` of every token, to learn from."""

    def __init__(self, counts: Counts) -> None:
        self.forms: Counter[str] = Counter()
        self.entries: list[TokenEntry] = []
        self.pieces: dict[str, TokenWords] = {}
        tally = sorted(counts.tallies.get("multiwords", Counter()).items())
        if not tally:
            return
        tags = tag_ids(counts)
        analyses: dict[str, Counter[TokenWords]] = defaultdict(Counter)
        expanded: dict[str, Counter[int]] = defaultdict(Counter)  # by the tag before
        capitalised: Counter[str] = Counter()
        inside: Counter[str] = Counter()
        for (previous, token, *words), count in tally:
            self.forms[token] += count
            analyses[_lower(token)][tuple(map(_lower, words))] += count
            expanded[_lower(token)][tags.get(previous, UNKNOWN_TAG)] += count
            capitalised[_lower(token)] += count * (
                previous not in ("", "PUNCT") and _is_title(token)
            )
            for word in words:
                inside[word] += count
        whole = _whole_tokens(counts, self.forms, inside)
        kept, names = _kept_whole(counts, whole, set(analyses))

        aligned = {}
        for token, options in analyses.items():
            best, usual = _commonest(options), options.total() >= kept[token].total()
            margin = -_MARGIN if usual else _MARGIN
            whole_after = [
                tag
                for tag in sorted({*tags.values(), UNKNOWN_TAG})
                if expanded[token][tag] - kept[token][tag] < margin
            ]
            if usual:
                aligned[token] = align(token, best)
            elif whole_after[len(set(tags.values())) :]:  # after every tag
                continue
            self.entries.append((Role.WHOLE_TOKEN, token, best))
            if capitalised[token] > names[token] or not token.isalpha():
                self.entries.append((Role.NAME_LIKE, token, ()))
            if whole_after:
                self.entries.append((Role.AMBIGUOUS, token, ()))
                self.entries += [(Role.WHOLE_AFTER + tag, token, ()) for tag in whole_after]
        self.entries += _respellings([parts for parts in aligned.values() if len(parts) > 1])
        self.pieces = {token: (token,) for token in whole}
        for token in self.forms:
            if len(_lower(token)) == len(token) and _lower(token) in aligned:
                ends = list(accumulate(len(piece) for piece, _ in aligned[_lower(token)]))
                self.pieces[token] = tuple(token[i:j] for i, j in pairwise([0, *ends]))


def _whole_tokens(counts: Counts, forms: Counter[str], inside: Counter[str]) -> Counter[str]:
    """How often each token is one word: in the text with spacing, if there is any."""
    if "runs" not in counts.tallies:
        totals = np.bincount(unpack(counts.before.keys)[0], counts.before.counts)
        return Counter(dict(zip(counts.words, totals.tolist(), strict=False))) - inside
    tokens: Counter[str] = Counter()
    for key, count in sorted(counts.tallies["runs"].items()):
        for token in key[2:]:
            tokens[token] += count
    return tokens - forms


def _kept_whole(
    counts: Counts, whole: Counter[str], tokens: set[str]
) -> tuple[dict[str, Counter[int]], Counter[str]]:
    """How often `tokens` are one word: by the tag before, and with a capital inside a sentence."""
    kept: dict[str, Counter[int]] = defaultdict(Counter)
    names: Counter[str] = Counter()
    word, _, previous = unpack(counts.before.keys)
    seen, totals = counts.before.counts, np.bincount(word, counts.before.counts)
    wanted = np.array([w in whole and _lower(w) in tokens for w in counts.words], bool)[word]
    columns = word[wanted], state_tags(counts)[previous[wanted]], seen[wanted]
    for i, tag, count in zip(*(column.tolist() for column in columns), strict=True):
        form = counts.words[i]
        count *= whole[form] / float(totals[i])
        kept[_lower(form)][tag] += count
        names[_lower(form)] += count * (tag != 0 and _is_title(form))
    return kept, names


def _respellings(tokens: list[list[tuple[str, TokenWords]]]) -> Iterable[TokenEntry]:
    """Pieces, and endings of pieces, that mostly stand for something else than they spell."""
    pieces: dict[str, Counter[TokenWords]] = defaultdict(Counter)
    endings: dict[str, Counter[TokenWords]] = defaultdict(Counter)
    for parts in tokens:
        for i, (piece, words) in enumerate(parts):
            pieces[piece][words] += 1
            for stem in range(max(1, len(piece) - _LONGEST_ENDING), len(piece)):
                if i < len(parts) - 1 and words[0][:stem] == piece[:stem]:
                    endings[piece[stem:]][(words[0][stem:], *words[1:])] += 1
    for piece, options in pieces.items():
        if (words := _commonest(options)) != (piece,):
            yield Role.PIECE, piece, words
    respelt = {e for e, seen in endings.items() if seen[_commonest(seen)] > max(1, seen[e,])}
    for ending, options in endings.items():
        # An ending that stays as it is matters only if a shorter one would not.
        if ending in respelt or any(ending[i:] in respelt for i in range(1, len(ending))):
            yield Role.PIECE_ENDING, ending, _commonest(options) if ending in respelt else (ending,)


def token_tables(entries: list[TokenEntry]) -> Tables:
    roles, tokens, cuts, texts = [], [], [], []
    for role, token, words in entries:
        starts, parts = grapheme_starts(token), align(token, words)
        ends = list(accumulate(len(piece) for piece, _ in parts[:-1]))
        spellings = [b""] * 3
        if not words or (role == Role.PIECE_ENDING and words == (token,)):
            mask = 1  # no cut, and no respelling
        elif (
            role == Role.WHOLE_TOKEN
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
