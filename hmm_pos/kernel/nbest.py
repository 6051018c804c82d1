"""The best distinct tag sequences of a lattice."""

import math
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest

Edge = tuple[int, int, int, float]  # source node, target node, target state, score
_History = tuple["_History", str] | None
_SLACK = 32


def best_sequences(
    levels: list[list[Edge]], n_words: int, tags: Sequence[str], n: int
) -> list[tuple[list[str], float]]:
    """Up to `n` (tags, log score) pairs, best first, each score summed over its state paths.

    Tag prefixes are extended a word at a time and ranked by their best completion. That is
    exact where every tag has one state. Otherwise a sum may outgrow what its best path promised,
    so more prefixes are kept than asked for.
    """
    # The best score from each node to the end. The beam leaves dead ends, which have none.
    ahead = {target: 0.0 for level in levels[-1:] for _, target, _, _ in level}
    for level in reversed(levels):
        for source, target, _, score in level:
            if target in ahead:
                ahead[source] = max(ahead.get(source, -math.inf), score + ahead[target])
    width = n if len(set(tags)) == len(tags) else 2 * n + _SLACK

    def promise(prefix: tuple[_History, dict[int, float]]) -> float:
        return _log_sum([score + ahead[node] for node, score in prefix[1].items()])

    prefixes: list[tuple[_History, dict[int, float]]] = [(None, {0: 0.0})]
    for level in levels:
        leaving = defaultdict(list)
        for source, target, state, score in level:
            if target in ahead:
                leaving[source].append((target, tags[state], score))
        extended: list[tuple[_History, dict[int, float]]] = []
        for history, reached in prefixes:
            by_tag: dict[str, dict[int, float]] = defaultdict(dict)
            for source, so_far in reached.items():
                for target, tag, score in leaving[source]:
                    nodes = by_tag[tag]
                    nodes[target] = _log_sum([so_far + score, nodes.get(target, -math.inf)])
            extended += [((history, tag), nodes) for tag, nodes in by_tag.items()]
        prefixes = nlargest(width, extended, key=promise)
    return [
        (_unwind(history)[:n_words], _log_sum(list(nodes.values())))
        for history, nodes in prefixes[:n]
    ]


def _log_sum(logs: list[float]) -> float:
    top = max(logs)
    return top + math.log(sum(math.exp(value - top) for value in logs))


def _unwind(history: _History) -> list[str]:
    tags = []
    while history is not None:
        history, tag = history
        tags.append(tag)
    return tags[::-1]
