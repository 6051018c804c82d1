"""Rebuild the bundled English model. docs/model-card.md says what this needs.

python scripts/build_english.py FOLDER
"""

import argparse
import os
import re
from collections.abc import Iterable
from pathlib import Path

import labelling
import masc
import variants
import verbs
import wordnet
from contacts import Concealer
from conventions import Tokens, converted

import hmm_pos
from hmm_pos import Counts
from hmm_pos.corpus.sentence import Sentence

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
LONG_SENTENCE = 6  # words; shorter ones, such as "Thank you .", recur by chance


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
    """Sentences that write "its" for "it's", or "lets" for "let's", no longer teach spacing."""
    words = {token[0].lower() for sentence in treebank for token in sentence}
    for sentence in treebank:
        forms = (token.form.lower() for token in sentence.multiwords)
        if any(form.isalpha() and form in words for form in forms):
            sentence.multiwords, sentence.spaces = (), None
    return treebank


def corpora(folder: Path, cache: Path) -> dict[str, list[Tokens]]:
    """By source. Only EWT's sentences have lemmas and spacing, so only it teaches those."""
    sources = labelling.read_folder(folder) | labelling.read_folder(ROOT / "scripts/text")
    sources["masc"] = [labelling.Passage(text, [], []) for text in masc.texts()]
    held_out, concealer = benchmark_text(), Concealer()
    found = {"ewt": filtered(without_slips(read_ud("en_ewt-ud-train")), held_out, concealer)}
    model = hmm_pos.train(found["ewt"])
    for name, passages in labelling.labelled(sources, cache).items():
        found[name] = filtered(converted(passages, model), held_out, concealer)
    return found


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
    counts = counted(corpora(arguments.folder, arguments.labels), entries)
    for name, own in counts.items():
        print(f"{name}: {own.n_tokens:,} tokens")
    tagger = trained(counts, entries)
    tagger.save(arguments.output)
    saved = hmm_pos.load(arguments.output)
    print(f"{arguments.output}: {saved.counts}, {arguments.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
