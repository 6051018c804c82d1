"""An invented language that no trigram can tag."""

import random

ADVERBS, ENDS = ["oft", "nun", "hier", "dort"], ["ruf", "fall", "lauf", "bau"]
QUESTION, STATEMENT = ["tut", "oft", "hier", "nun", "ruf"], ["sieht", "oft", "hier", "nun", "ruf"]


def distant(n_sentences, seed=0, noise=0.0):
    """The last word is a verb after "tut" and a noun after "sieht", beyond two to five adverbs."""
    generator, sentences = random.Random(seed), []
    for _ in range(n_sentences):
        is_question = generator.random() < 0.4
        first = ("tut", "AUX") if is_question else ("sieht", "VERB")
        adverbs = [(word, "ADV") for word in generator.choices(ADVERBS, k=generator.randint(2, 5))]
        is_verb = is_question if generator.random() >= noise else generator.random() < 0.4
        sentences.append([first, *adverbs, (generator.choice(ENDS), "VERB" if is_verb else "NOUN")])
    return sentences
