"""How a language's corpus is spelt for its users: with plain lemmas, and in each of its scripts."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.data import rows_by_key

_JOINER = re.compile(r"(?<=[^\W_])[_#+=](?=[^\W_])")  # between the parts of a compound's lemma
_SHARED = 3  # the letters by which a part of a lemma is found in its word


@lru_cache(1 << 16)
def plain_lemma(code: str, word: str, xpos: str, upos: str, lemma: str) -> str:
    """A treebank's lemma as a plain word of the language `code`.

    The rules are in `lemma_rules.tsv`. A lemma that is cut into tagged morphemes comes to them as
    in "학교/ncn+에서/jca".
    """
    by_code = rows_by_key("lemma_rules.tsv")
    rules = by_code["*"] + by_code.get(code, [])
    morphemes, tags = lemma.split("+"), xpos.split("+")
    reads_tags = any("/" in pattern for pattern, _, _ in rules)
    if reads_tags and len(morphemes) == len(tags) and xpos[0].isalpha():
        lemma = "+".join(map("/".join, zip(morphemes, tags, strict=True)))
    for pattern, replacement, _ in rules:
        lemma = re.sub(pattern, replacement, lemma)
    return (lemma if _JOINER.search(word) else _joined(word, upos, lemma)) or word


def _joined(word: str, upos: str, lemma: str) -> str:
    """A compound's lemma in one piece. All but a verb's keeps the start that the word has.

    So Dutch "vrouwentoernooien" gets "vrouwentoernooi" from "vrouw_toernooi".
    """
    *firsts, last = _JOINER.split(lemma)
    if not firsts:
        return lemma
    for size in range(len(last), min(_SHARED, len(last)) - 1, -1):
        at = word.lower().rfind(last[:size].lower(), 1)
        if at > 0 and upos != "VERB" and word[0].lower() == lemma[0].lower():
            return lemma[0] + word[1:at] + last
    return "".join(firsts) + last


def transliterator(code: str) -> Callable[[Sentence], Sentence] | None:
    """What copies a sentence into the language's second script, if its treebanks have only one."""
    if not (rows := rows_by_key("transliterations.tsv").get(code)):
        return None
    letters = dict(pair.partition(":")[::2] for pair in rows[0][0].split())
    pattern = re.compile("|".join(letters), re.IGNORECASE)

    def letter(match: re.Match[str]) -> str:
        small = letters.get(match[0].lower(), match[0])
        return small if match[0].islower() else small.upper()

    @cache
    def spelt(word: str) -> str:
        is_foreign = any(map(str.isalpha, pattern.sub("", word)))  # and so stays as it is
        return word if is_foreign else pattern.sub(letter, word)

    def copied(sentence: Sentence) -> Sentence:
        return replace(
            sentence,
            tokens=[(spelt(word), *layers) for word, *layers in sentence],
            lemmas=sentence.lemmas and list(map(spelt, sentence.lemmas)),
            multiwords=[token._replace(form=spelt(token.form)) for token in sentence.multiwords],
        )

    return copied
