"""Passages of text, with Penn tags predicted by a spaCy pipeline: the teacher."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

TEACHER = "en_core_web_trf"


class Passage(NamedTuple):
    """`words` are spaCy's tokens. A passage that is not labelled yet has none."""

    text: str
    words: list[str]
    tags: list[str]


def _read(path: Path) -> Iterator[Passage]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        for line in filter(str.strip, file):
            record = json.loads(line) if ".jsonl" in path.suffixes else {"text": line.strip()}
            labelled = "words" in record and "tags" in record
            labels = (record["words"], record["tags"]) if labelled else ([], [])
            yield Passage(record["text"], *labels)


def read_folder(folder: Path) -> dict[str, list[Passage]]:
    """By source: the lines of each .jsonl or .txt file, gzipped or not, but for licences."""
    sources: dict[str, list[Passage]] = {}
    for path in sorted(folder.iterdir()):
        if {".jsonl", ".txt"} & set(path.suffixes) and "licen" not in path.name.lower():
            sources.setdefault(path.name.partition(".")[0], []).extend(_read(path))
    return sources


def labelled(sources: dict[str, list[Passage]], cache: Path) -> dict[str, list[Passage]]:
    """Label what has no labels yet. `cache` keeps them as they come, so a build can resume."""
    known = {passage.text: passage for passage in _read(cache)} if cache.exists() else {}
    wanted = {p.text for passages in sources.values() for p in passages if not p.tags}
    # Batches of similar length waste no time on padding.
    if texts := sorted(wanted - known.keys(), key=lambda text: (len(text), text)):
        import spacy

        print(f"Labelling {len(texts):,} passages with {TEACHER}", flush=True)
        nlp = spacy.load(TEACHER, exclude=["parser", "ner", "attribute_ruler", "lemmatizer"])
        cache.parent.mkdir(parents=True, exist_ok=True)
        with cache.open("a", encoding="utf-8") as file:
            for text, doc in zip(texts, nlp.pipe(texts, batch_size=32), strict=True):
                known[text] = Passage(text, [t.text for t in doc], [t.tag_ for t in doc])
                print(json.dumps(known[text]._asdict()), file=file, flush=True)
    return {
        name: [passage if passage.tags else known[passage.text] for passage in passages]
        for name, passages in sources.items()
    }
