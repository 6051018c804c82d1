"""Multiword tokens: a dictionary of those seen, and what can be learnt for the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array, unpack
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts
from hmm_pos.split.graphemes import grapheme_starts, word_keys
from hmm_pos.split.model import Role
from hmm_pos.split.tables import LONGEST_SPELLING, SEPARATOR
from hmm_pos.split.train.clitics import has_productive_clitics, is_plain
from hmm_pos.text.characters import folded

_UNKNOWN_TAG = 255  # the same as in split/model.pxd
_LONGEST_ENDING = 3  # as `hmm_pos.split.run_cache` has it
_MOST_CUTS = 64  # the bits of a row of `split_token_cuts`
_MARGIN = 1.5  # the lead in counts by which a context overrules a token's usual reading
_NAME_MARGIN = 2  # the lead that a token needs to be cut even where it is written like a name
# A token is taken for a slip if it is seen less often than this, and its last word is the ending of
# such a share of the corpus's whole words.
_LEAST_TRUSTED, _COMMON_ENDING = 5, 0.05

TokenWords = tuple[str, ...]
TokenEntry = tuple[int, str, TokenWords]  # a `Role`, a spelling, and its words if the role has any
_Key = TypeVar("_Key", str, TokenWords)


def _tag_ids(counts: Counts) -> dict[str, int]:
    """A byte for each part of speech, and 0 for the sentence boundary."""
    names = sorted({state.upos or state.tag for state in counts.states[1:]})
    return {"": 0} | {name: i % (_UNKNOWN_TAG - 1) + 1 for i, name in enumerate(names)}


def state_tags(counts: Counts) -> Array:
    ids = _tag_ids(counts)
    return np.array([ids[state.upos or state.tag] for state in counts.states], "i8")


def _plain(word: str) -> str:
    return "".join(map(folded, word))


def align(token: str, words: TokenWords) -> list[tuple[str, TokenWords]]:
    """Cut a token into pieces, each with the words that it stands for.

    The words that spell the two ends of the token get a piece each. So do words that are spelt but
    for the letters at which they meet. Any other words share one piece.
    """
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
    skip = 0  # 1 if the next word's first letter is fused with the word before it
    while len(words) > 1:
        size = skip
        while size < len(token) and token[size] == words[0][size : size + 1]:
            size += 1
        if not max(2, len(words[0]) - 1) <= size < len(token):
            break
        before.append((token[:size], words[:1]))
        token, words, skip = token[size:], words[1:], 1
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
    """What a corpus shows of multiword tokens.

    - `forms`: how often each multiword token is written.
    - `entries`: the rows of the scanner's dictionary.
    - `pieces`: how each token of the corpus is cut, or that it is whole, for the classifier.
    - `has_clitics`: whether the corpus cuts plain words productively.
    """

    def __init__(self, counts: Counts) -> None:
        self.forms: Counter[str] = Counter()
        self.entries: list[TokenEntry] = []
        self.pieces: dict[str, TokenWords] = {}
        self.has_clitics = False
        tally = sorted(counts.tallies.get("multiwords", Counter()).items())
        if not tally:
            return
        tags = _tag_ids(counts)
        analyses: dict[str, Counter[TokenWords]] = defaultdict(Counter)
        expanded: dict[str, Counter[int]] = defaultdict(Counter)  # counts by the tag before
        capitalised: Counter[str] = Counter()
        inside: Counter[str] = Counter()
        for (previous, token, *words), count in tally:
            self.forms[token] += count
            analyses[_lower(token)][tuple(map(_lower, words))] += count
            expanded[_lower(token)][tags.get(previous, _UNKNOWN_TAG)] += count
            capitalised[_lower(token)] += count * (
                previous not in ("", "PUNCT") and _is_title(token)
            )
            for word in words:
                inside[word] += count
        whole = _whole_tokens(counts, self.forms, inside)
        kept, names = _kept_whole(counts, whole, set(analyses))

        aligned = {
            token: align(token, _commonest(options))
            for token, options in analyses.items()
            if options.total() >= kept[token].total()
        }
        self.pieces = {token: (token,) for token in whole}
        for token in self.forms:
            if len(_lower(token)) == len(token) and _lower(token) in aligned:
                ends = list(accumulate(len(piece) for piece, _ in aligned[_lower(token)]))
                self.pieces[token] = tuple(token[i:j] for i, j in pairwise([0, *ends]))
        self.has_clitics = has_productive_clitics(self.pieces.values())

        slips = set() if self.has_clitics else _slips(analyses, whole)
        for token, options in analyses.items():
            best, usual = _commonest(options), token in aligned
            margin = -_MARGIN if usual else _MARGIN
            whole_after = [
                tag
                for tag in sorted({*tags.values(), _UNKNOWN_TAG})
                if expanded[token][tag] - kept[token][tag] < margin
            ]
            is_always_whole = not usual and len(whole_after) > len(set(tags.values()))
            if is_always_whole or token in slips:
                continue
            self.entries.append((Role.WHOLE_TOKEN, token, best))
            if capitalised[token] > names[token] + _NAME_MARGIN or not token.isalpha():
                self.entries.append((Role.NAME_LIKE, token, ()))
            if whole_after:
                self.entries.append((Role.AMBIGUOUS, token, ()))
                self.entries += [(Role.WHOLE_AFTER + tag, token, ()) for tag in whole_after]
        self.entries += _respellings([parts for parts in aligned.values() if len(parts) > 1])


def _slips(analyses: dict[str, Counter[TokenWords]], whole: Counter[str]) -> set[str]:
    """The rare tokens that look like ordinary words, as "hams" does if written for "ham's"."""
    rare = {
        token: words[-1]
        for token, options in analyses.items()
        if options.total() < _LEAST_TRUSTED
        and "".join(words := _commonest(options)) == token
        and is_plain(token)
    }
    common = {
        ending
        for ending in set(rare.values())
        if sum(word.endswith(ending) for word in whole) > max(20, _COMMON_ENDING * len(whole))
    }
    return {token for token, ending in rare.items() if ending in common}


def _whole_tokens(counts: Counts, forms: Counter[str], inside: Counter[str]) -> Counter[str]:
    """How often each token is one word. Only text with spacing is counted, if there is any."""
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


def _junction(left: tuple[str, TokenWords], right: tuple[str, TokenWords]) -> TokenWords | None:
    """What the first letter of the right piece stands for, if two words share that letter: the end
    of the left word, and the start of the right one."""
    (before, before_words), (after, after_words) = left, right
    ending, word = before_words[-1], after_words[0]
    if len(ending) == len(before) + 1 and ending[1:-1] == before[1:] and word[0] != after[0]:
        return (ending[-1], word[0]) if word[1 : len(after)] == after[1:] else None
    return None


def _respellings(tokens: list[list[tuple[str, TokenWords]]]) -> Iterable[TokenEntry]:
    """The pieces, and the letters next to a cut, that mostly stand for other letters."""
    pieces: dict[str, Counter[TokenWords]] = defaultdict(Counter)
    endings: dict[str, Counter[TokenWords]] = defaultdict(Counter)
    junctions: dict[str, Counter[TokenWords]] = defaultdict(Counter)
    for parts in tokens:
        for piece, words in parts:
            pieces[piece][words] += 1
        for (piece, words), following in pairwise(parts):
            junction = _junction((piece, words), following)
            junctions[following[0][0]][junction or ()] += 1
            for stem in range(max(1, len(piece) - _LONGEST_ENDING), len(piece)):
                if not junction and words[0][:stem] == piece[:stem]:
                    endings[piece[stem:]][(words[0][stem:], *words[1:])] += 1
    for piece, options in pieces.items():
        if (words := _commonest(options)) != (piece,):
            yield Role.PIECE, piece, words
    for letter, options in junctions.items():
        if words := _commonest(options):
            yield Role.JUNCTION, letter, words
    respelt = {e for e, seen in endings.items() if seen[_commonest(seen)] > max(1, seen[e,])}
    for ending, options in endings.items():
        if ending in respelt:
            yield Role.PIECE_ENDING, ending, _commonest(options)
        # An ending that stays as it is needs a row only if a shorter one would be respelt.
        elif options[ending,] and any(ending[i:] in respelt for i in range(1, len(ending))):
            yield Role.PIECE_ENDING, ending, (ending,)


def token_tables(entries: list[TokenEntry]) -> Tables:
    """The scanner's dictionary of multiword tokens. `hmm_pos.split.tables` has the layout."""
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
