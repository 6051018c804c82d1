"""A strict model refuses a sentence whose probability is 0, and says where its last path ends."""

from reprlib import repr as brief


class ImpossibleSentenceError(ValueError):
    """A strict model gives every tag sequence of a sentence a probability of 0.

    The message names the word at which the last possible path ends, and what to check.
    """


def impossible_sentence(words: list[str], place: int, is_unknown: bool) -> ImpossibleSentenceError:
    """The error for a sentence in which no path reaches the word at `place`, or the end."""
    word = brief(words[min(place, len(words) - 1)])
    fix = "check the order of the words, and the zeros in the tables"
    if place == len(words):
        cause = f"no tag that its last word, {word}, can have there may end a sentence"
    elif is_unknown:
        cause = f"no tag emits {word}, its word {place + 1:,}"
        fix = "check the word's spelling and case, or add it to the emissions"
    else:
        where = f"after {brief(words[place - 1])}" if place else "at the start"
        cause = f"no tag allowed for {word}, its word {place + 1:,}, can emit it {where}"
    start = " ".join(word[:20] for word in words[:8])
    return ImpossibleSentenceError(
        f"the sentence has probability 0: {cause}; {fix} (the sentence starts {start!r})"
    )
