"""Rebuild the bundled English model, which docs/explanation/model-card.md describes.

    python -m spacy download en_core_web_trf
    python scripts/build_english.py FOLDER

It needs the test data of docs/development.md, MASC included, and a folder of these files:

    NAME.txt[.gz]     a passage on each line
    NAME.jsonl[.gz]   for each passage its `text` and, if labelled, spaCy's `words` and their `tags`
    wordnet.tsv.gz    lemma, class (NOUN, VERB, ADJ or ADV), number of senses and irregular forms

The text is not in this repository; hmm_pos/data/LICENSE.md names each source and its revision.
Whatever has no labels gets them, which takes about 45 minutes on one core for MASC. They are kept
in build/, and later builds take four minutes.
"""

import argparse
import os
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import labelling
import masc
import numpy as np
import prose
import variants
import verbs
import wordnet
from contacts import Concealer
from conventions import Tokens, converted

import hmm_pos
from hmm_pos import Counts
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.corpus.word_list import with_word_list
from hmm_pos.dictionary.tables import dictionary_tables
from hmm_pos.options import Options
from hmm_pos.pipeline.train.build import with_missing_tables
from hmm_pos.pipeline.train.held_out import Fold, first_pass
from hmm_pos.pipeline.train.split_training import with_split_rescorers
from hmm_pos.pipeline.train.tag_training import with_tag_rescorers
from hmm_pos.rescore.rescorer import Rescorer
from hmm_pos.storage.model_file import Model

ROOT = Path(__file__).resolve().parent.parent
OPTIONS = {"candidate_ratio": 0.007, "context_weight": 0.62}
ABOUT = {
    "language": "en",
    "source": "UD English-EWT, model-labelled open text and Open English Wordnet; "
    "hmm_pos/data/LICENSE.md has the credits",
    "licence": "CC BY-SA 4.0",
    "dictionary": "Open English Wordnet: CC BY 4.0, and the WordNet licence",
}
WEIGHTS = {"ewt": 3, "everyday": 3}  # how often a source is counted, if not once
CITING = ("encyclopedia", "homographs")
CHATTING = ("dialogue", "requests", "masc")
BLOCK = 20  # of EWT's sentences, which stay together as a passage
EWT_READINGS = 2  # how often the rescorer reads EWT's passages, beside the edited prose
LEAST_IN_NAME = 5  # times that a plural must follow the same word, to be part of a name
LONG_SENTENCE = 6  # words; shorter ones, such as "Thank you .", recur by chance

Lemmas = dict[str, dict[str, str]]  # by form and tag


class Half(NamedTuple):
    """Half of every source. A first pass that has counted one half reads the other's text."""

    tagged: dict[str, list[Tokens]]  # by source
    treebank: list[list[Sentence]]  # EWT's passages
    prose: list[str]  # well-formed sentences of the other sources


def read_ud(name: str) -> list[Sentence]:
    path = Path(os.environ["HMM_POS_UD"], f"{name}.conllu")
    return list(hmm_pos.read_corpus(path if path.exists() else f"{path}.gz"))


def fingerprint(sentence: Tokens) -> str:
    """The same for a sentence however it was tokenised, cased or punctuated."""
    return re.sub(r"-[lr][rcs]b-|[\W_]", "", "".join(token[0] for token in sentence).lower())


def benchmark_text() -> set[str]:
    from hmm_pos.integrations.nltk import tagged_sentences

    corpora = [read_ud(name) for name in ("en_ewt-ud-dev", "en_ewt-ud-test", "en_gum-ud-dev")]
    corpora += [tagged_sentences("treebank"), tagged_sentences("brown")]
    return {fingerprint(sentence) for corpus in corpora for sentence in corpus}


def filtered(sentences: Iterable[Tokens], held_out: set[str], concealer: Concealer) -> list[Tokens]:
    """Without benchmark text, and with contact details concealed in place."""
    kept = [
        sentence
        for sentence in sentences
        if sum(token[0][0].isalnum() for token in sentence) < LONG_SENTENCE
        or fingerprint(sentence) not in held_out
    ]
    for sentence in kept:
        for i, word in enumerate(concealer.replace([token[0] for token in sentence])):
            if word != sentence[i][0]:
                sentence[i] = word, *sentence[i][1:]
                if isinstance(sentence, Sentence) and sentence.lemmas:
                    sentence.lemmas = [*sentence.lemmas[:i], word, *sentence.lemmas[i + 1 :]]
    return kept


def without_slips(treebank: list[Sentence]) -> list[Sentence]:
    """Sentences that write "its" for "it's", or "setup" for "set up", no longer teach spacing."""
    words = {token[0].lower() for sentence in treebank for token in sentence}
    for sentence in treebank:
        forms = (token.form.lower() for token in sentence.multiwords)
        inside = {i for token in sentence.multiwords for i in range(token.start, token.end)}
        is_run_together = any(
            not spaced and i not in inside and (sentence[i][0] + sentence[i + 1][0]).isalpha()
            for i, spaced in enumerate((sentence.spaces or [])[:-1])
        )
        if is_run_together or any(form.isalpha() and form in words for form in forms):
            sentence.multiwords, sentence.spaces = (), None
    return treebank


def with_our_lemmas(treebank: list[Sentence]) -> list[Sentence]:
    """A plural that nearly always ends the same name, as in "United States", is its own lemma.

    An acronym's plural always keeps its capitals, where EWT has them only sometimes.
    """
    words_before: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in treebank:
        for before, token in pairwise(sentence):
            if token[1] == "NNPS":
                words_before[token[0]][before[0]] += 1
    in_names = {
        plural
        for plural, counts in words_before.items()
        for word, count in counts.items()
        if word.istitle() and count >= max(LEAST_IN_NAME, 0.8 * counts.total())
    }

    def our_lemma(word: str, tag: str) -> str:
        if tag == "NNS" and re.fullmatch("[A-Z]{2,}s", word):
            return word[:-1]
        return word if tag == "NNPS" and word in in_names else ""

    for sentence in treebank:
        sentence.lemmas = sentence.lemmas and [
            our_lemma(word, tag) or lemma
            for (word, tag, *_), lemma in zip(sentence, sentence.lemmas, strict=True)
        ]
    return treebank


def dictionary_of(entries: list[wordnet.Entry]) -> Tables:
    """It serves the lemmatiser and the splitter. The guesser has the word list instead."""
    return dictionary_tables(wordnet.dictionary(entries)) | {
        "dictionary_guesses": np.zeros(1, "u1")
    }


def corpora(folder: Path, cache: Path, lemmas: Lemmas) -> list[Half]:
    """Only EWT's sentences have lemmas and spacing, so only they teach lemmas and cuts."""
    sources = labelling.read_folder(folder) | labelling.read_folder(ROOT / "scripts/text")
    sources["masc"] = [labelling.Passage(text, [], []) for text in masc.texts()]
    labelled, held_out, concealer = (
        labelling.labelled(sources, cache),
        benchmark_text(),
        Concealer(),
    )
    treebank = filtered(
        without_slips(with_our_lemmas(read_ud("en_ewt-ud-train"))), held_out, concealer
    )
    model, halves = hmm_pos.train(treebank), []
    blocks = [treebank[i : i + BLOCK] for i in range(0, len(treebank), BLOCK)]
    for number in 0, 1:
        own = blocks[number::2]
        half = Half({"ewt": [sentence for block in own for sentence in block]}, [], [])
        half.treebank.extend([s for s in block if s.spaces is not None] for block in own)
        for name, passages in labelled.items():
            passages = [p for p in passages if zlib.crc32(p.text.encode()) % 2 == number]
            sentences = filtered(converted(passages, model), held_out, concealer)
            half.tagged[name] = with_variants(name, sentences, lemmas)
            half.prose.extend(
                sentence
                for passage in passages
                for sentence in prose.sentences_in(passage.text, name)
                if fingerprint([(sentence,)]) not in held_out
            )
        halves.append(half)
    return halves


def with_variants(name: str, sentences: list[Tokens], lemmas: Lemmas) -> list[Tokens]:
    made = [variants.as_question(sentence, lemmas) for sentence in sentences]
    made += map(variants.as_short_statement, sentences)
    sentences = [*map(variants.with_please, sentences), *filter(None, made)]
    if name in CITING:
        sentences = list(map(variants.with_citation, sentences))
    if name in CHATTING:
        sentences = list(map(variants.as_chat, sentences))
    return [variants.with_currency_last(variants.with_whole_compounds(s)) for s in sentences]


def weighted(counts: Counts, weight: int) -> Counts:
    """Lemmas and spacing have no other source to be weighed against."""
    tables = [table._replace(counts=weight * table.counts) for table in counts.tables]
    return Counts.assemble(counts.words, counts.states, tables, counts.tallies)


def counted(sources: dict[str, list[Tokens]], entries: list[wordnet.Entry]) -> Counts:
    total = sum(
        weighted(Counts(own, sample=False), WEIGHTS.get(name, 1)) for name, own in sources.items()
    )
    word_list = wordnet.word_list(entries, set(total.words))
    every = [sentence for sentences in sources.values() for sentence in sentences]
    return with_word_list(total + verbs.rephrased(every, word_list), word_list)


def fold_of(read: Half, other: Half, model: Model, entries: list[wordnet.Entry]) -> Fold:
    """One half, to be read by a first pass that has counted the other."""
    counts = counted(other.tagged, entries)
    passages = read.treebank * EWT_READINGS
    for name, sentences in read.tagged.items():
        unspaced = [s for s in sentences if name != "ewt" or s.spaces is None]
        passages += [list(map(Sentence, unspaced))] * WEIGHTS.get(name, 1)
    hmm = first_pass(model, counts, Options.resolve(OPTIONS))
    return Fold(passages, counts, hmm, list(prose.passages(read.prose)))


def trained(halves: list[Half], entries: list[wordnet.Entry]) -> hmm_pos.Tagger:
    first, second = halves
    sources = {name: own + second.tagged[name] for name, own in first.tagged.items()}
    for name, sentences in sources.items():
        print(f"{name}: {sum(map(len, sentences)):,} tokens")
    options, counts = Options.resolve(OPTIONS), counted(sources, entries)
    model = Model(
        options.to_json(), {}, counts, [], [], None, {}, ABOUT, dictionary=dictionary_of(entries)
    )
    model = with_missing_tables(model, counts, options)
    folds = [fold_of(first, second, model, entries), fold_of(second, first, model, entries)]
    model = with_split_rescorers(model, options, folds)
    model = with_tag_rescorers(model, options, folds)
    rescorers = {task: coarsened(own) for task, own in model.rescorers.items()}
    return hmm_pos.Tagger(model._replace(rescorers=rescorers), options)


def coarsened(rescorer: Rescorer) -> Rescorer:
    """With weights in steps of at least 2, which compress better."""
    if rescorer.step > 1:
        return rescorer
    return rescorer._replace(weights=np.rint(rescorer.weights / 2).astype("i1"), step=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with the text, and wordnet.tsv.gz")
    parser.add_argument("--output", type=Path, default=ROOT / "hmm_pos/data/english.hmm")
    parser.add_argument(
        "--labels",
        type=Path,
        default=ROOT / f"build/{labelling.TEACHER}.jsonl",
        help="where the teacher's labels are kept between builds",
    )
    arguments = parser.parse_args()
    if "HMM_POS_UD" not in os.environ:
        parser.error("set HMM_POS_UD to the folder of the Universal Dependencies files")
    if not (listing := arguments.folder / "wordnet.tsv.gz").is_file():
        parser.error(f"{listing} is missing; the top of this script says what the folder holds")
    entries = wordnet.read(listing)
    halves = corpora(arguments.folder, arguments.labels, wordnet.word_list(entries, ()))
    tagger = trained(halves, entries)
    tagger.save(arguments.output)
    saved = hmm_pos.load(arguments.output)
    print(f"{arguments.output}: {saved.counts}, {arguments.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
