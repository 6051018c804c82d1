"""Learning from a teacher: it tags a sample of untagged text, and the model trains on that too.

Some tagged sentences are held out, to score the model alone, the teacher and the taught model.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from reprlib import repr as brief
from statistics import fmean
from typing import Any

from hmm_pos._util.progress import Advance, Countdown, warn
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.passages import merged
from hmm_pos.corpus.sampling import held_out, sampled
from hmm_pos.corpus.states import State, parse_token
from hmm_pos.tagger import Tagger, with_about

TaggedSentence = Sequence[Sequence[str]]
Teacher = Callable[[list[list[str]]], Iterable[Iterable[Sequence[str]]]]

_BATCH = 500  # sentences that the teacher is given at a time
_MOST_EXAMPLES = 5
_MOST_NEW_TAGS = 0.05  # as a share of the words; more mean that the tag sets differ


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
    states = set(whole.states[1:])
    gold_words = [[token[0] for token in sentence] for sentence in gold]
    teachers_tags = list(_asked(teacher, gold_words, states))
    countdown = Countdown("The teacher is tagging", n_words)
    tags = {state.tag for state in states}
    answers = _asked(teacher, text, states, countdown.advance)
    # A small corpus may lack a rare tag. The sentences that the teacher gives it are left out.
    labelled = Counts(tokens for tokens in answers if all(token[1] in tags for token in tokens))
    if gold:
        taught = learn(_together(tagged, labelled))
        before, after = (_scores(map(model.analyze, gold_words), gold) for model in (alone, taught))
        warn(
            f"On {sum(map(len, gold)):,} held-out words:\n"
            f"  the model alone   {_shown(before)}\n"
            f"  the teacher       {_shown(_scores(teachers_tags, gold))}\n"
            f"  the taught model  {_shown(after)}"
        )
        if _is_clearly_worse(after, before, sum(map(len, gold))):
            warn("Teaching did harm, so the model is trained on the tagged corpus alone.")
            return learn(whole)
    else:
        warn("There are too few tagged sentences to hold any out, so teaching is not scored.")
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


def _asked(
    teacher: Teacher, sentences: list[list[str]], states: set[State], advance: Advance = int
) -> Iterator[TaggedSentence]:
    """The teacher's answers, without lemmas. A token of none of the `states` keeps only its tag."""
    tags, n_new, n_words = {state.tag for state in states}, 0, 0
    for start in range(0, len(sentences), _BATCH):
        batch = sentences[start : start + _BATCH]
        try:
            answers = list(teacher([list(words) for words in batch]))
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
        tagged = list(map(_parsed, batch, answers, count(start + 1)))
        new = [(state.tag, word) for word, state in chain(*tagged) if state.tag not in tags]
        n_new, n_words = n_new + len(new), n_words + sum(map(len, batch))
        if n_new > _MOST_NEW_TAGS * n_words:
            examples = list(dict(new).items())[:_MOST_EXAMPLES]
            named = [f"{tag!r} for {word!r}" for tag, word in examples]
            raise ValueError(
                f"the teacher gives tags that the corpus lacks, such as {', '.join(named)}; "
                f"map them to the corpus's tags, {' '.join(sorted(tags))[:500]}"
            )
        for tokens in tagged:
            yield [(word, *(state if state in states else state[:1])) for word, state in tokens]
        advance(sum(map(len, batch)))


def _parsed(words: list[str], answer: Any, number: int) -> list[tuple[str, State]]:
    try:
        tokens = [parse_token(token, number) for token in answer]
    except (TypeError, ValueError) as error:
        raise type(error)(f"of what the teacher returned, {error}") from None
    if [word for word, _ in tokens] != words:
        raise ValueError(
            f"for the {len(words)} words {brief(words)}, the teacher returned {len(tokens)}: "
            f"{brief(answer)}; it must tag the words as they are, without splitting or changing any"
        )
    return tokens


def _scores(found: Iterable[Any], gold: list[Any]) -> dict[str, float]:
    """The accuracy of each layer that both sides have. Tags that are UPOS are scored once."""
    guessed, right = ([parse_token(x[:4], 0)[1] for x in chain(*side)] for side in (found, gold))
    layers = {
        title: layer
        for title, layer in (("UPOS", 1), ("features", 2))
        if any(state[layer] for state in guessed) and any(state[layer] for state in right)
    }
    if not layers or any(state.tag != state.upos for state in right):
        layers = {"tags": 0} | layers
    pairs = list(zip(guessed, right, strict=True))
    return {title: sum(a[i] == b[i] for a, b in pairs) / len(pairs) for title, i in layers.items()}


def _is_clearly_worse(after: dict[str, float], before: dict[str, float], n_words: int) -> bool:
    """Whether the mean accuracy fell by more than its standard error."""
    new, old = fmean(after.values()), fmean(before.values())
    return new < old - math.sqrt(old * (1 - old) / n_words)


def _shown(scores: dict[str, float]) -> str:
    return ", ".join(f"{title} {100 * score:.1f}" for title, score in scores.items())
