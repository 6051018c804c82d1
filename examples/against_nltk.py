"""HMMTagger beside NLTK's own taggers, on the Treebank sample and on Brown's news.

python examples/against_nltk.py
"""

import time

from hmm_pos.integrations.nltk import HMMTagger, peers, tagged_sentences

for corpus, selection in ("treebank", {}), ("brown", {"categories": "news"}):
    sentences = list(tagged_sentences(corpus, **selection))
    cut = len(sentences) * 9 // 10
    print(f"\n{corpus:20} accuracy  training, s  testing, s")
    for name, train in ({"HMMTagger": HMMTagger} | peers.QUICK).items():
        start = time.perf_counter()
        tagger = train(sentences[:cut])
        trained = time.perf_counter()
        accuracy = tagger.accuracy(sentences[cut:])  # the same TaggerI call for all
        tested = time.perf_counter()
        print(f"{name:20} {accuracy:8.2%} {trained - start:12.2f} {tested - trained:11.3f}")
