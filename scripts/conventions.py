"""From the teacher's tokens and tags, which are OntoNotes', to EWT's, with UPOS and features.

A model trained on EWT alone cuts each passage, as users' text will be cut. The teacher's tags
then bind that model wherever the two corpora agree, and it decides the rest. The differences
below come from a confusion table of the teacher on EWT's training split.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from labelling import Passage

import hmm_pos

Tokens = list[tuple[str, ...]]

_RENAMED = {
    ("thanks", "NNS"): "NN", ("thanks", "UH"): "NN", ("later", "RB"): "RBR", ("due", "IN"): "JJ",
    ("prior", "RB"): "JJ", ("so", "CC"): "RB", ("at", "RB"): "IN", ("of", "RB"): "IN",
    ("course", "RB"): "NN", ("kind", "RB"): "NN", ("sort", "RB"): "NN", ("states", "NNP"): "NNPS",
    ("related", "VBN"): "JJ", ("rid", "VBN"): "JJ", ("data", "NNS"): "NN", ("media", "NNS"): "NN",
    ("so", "IN"): "", ("both", "DT"): "",  # the corpora draw these lines differently
}  # fmt: skip
# EWT tags an abbreviation as what it stands for. The teacher does not know these.
_SHORTHAND = {
    "pls": "UH", "plz": "UH", "brb": "UH", "fyi": "UH", "idk": "UH", "lol": "UH", "ppl": "NNS",
    "tmrw": "NN", "rn": "RB", "lowkey": "RB",
}  # fmt: skip
_RENAMED_AFTER = {("at", "least"): "JJS", ("at", "most"): "JJS"}
# After a form of "have", the teacher takes some participles for past tenses, as in "I've got".
_HAVE = frozenset(["have", "has", "had", "having", "'ve", "'s", "'d"])
# These past tenses are never participles, so they keep their tag there.
_ONLY_FINITE = frozenset(["was", "were", "did", "came", "went", "took", "gave", "saw", "became"])
_ROUGHLY = frozenset(["about", "around", "over"])  # adverbs in EWT, as in "took about 5 days"
# On a token without letters or digits, only these tags mean the same in both corpora.
_MARK_TAGS = frozenset(["``", "''", "POS", "$", "CC", "IN"])
# EWT mostly has "," for these, where every other Penn corpus has ":". Its own sentences are left to
# weigh against the teacher's: converting these too costs more elsewhere than it gains on EWT.
_COLONS = frozenset([";", "–", "—", "--", "…", "...", "-"])
_ALPHANUMERIC = re.compile(r"[^\W_]")
_AMOUNT = re.compile(r" (\$|\d|(half|a (hundred|thousand|million)|two|three|four|five|six|ten)\b)")
_EMOTICON = re.compile(r"[:;=]-?[()DPp/]+")
_WORD_TAG = re.compile(r"(NN|JJ|RB|VB).*")


def converted(passages: list[Passage], model: hmm_pos.Tagger) -> Iterator[Tokens]:
    """The passages' sentences. `model` is trained on EWT."""
    table = model.annotate(
        [passage.text for passage in passages], ["doc", "sentence", "start", "end", "word"]
    )
    rows = zip(*(table[name].tolist() for name in table.columns), strict=True)
    known = set(model.tags)
    for doc, tokens in groupby(rows, lambda row: row[0]):
        text = passages[doc].text
        taught = _by_end(passages[doc])
        for _, sentence in groupby(tokens, lambda row: row[1]):
            words, allowed, after_have = [], {}, False
            for i, (*_, start, end, word) in enumerate(sentence):
                tag = _tag(text, start, end, *taught.get(end, (-1, "")))
                tag = _SHORTHAND.get(word) or _RENAMED.get((word.lower(), tag), tag)
                tag = _RENAMED_AFTER.get((words[-1].lower() if i else "", word.lower()), tag)
                if word.lower() in _ROUGHLY and _AMOUNT.match(text, end):
                    tag = ""
                if tag in ("VBD", "VBP") and after_have and word.lower() not in _ONLY_FINITE:
                    tag = "VBN" if tag == "VBD" or word == "got" else tag
                if tag != "RB":
                    after_have = word.lower().replace("’", "'") in _HAVE and tag.startswith("VB")
                if tag in known:
                    allowed[i] = tag
                words.append(word)
            yield [(t.word, t.tag, t.pos, t.morph) for t in model.analyze(words, allowed)]


def _by_end(passage: Passage) -> dict[int, tuple[int, str]]:
    """The start and the tag of each of the teacher's tokens, by where it ends."""
    tokens, end = {}, 0
    for word, tag in zip(passage.words, passage.tags, strict=True):
        start = passage.text.index(word, end)
        end = start + len(word)
        tokens[end] = start, tag
    return tokens


def _tag(text: str, start: int, end: int, taught_start: int, tag: str) -> str:
    """What the teacher's token with the same end says of this one; "" for nothing."""
    word = text[start:end]
    if _EMOTICON.fullmatch(word) or tag == "ADD":  # to the teacher, file names and hashtags too
        return ""
    if taught_start != start:  # "non-profit" takes the tag of its last part
        prefixed = taught_start > start and text[taught_start - 1] == "-"
        return tag if prefixed and _WORD_TAG.fullmatch(tag) else ""
    if _ALPHANUMERIC.search(word):
        return tag
    if word in _COLONS and tag == ":":
        return tag
    if word in "-–" and 0 < start < len(text) - 1 and " " not in text[start - 1 : end + 1]:
        return "SYM" if tag == "SYM" else "HYPH" if word == "-" else ""
    return tag if tag in _MARK_TAGS else ""
