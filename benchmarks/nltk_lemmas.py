"""`WordNetLemmatizer` against NLTK's, on Brown's words in lower case. It needs NLTK's wordnet."""

from collections import Counter, defaultdict

import nltk

import hmm_pos

CLASSES = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}


def kind_of(word, ours, theirs):
    if theirs == word:
        return "Only we change the word"
    return "Only NLTK changes the word" if ours == word else "Both change it, differently"


def main():
    tagged = nltk.corpus.brown.tagged_words(tagset="universal")
    words = Counter((word.lower(), CLASSES[tag]) for word, tag in tagged if tag in CLASSES)
    lemmatizers = hmm_pos.WordNetLemmatizer(), nltk.stem.WordNetLemmatizer()
    kinds = defaultdict(Counter)
    for (word, pos), count in words.items():
        ours, theirs = (lemmatizer.lemmatize(word, pos) for lemmatizer in lemmatizers)
        if ours != theirs:
            kinds[kind_of(word, ours, theirs)][f"{word}/{pos}: {ours}, {theirs}"] += count
    for kind, examples in kinds.items():
        print(f"{kind}: {examples.total() / words.total():.2%} of {words.total():,} tokens")
        print(*(example for example, _ in examples.most_common(40)), sep="; ")


if __name__ == "__main__":
    main()
