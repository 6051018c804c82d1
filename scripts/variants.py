"""Ways of writing that the sources lack, made by rule from their tagged sentences."""

import zlib
from collections.abc import Mapping

from conventions import Tokens

_CURRENCIES = "€€€£$¥"
_SUBJECT_TAGS = frozenset(["DT", "PRP$", "JJ", "JJR", "CD", "NN", "NNS", "NNP", "POS", "IN"])
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_CHAT = {
    "you": ["u", "u", "u", "ya", "y'all", "yall"], "your": ["ur", "ur", "yr"], "are": ["r"],
    "please": ["pls", "plz"], "thanks": ["thx", "thanx"], "because": ["cuz", "bc", "coz"],
    "though": ["tho"], "through": ["thru"], "people": ["ppl"], "tomorrow": ["tmrw"],
    "tonight": ["tonite"], "okay": ["ok", "k"], "with": ["w/", "with"], "before": ["b4"],
    "what": ["wat", "what"], "something": ["sth", "smth"], "probably": ["prob", "prolly"],
    "really": ["rly"], "about": ["abt", "bout"], "why": ["y"], "them": ["em"], "n't": ["nt"],
}  # fmt: skip


def draw_for(sentence: Tokens, choices: int) -> int:
    """A number below `choices` that looks random, and depends on the words alone."""
    return zlib.crc32(" ".join(token[0] for token in sentence).encode()) % choices


def with_whole_compounds(sentence: Tokens) -> Tokens:
    """Half of the sentences keep "well-known" as one token, as NLTK's tokenizer does."""
    if draw_for(sentence, 2):
        return sentence
    groups: list[Tokens] = []
    for i, token in enumerate(sentence):
        around = sentence[max(i - 1, 0) : i + 2]
        if (
            token[:2] == ("-", "HYPH")
            and len(around) == 3
            and around[0][0].isalnum()
            and around[2][0].isalnum()
        ) or (groups and len(groups[-1]) % 2 == 0):
            groups[-1].append(token)
        else:
            groups.append([token])
    following = [group[0][1] for group in groups[1:]] + [""]
    return [_compound(parts, tag) for parts, tag in zip(groups, following, strict=True)]


def _compound(parts: Tokens, following: str) -> tuple[str, ...]:
    if len(parts) == 1:
        return parts[0]
    word, first, last = "".join(part[0] for part in parts), parts[0][1], parts[-1][1]
    modifies = following.startswith(("NN", "JJ"))
    if first == last in ("NNP", "CD") or (last.startswith("NN") and not modifies):
        return word, *parts[-1][1:]
    if not modifies and (last == "RP" or (first, last) == ("NN", "VBG")):
        return word, "NN", "NOUN", "Number=Sing"
    if not modifies and last in ("VB", "VBZ", "VBP", "VBD", "RB"):
        return word, *parts[-1][1:]
    return word, "JJ", "ADJ", "Degree=Pos"


def with_currency_last(sentence: Tokens) -> Tokens:
    """A quarter of the sentences write "$ 20" as much of Europe does, with various signs."""
    draw, result = draw_for(sentence, 4 * len(_CURRENCIES)), list(sentence)
    for i in range(len(sentence) - 1) if draw < len(_CURRENCIES) else ():
        if result[i][1] == "$" and result[i + 1][1] == "CD":
            result[i : i + 2] = result[i + 1], (_CURRENCIES[draw], *result[i][1:])
    return result


def with_citation(sentence: Tokens) -> Tokens:
    """One sentence in 50 gets back a reference, as "[3]": the sources had them taken out."""
    draw = draw_for(sentence, 50 * 24)
    if draw >= 24 or sentence[-1][1] != ".":
        return sentence
    number = str(draw // 2 + 1), "CD", "NUM", "NumForm=Digit|NumType=Card"
    citation = [("[", "-LRB-", "PUNCT", ""), number, ("]", "-RRB-", "PUNCT", "")]
    place = len(sentence) - draw % 2
    return [*sentence[:place], *citation, *sentence[place:]]


def with_please(sentence: Tokens) -> Tokens:
    """One order in 8 is made polite, which also shows its verb in small letters."""
    word, *layers = sentence[0]
    if "Mood=Imp" not in layers[2] or not word.istitle() or draw_for(sentence, 8):
        return sentence
    return [("Please", "UH", "INTJ", ""), (word.lower(), *layers), *sentence[1:]]


def as_chat(sentence: Tokens) -> Tokens:
    """One short sentence in 16 is typed as in a chat: clipped, and in small letters."""
    draw = draw_for(sentence, 16 * 6)
    if draw >= 6 or not 2 < len(sentence) < 16:
        return sentence
    result = []
    for word, *layers in sentence[: -1 if sentence[-1][0] == "." else None]:
        spellings = _CHAT.get(word.lower(), [word if layers[1] == "PROPN" else word.lower()])
        result.append((spellings[draw % len(spellings)], *layers))
    return result


def _subject_length(tokens: Tokens) -> int:
    """How many tokens the noun phrase that opens a sentence has, or 0 if none opens it."""
    length = next((i for i, token in enumerate(tokens) if token[1] not in _SUBJECT_TAGS), 0)
    return 0 if length and tokens[0][1] == "IN" else length


def as_question(sentence: Tokens, lemmas: Mapping[str, Mapping[str, str]]) -> Tokens | None:
    """A short statement about a noun, turned into a question: few of the sources' questions are.

    `lemmas` is {form: {tag: lemma}}.
    """
    draw, tokens = draw_for(sentence, 8), sentence[: -1 if sentence[-1][0] == "." else None]
    at = _subject_length(tokens)
    if not at or len(tokens) > 14 or not tokens[at - 1][1].startswith("NN"):
        return None
    if draw >= 4:  # half of the statements are enough
        return None
    (word, tag, upos, feats), rest = tokens[at], tokens[at + 1 :]
    if any(token[2] == "PUNCT" or "=Fin" in token[3] or "=Neg" in token[3] for token in rest):
        return None
    if upos == "AUX" and "VerbForm=Fin" in feats and rest:
        opening = [tokens[at]]
    elif upos == "VERB" and tag in _DO and lemmas.get(word, {}).get(tag, "be") != "be":
        opening = [(_DO[tag], tag, "AUX", feats)]
        rest = [(lemmas[word][tag], "VB", "VERB", "VerbForm=Inf"), *rest]
    else:
        return None
    if draw == 0:
        opening.insert(0, ("why", "WRB", "ADV", "PronType=Int"))
    first, *subject = tokens[:at]
    first = first if first[2] == "PROPN" else (first[0].lower(), *first[1:])
    opening[0] = opening[0][0].capitalize(), *opening[0][1:]
    return [*opening, first, *subject, *rest, ("?", ".", "PUNCT", "")]


def as_short_statement(sentence: Tokens) -> Tokens | None:
    """A subject and its past tense alone, if the verb has no object and looks like a participle."""
    at = _subject_length(sentence)
    if not 0 < at < len(sentence) - 2:
        return None
    noun, verb, after = sentence[at - 1 : at + 2]
    is_past = verb[1:3] == ("VBD", "VERB") and verb[0].endswith("ed")
    if is_past and noun[1] in ("NN", "NNS") and after[1] in ("IN", "RB", "CC"):
        return [*sentence[: at + 1], (".", ".", "PUNCT", "")]
    return None
