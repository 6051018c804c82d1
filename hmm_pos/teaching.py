"""Learning from a teacher: it tags a sample of untagged text, and the model trains on that too.

Some tagged sentences are held out, to score the model alone, the teacher and the taught model.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from reprlib import repr as brief
from typing import Any

from hmm_pos._util.progress import Countdown
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.passages import merged
from hmm_pos.corpus.sampling import held_out, sampled
from hmm_pos.corpus.states import State, parse_token
from hmm_pos.tagger import Tagger, with_about

TaggedSentence = Sequence[Sequence[str]]
Teacher = Callable[[list[list[str]]], Iterable[Iterable[Sequence[str]]]]

_BATCH = 500  # sentences that the teacher is given at a time
_MOST_EXAMPLES = 5

_say = logging.getLogger("hmm_pos").warning


def taught_tagger(
    sentences: list[Any],
    whole: Counts,
    teacher: Teacher,
    untagged: Callable[[Tagger], Iterable[list[str]]],
    most_words: int,
    learn: Callable[[Counts], Tagger],
) -> Tagger:
    """The tagger of the sentences and the teacher's tags, or of the sentences if that is better.

    `whole` has the sentences' counts. `untagged` gives the text's sentences as a tagger splits
    them, and `learn` trains on counts.
    A teacher may have a `name`, and a method `prepare`, which is told how many words are to come.
    """
    rest, gold = held_out(sentences)
    tagged = Counts(rest)
    alone = learn(tagged)
    text = sampled(untagged(alone), most_words, {word.lower() for word in whole.words})
    if not (n_words := sum(map(len, text))):
        raise ValueError("the untagged text is empty, so the teacher has nothing to tag")
    if hasattr(teacher, "prepare"):
        teacher.prepare(n_words)
    checked = _Checked(teacher, whole.states)
    gold_words = [[token[0] for token in sentence] for sentence in gold]
    teachers_tags = list(checked.tags(gold_words))
    countdown = Countdown("The teacher is tagging", n_words)
    labelled = Counts(checked.tags(text, countdown.advance))
    if gold:
        taught = learn(_together(tagged, labelled))
        before, after = (_scores(_tags(own, gold_words), gold) for own in (alone, taught))
        _say(
            f"On {sum(map(len, gold)):,} held-out words:\n"
            f"  the model alone   {_shown(before)}\n"
            f"  the teacher       {_shown(_scores(teachers_tags, gold))}\n"
            f"  the taught model  {_shown(after)}"
        )
        if sum(after.values()) <= sum(before.values()):
            _say("Teaching did not help, so the model is trained on the tagged corpus alone.")
            return learn(whole)
    else:
        _say("There are too few tagged sentences to hold any out, so teaching is not scored.")
    name = getattr(teacher, "name", None) or getattr(teacher, "__name__", type(teacher).__name__)
    note = f"{name}; the {n_words:,} words of text that it tagged are model-labelled"
    return with_about(learn(_together(whole, labelled)), {"teacher": note})


def _together(tagged: Counts, labelled: Counts) -> Counts:
    """The sum. Its sample keeps each tagged passage, as only those show where sentences end."""
    n_tagged = sum(passage.n_tokens for passage in tagged.passages.values())
    total = tagged + labelled
    total.passages = dict(
        sorted((merged(labelled.passages.items(), n_tagged) | tagged.passages).items())
    )
    return total


class _Checked:
    """A teacher, whose words must be those that it was given, and whose tags the corpus's."""

    def __init__(self, teacher: Teacher, states: Sequence[State]) -> None:
        self._teacher, self._states = teacher, set(states)
        self._tags = {state.tag for state in states[1:]}

    def tags(
        self, sentences: list[list[str]], advance: Callable[[int], object] = int
    ) -> Iterator[TaggedSentence]:
        for start in range(0, len(sentences), _BATCH):
            batch = sentences[start : start + _BATCH]
            try:
                answers = list(self._teacher([list(words) for words in batch]))
            except TypeError as error:
                raise TypeError(
                    f"the teacher failed ({error}); it must take a list of sentences and return "
                    "one, as a tagger's tag_sents does"
                ) from error
            if len(answers) != len(batch):
                raise ValueError(
                    f"the teacher was given {len(batch):,} sentences and returned "
                    f"{len(answers):,}; it must return one list of (word, tag) for each"
                )
            tagged = [
                self._parsed(*pair, start + i)
                for i, pair in enumerate(zip(batch, answers, strict=True), 1)
            ]
            self._check_tags(token for sentence in tagged for token in sentence)
            yield from tagged
            advance(sum(map(len, batch)))

    def _parsed(self, words: list[str], answer: Any, number: int) -> list[tuple[str, ...]]:
        """The tokens without lemmas. One keeps only its tag if the corpus lacks its state."""
        try:
            tokens = [parse_token(token, number) for token in answer]
        except (TypeError, ValueError) as error:
            raise type(error)(f"of what the teacher returned, {error}") from None
        if [word for word, _ in tokens] != words:
            raise ValueError(
                f"for the {len(words)} words {brief(words)}, the teacher returned {len(tokens)}: "
                f"{brief(answer)}; "
                "it must tag the words as they are, without splitting or changing any"
            )
        return [(word, *(own if own in self._states else own[:1])) for word, own in tokens]

    def _check_tags(self, tokens: Iterable[Sequence[str]]) -> None:
        if new := {tag: word for word, tag, *_ in tokens if tag not in self._tags}:
            named = [f"{tag!r} for {word!r}" for tag, word in list(new.items())[:_MOST_EXAMPLES]]
            raise ValueError(
                f"the teacher gives tags that the corpus lacks, such as {', '.join(named)}; "
                f"map them to the corpus's tags, {' '.join(sorted(self._tags))[:500]}"
            )


def _tags(tagger: Tagger, sentences: list[list[str]]) -> list[TaggedSentence]:
    analysed = map(tagger.analyze, sentences)
    return [[(own.word, own.tag, own.pos, own.morph) for own in tokens] for tokens in analysed]


def _scores(found: list[TaggedSentence], gold: list[Any]) -> dict[str, float]:
    """The accuracy of each layer that both sides have. Tags that are UPOS are scored once."""
    hits, totals = Counter[str](), Counter[str]()
    guesses, tokens = (
        [parse_token(x, 0)[1] for own in side for x in own] for side in (found, gold)
    )
    titles = {"tags": 0} if any(state.tag != state.upos for state in tokens) else {}
    for title, layer in ("UPOS", 1), ("features", 2):
        if all(any(state[layer] for state in side) for side in (guesses, tokens)):
            titles[title] = layer
    for guess, state in zip(guesses, tokens, strict=True):
        for title, layer in (titles or {"tags": 0}).items():
            hits[title] += guess[layer] == state[layer]
            totals[title] += 1
    return {title: hits[title] / total for title, total in totals.items()}


def _shown(scores: dict[str, float]) -> str:
    return ", ".join(f"{title} {100 * score:.1f}" for title, score in scores.items())
