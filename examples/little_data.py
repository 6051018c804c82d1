"""For linguists: 100 tagged sentences, a word list, untagged text, and a round of corrections.

python examples/little_data.py [CORPUS]

CORPUS is any tagged file that `hmm_pos.read_corpus` reads; by default, NLTK's Treebank sample.
Parts of it stand in for your dictionary, your text and your answers.
"""

import sys

import hmm_pos

if len(sys.argv) > 1:
    corpus = list(hmm_pos.read_corpus(sys.argv[1]))
else:
    from hmm_pos.integrations.nltk import tagged_sentences

    corpus = list(tagged_sentences("treebank"))
tenth = len(corpus) // 10
tagged, rest, test = corpus[:100], corpus[100:-tenth], corpus[-tenth:]
text = [[token[0] for token in sentence] for sentence in rest]
dictionary = {}
for word, tag, *_ in (token for sentence in rest[::10] for token in sentence):
    dictionary.setdefault(word, set()).add(tag)


def report(title, tagger):
    print(f"{title}: {hmm_pos.evaluate(tagger, test).accuracy:.2%}")


report("From 100 sentences", hmm_pos.train(tagged))
tagger = hmm_pos.train(tagged, word_list=dictionary, untagged=text)
report(f"With {len(dictionary):,} listed words and {len(text):,} untagged sentences", tagger)

chosen = hmm_pos.worth_correcting(tagger, text, 100)
print("\nThe least sure sentence:")
for token in chosen[0].tokens:
    print(f"  {token.word:16} {token.tag:6} {token.probability:.2f}")
corrected = [rest[number - 1] for number, _ in chosen]  # here you would correct them by hand
tagger = hmm_pos.train(tagged + corrected, word_list=dictionary, untagged=text)
report("\nAfter correcting 100 more", tagger)
