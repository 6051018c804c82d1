"""Examples for the sentence classifier, put together from counts that were kept apart.

The "gaps" say which shapes meet, and the "runs" which words have those shapes. An example is a
gap with a run drawn for each side. The end of a sentence is followed by a start drawn at random.
"""

from collections.abc import Hashable, Iterable
from functools import cache

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.corpus.counts import Tally
from hmm_pos.corpus.spacing import class_of, head_shape, tail_shape
from hmm_pos.rescore.train import shuffled

_MOST_GAPS = 400_000  # in one pass


class _Pool:
    """Values to draw by group, each as often as its count says."""

    def __init__(self, rows: Iterable[tuple[Hashable, int, float]]) -> None:
        self.groups: dict[Hashable, int] = {}
        table = np.array(
            [(self.groups.setdefault(g, len(self.groups)), *rest) for g, *rest in rows], float
        ).reshape(-1, 3)
        groups, values, counts = table[np.argsort(table[:, 0], kind="stable")].T
        self.values, self.ends = values.astype("i8"), counts.cumsum()
        self.totals = np.bincount(groups.astype("i8"), counts)

    def draw(self, groups: Array) -> Array:
        """A value for each of `groups`, which must be in a random order."""
        order = np.argsort(groups, kind="stable")
        groups = groups[order]
        sizes = np.bincount(groups, minlength=len(self.totals))
        ranks = np.arange(len(groups)) - (sizes.cumsum() - sizes)[groups]
        places = self.totals.cumsum()[groups] - (ranks + 0.5) / sizes[groups] * self.totals[groups]
        drawn = np.empty(len(groups), "i8")
        drawn[order] = self.values[np.searchsorted(self.ends[:-1], places)]
        return drawn


class EndExamples:
    """`runs` lists the texts to which the rows of `draw` refer."""

    def __init__(self, runs: Tally, gaps: Tally) -> None:
        ids: dict[tuple[str, bool], int] = {}

        def id_of(text: str, inside: bool = False) -> int:
            return ids.setdefault((text, inside), len(ids)) if text else -1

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
        """Rows for `Learner.fit_ends`, in a random order."""
        frames = self.frame_pool.draw(np.zeros(self.size, "i8"))
        rows = self.frames[frames[shuffled(self.size, 4 * seed)]]
        ends = np.flatnonzero(rows[:, 6])
        rows[ends, 2:4] = self._openings(len(ends), 4 * seed + 1)[:, :2]
        unfollowed = np.flatnonzero(rows[:, 3] < 0)
        rows[unfollowed, 3] = self._openings(len(unfollowed), 4 * seed + 2)[:, 2]
        rows[:, 1] = self.lefts.draw(rows[:, 1])
        order = shuffled(self.size, 4 * seed + 3)
        rows[order, 2] = self.rights.draw(rows[order, 2])
        # Drawing hands out the runs of a group in order.
        result: Array = rows[shuffled(self.size, 4 * seed + 1)]
        return result

    def _openings(self, count: int, seed: int) -> Array:
        drawn: Array = self.openings[self.opening_pool.draw(np.zeros(count, "i8"))]
        return drawn[shuffled(count, seed)]
