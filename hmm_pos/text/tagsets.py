"""From a model's own tags to UD's 17 classes ("upos") and NLTK's 12 ("universal")."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hmm_pos.model.states import State


def _table(**classes: str) -> dict[str, str]:
    return {tag: name for name, tags in classes.items() for tag in tags.split()}


_UNIVERSAL_OF_UPOS = _table(
    ADJ="ADJ", ADP="ADP SCONJ", ADV="ADV", CONJ="CCONJ", DET="DET", NOUN="NOUN PROPN", NUM="NUM",
    PRON="PRON", PRT="PART", VERB="VERB AUX", X="X INTJ", **{".": "PUNCT SYM"},
)  # fmt: skip
UPOS_TAGS = frozenset(_UNIVERSAL_OF_UPOS)


class _TagSet(NamedTuple):
    upos: dict[str, str]
    universal: dict[str, str]  # where NLTK's class does not follow from the UPOS


# fmt: off
_PENN = _TagSet(
    _table(
        ADJ="JJ JJR JJS AFX", ADP="IN RP", ADV="RB RBR RBS WRB", AUX="MD", CCONJ="CC",
        DET="DT PDT WDT", INTJ="UH", NOUN="NN NNS", NUM="CD", PART="POS TO",
        PRON="PRP PRP$ WP WP$ EX", PROPN="NNP NNPS", SYM="SYM $ #", VERB="VB VBD VBG VBN VBP VBZ",
        PUNCT=". , : `` '' ( ) -LRB- -RRB- HYPH NFP", X="FW LS ADD GW XX -NONE-",
    ),
    _table(PRT="RP", DET="EX", X="SYM"),
)
_BROWN = _TagSet(
    _table(
        ADJ="JJ JJ$ JJR JJS JJT OD AP AP$", ADP="IN RP", ADV="RB RB$ RBR RBT RN QL QLP WRB WQL",
        AUX="MD BE BED BEDZ BEG BEM BEN BER BEZ", CCONJ="CC",
        DET="AT DT DT$ DTI DTS DTX ABL ABN ABX WDT", INTJ="UH", NUM="CD CD$", PART="TO *",
        NOUN="NN NN$ NNS NNS$ NR NR$ NRS", PROPN="NP NP$ NPS NPS$", SCONJ="CS",
        PRON="PN PN$ PP$ PP$$ PPL PPLS PPO PPS PPSS WP$ WPO WPS EX",
        VERB="VB VBD VBG VBN VBZ DO DOD DOZ HV HVD HVG HVN HVZ",
        PUNCT=". , : `` '' ' ( ) --", X="FW NIL",
    ),
    _table(PRT="RP EX UH ABL ABN", ADV="*", DET="PP$ WP$"),
)
# fmt: on
_UPOS = _TagSet({tag: tag for tag in UPOS_TAGS}, {})
_UNIVERSAL = _TagSet(
    {tag: tag for tag in _UNIVERSAL_OF_UPOS.values()} | _table(CCONJ="CONJ", PART="PRT", PUNCT="."),
    {},
)
_COMMON_STATES, _RECOGNIZED = 40, 0.8  # a tag set must cover this share of so many states

_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'m", "'re", "'s", "ai"}
_HAVE = {"have", "has", "had", "having", "'ve", "'d", "haven't", "hasn't", "hadn't"}
_DO = {"do", "does", "did", "don't", "doesn't", "didn't"}
_SUBORDINATORS = {"although", "because", "if", "that", "though", "unless", "whether", "while"}


def simplify_brown(tag: str) -> str:
    """Drop the marks of titles, headlines, citations and foreign words, and any clitic's tag."""
    return re.sub(r"^FW-|(-(TL|HL|NC))+$", "", tag.partition("+")[0]) or tag


def _brown_base(tag: str) -> str:
    base = "FW" if tag.startswith("FW-") else simplify_brown(tag)
    return base[:-1] if len(base) > 1 and base.endswith("*") else base


class TagMap:
    """The coarse classes of a model's states: from their UPOS layer, or else from their tags.

    `upos` and `universal` are by state, and hold "" throughout if nothing is known.
    """

    def __init__(self, states: Sequence[State]) -> None:
        tags = [state.tag for state in states]
        # "NOUN|Case=Nom" and "VBG|NN" go by their first part.
        heads = [tag.partition("|")[0] for tag in tags]
        candidates = [(heads, tagset) for tagset in (_PENN, _UPOS, _UNIVERSAL)]
        candidates.append((list(map(_brown_base, tags)), _BROWN))
        bases, tagset = max(
            candidates, key=lambda pair: sum(tag in pair[1].upos for tag in pair[0])
        )
        common = bases[1 : 1 + _COMMON_STATES]  # a corpus's rarest tags are often slips
        recognized = sum(tag in tagset.upos for tag in common) >= _RECOGNIZED * len(common)
        upos_of, universal_of = tagset if recognized else ({}, {})
        other = "X" if recognized or any(state.upos for state in states) else ""
        self.upos, self.universal = [], []
        for state, base in zip(states, bases, strict=True):
            self.upos.append(state.upos or upos_of.get(base, other))
            coarse = _UNIVERSAL_OF_UPOS.get(upos_of.get(base, self.upos[-1]), other)
            self.universal.append(universal_of.get(base, coarse))
        english = recognized and (tagset is _PENN or tagset is _BROWN)
        self._bases = bases
        # The states whose class depends on the word, or on what follows it.
        self._guessed = [
            english and not state.upos and (upos == "VERB" or base in ("IN", "TO", "RB"))
            for state, upos, base in zip(states, self.upos, bases, strict=True)
        ]
        self._is_penn = tagset is _PENN
        self.known = bool(other)
        self.needs_context = any(self._guessed[1:])

    def upos_in_context(self, words: Sequence[str], states: Sequence[int]) -> list[str]:
        """UPOS for a sentence, with a best guess where English tags leave the class open."""
        classes = [self.upos[state] for state in states]
        for i in [i for i, state in enumerate(states) if self._guessed[state]]:
            word, base = words[i].lower().replace("’", "'"), self._bases[states[i]]
            if classes[i] == "VERB":
                may_help = word in _HAVE or word in _DO
                if word in _BE or (may_help and self._verb_follows(word, states[i + 1 : i + 6])):
                    classes[i] = "AUX"
            elif word in ("not", "n't"):
                classes[i] = "PART"
            elif self._is_penn and base == "IN" and word in _SUBORDINATORS:
                classes[i] = "SCONJ"
            elif self._is_penn and base == "TO":
                infinitive = i + 1 < len(states) and self._bases[states[i + 1]] in ("VB", "RB")
                classes[i] = "PART" if infinitive else "ADP"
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
