"""From a model's own tags to UD's 17 classes ("upos") and NLTK's 12 ("universal")."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from hmm_pos.corpus.states import State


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
        DET="DT PDT", INTJ="UH", NOUN="NN NNS", NUM="CD LS", PART="POS TO",
        PRON="PRP PRP$ WP WP$ WDT EX", PROPN="NNP NNPS ADD", SYM="SYM $ #",
        VERB="VB VBD VBG VBN VBP VBZ", PUNCT=". , : `` '' ( ) -LRB- -RRB- HYPH NFP",
        X="FW GW XX -NONE-",
    ),
    _table(PRT="RP", DET="EX WDT", X="SYM LS ADD"),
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
    _table(PRT="RP EX UH ABL ABN AP$ JJ$ RB$", ADV="*", DET="PP$ WP$", NOUN="PN PN$ CD$"),
)
STANDARD_TAGS = UPOS_TAGS, frozenset(_PENN.upos), frozenset(_BROWN.upos)
# Contractions that NLTK's map does not class by the rule in `_brown_contraction`.
_ODD_CONTRACTIONS = _table(X="DO+PPSS WDT+BER+PP WDT+DO+PPS", PRT="WRB+IN PPSS+BER-N")
# fmt: on
_UPOS = _TagSet({tag: tag for tag in UPOS_TAGS}, {})
_UNIVERSAL = _TagSet(
    {tag: tag for tag in _UNIVERSAL_OF_UPOS.values()} | _table(CCONJ="CONJ", PART="PRT", PUNCT="."),
    {},
)
# A tag set is recognised if it covers 80% of the 40 commonest states.
_COMMON_STATES, _RECOGNIZED = 40, 0.8

# The rules for UPOS follow the English Web Treebank's training split.
_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'m", "'re", "'s", "ai", "m", "s"}
_HAVE = {"have", "has", "had", "having", "'ve", "'d", "haven't", "hasn't", "hadn't"}
_DO = {"do", "does", "did", "don't", "doesn't", "didn't"}
_SUBORDINATORS = {
    "although", "because", "if", "so", "that", "though", "unless", "whether", "while"
}  # fmt: skip
_BEFORE_CLAUSES = {"after", "as", "before", "like", "once", "since", "than", "till", "until"}
_SUBJECTS = {"i", "you", "he", "she", "it", "we", "they", "there"}
_DETERMINERS_OR_PRONOUNS = {"this", "that", "these", "those", "which", "what", "whatever"}
_NOMINAL = ("NOUN", "PROPN", "ADJ", "NUM", "SYM")
_BY_WORD = _table(
    PART="not n't nt",
    PRON="anybody anyone anything everybody everyone everything nobody none nothing somebody "
    "someone something",
    SYM="% #",
)
# Words with these tags, and verbs, have a UPOS that depends on the word or on its context.
_OPEN_TAGS = ("IN", "TO", "RB", "NN", "DT", "DTS", "WDT")


def simplify_brown(tag: str) -> str:
    """Drop the marks of titles, headlines, citations and foreign words, and any clitic's tag."""
    return re.sub(r"^FW-|(-(TL|HL|NC))+$", "", tag.partition("+")[0]) or tag


@lru_cache(1024)
def _brown_base(tag: str) -> str:
    base = "FW" if tag.startswith("FW-") else simplify_brown(tag)
    return base[:-1] if len(base) > 1 and base.endswith("*") else base


def _brown_contraction(tag: str) -> str | None:
    """NLTK's class for a contraction, where it is not the first word's: "he's" is a particle."""
    first, *clitics = (_BROWN.upos.get(_brown_base(part)) for part in tag.split("+"))
    verbs = ("VERB", "AUX")
    if clitics and clitics[0] in verbs and first not in (*verbs, "X"):
        return _ODD_CONTRACTIONS.get(tag, "PRT")
    return _ODD_CONTRACTIONS.get(tag)


def _subordinates(word: str, next_word: str, next_tag: str) -> bool:
    """Whether a word tagged IN opens a clause, as in "if so", "by going" and "after we left"."""
    if word in _SUBORDINATORS:
        return next_word != "of"
    return next_tag == "VBG" or (
        word in _BEFORE_CLAUSES and (next_word in _SUBJECTS or next_tag == "VBN")
    )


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
            contraction = recognized and tagset is _BROWN and _brown_contraction(state.tag)
            self.universal.append(contraction or universal_of.get(base, coarse))
        english = recognized and (tagset is _PENN or tagset is _BROWN)
        self._bases = bases
        # The states whose class depends on the word, or on what follows it.
        self._guessed = [
            english and not state.upos and (upos == "VERB" or base in _OPEN_TAGS)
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
