"""The spellings under which words are found, and what their casings say about them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from hmm_pos._util.arrays import Array, pack, ranks, shares, tally, unpack
from hmm_pos._util.lazy import lazy
from hmm_pos.dictionary.lookup import Dictionary
from hmm_pos.options import Options
from hmm_pos.tag.emissions.families import (
    FAMILY_ROW,
    N_CASINGS,
    N_TAGS,
    as_table,
    headword_rows,
    stem_rows,
)
from hmm_pos.tag.states.frequencies import Frequencies
from hmm_pos.tag.states.word_states import WordStates
from hmm_pos.text import alphabet, spelling, typography

FREQUENT_ABOVE = 15  # a word seen more often than this, in all its casings, is frequent
LARGE = 50_000  # words; the tables of a larger vocabulary give up some detail for their size
_SAME_TAGGING = 0.65  # the overlap at which two spellings' tag distributions count as one
_FEW = 10  # a spelling with fewer tokens need only fit in with the other spelling's usual tags
_MOST_VARIANTS = 16  # at most this many spellings of one word are compared in pairs
_MAIN_TAG_SHARE = 0.1  # a tag with this share of a word's tokens is one of its usual tags


class Vocabulary:
    """The corpus's words and then any `others`, with arrays that describe each word.

    The arrays describe a word's plain spelling (see `hmm_pos.text.typography`).
    A family is the words that differ only in case or in their digits. The estimators of emissions
    all take a vocabulary, and find the `frequencies` and the `options` in it.
    """

    def __init__(
        self, frequencies: Frequencies, options: Options, others: Iterable[str] = ()
    ) -> None:
        self.frequencies = frequencies
        self.options = options
        self.spellings = self.plain(frequencies.words)
        new = sorted(set(self.plain(others)).difference(self.spellings))
        self.words = frequencies.words + new
        self.spellings += new
        tagged = frequencies.tagged
        self.counts = np.rint(np.bincount(tagged.words, tagged.counts, len(self.words)))
        described = spelling.describe(self.spellings)
        _, self.caseless_keys, families, self.endings, self.casings, self.capitals = described
        self.family_keys, self.families = np.unique(families, return_inverse=True)
        seen, size = frequencies.word_states, len(self.family_keys)
        totals = np.rint(np.bincount(seen.words, seen.counts, len(self.words)))
        self.family_counts = np.bincount(self.families, totals, size)

    @lazy
    def stems(self) -> tuple[Array, Array]:
        return stem_rows(self.frequencies.counts.tallies.get("lemmas", Counter()))

    @lazy
    def headwords(self) -> tuple[Array, Array]:
        return headword_rows(Dictionary(self.frequencies.dictionary), self.frequencies.counts)

    def ids(self, words: Sequence[str]) -> Array:
        """The number of each word, or else that of a word with the same plain spelling."""
        plain = {word: i for i, word in enumerate(self.spellings)}
        exact = {word: i for i, word in enumerate(self.words)}
        pairs = zip(words, self.plain(words), strict=True)
        return np.array([exact[word] if word in exact else plain[other] for word, other in pairs])

    def plain(self, words: Iterable[str]) -> list[str]:
        spellings = list(words)
        for i in spelling.not_plain(spellings) if self.options.respell else ():
            spellings[i] = typography.plain(spellings[i])
        return spellings

    def cased(self, seen: WordStates) -> tuple[list[str], Array, list[str], WordStates]:
        """The forms that are looked up with their case, and three things about each form.

        Those are a training word like it, the spelling that the guesser reads, and its counts.
        Spellings of one word pool their counts only if the corpus tags them alike. A form that the
        corpus lacks (a plain spelling, a stand-in, or capitals without their accents) gets the
        counts of all the words that it stands for.
        """
        words = self.words
        starts = np.searchsorted(seen.words, np.arange(len(words) + 1))
        ids = {word: i for i, word in enumerate(words)}
        variants: dict[str, list[int]] = defaultdict(list)
        for i, (word, plain) in enumerate(zip(words, self.spellings, strict=True)):
            if word != plain:
                variants[plain].append(i)

        def tag_counts(word: int) -> Counter[int]:
            rows = slice(starts[word], starts[word + 1])
            result: Counter[int] = Counter()
            tags = self.frequencies.state_tags[seen.states[rows]]
            for tag, count in zip(tags, seen.counts[rows], strict=True):
                result[tag] += count
            return result

        pools = {plain: members for plain, members in variants.items() if plain not in ids}
        if self.options.respell and '"' not in ids and '"' not in pools:
            quotes = [i for i, plain in enumerate(self.spellings) if plain in ("``", "''")]
            pools |= {'"': quotes} if quotes else {}
        spellings = [*self.spellings, *(self.spellings[pool[0]] for pool in pools.values())]
        capitals = alphabet.unaccented_capitals(self.spellings) if self.options.respell else {}
        for form, accented in capitals.items():
            pools[form] = [
                word
                for plain in accented
                for word in ([ids[plain]] if plain in ids else variants[plain])
            ]
            spellings.append(next(iter(accented.values())))
        forms = [*words, *pools]
        links = [(len(words) + i, word) for i, pool in enumerate(pools.values()) for word in pool]
        for plain, members in variants.items():
            group = [*members, ids[plain]] if plain in ids else members
            tags_by_word = {word: tag_counts(word) for word in group[-_MOST_VARIANTS:]}
            links += [
                (form, word)
                for form in tags_by_word
                for word in tags_by_word
                if form != word and _tagged_alike(tags_by_word[form], tags_by_word[word])
            ]
        form_ids, word_ids = np.array(links, "i8").reshape(-1, 2).T
        which, rows = seen.rows_of(word_ids)
        pooled = seen.plus(seen.where(rows)._replace(words=form_ids[which]))
        like = np.array([*range(len(words)), *(pool[0] for pool in pools.values())])
        return forms, like, spellings, pooled

    def caseless(self, seen: WordStates, other_casings: float = 1.0) -> tuple[Array, WordStates]:
        """For each word that has a case: the number of one casing, and the counts of them all."""
        seen = seen.where(self.casings[seen.words] != spelling.UNCASED)
        keys = self.caseless_keys[seen.words]
        _, firsts, ids = np.unique(keys, return_index=True, return_inverse=True)
        weights = np.where(self.casings[seen.words] == spelling.LOWER, 1, other_casings)
        return seen.words[firsts], WordStates.add_up(ids, seen.states, seen.counts * weights)

    def family_table(self, seen: WordStates) -> Array:
        """A row for each family, with the columns of `FAMILY_ROW`."""
        size = len(self.family_keys)
        tags = self.frequencies.state_tags[seen.states]
        keys, counts = tally(
            pack(self.families[seen.words], self.casings[seen.words], tags), seen.counts
        )
        families, casings, tags = unpack(keys)
        groups, group = np.unique(keys >> 16, return_inverse=True)
        casing_rank = ranks(groups >> 16, np.bincount(group, counts))[group]
        tag_rank = ranks(group, counts)
        is_usual = (shares(group, counts) >= _MAIN_TAG_SHARE) | (tag_rank == 0)
        kept = (casing_rank < N_CASINGS) & (tag_rank < N_TAGS) & is_usual
        rows = np.zeros(size, FAMILY_ROW)
        rows["commonest_casing"][families[casing_rank == 0]] = casings[casing_rank == 0]
        rows["tags"][families[kept], casing_rank[kept], tag_rank[kept]] = tags[kept]
        rows["frequent"] = self.family_counts > FREQUENT_ABOVE

        # How surprising each kind of capitals is on this word, away from the start of a sentence.
        words, _, previous = unpack(self.frequencies.before.keys)
        inside = self.frequencies.before.counts * (previous != 0)
        by_word = np.bincount(words, inside, len(self.families))
        totals = np.bincount(self.families, by_word)
        for column, casing, prior in (
            ("title_surprise", spelling.TITLE, 0.3),
            ("upper_surprise", spelling.UPPER, 0.05),
        ):
            cased = np.bincount(self.families, by_word * (self.casings == casing))
            rows[column] = np.rint(-4 * np.log((cased + prior) / (totals + 1)))
        return as_table(rows)

    def common_extensions(self, count: int) -> Array:
        """The suffixes that most often turn one known word into another, as rows of code points."""
        known = {word for word in self.spellings if word.islower() and len(word) >= 3}
        sample = sorted(known)[:: len(known) // 5000 + 1]
        suffixes = Counter(
            word[-size:] for word in sample for size in (1, 2, 3) if word[:-size] in known
        )
        table = np.zeros((min(count, len(suffixes)), 3), "i4")
        for row, (suffix, _) in zip(table, suffixes.most_common(count), strict=True):
            row[: len(suffix)] = [ord(character) for character in suffix]
        return table


def _tagged_alike(first: Counter[int], second: Counter[int]) -> bool:
    """Whether two spellings, given as their counts of tags, are used as one word."""
    rarer, commoner = sorted((first, second), key=Counter.total)
    usual = {tag: count / commoner.total() for tag, count in commoner.items()}
    if rarer.total() < _FEW <= commoner.total():
        usual = {tag: 1 if share >= _MAIN_TAG_SHARE else share for tag, share in usual.items()}
    overlap = sum(min(count / rarer.total(), usual.get(tag, 0)) for tag, count in rarer.items())
    return overlap >= _SAME_TAGGING
