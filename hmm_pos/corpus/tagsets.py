"""From a model's tags to UD's 17 classes ("upos") and NLTK's 12 ("universal")."""

import re
from collections.abc import Sequence
from functools import lru_cache

from hmm_pos.corpus.states import VERB_CLASSES, State
from hmm_pos.data import tag_map, word_set

_UNIVERSAL_OF_UPOS = tag_map("upos>universal")
UPOS_TAGS = frozenset(_UNIVERSAL_OF_UPOS)
_UPOS_MAPS = {  # by tag set; the earlier one wins a tie
    "penn": tag_map("penn>upos"),
    "upos": {tag: tag for tag in UPOS_TAGS},
    "universal": tag_map("universal>upos"),
    "brown": tag_map("brown>upos"),
}
STANDARD_TAGS = [frozenset(_UPOS_MAPS[name]) for name in ("upos", "penn", "brown")]
# A tag set is recognised if it covers 80% of the 40 commonest states.
_COMMON_STATES, _RECOGNIZED = 40, 0.8

# English words with these tags, and verbs, have a UPOS that depends on the word or on its context.
_OPEN_TAGS = ("IN", "TO", "RB", "NN", "DT", "DTS", "WDT")
_NOMINAL = ("NOUN", "PROPN", "ADJ", "NUM", "SYM")
_BY_WORD = tag_map("word>upos")
_BE, _HAVE, _DO = word_set("be"), word_set("have"), word_set("do")
_SUBORDINATORS, _CLAUSE_PREPOSITIONS = word_set("subordinators"), word_set("clause_prepositions")
_SUBJECTS, _DETERMINERS_OR_PRONOUNS = word_set("subjects"), word_set("determiners_or_pronouns")


def simplify_brown(tag: str) -> str:
    """Drop the marks of titles, headlines, citations and foreign words, and any clitic's tag."""
    return re.sub(r"^FW-|(-(TL|HL|NC))+$", "", tag.partition("+")[0]) or tag


@lru_cache(1024)
def _brown_base(tag: str) -> str:
    base = "FW" if tag.startswith("FW-") else simplify_brown(tag)
    return base[:-1] if len(base) > 1 and base.endswith("*") else base


def _is_brown_particle(tag: str) -> bool:
    """Whether this is a contraction such as "he's", which NLTK classes as a particle."""
    first, *clitics = (_UPOS_MAPS["brown"].get(_brown_base(part)) for part in tag.split("+"))
    return bool(clitics) and clitics[0] in VERB_CLASSES and first not in (*VERB_CLASSES, "X")


def _subordinates(word: str, next_word: str, next_tag: str) -> bool:
    """Whether a word tagged IN opens a clause, as in "if so", "by going" and "after we left"."""
    if word in _SUBORDINATORS:
        return next_word != "of"
    return next_tag == "VBG" or (
        word in _CLAUSE_PREPOSITIONS and (next_word in _SUBJECTS or next_tag == "VBN")
    )


class TagMap:
    """The coarse classes of a model's states: from their UPOS layer, or else from their tags.

    `upos` and `universal` are by state, and hold "" throughout if nothing is known.
    """

    def __init__(self, states: Sequence[State]) -> None:
        # "NOUN|Case=Nom" and "VBG|NN" go by their first part.
        heads = [state.tag.partition("|")[0] for state in states]
        bases = dict.fromkeys(_UPOS_MAPS, heads) | {"brown": [_brown_base(s.tag) for s in states]}
        tagset = max(bases, key=lambda name: sum(tag in _UPOS_MAPS[name] for tag in bases[name]))
        self._bases = bases[tagset]
        common = self._bases[1 : 1 + _COMMON_STATES]  # a corpus's rarest tags are often typos
        if sum(tag in _UPOS_MAPS[tagset] for tag in common) < _RECOGNIZED * len(common):
            tagset = ""
        upos_of, universal_of = _UPOS_MAPS.get(tagset, {}), tag_map(f"{tagset}>universal")
        self.known = bool(tagset) or any(state.upos for state in states)
        other = "X" if self.known else ""
        self.upos, self.universal = [], []
        for state, base in zip(states, self._bases, strict=True):
            self.upos.append(state.upos or upos_of.get(base, other))
            coarse = _UNIVERSAL_OF_UPOS.get(upos_of.get(base, self.upos[-1]), other)
            is_particle = tagset == "brown" and _is_brown_particle(state.tag)
            regular = "PRT" if is_particle else universal_of.get(base, coarse)
            self.universal.append(universal_of.get(state.tag, regular))
        # The states whose class depends on the word, or on what follows it.
        self._guessed = [
            tagset in ("penn", "brown")
            and not state.upos
            and (upos == "VERB" or base in _OPEN_TAGS)
            for state, upos, base in zip(states, self.upos, self._bases, strict=True)
        ]
        self._is_penn = tagset == "penn"
        self.needs_context = any(self._guessed[1:])

    def upos_in_context(self, words: Sequence[str], states: Sequence[int]) -> list[str]:
        """UPOS for a sentence, with a best guess where English tags leave the class open."""
        classes = [self.upos[state] for state in states]
        for i in [i for i, state in enumerate(states) if self._guessed[state]]:
            word, base = words[i].lower().replace("’", "'"), self._bases[states[i]]
            if base in ("NN", "RB"):
                classes[i] = _BY_WORD.get(word, classes[i])
                continue
            following = states[i + 1 : i + 6]
            next_base = self._bases[following[0]] if following else ""
            next_word = words[i + 1].lower() if following else ""
            if classes[i] == "VERB":
                if word in _BE:
                    helps = i == 0 or self._bases[states[i - 1]] != "EX"  # not in "there is"
                else:
                    helps = (word in _HAVE or word in _DO) and self._verb_follows(word, following)
                classes[i] = "AUX" if helps else "VERB"
            elif base not in ("IN", "TO"):
                if word in _DETERMINERS_OR_PRONOUNS:
                    relative = base == "WDT" and word in ("that", "which") and i > 0
                    relative = relative and classes[i - 1] in ("NOUN", "PROPN", "PUNCT", "PRON")
                    determines = following and classes[i + 1] in _NOMINAL and not relative
                    classes[i] = "DET" if determines else "PRON"
            elif self._is_penn and base == "TO":
                classes[i] = "PART" if next_base in ("VB", "RB") else "ADP"
            elif self._is_penn and _subordinates(word, next_word, next_base):
                classes[i] = "SCONJ"
        return classes

    def _verb_follows(self, word: str, following: Sequence[int]) -> bool:
        """Whether "have" leads to a participle, or "do" to a base form, past adverbs and names."""
        forms = ("VBN", "VBD", "BEN", "HVN") if word in _HAVE else ("VB", "VBP", "BE", "DO", "HV")
        for state in following:
            if self._bases[state] in forms:
                return True
            if self.upos[state] not in ("ADV", "PRON", "PROPN") and self._bases[state] != "*":
                break
        return False
