"""Makes up examples for the first pass's classifier of sentence ends, from counts.

The counts keep no running text (see `hmm_pos.corpus.spacing`). The tally "gaps" says which shapes
of runs meet at a space, and the tally "runs" says which runs have those shapes. An example is a
counted gap, with a run of the right shape drawn for each side. No count spans two sentences, so the
end of a sentence is followed by a sentence start drawn at random.
"""

from collections.abc import Hashable, Iterable
from functools import cache

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.corpus.counts import Tally
from hmm_pos.corpus.spacing import class_of, head_shape, tail_shape
from hmm_pos.rescore.train import shuffled

_MOST_GAPS = 400_000  # the most examples in one pass of training


class _Pool:
    """Made from rows of (group, value, count). Draws a group's values in proportion to counts."""

    def __init__(self, rows: Iterable[tuple[Hashable, int, float]]) -> None:
        self.groups: dict[Hashable, int] = {}
        table = np.array(
            [(self.groups.setdefault(g, len(self.groups)), *rest) for g, *rest in rows], float
        ).reshape(-1, 3)
        groups, values, counts = table[np.argsort(table[:, 0], kind="stable")].T
        self.values, self.ends = values.astype("i8"), counts.cumsum()
        self.totals = np.bincount(groups.astype("i8"), counts)

    def draw(self, groups: Array) -> Array:
        """A value for each item of `groups`, which are numbers from `self.groups`.

        The draws from one group are evenly spaced and in order, not random. So `groups` must be in
        a random order.
        """
        order = np.argsort(groups, kind="stable")
        groups = groups[order]
        sizes = np.bincount(groups, minlength=len(self.totals))
        ranks = np.arange(len(groups)) - (sizes.cumsum() - sizes)[groups]
        places = self.totals.cumsum()[groups] - (ranks + 0.5) / sizes[groups] * self.totals[groups]
        drawn = np.empty(len(groups), "i8")
        drawn[order] = self.values[np.searchsorted(self.ends[:-1], places)]
        return drawn


class EndExamples:
    """Draws `size` examples for each pass of training.

    An example refers to runs by their places in `runs`, a list of (text, whether the run was inside
    a sentence).
    """

    def __init__(self, runs: Tally, gaps: Tally) -> None:
        ids: dict[tuple[str, bool], int] = {}

        def id_of(text: str, inside: bool = False) -> int:
            return ids.setdefault((text, inside), len(ids)) if text else -1

        # The runs that may stand left and right of a gap. They are grouped by their shape on that
        # side, and by the class of the character across the gap.
        heads, tails = cache(head_shape), cache(tail_shape)
        lefts, rights = [], []
        for (before, after, *tokens), count in sorted(runs.items()):
            starts, ends = before[-1:] in ("", " "), after[:1] in ("", " ")
            text = "".join([before * (not starts), *tokens, after * (not ends)])
            if ends:
                lefts.append(((tails(text), after[1:]), id_of(text, bool(before)), count))
            if starts:
                rights.append(((heads(text), before[:1]), id_of(text, bool(before)), count))
        self.lefts, self.rights = _Pool(lefts), _Pool(rights)

        # A frame is an example that has groups in place of its left and right runs. An opening is
        # the start of a sentence. For the two outer runs, the shape itself serves as the text.
        frames, counts, openings = [], [], []
        for (state, previous, left, right, following), count in sorted(gaps.items()):
            left_group = self.lefts.groups.get((left, right and class_of(right[0])), -1)
            right_group = self.rights.groups.get((right, left and class_of(left[-1])), -1)
            if not left and right_group >= 0:
                openings.append((right_group, id_of(following), id_of(right), count))
            elif left_group >= 0 and (right_group >= 0 or not right):
                length, effects = map(int, state.split())
                row = id_of(previous), left_group, right_group, id_of(following), length, effects
                frames.append((*row, not right))
                counts.append(count)
        self.frames = np.array(frames, "i8").reshape(-1, 7)
        self.openings = np.array([row[:3] for row in openings], "i8").reshape(-1, 3)
        self.frame_pool = _Pool((0, i, count) for i, count in enumerate(counts))
        self.opening_pool = _Pool((0, i, row[3]) for i, row in enumerate(openings))
        self.size = min(round(sum(counts)), _MOST_GAPS) if openings else 0
        self.runs = list(ids)

    def draw(self, seed: int) -> Array:
        """Examples for `learner.fit_ends`, in a random order.

        The columns are: the previous, left, right and following runs; the sentence's length and
        effects so far; and whether the sentence ends at the gap.
        """
        frames = self.frame_pool.draw(np.zeros(self.size, "i8"))
        rows = self.frames[frames[shuffled(self.size, 4 * seed)]]
        ends = np.flatnonzero(rows[:, 6])
        rows[ends, 2:4] = self._openings(len(ends), 4 * seed + 1)[:, :2]
        unfollowed = np.flatnonzero(rows[:, 3] < 0)
        rows[unfollowed, 3] = self._openings(len(unfollowed), 4 * seed + 2)[:, 2]
        rows[:, 1] = self.lefts.draw(rows[:, 1])
        order = shuffled(self.size, 4 * seed + 3)
        rows[order, 2] = self.rights.draw(rows[order, 2])
        # `_Pool.draw` hands out the runs of a group in order, so the rows are shuffled again.
        result: Array = rows[shuffled(self.size, 4 * seed + 1)]
        return result

    def _openings(self, count: int, seed: int) -> Array:
        drawn: Array = self.openings[self.opening_pool.draw(np.zeros(count, "i8"))]
        return drawn[shuffled(count, seed)]
