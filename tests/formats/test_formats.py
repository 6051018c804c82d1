"""Reading corpora as people really save them."""

import csv
import gzip
import io
import random

import conllu
import pytest

from hmm_pos import FormatError, read_corpus, read_lexicon
from hmm_pos.formats.core import source

from support.files import TREEBANK

CLEAN = [[("#", "SYM"), ("1/2", "CD"), ("café", "NN"), (",", ",")], [('"', "``"), ("_", "NFP")]]


def as_slash(sentences):
    return "".join(" ".join(map("/".join, sentence)) + "\n" for sentence in sentences)


def as_tsv(sentences):
    return "".join("".join(f"{w}\t{t}\n" for w, t in sentence) + "\n" for sentence in sentences)


def as_csv(sentences, header=("word", "tag"), **dialect):
    rows = [row for sentence in sentences for row in [*sentence, ("", "")]]
    csv.writer(text := io.StringIO(), lineterminator="\n", **dialect).writerows([header, *rows])
    return text.getvalue()


def as_conllu(sentences):
    """By the `conllu` package."""
    blank = dict.fromkeys(["lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"])
    return "".join(
        conllu.TokenList(
            [{"id": i, "form": w} | blank | {"xpos": t} for i, (w, t) in enumerate(sentence, 1)],
            metadata={"sent_id": "1"},
        ).serialize()
        for sentence in sentences
    )


WRITERS = {"a.txt": as_slash, "a.tsv": as_tsv, "a.csv": as_csv, "a.conllu": as_conllu}
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-8 mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no final newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n\n", "\n\n\t\n\n") + "\n\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [[token[:2] for token in s] for s in read_corpus(tmp_path / name, **options)]

    return read


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("saved", SAVED_AS)
def test_files_as_saved_read_like_clean_ones(read, name, saved):
    content = SAVED_AS[saved](WRITERS[name](CLEAN))
    assert read(name, content) == read(name + ".gz", gzip.compress(content)) == CLEAN


@pytest.mark.parametrize("name", WRITERS)
def test_another_encoding_is_named(read, name):
    content = WRITERS[name](CLEAN).encode("cp1252")
    with pytest.raises(FormatError, match=rf"{name}, line \d.*--encoding"):
        read(name, content)
    assert read(name, content, encoding="latin-1") == CLEAN


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seed", range(20))
def test_round_trips(read, name, seed):
    generator = random.Random(seed)
    letters = "ab#/,;'_%\\é語😀" + '"' * (name != "a.tsv")

    def token():
        word = "".join(generator.choices(letters, k=generator.randint(1, 4)))
        return word, generator.choice(["NN", "PRP$", ",", "``", "A|B=C"])

    sentences = [[token() for _ in range(generator.randint(1, 5))] for _ in range(6)]
    assert read(name, WRITERS[name](sentences)) == sentences


@pytest.mark.parametrize("name", WRITERS)
def test_mangled_files_are_read_or_refused_but_never_crash(read, name):
    generator, outcomes = random.Random(name), set()
    for _ in range(150):
        content = bytearray(WRITERS[name](CLEAN).encode())
        for _ in range(generator.randint(1, 4)):
            at = generator.randrange(len(content))
            content[at : at + generator.randrange(3)] = generator.choice(
                b'\t\n\r ",;/#_1\0\xff'
            ).to_bytes(1, "big")
        try:
            outcomes.add(all(word and tag for s in read(name, bytes(content)) for word, tag in s))
        except FormatError as error:
            outcomes.add("refused" if error.line else "no line")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_spreadsheets(read, delimiter, quoting):
    content = as_csv(CLEAN, ("Token", "POS"), delimiter=delimiter, quoting=quoting)
    assert read("a.csv", content) == CLEAN
    if delimiter == "\t" and quoting == csv.QUOTE_MINIMAL:
        assert read("a.tsv", content) == CLEAN


def test_tables_of_other_shapes(read):
    expected = [[("a", "X"), ("b", "Y")], [("c", "X")]]
    assert read("a.csv", "Sentence #,Tag,Word,Note\n1,X,a\n,Y,b,hm\n2,X,c\n") == expected
    assert read("a.tt", "%% a comment\na\t\tX\nb\tY\n\nc\t\t\tX\n") == expected
    assert read("a.txt", "a X B-NP\nb Y I-NP\n\nc X O\n", format="columns") == expected
    assert read("a.tsv", "a\t-\tX\nb\t-\tY\n\nc\t-\tX\n", column=3) == expected
    assert (
        read("a.tsv", "word\tpos\tmine\na\t-\tX\nb\t-\tY\n\nc\t-\tX\n", column="mine") == expected
    )
    assert read("a.tsv", "'s\tPOS\nNew York\tNNP\n") == [[("'s", "POS"), ("New York", "NNP")]]


def test_conllu_columns(read, tmp_path):
    assert read("a.conllu", TREEBANK) == [[("do", "VBP"), ("n't", "RB"), ("10 000", "CD")]]
    assert next(read_corpus(tmp_path / "a.conllu"))[0] == ("do", "VBP", "AUX", "Mood=Ind")
    assert read("a.conllu", TREEBANK, column="upos+feats")[0][:2] == [
        ("do", "AUX|Mood=Ind"),
        ("n't", "PART"),
    ]
    no_xpos = TREEBANK.replace("VBP", "_").replace("RB", "_").replace("CD", "_")
    assert read("a.conllu", no_xpos) == read("a.conllu", TREEBANK, column="upos")
    with pytest.raises(FormatError, match=r"line 3: the XPOS column is empty.*--column upos"):
        read("a.conllu", no_xpos, column="xpos")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "a/X\n\nthe/DT cat sat/VBD\n", "line 3: 'cat' is not word/TAG"),
        ("a.txt", "a,X\n", "--format"),
        ("a.tsv", "word;tag\na;X\n", "line 1: .*--format csv"),
        ("a.tsv", "a\tX\nb\n", "line 2: expected a word"),
        ("a.tsv", "a X\nNew York Y\n", "line 2: found 3 columns"),
        ("a.tsv", "My corpus\tv2\nword\ttag\na\tX\n", "line 1: there is text above"),
        ("a.tsv", "Wort\tWortart\na\tX\nb\tY\n", "line 1: .* header"),
        ("a.tsv", "1\ta\n2\tb\n", "column 2 holds the words"),
        ("a.csv", "a,X\n,,,\n", "line 2: for a comma"),
        ("a.csv", 'a,X\n",Y\nb,X\n', "line 2: not valid CSV"),
        ("a.conllu", TREEBANK.replace("\t", " "), "line 2: expected CoNLL-U's 10"),
        ("a.conllu", TREEBANK.strip() + "\n" + TREEBANK, "line 9: .*blank line"),
        ("a.tsv", "a\tX\n".encode("utf-16-le"), "--encoding utf-16-le"),
        ("a.tsv.gz", gzip.compress(b"a\tX\n", mtime=0)[:-9], "not a whole .gz file"),
    ],
)
def test_errors_name_the_line_and_the_fix(read, name, content, message):
    with pytest.raises(FormatError, match=message):
        read(name, content)


def test_a_folder_is_its_corpus_files(tmp_path):
    (tmp_path / "sub").mkdir()
    for name, text in {
        "b.txt": "b/X",
        "sub/c.tsv": "c\tX",
        "README.md": "hi",
        ".hidden": "hi",
    }.items():
        (tmp_path / name).write_text(text)
    assert list(read_corpus(tmp_path)) == [[("b", "X")], [("c", "X")]]


def test_lexicon_files(tmp_path):
    (tmp_path / "a.tsv").write_text("word\ttags\nquillet\tNN VB\n\nNew York\tNNP\nquillet JJ NN\n")
    assert read_lexicon(tmp_path / "a.tsv") == {"quillet": ["NN", "VB", "JJ"], "New York": ["NNP"]}


@pytest.mark.parametrize(
    ("breaks", "gap", "end"), [(source.LINES, " ", "\n"), (source.PARAGRAPHS, "\n", "\n\n\n")]
)
def test_long_sentences_are_cut_the_same_however_they_arrive(
    tmp_path, monkeypatch, breaks, gap, end
):
    monkeypatch.setattr(source, "MAX_CHUNK", 40)
    generator = random.Random(0)
    text = "".join(gap.join(["abc"] * generator.choice([1, 10, 11, 50])) + end for _ in range(60))
    (tmp_path / "a").write_text(text)
    cuts = set()
    for size in 1, 7, 16, 40:
        chunks = list(source.Source(str(tmp_path / "a"), chunk_size=size).chunks(breaks))
        assert "".join(chunk.text for chunk in chunks) == text
        assert max(len(chunk.text) for chunk in chunks) < 100
        cuts.add("".join(chunk.text + "|" * chunk.continues for chunk in chunks))
    assert len(cuts) == 1


def test_an_endless_token_is_refused(read):
    with pytest.raises(FormatError, match="4,194,304 characters"):
        read("a.txt", "a" * 5_000_000)
