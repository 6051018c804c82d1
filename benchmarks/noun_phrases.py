"""Our noun chunks against those of spaCy's parsers, and the time of `phrases` against `annotate`.

English is the raw text of NLTK's Treebank sample. Another language needs a CoNLL-U file for its
text, and a model. docs/explanation/accuracy.md has the method.
"""

import argparse
import time
from collections import Counter

import nltk.corpus
import spacy

import hmm_pos
from hmm_pos.evaluation.raw import raw_text


def english_news(is_dev):
    files = sorted(nltk.corpus.treebank_raw.fileids())[2 if is_dev else 5 :: 6]
    texts = (nltk.corpus.treebank_raw.raw(file).replace(".START", "") for file in files)
    return [" ".join(part.split()) for text in texts for part in text.split("\n\n") if part.strip()]


def chunks(nlp, texts):
    docs = enumerate(nlp.pipe(texts))
    return {(i, own.start_char, own.end_char) for i, doc in docs for own in doc.noun_chunks}


def f1(found, gold):
    return f"{200 * len(found & gold) / (len(found) + len(gold)):.1f}"


def seconds(call):
    times = []
    for _ in range(5):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return sorted(times)[2]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parser", default="en_core_web_lg")
    parser.add_argument("--model", default="en")
    parser.add_argument("--text", help="a CoNLL-U file")
    parser.add_argument("--dev", action="store_true", help="other files, and the commonest errors")
    arguments = parser.parse_args()
    if arguments.text:
        texts = [raw_text([own]) for own in hmm_pos.read_corpus(arguments.text)]
    else:
        texts = english_news(arguments.dev)
    theirs, tagger = spacy.load(arguments.parser, exclude=["ner"]), hmm_pos.load(arguments.model)
    config = {"nlp.lang": theirs.lang, "components.tagger.model": arguments.model}
    gold, ours = chunks(theirs, texts), chunks(spacy.load("hmm_pos", config=config), texts)
    table = tagger.phrases(texts)
    phrases = set(zip(*(table[name].tolist() for name in ("doc", "start", "end")), strict=True))
    print(
        f"F1 on {len(gold):,} chunks: doc.noun_chunks {f1(ours, gold)}, phrases {f1(phrases, gold)}"
    )
    for name, spans in (("Missed", gold - ours), ("Extra", ours - gold)) if arguments.dev else ():
        print(
            name, Counter(texts[i][start:end] for i, start, end in sorted(spans)).most_common(150)
        )
    many = texts * 30
    ratio = seconds(lambda: tagger.phrases(many)) / seconds(lambda: tagger.annotate(many))
    print(f"phrases takes {ratio:.2f} times as long as annotate")


if __name__ == "__main__":
    main()
