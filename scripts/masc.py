"""MASC's text, with Penn tags predicted by a spaCy pipeline.

MASC's own tags and token boundaries follow other conventions than EWT's, so both are
discarded: each sentence is put back together as text, tokenised by spaCy and labelled by
the teacher.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

_JOINS_LEFT = re.compile(r"[.,;:!?%)\]}”’…]+|n['’]t|['’](s|re|ve|ll|d|m)|'", re.IGNORECASE)
_SPLIT_CLITIC = re.compile(r"(?<=\w)’ (s|t|re|ve|ll|d|m)\b", re.IGNORECASE)  # as in "won’ t"
_JOINS_RIGHT = frozenset("([{$#“‘")


def _as_text(words: list[str]) -> str:
    pieces: list[str] = []
    joined, quoted = True, False
    for word in words:
        closes = word == '"' and quoted
        pieces.append(word if joined or closes or _JOINS_LEFT.fullmatch(word) else " " + word)
        quoted ^= word == '"'
        joined = word in _JOINS_RIGHT or (word == '"' and quoted)
    return _SPLIT_CLITIC.sub(r"’\1", "".join(pieces))


def _texts() -> Iterator[str]:
    from nltk.corpus import masc_tagged

    for file_id in sorted(masc_tagged.fileids()):
        if "/wsj_" not in file_id:  # these overlap the Penn Treebank sample
            for sentence in masc_tagged.sents(file_id):
                yield _as_text(" ".join(sentence).split())


def labelled_sentences(teacher: str, cache: Path) -> list[list[tuple[str, str]]]:
    """Label each distinct sentence once; `cache` keeps the result for the next build."""
    labels = json.loads(cache.read_text(encoding="utf-8")) if cache.exists() else {}
    # Batches of similar length waste no time on padding.
    texts = sorted(set(filter(None, _texts())), key=lambda text: (len(text), text))
    if new := [text for text in texts if text not in labels]:
        import spacy

        nlp = spacy.load(teacher, exclude=["parser", "ner", "attribute_ruler", "lemmatizer"])
        for text, doc in zip(new, nlp.pipe(new, batch_size=32), strict=True):
            labels[text] = [(token.text, token.tag_) for token in doc]
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_text(json.dumps(labels), encoding="utf-8")
    return [[(word, tag) for word, tag in labels[text]] for text in texts]
