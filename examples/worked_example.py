"""A lesson on the HMM, with numbers small enough to check by hand.

python examples/worked_example.py

The tables are those of Jurafsky and Martin's ice-cream example, after Eisner.
"""

import math

import hmm_pos

weather = hmm_pos.from_probabilities(
    start={"HOT": 0.8, "COLD": 0.2},
    transitions={"HOT": {"HOT": 0.6, "COLD": 0.4}, "COLD": {"HOT": 0.5, "COLD": 0.5}},
    emissions={"HOT": {"1": 0.2, "2": 0.4, "3": 0.4}, "COLD": {"1": 0.5, "2": 0.4, "3": 0.1}},
)
print(weather.transition_table(), weather.emission_table(), sep="\n\n")

eaten = ["3", "1", "3"]
print("\nDecoding: what was the weather?\n")
grid = weather.explain(eaten, grid=True)
print(grid)
grid.save("grid.svg")

print("\nLikelihood: the forward algorithm adds up all eight paths.\n")
for tags, _ in weather.n_best(eaten, 8):
    print(f"{' '.join(tags):15} {math.exp(weather.log_score(eaten, tags)):.6f}")
print(f"{'Forward':15} {math.exp(weather.log_score(eaten)):.6f}")

print("\nLearning: Baum-Welch sees only the ice creams, and starts from a vague guess.\n")
diaries = [[word for word, _ in days] for days in weather.sample(500, seed=0, length=10)]
even = {"HOT": 0.5, "COLD": 0.5}
guess = hmm_pos.from_probabilities(
    start=even,
    transitions={"HOT": even, "COLD": even},
    emissions={"HOT": {"1": 0.3, "2": 0.3, "3": 0.4}, "COLD": {"1": 0.4, "2": 0.3, "3": 0.3}},
)
fitted, log_likelihoods = hmm_pos.baum_welch(guess, diaries, iterations=100)
for done in 0, 1, 10, 99:
    print(f"Log likelihood after {done:2} iterations: {log_likelihoods[done]:.1f}")
print(f"Log likelihood under the true tables: {sum(map(weather.log_score, diaries)):.1f}\n")
print(fitted.emission_table())
