"""Words that a line's end breaks, and runs that lack a space or only look as if they did."""

import pytest

import hmm_pos

from support.spacing import spans, split, written


@pytest.fixture(scope="module")
def tagger():
    lines = ["We sat in the harbour+.", "It is well known+.", "They saw a pre war one-way street+."]
    corpus = [written(line) for line in lines] * 5 + [written("salt and pepper")] * 260
    return hmm_pos.train(corpus, dictionary={"sunsets": "sunset", "sun": "sun", "sets": "set"})


@pytest.mark.parametrize("gap", ["\n", "\r\n", " \n   ", "\n\f"])
@pytest.mark.parametrize(
    ("broken", "words"),
    [
        ("har-{}bour", "harbour"),
        ("har\u2010{}bour", "harbour"),
        ("well\xad{}known", "wellknown"),
        ("sun-{}sets", "sunsets"),
        ("qué-{}bec", "québec"),
        ("one-{}way", "one-way"),
        ("well-{}known", "well-known"),
        ("Ost-{}Berlin", "Ost-Berlin"),
    ],
)
def test_the_vocabulary_and_the_dictionary_decide_whether_a_hyphen_stays(
    tagger, gap, broken, words
):
    broken = broken.format(gap)
    for _ in range(2):  # the second time, the runs are in the cache
        assert spans(tagger, f"a é {broken} x")[2:] == [(words, broken), ("x", "x")]
        tagger.tokenize(" ".join(broken.split()) + " x")


@pytest.mark.parametrize(
    "text", ["har- bour", "har-\n\nbour", "har -\nbour", "har-\n12", "pre-\nand"]
)
def test_other_hyphens_join_nothing(tagger, text):
    assert tagger.tokenize(text)[-1][-1] == text.split()[-1]


def test_lines_are_never_joined_if_each_is_a_sentence(tagger):
    assert tagger.tokenize("har-\nbour", lines=True)[1] == ["bour"]


def test_a_file_gives_the_same_words_in_any_chunks(tagger, tmp_path, monkeypatch):
    from support.files import read_in_chunks

    text = "We sat in the har-\nbour.\nIt is well- \n known!They saw sun\xad\nsets.\n" * 9
    (tmp_path / "a.txt").write_text(text, "utf-8")
    for size in 1, 7, 50:
        read_in_chunks(monkeypatch, size)
        hmm_pos.tag_files(
            tagger, tmp_path / "a.txt", tmp_path / "b.txt", columns=["word"], force=True
        )
        assert " | ".join((tmp_path / "b.txt").read_text("utf-8").splitlines()) == split(
            tagger, text
        )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It closed in 2004; we left.", "It closed in 2004 ; we left ."),
        (
            "Edit util.rs, editor.tabsize and acme.dev now.",
            "Edit util.rs , editor.tabsize and acme.dev now .",
        ),
        ("Is it done?We hope so!It is late.", "Is it done ? | We hope so ! | It is late ."),
        (
            "Mail Ann.Lee@acme.com or call java.util.List now.",
            "Mail Ann.Lee@acme.com or call java.util.List now .",
        ),
        (
            "We sowed Avena sp. seeds (Suppl. Table 2).",
            "We sowed Avena sp. seeds ( Suppl. Table 2 ) .",
        ),
        ("See Eq. B2 and Fig. S1 here.", "See Eq. B2 and Fig. S1 here ."),
        ("Use zlib.Deflater or Math.Sqrt here.", "Use zlib.Deflater or Math.Sqrt here ."),
        ("See Fed. R. Evid. 702 and 88 F.2d 14.", "See Fed. R. Evid. 702 and 88 F.2d 14 ."),
        ("They walked to the\n\fstation in the rain.", "They walked to the station in the rain ."),
    ],
)
def test_bundled_english(english, text, expected):
    assert split(english, text) == expected


@pytest.mark.parametrize("token", ["govern-\nment's", "can-\nnot", "well-\nbeing's"])
def test_conllu_has_a_broken_multiword_token_on_one_line(cli, token):
    def lines(text):
        return cli("tag a.txt --output-format conllu", {"a.txt": text}).stdout

    whole = token.replace("\n" if "well" in token else "-\n", "")
    written = lines(f"We say {token} here.")
    assert all(line.count("\t") == 9 for line in written.splitlines() if line[:1] not in "#")
    assert written.splitlines()[1] == f"# text = We say {whole} here."


def test_spacy_gets_the_lemma_of_the_whole_word():
    import spacy

    config = {"nlp": {"tokenizer": {"@tokenizers": "hmm_pos.Tokenizer.v1"}}}
    nlp = spacy.blank("en", config=config)
    nlp.add_pipe("hmm_tagger")
    doc = nlp(text := "The commit-\ntees were run\xad\nning.")
    assert doc.text == text
    assert [token.lemma_ for token in doc] == ["the", "committee", "be", "run", "."]
