"""A word list, with Penn tags and lemmas, from Wordnet's classes and irregular forms."""

import gzip
import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

_WORD = re.compile(r"[a-z]{2,}(-[a-z]+)*")  # a listed name would rule out its common noun
_COMPARABLE = re.compile(r"[^aeiou]*[aeiou]+[^aeiou]+e?|[^aeiou]*[aeiou]+[^aeiou]+y")
_PARTICIPLE = re.compile(r".*([^a]n|ne|u[mn][gk]?)")

# Verb forms of older English, which neither Wordnet nor web text has.
_ARCHAIC = {
    "hath": {"VBZ": "have"}, "doth": {"VBZ": "do"}, "saith": {"VBZ": "say"},
    "hast": {"VBP": "have"}, "dost": {"VBP": "do"}, "hadst": {"VBD": "have"},
    "didst": {"VBD": "do"}, "wast": {"VBD": "be"}, "wert": {"VBD": "be"}, "spake": {"VBD": "speak"},
    "shalt": {"MD": "shall"}, "canst": {"MD": "can"}, "wouldst": {"MD": "would"},
}  # fmt: skip
# Clitics without their apostrophe. EWT marks them as slips, so it teaches no lemma for them.
_BARE_CLITICS = {
    "nt": {"RB": "not"}, "m": {"VBP": "be"}, "s": {"VBZ": "be"},
    "ve": {"VBP": "have", "VB": "have"}, "ll": {"MD": "will"},
}  # fmt: skip


class Entry(NamedTuple):
    lemma: str
    kind: str  # NOUN, VERB, ADJ or ADV
    senses: int
    irregular: list[str]


def read(path: Path) -> list[Entry]:
    """Lines of lemma, class, number of senses and irregular forms, separated by tabs."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    return [Entry(lemma, kind, int(senses), forms.split()) for lemma, kind, senses, forms in rows]


def dictionary(entries: list[Entry]) -> Iterator[tuple[str, str]]:
    """Each (form, lemma), of rare words and names too. Only a word in small letters inflects."""
    for entry in sorted(entries, key=lambda entry: (not _is_irregular(entry), -entry.senses)):
        if _WORD.fullmatch(entry.lemma):
            yield from ((form, entry.lemma) for form, _ in forms(entry))
        elif not any(map(str.isdigit, entry.lemma)):
            yield entry.lemma, entry.lemma
    for entry in entries:
        # Any noun may be made a verb, and "scoped" does not show its silent e.
        if entry.kind == "NOUN" and re.fullmatch("[a-z]{2,}[^aeiou]e", entry.lemma):
            yield from ((entry.lemma[:-1] + ending, entry.lemma) for ending in ("ed", "ing"))
        if _has_regular_past_too(entry):
            yield _with_e(entry.lemma) + "d", entry.lemma


def _has_regular_past_too(entry: Entry) -> bool:
    """Wordnet lists only "spelt" for "spell", and only "sped" for "speed"."""
    is_doubled = any(form.startswith(entry.lemma + entry.lemma[-1]) for form in entry.irregular)
    is_irregular_verb = entry.kind == "VERB" and bool(entry.irregular)
    return is_irregular_verb and len(entry.lemma) > 3 and not is_doubled


def word_list(entries: list[Entry], seen: Container[str]) -> dict[str, dict[str, str]]:
    """{form: {tag: lemma}}. `seen` has the corpus's words."""
    listed: dict[str, dict[str, str]] = {}
    rare: dict[str, dict[str, str]] = {}
    # Of two lemmas with one form, the later stays: the irregular, and then the one of more senses.
    for entry in sorted(entries, key=lambda entry: (_is_irregular(entry), entry.senses)):
        # Two letters are mostly a symbol, but for "go" and "ox".
        if _WORD.fullmatch(entry.lemma) and (len(entry.lemma) > 2 or entry.irregular):
            own = list(forms(entry))
            if entry.kind == "NOUN" and entry.lemma.endswith("s") and entry.lemma + "es" in seen:
                own.append((entry.lemma + "es", "NNS"))  # "lens" only looks like a plural
            used = entry.senses > 1 or any(form in seen for form, _ in own)
            for form, tag in own:
                kept = used or form in entry.irregular
                (listed if kept else rare).setdefault(form, {})[tag] = entry.lemma
    senses = {entry.lemma: entry.senses for entry in entries if entry.kind == "NOUN"}
    for form, tags in listed.items():
        # A listed word takes no other tags, so it needs its rare ones too.
        tags.update(rare.get(form, {}) | tags)
        # The corpus tags some adjectives as participles, though there is no verb "to untouch".
        if form in seen and [*tags] == ["JJ"] and re.fullmatch("un.+(ed|ing)", form):
            tags["VBN" if form.endswith("ed") else "VBG"] = form
        # Wordnet has "years" and "physics" as nouns of their own. Only the second is no plural.
        if (singular := tags.get("NNS", form)) != form:
            own = senses.get(form, 0)
            if own > senses.get(singular, 0) or (own and form.endswith("ics")):
                tags["NNS"] = form
            else:
                tags.pop("NN", None)
    return listed | _ARCHAIC | _BARE_CLITICS


def _is_irregular(entry: Entry) -> bool:
    return entry.irregular not in ([], [entry.lemma + "s"]) and not entry.lemma.endswith("is")


def forms(entry: Entry) -> Iterator[tuple[str, str]]:
    """Each (form, tag)."""
    lemma, irregular = entry.lemma, entry.irregular
    if entry.kind == "NOUN":
        yield lemma, "NN"
        if irregular or not re.search("[^su]s$|ness$", lemma):
            yield from ((form, "NNS") for form in irregular or [_with_s(lemma)])
        if lemma.endswith("man") and not irregular:  # nothing tells "firemen" from "humans"
            yield lemma[:-2] + "en", "NNS"
    elif entry.kind == "VERB":
        yield from _verb_forms(lemma, irregular)
    else:
        tag = "JJ" if entry.kind == "ADJ" else "RB"
        yield lemma, tag
        if not irregular and tag == "JJ" and _COMPARABLE.fullmatch(lemma):
            irregular = [_with_e(lemma) + "r", _with_e(lemma) + "st"]
        yield from ((form, tag + ("S" if form.endswith("st") else "R")) for form in irregular)


def _verb_forms(lemma: str, irregular: list[str]) -> Iterator[tuple[str, str]]:
    yield from [(lemma, "VB"), (lemma, "VBP")]
    third = [form for form in irregular if form.endswith("s")]
    gerunds = [form for form in irregular if form.endswith("ing")]
    pasts = [form for form in irregular if form not in third + gerunds]
    yield from ((form, "VBZ") for form in third or [_with_s(re.sub("(?<=[^o])o$", "oe", lemma))])
    yield from ((form, "VBG") for form in gerunds or [re.sub("(?<![eoy])e$", "", lemma) + "ing"])
    participles = [form for form in pasts if _PARTICIPLE.fullmatch(form)]
    if participles == pasts and all(form.startswith(lemma) for form in pasts):  # as "shown"
        doubled = lemma + lemma[-1] + "ing" in gerunds  # "putting" without "putted"
        pasts = [*pasts, lemma if doubled else _with_e(lemma) + "d"]
    yield from ((form, "VBD") for form in [f for f in pasts if f not in participles] or pasts)
    yield from (
        (form, "VBN")
        for form in pasts
        if form in participles or form[-1] in "dt" or not participles
    )


def _with_s(word: str) -> str:
    return (_with_e(word) if re.search("([sxz]|[cs]h|[^aeiou]y)$", word) else word) + "s"


def _with_e(word: str) -> str:
    return re.sub("(?<=[^aeiou])y$", "i", word).removesuffix("e") + "e"
