"""Rebuild the bundled English model. docs/model-card.md says what this needs.

python scripts/build_english.py FOLDER
"""

import argparse
import os
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import labelling
import masc
import prose
import variants
import verbs
import wordnet
from contacts import Concealer
from conventions import Tokens, converted

import hmm_pos
from hmm_pos import Counts
from hmm_pos.corpus.passages import Passage
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.corpus.word_list import with_word_list
from hmm_pos.pipeline.rescorer_training import Fold, inner_gaps_of, trained_on_folds
from hmm_pos.storage import model_file

ROOT = Path(__file__).resolve().parent.parent
OPTIONS = {"candidate_ratio": 0.007, "context_weight": 0.62}
ABOUT = {
    "language": "en",
    "source": "UD English-EWT, model-labelled open text and Open English Wordnet; "
    "hmm_pos/data/LICENSE.md has the credits",
    "licence": "CC BY-SA 4.0",
}
WEIGHTS = {"ewt": 3, "everyday": 3}  # how often a source is counted, if not once
CITING = ("encyclopedia", "homographs")
BLOCK = 20  # of EWT's sentences, which stay together as a passage
EWT_READINGS = 2  # how often the rescorer reads EWT's passages, beside the edited prose
LONG_SENTENCE = 6  # words; shorter ones, such as "Thank you .", recur by chance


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


def corpora(folder: Path, cache: Path) -> list[Half]:
    """Only EWT's sentences have lemmas and spacing, so only they teach lemmas and cuts."""
    sources = labelling.read_folder(folder) | labelling.read_folder(ROOT / "scripts/text")
    sources["masc"] = [labelling.Passage(text, [], []) for text in masc.texts()]
    labelled, held_out, concealer = (
        labelling.labelled(sources, cache),
        benchmark_text(),
        Concealer(),
    )
    treebank = filtered(without_slips(read_ud("en_ewt-ud-train")), held_out, concealer)
    model, halves = hmm_pos.train(treebank), []
    blocks = [treebank[i : i + BLOCK] for i in range(0, len(treebank), BLOCK)]
    for number in 0, 1:
        own = blocks[number::2]
        half = Half({"ewt": [sentence for block in own for sentence in block]}, [], [])
        half.treebank.extend([s for s in block if s.spaces is not None] for block in own)
        for name, passages in labelled.items():
            passages = [p for p in passages if zlib.crc32(p.text.encode()) % 2 == number]
            half.tagged[name] = filtered(converted(passages, model), held_out, concealer)
            half.prose.extend(
                sentence
                for passage in passages
                for sentence in prose.sentences_in(passage.text, name)
                if fingerprint([(sentence,)]) not in held_out
            )
        halves.append(half)
    return halves


def counted(sources: dict[str, list[Tokens]], entries: list[wordnet.Entry]) -> dict[str, Counts]:
    """By source, with the variants in."""
    counts = {}
    for name, sentences in sources.items():
        if name in CITING:
            sentences = list(map(variants.with_citation, sentences))
        if name != "ewt":
            sentences = [
                variants.with_currency_last(variants.with_whole_compounds(s)) for s in sentences
            ]
        counts[name] = Counts(sentences)
    every = [sentence for sentences in sources.values() for sentence in sentences]
    lemmas = wordnet.word_list(entries, {word for own in counts.values() for word in own.words})
    return counts | {"rephrased": verbs.rephrased(every, lemmas)}


def weighted(counts: Counts, weight: int) -> Counts:
    """Lemmas and spacing have no other source to be weighed against."""
    tables = [table._replace(counts=weight * table.counts) for table in counts.tables]
    return Counts.assemble(counts.words, counts.states, tables, counts.tallies)


def trained(counts: dict[str, Counts], entries: list[wordnet.Entry]) -> hmm_pos.Tagger:
    total = sum((weighted(own, WEIGHTS.get(name, 1)) for name, own in counts.items()), Counts())
    total = verbs.with_more_orders(total)
    word_list = wordnet.word_list(entries, set(total.words))
    return hmm_pos.train(total, word_list=word_list, about=ABOUT, **OPTIONS)


def with_rescorers(
    tagger: hmm_pos.Tagger, halves: list[Half], entries: list[wordnet.Entry]
) -> hmm_pos.Tagger:
    def fold(read: Half, counted: Half) -> Fold:
        parts = (
            weighted(Counts(own), WEIGHTS.get(name, 1)) for name, own in counted.tagged.items()
        )
        counts = sum(parts, Counts())
        counts = with_word_list(counts, wordnet.word_list(entries, set(counts.words)))
        treebank = list(map(Passage.of, read.treebank))
        return Fold([*treebank * EWT_READINGS, *prose.passages(read.prose)], counts)

    model = model_file.decode(tagger.to_bytes(), "the model")
    inner_gaps = inner_gaps_of(passage for half in halves for passage in half.treebank)
    model = trained_on_folds(model, tagger.options, map(fold, halves, halves[::-1]), inner_gaps)
    return hmm_pos.Tagger(model, tagger.options)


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
        parser.error(f"{listing} is missing; docs/model-card.md says what the folder holds")
    entries = wordnet.read(listing)
    first, second = halves = corpora(arguments.folder, arguments.labels)
    counts = counted(
        {name: own + second.tagged[name] for name, own in first.tagged.items()}, entries
    )
    for name, own in counts.items():
        print(f"{name}: {own.n_tokens:,} tokens")
    tagger = with_rescorers(trained(counts, entries), halves, entries)
    tagger.save(arguments.output)
    saved = hmm_pos.load(arguments.output)
    print(f"{arguments.output}: {saved.counts}, {arguments.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
