"""For linguists: train on a small corpus, review the doubtful tokens, and update.

python examples/review_and_update.py [CORPUS]

CORPUS is any tagged file that `hmm_pos.read_corpus` reads; by default, NLTK's Treebank sample.
Its own tags stand in for your answers.
"""

import sys

import hmm_pos

DOUBTFUL = 0.9

if len(sys.argv) > 1:
    corpus = list(hmm_pos.read_corpus(sys.argv[1]))
else:
    from hmm_pos.integrations.nltk import tagged_sentences

    corpus = list(tagged_sentences("treebank"))
tenth = len(corpus) // 10
start, unread, test = corpus[:tenth], corpus[tenth : 3 * tenth], corpus[-tenth:]

tagger = hmm_pos.train(start)
print(f"From {len(start)} sentences: {hmm_pos.evaluate(tagger, test).accuracy:.2%}\n")

reviewed, questions = [], 0
for sentence in unread:
    words = [token[0] for token in sentence]
    answers = {}
    for i, token in enumerate(tagger.analyze(words)):
        if token.probability < DOUBTFUL:
            answers[i] = sentence[i][1]  # here you would look at the word, and choose
            questions += 1
            if questions <= 5:
                rivals = ", ".join(
                    f"{tag} {p:.2f}" for tag, p in list(token.alternatives.items())[:3]
                )
                print(f"{token.word!r} in {' '.join(words[max(i - 2, 0) : i + 3])!r}: {rivals}")
    # Each answer also steers its neighbours. A tag that is new to the model goes in afterwards.
    allowed = {i: tag for i, tag in answers.items() if tag in tagger.tags}
    tagged = tagger.tag(words, allowed=allowed)
    reviewed.append([(word, answers.get(i, tag)) for i, (word, tag) in enumerate(tagged)])

tagger = tagger.update(reviewed)
print(f"\nAfter reviewing {questions:,} of {sum(map(len, unread)):,} new tokens:", end=" ")
print(f"{hmm_pos.evaluate(tagger, test).accuracy:.2%}")
