"""The patterns of simple noun phrases, which follow spaCy's noun chunks."""

import numpy as np

from hmm_pos._util.arrays import unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.tagsets import TagMap

_FOCUS = '"only|even|just|almost|nearly|virtually|roughly|approximately"'
_MODIFIER = "<``|CD|$|NNP> | <RB*>* <JJ*|VBN|VBG> <,>? <CC>? | <NN*|JJ> <''>"
_DETERMINED = f"<PDT>? <DT|PRP$|WP$> ({_MODIFIER})* (<NN|NNS|NNP> (<,> <NN>)* <CC> <NN>)?"
_COUNTED = '("about|around|over" | "at" "least" | "more|less" "than")? <CD|$>+'
_ADJECTIVES = "(<RB*>? <JJ*> (<,|CC> <JJ*>)*)*"
_OWNERS = "(<NN*|CD>* <NN*> <POS> (<JJ*|VBN|VBG|CD|$|``> <CC>?)* | <NNP*>+ <JJ>*)*"
_COMPOUND = '(<NN*|CD> "/"? | <VBG>&"operate|manage|market|trade|work")* <NN*>'
_PRONOUN = '<PRP|WP|WDT> | <DT>&!"the|a|no|every"'
PENN = f"{_FOCUS}? ({_DETERMINED} | {_COUNTED})? {_ADJECTIVES} {_OWNERS} {_COMPOUND} | {_PRONOUN}"
_DAY = '"yesterday|today|tomorrow|monday|tuesday|wednesday|thursday|friday|saturday|sunday"'
_PERIOD = '"year|month|week|day|night|morning|summer|winter|spring|fall|autumn|decade"'
_WHEN = f'({_DAY} | "last|next|this" ({_PERIOD} | <NNP>))'
_CHANGE = '"up|down|rise|fall|drop|increase|jump|gain|climb|decline"'
_UNIT = f'("share|barrel|ounce|pound|ton" | {_PERIOD})'
# Nouns of time and rate that serve as adverbs, as in "left last week" and "$2 a share", are in no
# phrase. Each match has one word before them, and one after.
PENN_ADVERBIALS = f"""
    (!<IN|TO|DT|JJ> {_WHEN} | (<CD> | "cent") "a" {_UNIT} {_WHEN}?) !<POS|NN|NNS>
    | !<IN|TO> <CD|DT> {_PERIOD} "ago|earlier|early|later|old"
    | {_CHANGE} <CD>+ "%|cent|point" .
"""
_HEAD = "(NOUN|PROPN) (PROPN|NOUN)*"
_BEFORE = "DET* NUM* (ADV? ADJ (CCONJ ADJ)?)*"
ADJECTIVES_FIRST = f"{_BEFORE} {_HEAD} | PRON"
ADJECTIVES_LAST = "DET* NUM* ADJ* (NOUN|PROPN) PROPN* (ADV? ADJ (CCONJ ADJ)?)* | PRON"
_LEAST_RATIO = 0.4  # of adjectives after a noun to those before one, where both belong to it


def by_word_order(counts: Counts) -> str:
    """The pattern over UPOS that suits the side of a noun on which a corpus has its adjectives."""
    classes = np.array(TagMap(counts.states).upos)
    _, states, following = unpack(counts.after.keys)
    n_before, n_after = (
        counts.after.counts[(classes == left)[states] & (classes == right)[following]].sum()
        for left, right in (("ADJ", "NOUN"), ("NOUN", "ADJ"))
    )
    return ADJECTIVES_LAST if n_after > _LEAST_RATIO * n_before else ADJECTIVES_FIRST
