"""The commands lose nothing from the file that they tag, and misread none."""

import csv
import io
import json
import random
import sys
from pathlib import Path

import pytest

import hmm_pos
from hmm_pos.streaming import job

from support.files import CLEAN, RECORDS, SHAPES, read
from support.helpers import HMM_POS, TOY, TOY_TEXT, run, tags_of, words_of


def generated_table(generator):
    """A file's name, its separator, its lines (a word's being a list), and the word's column."""
    name, separator = generator.choice([("a.tsv", "\t"), ("a.vrt", "\t"), ("a.csv", ",")])
    numbered, headed = generator.random() < 0.4, generator.random() < 0.4
    extras = generator.randrange(4)
    words = [
        "the",
        "can",
        "fish",
        "#",
        "#a",
        "<",
        "1",
        "New York",
        ",",
        "=A1",
        "é",
        "word",
        "_",
        "'s",
    ]
    cells = ["", "NN", "x y", "gloss", "#", "3", "<b>", "a,b", "_"] + ['a "b"\nc'] * (
        name == "a.csv"
    )
    asides = ["# sent_id = 7", "# a remark", '<doc id="1">', "</doc>", "<g/>"]
    header = ["id"] * numbered + ["word"] + ["pos", "note", "more"][:extras]
    lines = [header] if headed and len(header) > 1 else []
    for s in range(generator.randint(1, 30)):
        lines += generator.sample(asides[:4], generator.randrange(3))
        for n in range(generator.randint(1 if s else 8, 9)):
            word = generator.choice(words) if s else f"wor{'abcdefghi'[n]}"
            rest = generator.choices(cells, k=extras) if s else ["JJ"] * extras
            lines += [
                [str(n + 1)] * numbered + [word, *rest],
                *asides[4:] * (generator.random() < 0.1),
            ]
        lines += [""] * generator.randint(1, 2)
    return name, separator, lines, header, int(numbered)


@pytest.mark.parametrize("seed", range(150))
def test_tagging_a_table_loses_no_cell_or_line(cli, toy, monkeypatch, seed):
    generator = random.Random(seed)
    name, separator, lines, header, column = generated_table(generator)
    monkeypatch.setattr(job, "CHUNK", generator.choice([1, 13, 200, 1 << 15]))

    def written(cells):
        if isinstance(cells, str) or separator == "\t":
            return (cells if isinstance(cells, str) else "\t".join(cells)) + "\n"
        csv.writer(text := io.StringIO(), lineterminator="\n").writerow(cells)
        return text.getvalue()

    sentences = [[]]
    for line in lines:
        if line == "":
            sentences.append([])
        elif isinstance(line, list) and line is not header:
            sentences[-1].append(line[column])
    tags = (tag for sentence in toy.tag_sents(sentences) for tag in tags_of(sentence))
    heading = "predicted_tag" if "pos" in header else "tag"
    expected = [
        line if isinstance(line, str) else [*line, heading if line is header else next(tags)]
        for line in lines
    ]
    cli(f"tag -m toy.hmm {name} -o {name}", {name: "".join(map(written, lines))})
    assert read(name) == "".join(map(written, expected))
    cli(f"tag -m toy.hmm {name} -o {name}")  # our column is there already
    assert read(name) == "".join(map(written, expected))


@pytest.mark.parametrize("name", [name for name in SHAPES if name != "compounds.txt"])
def test_the_words_are_found_in_every_shape(cli, name):
    result = cli(f"tag -m toy.hmm {name} --output-format jsonl", {name: SHAPES[name]})
    records = [json.loads(line) for line in result.stdout.splitlines()]
    found = [record.get("words") or record["tokens"] for record in records]
    assert [[w if isinstance(w, str) else w["text"] for w in s] for s in found] == words_of(CLEAN)


def test_one_late_correction_keeps_the_old_tags_unless_forced(cli):
    same = "The\tDT\tder\ncat\tNN\tKater\n\n" * 5000
    corrected = same + "The\tFW\tder\n"
    cli("tag -m toy.hmm a.tsv -o a.tsv", {"a.tsv": corrected})
    assert read("a.tsv").endswith("cat\tNN\tKater\tNN\n\nThe\tFW\tder\tDT\n")
    cli("tag -m toy.hmm a.tsv -o a.tsv --force", {"a.tsv": corrected})
    assert read("a.tsv") == same + "The\tDT\tder\n"
    cli("tag -m toy.hmm a.tsv -o a.tsv --force", {"a.tsv": "The\tder\ncat\tKater\n"})
    assert read("a.tsv") == "The\tder\tDT\ncat\tKater\tNN\n"


def test_a_table_keeps_its_cells_in_the_other_separator(cli):
    cli("tag -m toy.hmm a.tsv -o b.csv", {"a.tsv": "word\tnote\nThe\ta,b\ncat\n"})
    assert read("b.csv") == 'word,note,tag\nThe,"a,b",DT\ncat,,NN\n'


def test_json_records_keep_their_fields(cli):
    record = {"n": 1, "tokens": ["The", "cat"], "tags": ["X", "Y"]}
    for _ in range(2):
        cli("tag -m toy.hmm a.jsonl -o a.jsonl", {} if _ else {"a.jsonl": json.dumps(record)})
        result = json.loads(read("a.jsonl"))
        assert result == record | {
            "predicted_tags": ["DT", "NN"],
            "predicted_upos": ["DET", "NOUN"],
        }


@pytest.mark.parametrize("name", RECORDS)
def test_every_row_from_a_record_has_its_id(cli, name):
    expected = [["The", "cat", ",", "it", "sat", "."], ["A", "dog"], ["They", "can"]]
    for output in "b.csv", "b.tsv", "b.jsonl", "b.conllu":
        cli(f"tag -m toy.hmm {name} -o {output}", {name: RECORDS[name]})
        assert words_of(hmm_pos.read_corpus(output)) == expected
    assert [row["id"] for row in csv.DictReader(io.StringIO(read("b.csv")))] == ["'=r1"] * 8 + [
        "r3"
    ] * 2
    assert [json.loads(line)["id"] for line in read("b.jsonl").splitlines()] == ["=r1", "=r1", "r3"]
    assert read("b.conllu").count("# newdoc id = ") == 2


def test_records_with_other_headings_and_an_unclosed_quote(cli):
    files = {"a.tsv": 'key\tbody\nk\t"The cat sat here\nm\tThey can fish now"\n'}
    with pytest.raises(ValueError, match="--text-column"):
        cli("tag -m toy.hmm a.tsv", files)
    command = "tag -m toy.hmm a.tsv --text-column body --id-column key"
    with pytest.raises(ValueError, match="line 2: a quote opens here and closes in line 3"):
        cli(command)
    lines = cli(f"{command} --input-format csv").stdout.splitlines()
    assert [line[0] for line in lines[1:]] == ["k"] * 9
    lines = cli(f"{command} --input-format vertical").stdout.splitlines()
    assert [line[0] for line in lines[1:]] == ["k"] * 5 + ["m"] * 5


def test_short_texts_are_still_documents(cli):
    output = cli("tag -m toy.hmm", stdin="id,text\n7,Fish!\n").stdout
    assert [row.split(",")[2] for row in output.split()] == ["word", "Fish", "!"]


@pytest.mark.parametrize("text", ["They can fish.\n", "\tcat\n\tdog\n", "a b\nc d e\n"])
def test_sentences_are_not_taken_for_tokens(cli, text):
    with pytest.raises(ValueError, match="--input-format text"):
        cli("tag -m toy.hmm a.tsv -o a.tsv", {"a.tsv": text})


def test_csv_holds_no_formula_and_reads_back_unchanged(cli):
    words = ["=A1", "+1", "-", "@me", "'=A1", "''-", "'", '"', ",", "word", "#", "<s>"]
    cli("tag -m toy.hmm --input-format tokens -o b.csv", stdin=" ".join(words) + "\na\n")
    assert not any(
        cell[0] in "=+-@" for row in csv.reader(read("b.csv").splitlines()) for cell in row
    )
    assert words_of(hmm_pos.read_corpus("b.csv")) == [words, ["a"]]


def test_lines(cli):
    output = cli("tag -m toy.hmm --lines", stdin="A cat. A dog\n\nThey can\n").stdout
    assert [len(line.split()) for line in output.splitlines()] == [5, 2]


def test_new_conllu_passes_the_official_validator(cli):
    files = {
        "a.txt": "I'd paid  $5,\r\ntwice. Two of them didn't!\n",
        "b.tsv": "Both\nran\n\nFirst\n",
    }
    cli("tag a.txt b.tsv -o a.conllu --confidence", files)
    rows = [line.split("\t") for line in read("a.conllu").split("\n")]
    for row in rows:  # any tree will do
        if row[0].isdecimal():
            row[6:8] = ["0", "root"] if row[0] == "1" else ["1", "dep"]
    Path("a.conllu").write_bytes("\n".join(map("\t".join, rows)).encode())
    validate = [sys.executable, "-X", "utf8", "-m", "udtools.cli"]
    run(*validate, "--lang", "en", "--level", 2, "a.conllu")


def test_features_are_sorted_as_the_validator_wants(cli):
    hmm_pos.train([[("a", "X", "NUM", "NumType=Card|Number=Sing|Case=Nom")]]).save("m")
    output = cli("tag -m m --input-format tokens --output-format conllu", stdin="a").stdout
    assert "Case=Nom|Number=Sing|NumType=Card" in output


def test_explain_writes_utf_8_in_any_locale():
    assert "гусь" in run(*HMM_POS, "explain", "--tokens", "гусь", PYTHONIOENCODING="ascii").stdout


def test_a_lexicon_has_its_own_encoding(cli):
    Path("a.tsv").write_bytes("café\n".encode("latin-1"))
    command = "tag -m toy.hmm a.tsv --encoding latin-1 --lexicon words"
    assert cli(command, {"words": "café MD\n"}).stdout == "café\tMD\n\n"


def test_each_command_reads_its_own_split_and_says_so(cli):
    files = {
        "bank/my-train.txt": TOY_TEXT,
        "bank/my-dev.txt": "a/DT",
        "bank/my-test.txt": "a/DT b/NN",
    }
    assert "the train split" in cli("train bank -o m", files).stderr
    assert Path("m").read_bytes() == hmm_pos.train(TOY).to_bytes()
    for flags, split, tokens in [
        ("", "test", 2),
        ("--split dev", "dev", 1),
        ("--folds 2", "train", 55),
    ]:
        result = cli(f"evaluate bank --json {flags}" + " -m m" * (split != "train"))
        assert json.loads(result.stdout)["tokens"] == tokens and f"{split} split" in result.stderr
    assert "Trained on 55 tokens, tested on 2." in cli("compare bank").stdout


def test_gold_that_has_only_upos_is_scored_on_upos(cli):
    gold = "1\tThe\t_\tDET" + "\t_" * 6 + "\n2\tcat\t_\tNOUN" + "\t_" * 6
    result = cli("evaluate a.conllu -m toy.hmm --json", {"a.conllu": gold})
    assert json.loads(result.stdout)["accuracy"] == 1


@pytest.mark.parametrize("seed", range(40))
def test_a_table_read_in_bulk_is_tagged_as_line_by_line(cli, monkeypatch, seed):
    generator = random.Random(seed)
    words = ["cat", "can", "“", '"', '"a,b"', "&amp;", "#", "-", "<", "a b", " sat", "é", "%"]
    others = ["", "", "<s>", "</s>", "<g/>", '<p id="1">', "# sent_id = 4", "%% note", " "]
    odd = ["can ", "x\ty\tz\tw", "\tNN", "\xa0"][: seed % 5]
    more = "\tNN\tx" * (seed % 2)
    lines = [word + more for word in generator.choices(words, k=300)]
    for line in generator.choices(others, k=50) + odd:
        lines.insert(generator.randrange(len(lines)), line)
    text = f"The{more}\ncat{more}\n\n" * 200 + "\n".join(lines) + generator.choice(["", "\n"])
    monkeypatch.setattr(job, "CHUNK", generator.choice([3, 50, 1 << 15]))
    for format in "tsv", "jsonl":
        command = f"tag in.vert -m toy.hmm --confidence --output-format {format}"
        in_bulk = cli(command, {"in.vert": text}).stdout
        with monkeypatch.context() as patch:
            patch.setattr("hmm_pos.formats.table.layout.Layout.is_simple", False)
            assert cli(command).stdout == in_bulk != ""


def test_in_place_keeps_long_numbers_and_excels_mark(cli):
    record = '{"tokens":["A"],"t":1700000000.123456789,"x":1e400'
    cli("tag x.jsonl -o x.jsonl", {"x.jsonl": record + "}\n"})
    assert Path("x.jsonl").read_text().startswith(record + ', "tags": ["')
    cli("tag x.csv -o x.csv -m toy.hmm", {"x.csv": "\ufeffword\nThe\n"})
    assert Path("x.csv").read_text("utf-8") == "\ufeffword,tag\nThe,DT\n"


@pytest.mark.parametrize(
    ("flags", "content", "expected"),
    [
        (
            "--force --tagset upos",
            "word\txpos\tupos\nThe\tA\tB\n",
            "word\txpos\tupos\nThe\tA\tDET\n",
        ),
        ("--force", "word\tupos\nThe\tDET\n", "word\tupos\tpredicted_tag\nThe\tDET\tDT\n"),
        ("", "word\nThe\n", "word\ttag\nThe\tDT\n"),
        ("", "token\tstart\tend\nThe\t0\t3\n", "token\tstart\tend\ttag\nThe\t0\t3\tDT\n"),
    ],
)
def test_our_column_goes_where_it_belongs(cli, flags, content, expected):
    assert cli(f"tag x.tsv -m toy.hmm {flags}", {"x.tsv": content}).stdout == expected


def test_of_several_ids_the_distinct_one_is_the_records(cli):
    rows = "user_id,review_id,text\nu1,r1,A cat sat on it.\nu{},r2,A dog sat on it.\n"
    assert cli("tag x.csv", {"x.csv": rows.format(1)}).stdout.splitlines()[1].startswith("r1,")
    with pytest.raises(ValueError, match="--id-column"):
        cli("tag x.csv", {"x.csv": rows.format(2)})


def test_a_comment_over_lines_is_not_tagged(cli):
    with pytest.raises(ValueError, match=r"line 2.*comment"):
        cli("tag x.vert", {"x.vert": "<s>\n<!-- a\nb -->\n" + "The\n" * 9})


@pytest.mark.parametrize(
    ("content", "word"),
    [
        ("sentence\tword\ttag\n1\t'-\tX\n", "-"),
        ('"word"\t"tag"\n"1"\t"\\""\t"X"\n"2"\t"cat"\t"NN"\n', '"'),
    ],
)
def test_other_programs_escapes_are_taken_off(tmp_path, content, word):
    (tmp_path / "x.tsv").write_text(content)
    assert next(hmm_pos.read_corpus(tmp_path / "x.tsv"))[0] == (word, "X")


def test_a_splits_folder_overrules_a_files_name(cli):
    cli("--version", {"c/a.txt": "", "c/train/driving-test.txt": "a/X\n", "c/test/b.txt": "b/X\n"})
    assert list(hmm_pos.read_corpus("c", split="test")) == [[("b", "X")]]


@pytest.mark.parametrize(
    "content",
    [
        "Q\tWhy?\nA\tNo idea.\nQ\tTruly?\nA\tYes.\n",
        "ann\tok\n\nbob\tsee you\n\nann\tbye now\n\nbob\tbye\n",
        "0:01\tAnn\tHello.\n0:04\tBob\tHi.\n0:09\tAnn\tNo.\n0:15\tBob\tOh.\n",
    ],
)
def test_a_transcript_is_not_tagged_as_a_table_of_speakers(cli, content):
    as_text = cli("tag a.txt --input-format text", {"a.txt": content}).stdout
    try:
        assert cli("tag a.txt").stdout == as_text
    except hmm_pos.FormatError as error:
        assert "--input-format text" in str(error) or "--text-column" in str(error)


def test_a_named_format_is_obeyed(cli):
    files = {"a.md": "An example:\n\n1\tOwls\towl\tNOUN\tNNS\t_\t0\troot\t_\t_\n"}
    with pytest.raises(ValueError, match="--input-format text"):
        cli("tag a.md", files)
    assert "example/NN" in cli("tag a.md --input-format text").stdout


@pytest.mark.parametrize("record", [False, True])
def test_slash_output_reads_back_with_spaces_in_its_words(cli, record):
    words = ["500 000", "5\u202f000", "a\\", "b\\ c", "cat"]
    cli("tag -m toy.hmm a.jsonl -o b.txt --output-format slash", {
        "a.jsonl": 2 * (json.dumps({"words": words} | ({"id": "x/1"} if record else {})) + "\n")
    })  # fmt: skip
    assert words_of(hmm_pos.read_corpus("b.txt")) == [words, words]


def test_plain_text_has_no_markup(cli):
    output = cli("tag a.txt --output-format treetagger", {"a.txt": "Press <Enter> now.\n"}).stdout
    assert "Enter" in [line.split("\t")[0] for line in output.splitlines()]


@pytest.mark.parametrize("xpos", ["NOUN", "_"])
def test_xpos_is_written_if_the_treebank_has_it_however_it_is_named(cli, xpos):
    cli("train a.conllu -o m", {"a.conllu": f"1\tcat\t_\tNOUN\t{xpos}" + "\t_" * 5 + "\n"})
    hmm_pos.load("m").update([]).save("updated")
    for model in "m", "updated":
        output = cli(f"tag -m {model} --output-format conllu", stdin="cat").stdout
        assert output.splitlines()[2].split("\t")[3:5] == ["NOUN", xpos]
