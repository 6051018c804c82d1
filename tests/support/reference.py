"""The model's score, by the formulas in docs/explanation/model.md. It imports no hmm_pos.

It covers Witten-Bell transitions, relative-frequency emissions, Good-Turing for unknown words
and the context terms. A state is whatever follows the word in a token; None is the boundary.
"""

import itertools
import math
from collections import Counter, defaultdict


def witten_bell(counts, outcome, lower, k):
    lent = k * len(counts)
    return (counts[outcome] + lent * lower) / (counts.total() + lent) if counts else lower


class Reference:
    def __init__(self, sentences, order, end, transition_weight, context_weight, temperature):
        self.order, self.end, self.temperature = order, end, temperature
        self.transition_weight, self.context_weight = transition_weight, context_weight
        self.lexicon, self.follows = defaultdict(Counter), defaultdict(Counter)
        self.tokens = []
        for sentence in sentences:
            states = [None, None, *(token[1:] for token in sentence), None]
            for i in range(2, len(states) - (not end)):
                for size in range(order):
                    self.follows[tuple(states[i - size : i])][states[i]] += 1
            for i, (word, *_) in enumerate(sentence, 2):
                self.lexicon[word][states[i]] += 1
                self.tokens.append((word, states[i], states[i - 1], states[i + 1]))
        self.lexicon = dict(self.lexicon)
        self.state_counts = Counter(state for _, state, _, _ in self.tokens)
        self.families = Counter(word.lower() for word, *_ in self.tokens)
        once = Counter(state for c in self.lexicon.values() for state in c if c[state] == 1)
        total = self.state_counts.total()
        self.unknown = once or {state: n / total for state, n in self.state_counts.items()}
        self.ratios = {}

    def candidates(self, word):
        return self.lexicon.get(word, self.unknown)

    def transition(self, history, state):
        probability = self.follows[()][state] / self.follows[()].total()
        for size, k in [(1, 10), (2, 8)][: self.order - 1]:
            probability = witten_bell(self.follows[tuple(history[-size:])], state, probability, k)
        return math.log(probability)

    def context(self, word, state, side, neighbor):
        key = word, state, side, neighbor
        if key not in self.ratios:
            self.ratios[key] = self._context(*key)
        return self.ratios[key]

    def _context(self, word, state, side, neighbor):
        def frequent(form):
            return self.families[form.lower()] > 15

        def neighbors(test):
            return Counter(t[side] for t in self.tokens if t[1] == state and test(t[0]))

        def alike(form):
            return frequent(form) == frequent(word)

        prior = sum(token[side] == neighbor for token in self.tokens) / len(self.tokens) or 1e-12
        by_state = witten_bell(neighbors(lambda _: True), neighbor, prior, 2)
        cased = neighbors(lambda w: alike(w) and w[0].isupper() == word[0].isupper())
        pooled = witten_bell(neighbors(alike), neighbor, by_state, 12)
        own = neighbors(lambda w: w.lower() == word.lower())
        ending = neighbors(lambda w: not frequent(w) and w[-2:].lower() == word[-2:].lower())
        specific = pooled
        if own.total() >= 2:
            specific = witten_bell(
                own, neighbor, pooled, 1.15 * (len(self.state_counts) + 1) ** 0.25
            )
        elif ending.total() >= 5 and not frequent(word):
            specific = witten_bell(ending, neighbor, pooled, 12)
        ratios = witten_bell(cased, neighbor, by_state, 12) / by_state, specific / pooled
        return sum(round(16 * math.log(ratio)) / 16 for ratio in ratios)

    def score(self, words, states):
        padded = [None, None, *states, None]
        total = 0
        for i in range(2, len(padded) - (not self.end)):
            total += self.transition_weight * self.transition(padded[:i], padded[i])
        for i, (word, state) in enumerate(zip(words, states, strict=True), 2):
            total += math.log(self.candidates(word)[state] / self.state_counts[state])
            if self.context_weight:
                total += self.context_weight * self.context(word, state, 2, padded[i - 1])
                if self.end or i < len(padded) - 2:
                    total += self.context_weight * self.context(word, state, 3, padded[i + 1])
        return total / self.temperature

    def paths(self, words):
        """The score of every sequence of candidate states."""
        choices = itertools.product(*map(self.candidates, words))
        return {states: self.score(words, states) for states in choices}
