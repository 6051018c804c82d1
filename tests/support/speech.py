"""An invented language whose sentences have no final mark: only their tags show where they end."""

import random

from hmm_pos.corpus.sentence import Sentence

SPACED = {
    "PRON": ["mi", "yu", "ol"],
    "VERB": ["lukim", "kisim", "karim", "salim", "baim"],
    "ADJ": ["bikpela", "liklik", "nupela"],
    "NOUN": ["haus", "kanu", "pik", "diwai", "wara"],
}
UNSPACED = {"PRON": "我汝彼", "VERB": "見取持送買", "ADJ": "大小新", "NOUN": "家舟豕木水"}


def speech(n_sentences, seed=0, spaced=True):
    generator, words = random.Random(seed), SPACED if spaced else UNSPACED
    sentences = []
    for _ in range(n_sentences):
        tags = ["PRON", "VERB", *["ADJ"] * generator.randrange(3), "NOUN"]
        tokens = [(generator.choice(words[tag]), tag) for tag in tags]
        sentences.append(Sentence(tokens, spaces=[spaced] * len(tokens)))
    return sentences
