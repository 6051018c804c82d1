"""How `word_tokenize` and `sent_tokenize` differ from NLTK's, on Treebank and Brown text.

It needs `python -m nltk.downloader treebank brown punkt_tab`.
"""

import argparse
from collections import Counter
from itertools import accumulate

import nltk
from nltk.corpus import brown, treebank_raw
from nltk.tokenize.treebank import TreebankWordDetokenizer
from suite import print_table

import hmm_pos


def treebank_documents():
    """The sample's raw files have a sentence on each line, and a marker at the top."""
    for name in treebank_raw.fileids():
        lines = map(str.strip, treebank_raw.raw(name).splitlines())
        yield [line for line in lines if line not in ("", ".START")]


def brown_documents():
    join = TreebankWordDetokenizer().detokenize
    for name in brown.fileids()[::5]:
        # Brown writes a sentence's final ?, ! or ; twice.
        sentences = (own[:-1] if own[-2:-1] == own[-1:] else own for own in brown.sents(name))
        yield [join(sentence) for sentence in sentences]


def ends(sentences):
    """Where the sentences end, among the characters that are not whitespace."""
    return set(accumulate(len("".join(sentence.split())) for sentence in sentences))


def compared(documents, show):
    tally = Counter()
    for sentences in documents:
        text, gold = " ".join(sentences), ends(sentences)
        for name, module in ("ours", hmm_pos), ("NLTK's", nltk):
            found = ends(module.sent_tokenize(text))
            tally[name, "right"] += 2 * len(found & gold)
            tally[name, "all"] += len(found) + len(gold)
        ours, theirs = (Counter(module.word_tokenize(text)) for module in (hmm_pos, nltk))
        tally.update(shared=(ours & theirs).total(), tokens=theirs.total(), lines=len(sentences))
        alike = [
            hmm_pos.word_tokenize(s, "", True) == nltk.word_tokenize(s, "", True) for s in sentences
        ]
        tally["alike"] += sum(alike)
        if show and ours != theirs:
            print("Only ours:", *(ours - theirs), " Only NLTK's:", *(theirs - ours))
    shares = [tally["alike"] / tally["lines"], tally["shared"] / tally["tokens"]]
    shares += [tally[name, "right"] / tally[name, "all"] for name in ("ours", "NLTK's")]
    return [f"{100 * share:.2f}" for share in shares]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="list the tokens that differ")
    show = parser.parse_args().show
    corpora = {"Treebank": treebank_documents(), "Brown": brown_documents()}
    headings = "Given sentences cut alike", "Tokens alike", "Sentence ends, F1", "Punkt's"
    print_table(["%", *headings], [[name, *compared(own, show)] for name, own in corpora.items()])


if __name__ == "__main__":
    main()
