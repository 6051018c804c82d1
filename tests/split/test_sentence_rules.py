"""Sentence ends in edited English. A bar marks where a sentence starts."""

import pytest


def check(tagger, marked):
    text = marked.replace("| ", "")
    table = tagger.annotate(text, ["sentence", "start"])
    numbers, starts = table["sentence"].tolist(), table["start"].tolist()
    firsts = [starts[numbers.index(number)] for number in sorted(set(numbers))]
    parts = (text[start:end] for start, end in zip(firsts, [*firsts[1:], None], strict=True))
    assert "| ".join(parts) == marked


@pytest.mark.parametrize("model", ["english", "toy"])
@pytest.mark.parametrize(
    "marked",
    [
        "The map is on p. 12 of the atlas.",
        '"Mind the step." he muttered.',
        "She shouted, ‘Hold the rope!’ and jumped.",
        "We left the boat (Its mast had split.) by the weir.",
        "They wrote Jeopardy! questions for years.",
        "1. Peel the quinces | 2. Core them | 3. Add honey",
        "1) Peel the quinces. | 2) Core them.",
        "9.) Peel the quinces | 10.) Core them",
        "a. Peel the quinces | b. Core them | c. Add honey",
        "(a) Peel the quinces | (b) Core them",
        "Do this: | 1. Peel the quinces | 2. Core them",
        "• Peel the quinces | • Core them",
        "• 4. Peel the quinces | • 5. Core them",
        "Bring two things: 1) rope and 2) nails.",
        "It was . . . odd, and then . . . it was gone.",
        "The tide never turned . . . . | The boats stayed in.",
        "He wrote that “the mill fell silent. . . .”",
        '"The tide never turned." (Okoye 2019) | The boats stayed in.',
        "“The tide never turned [...]” (Okoye and Lund 41).",
        "Prices doubled. [7] | The mill shut. [8] [9] | Nobody stayed.",
        "[1] Okoye, The Tides. | [2] Lund, The Mills.",
        "Prices doubled.[7, 9] | The mill shut.[source needed][a] | Nobody stayed.† | It fell.",
        "« Tiens la corde ! » | The boats stayed in.",
        "II. Quinces\n| III. Honey\n| IV. Jars",
        "i. quinces\n| ii. honey\n| iii. jars",
        "- [ ] Peel the quinces\n| - [x] Core them",
        "### Making jelly\n| > Peel the quinces.",
        "Prices doubled.7 | The mill shut.",
        "Prices doubled.²³ | The mill shut.",
    ],
)
def test_conventions_of_writing_need_no_corpus(request, model, marked):
    check(request.getfixturevalue(model), marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Where was I going?",
        "What have I done?",
        "The parser yields False when the buffer is empty.",
        "They thanked Professor Ingrid Tvedestrand for the samples.",
        "The award went to Captain Tobias Achterberg last spring.",
        "In Hale v. Henkel the court disagreed.",
        "The ruling in Gideon v. Wainwright was unanimous.",
        "A letter from Mary T. Obuya arrived.",
        "She studied in the U.K. | Nothing came of it.",
        "He flew back to the U.S. | They stayed behind.",
        "She joined the U.S. Navy at nineteen.",
        "We bought rope, nails, etc. | The rest was borrowed.",
        '"Mind the step." | He went down first.',
        '"Hold on!" Marguerite shouted.',
        "“Is that the ferry?” I asked. | Nobody knew.",
        '"Hold on!" | Marguerite threw the rope.',
        "The ferry leaves at 6 a.m. Friday from the north pier.",
        "Read a survey (e.g. The Salt Marsh) first.",
        "It rained! | We stayed in. | Did you?",
    ],
)
def test_bundled_english(english, marked):
    check(english, marked)


def test_well_punctuated_sentences_are_not_broken_between_two_words(english, treebank):
    """The Treebank sample has no part in the bundled model."""
    from nltk.tokenize.treebank import TreebankWordDetokenizer

    words = ([word for word, _ in sentence] for part in treebank for sentence in part)
    texts = [TreebankWordDetokenizer().detokenize(s) for s in words if s[-1] == "."]
    table = english.annotate(texts, ["doc", "sentence", "word"])
    docs, numbers, words = (table[name].tolist() for name in table)
    broken = [
        texts[docs[i]]
        for i in range(1, len(docs))
        if numbers[i] > numbers[i - 1] and words[i - 1][-1].isalnum() and words[i][0].isalnum()
    ]
    assert len(texts) > 2500 and len(broken) <= len(texts) / 1000, broken
