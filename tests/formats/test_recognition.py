"""A flag beats an extension, which beats the content. What is ambiguous or foreign is refused."""

import bz2
import gzip
import lzma
from pathlib import Path

import pyarrow
import pytest
from pyarrow.parquet import write_table

import hmm_pos
from hmm_pos._util.zstandard import zstd

from support.files import read

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


def words(cli, name, content, flags=""):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return cli(f"tag {name} --output-format slash --columns word {flags}").stdout.splitlines()


@pytest.mark.parametrize("ending", PACKERS)
def test_joined_streams_are_all_read_or_refused(cli, ending):
    first, second = (PACKERS[ending](text) for text in (b"It ran.\n", b"We sat.\n" * 9))
    name, expected = f"a.txt.{ending}", ["It ran .", *["We sat ."] * 9]
    assert words(cli, name, first + second) == expected
    assert words(cli, name, first + b"\0" * 4 + second + b"\0" * 8) == expected
    for damaged in b"?" + second[1:], second[:2] + b"?" + second[3:], second[:-5]:
        with pytest.raises(hmm_pos.FormatError, match="not a whole"):
            words(cli, name, first + damaged)
    with pytest.raises(hmm_pos.FormatError, match="it is empty"):
        words(cli, name, b"")
    with pytest.raises(hmm_pos.FormatError, match="compressed"):
        words(cli, "a", first)


@pytest.mark.parametrize("name", ["a.txt", "a"])
def test_prose_under_a_line_like_a_header_is_text(cli, name):
    found = words(cli, name, "Title,Text\nThis is my essay, and it is long.\n")
    assert " ".join(found).endswith("This is my essay , and it is long .")


@pytest.mark.parametrize(
    ("name", "content", "flag"),
    [
        ("a.csv", "id,form,text\n1,letter,We sat down\n2,memo,It ran\n", "--text-column text"),
        ("a", "ham\tWe sat down\nspam\tIt ran\n", "--text-column 2"),
    ],
)
def test_a_table_that_may_hold_documents_needs_a_flag(cli, name, content, flag):
    with pytest.raises(hmm_pos.FormatError, match="--text-column"):
        words(cli, name, content)
    assert words(cli, name, content, flag) == ["We sat down", "It ran"]


def test_parquet_with_words_and_texts_needs_a_flag_and_ignores_an_unused_column(cli):
    times = pyarrow.array([17 * 10**14], pyarrow.timestamp("ms"))
    columns = {"doc": [1], "form": ["memo"], "text": ["It ran"], "when": times}
    write_table(pyarrow.table(columns), "a.parquet")
    with pytest.raises(hmm_pos.FormatError, match="--text-column"):
        cli("tag a.parquet")
    assert '["It", "ran"]' in cli("tag a.parquet --text-column text").stdout


@pytest.mark.parametrize(
    ("ending", "content", "name"),
    [
        ("rtf", "{\\rtf1 It ran.}", "RTF"),
        ("eml", "From: a\nMIME-Version: 1.0\n\nIt ran.", "e-mail"),
        ("srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nIt ran.", "subtitles"),
        ("vtt", "\ufeffWEBVTT\n\nIt ran.", "subtitles"),
        ("epub", "PK\3\4" + " " * 26 + "mimetypeapplication/epub+zip It ran.", "EPUB"),
    ],
)
def test_a_document_is_no_corpus_and_is_text_only_if_a_flag_or_its_extension_says_so(
    cli, ending, content, name
):
    for file in f"a.{ending}", "a":
        with pytest.raises(hmm_pos.FormatError, match=f"{name}.*read only as text to tag"):
            cli(f"train {file} -o a.hmm", {file: content})
        assert "ran" in " ".join(words(cli, file, content, "--input-format text"))
    assert "ran" in " ".join(words(cli, "a.txt", content))


@pytest.mark.parametrize("output", ["o.json", "o.xml", "o.xlsx", "o.spacy", "o.pkl", "o.html.gz"])
def test_an_extension_that_is_not_written_is_refused(cli, output):
    with pytest.raises(ValueError, match=r"not written.*\.conllu.*--output-format"):
        cli(f"tag in/a.xml -o {output}", {"in/a.xml": "<p>Owls</p>"})
    assert not Path(output).exists()
    cli(f"tag in/a.xml -o {output} --output-format jsonl")
    assert Path(output).exists()


def test_an_output_may_have_no_extension_or_that_of_its_input(cli):
    for output in "o", "o.words":
        cli(f"tag a.words -o {output}", {"a.words": "They"})
        assert read(output) == "They/PRP\n"


@pytest.mark.parametrize(
    "content",
    [
        "1\tOwls\towl\tNNS\t_\tOwls\towl\tNN\t2\tSBJ\t_\t_\t_\tA0\n"
        "2\thunt\thunt\tVBP\t_\thunt\thunt\tNN\t0\tROOT\thunt.01\t_\t_\t_\n",
        "#BOS wood_02/a\nOwls\towl\tNNS\t--\tsu\t0\nhunt\thunt\tVBP\t--\thd\t0\n#EOS wood_02/a\n",
    ],
)
def test_conll_2008_and_negra_with_named_sentences(tmp_path, content):
    (tmp_path / "a.conll").write_text(content)
    (sentence,) = hmm_pos.read_corpus(tmp_path / "a.conll")
    assert sentence == [("Owls", "NNS"), ("hunt", "VBP")] and sentence.lemmas == ["owl", "hunt"]


def test_bars_without_a_bar(cli):
    with pytest.raises(hmm_pos.FormatError, match="no token has a bar"):
        cli("train a.txt --format bars -o m", {"a.txt": "Owls/NNS"})


def test_a_formula_after_white_space_stays_text(cli):
    output = cli("tag a.jsonl --output-format csv", {"a.jsonl": '{"id": "\\t=1+1", "text": "Go"}'})
    assert output.stdout.splitlines()[1].startswith("'\t=1+1,")
