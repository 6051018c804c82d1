"""Small corpora with spacing, and ways to show how a model splits text."""

import hmm_pos
from hmm_pos.corpus.sentence import MultiwordToken, Sentence

# The vowel that begins "உம்" or "ஆக" is written as a sign on the last consonant of the word before.
TAMIL = [
    "கடலும்=கடல்&உம் மரமும்=மரம்&உம் பெரியவை+.",
    "அவரும்=அவர்&உம் மகனும்=மகன்&உம் வந்தனர்+.",
    "பாலும்=பால்&உம் தேனும்=தேன்&உம் இனிப்பவை+.",
    "அவள் வேகமாக=வேகம்&ஆக ஓடினாள்+.",
    "அவன் நண்பனாக=நண்பன்&ஆக வந்தான்+.",
    "அது நிழலாக=நிழல்&ஆக தெரிந்தது+.",
    "அவர் கோபமாகவும்=கோபம்&ஆகவ்&உம் பேசினார்+.",
]


def split(tagger, text):
    """Words between spaces, and sentences between bars."""
    return " | ".join(map(" ".join, tagger.tokenize(text)))


def spans(tagger, text):
    table = tagger.annotate(text, ["word", "start", "end"])
    return [(word, text[a:b]) for word, a, b in zip(*map(table.__getitem__, table), strict=True)]


def written(line):
    """A sentence with spacing: "+" joins tokens, "au=à&le" has two words, "_" is a space."""
    tokens, spaces, multiwords = [], [], []
    for run in line.split():
        for token in run.split("+"):
            form, _, words = token.replace("_", " ").partition("=")
            words = words.split("&") if words else [form]
            if len(words) > 1:
                multiwords.append(MultiwordToken(len(tokens), len(tokens) + len(words), form))
            tokens += [(word, "W" if word[0].isalnum() else "P") for word in words]
            spaces += [False] * len(words)
        spaces[-1] = True
    return Sentence(tokens, spaces=spaces, multiwords=multiwords)


def trained(*lines):
    return hmm_pos.train([written(line) for line in lines] * 5)
