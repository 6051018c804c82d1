"""Corpora in the shapes in which they circulate."""

import bz2
import gzip
import json
import lzma

import pandas
import pyarrow
import pytest
from pyarrow.parquet import write_table

from hmm_pos import FormatError, read_corpus, read_lexicon
from hmm_pos.formats.core import base
from hmm_pos.integrations.sources import Reading

from support.files import CLEAN, CONLLU, LEMMAS, SENTENCES, SHAPES, json_lines, table


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return list(read_corpus(tmp_path / name, **options))

    return read


def pairs(sentences):
    return [[token[:2] for token in sentence] for sentence in sentences]


@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_gives_the_clean_sentences(read, name):
    sentences = read(name, SHAPES[name])
    assert pairs(sentences) == CLEAN
    assert [s.lemmas for s in sentences] == (LEMMAS if "lemmas" in name else [None, None])
    lines = SHAPES[name].split("\n")
    for sentence in sentences:
        assert sentence.file.endswith(name)
        assert name == "array.json" or all(
            t[0] in lines[n - 1] for t, n in zip(sentence, sentence.lines, strict=True)
        )


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("names", [None, ["token", "pos"]])
@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
def test_what_pandas_writes(read, index, names, name, separator):
    tokens = [*CLEAN[0], (",", ","), ('"', "''"), ("7", "CD")]
    frame = pandas.DataFrame(tokens, columns=names)
    text = frame.to_csv(index=index, sep=separator, lineterminator="\n")
    assert read(name, text) == [tokens]


def test_tokens_that_look_like_something_else(read):
    tokens = [
        ("word", "NN"),
        ("#", "#"),
        ("#fun", "NN"),
        ("<b>", "SYM"),
        ("\xa0", "SP"),
        ("1", "CD"),
    ]
    for separator in "\t ":
        assert read("a.tsv", "".join(f"{w}{separator}{t}\n" for w, t in tokens)) == [tokens]
    assert read("a.vrt", "<s>\nR&amp;D\tNN\n<g/>\n&lt;\tSYM\n</s>") == [
        [("R&D", "NN"), ("<", "SYM")]
    ]


def test_tree_tagger_ends_sentences_with_a_tag(read):
    rows = "Zib NP <unknown>, ran VVD run, . SENT ., 12 CD @card@, hid VVD hide, . SENT ."
    text = rows.replace(", ", "\n").replace(" ", "\t")
    assert [s.lemmas for s in read("a.tt", text)] == [["", "run", "."], ["", "hide", "."]]


@pytest.mark.parametrize(
    ("name", "content", "flag", "options"),
    [
        ("a.tsv", table("{t}\t{w}"), "--word-column", {"word_column": 2}),
        ("a.tsv", table("Ann\t{w}\t{t}"), "--word-column", {"word_column": 2}),
        ("a.csv", table("{w},{t}", "Wort,Wortart\n"), "--word-column", {"word_column": "Wort"}),
        ("a.tsv", table("{w}\tx{s}{n}y\t{t}"), "--column", {"column": 3}),
        ("a.tsv", table("{w}\t{l}\t{t}", "word\tlemma\tmine\n"), "--column", {"column": "mine"}),
        (
            "a.jsonl",
            json_lines(lambda w, t, _: {"x": w, "tags": t}),
            "--word-column",
            {"word_column": "x"},
        ),
    ],
)
def test_mixed_evidence_names_the_flag_that_settles_it(read, name, content, flag, options):
    with pytest.raises(FormatError, match=flag):
        read(name, content)
    assert read(name, content, **options) == CLEAN


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"tokens": ["a"], "pos_tags": [3]}', "line 1: .*numbered labels"),
        ("a.jsonl", '{"tokens": ["a"], "tags": ["X"]}\n{"tokens": ["a"], "tags": []}', "line 2"),
        ("a.json", '{"tokens":\n["a"]\n}', "one whole record"),
        (
            "a.json",
            '[\n{"tokens": ["a"], "tags": ["X"]}\n{"tokens": []}]',
            "line 3: not valid JSON",
        ),
        ("a.json", '[{"tokens": ["a"], "tags": ["X"]},', "line 1: not valid JSON"),
        ("a.txt", "sing\tsang\tV;PST\ngo\tgone\tV.PTCP;PST\n", "UniMorph.*CoNLL-U"),
        ("a.tsv", "ox\toxen\tN;PL\n", "UniMorph"),
        ("a.txt", "^Owls/owl<n><pl>$ ^hunt/hunt<vblex><pres>$\n", "Apertium"),
        ("a.ssf", "1\t((\tNP\n1.1\tOwls\tNN\n\t))\n", "Shakti.*CoNLL-U.*Parquet"),
        ("a.txt", "Owls hunt at night\n", "not word/TAG.*CoNLL-U.*Parquet"),
        ("a.export", "#BOS 7 2\nEulen\tNN\n#EOS 7\n", "line 2: expected a word with"),
        ("a.xml", '<?xml version="1.0"?>\n<s>\n<w n="1">Owls</w></s>', "line 3: .*--column"),
        ("a.xml", '<s><w pos="N">Owls</w> hunt</s>', "not in a word"),
        ("a.xml", "<p>Owls hunt.</p>", "no tagged words"),
        ("a.iob", "Owls|B-X hunt|O\n", "no field holds tags"),
        ("a.csv", "tokens,tags\n\"['a' 'b' ... 'z']\",\"['X' 'X' ... 'X']\"\n", "line 2"),
        ("a.parquet", "word,tag\n", "not a whole Parquet file"),
        ("a.spacy", "word,tag\n", "not a whole .spacy file"),
        ("a.mrg", "(S (DT a) (NN b))\n(S (DT a)\n", "line 2: .*never closed"),
        ("a.mrg", "(S (NP a b))", "out of place"),
        ("a.csv", 'word,tag\n",X\na,Y\n",X\n', "line 2: .*several lines"),
        ("a.csv", "text,label\nIt was a good day,pos\nNot so good at all,neg\n", "sentences"),
    ],
)
def test_what_cannot_be_read_is_refused(read, name, content, message):
    with pytest.raises(FormatError, match=message):
        read(name, content)


def test_no_encoding_is_suggested_as_the_wrong_one_would_be_accepted(tmp_path):
    (tmp_path / "a.tsv").write_bytes("гусь\tNOUN\n".encode("koi8-r"))
    with pytest.raises(FormatError, match="--encoding") as caught:
        list(read_corpus(tmp_path / "a.tsv"))
    assert "1252" not in caught.value.problem


FRENCH = """\
# text = Va au_port!
1	Va	aller	VERB	V	_	_	_	_	SpacesAfter=\\n
2-3	au	_	_	_	_	_	_	_	SpaceAfter=No
2	à	à	ADP	_	_	_	_	_	_
3	le	_	DET	D	_	_	_	_	_
3.1	y	y	PRON	P	_	_	_	_	_
4	_	_	SYM	S	_	_	_	_	SpaceAfter=No
5	port	port	NOUN	N	_	_	_	_	_
"""


def test_conllu_gives_lemmas_spacing_and_multiword_tokens(read):
    (sentence,) = read("a.conllu", FRENCH)
    assert sentence[1] == ("à", "_", "ADP", "_")
    assert sentence.lemmas == ["aller", "à", "", "_", "port"]
    assert sentence.spaces == [True, False, False, False, True]
    assert (sentence.multiwords, sentence.lines) == ([(1, 3, "au")], [2, 4, 5, 7, 8])
    assert read("a.conllu", table(CONLLU))[0].spaces is None


@pytest.mark.parametrize(("name", "token"), [("a.txt", "a/X "), ("a.tsv", "a\tX\n")])
def test_a_file_without_breaks_is_read_in_parts(read, name, token):
    sizes = list(map(len, read(name, token * (2 * base.MAX_SENTENCE + 7))))
    assert sizes == [base.MAX_SENTENCE, base.MAX_SENTENCE, 7]


@pytest.mark.parametrize("name", ["xx_my-ud-{}.conllu", "{}.conllu", "{}/part.conllu"])
def test_a_treebank_s_splits_are_kept_apart(tmp_path, name):
    for split in "train", "dev", "test":
        path = tmp_path / name.format(split)
        path.parent.mkdir(exist_ok=True)
        path.write_text(CONLLU.format(n=1, w=split, l="_", t="T"))
    (tmp_path / "stats.xml").write_text("<a/>")

    def words(sentences):
        return [sentence[0][0] for sentence in sentences]

    with pytest.raises(FormatError, match="'train', 'dev', 'test', 'all'"):
        read_corpus(tmp_path)
    assert words(read_corpus(tmp_path, split="dev")) == ["dev"]
    assert words(read_corpus(tmp_path, split="all")) == ["dev", "test", "train"]
    assert words(Reading().read([str(tmp_path)])) == ["train"]
    (tmp_path / name.format("train")).unlink()
    with pytest.raises(FormatError, match="no train split"):
        list(Reading().read([str(tmp_path)]))


def test_documents_named_like_splits_are_no_treebank(tmp_path):
    for name in "test_pilot", "training_day", "a", "b", "c":
        (tmp_path / name).write_text("a/X")
    assert len(list(read_corpus(tmp_path))) == 5


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "geese\tNNS\tgoose\tpl\nhunted\tVBD\thunt\tpast\n",
            {"geese": {"NNS": "goose"}, "hunted": {"VBD": "hunt"}},
        ),
        (
            "chouettes\tnc\tchouette\tfp\n,\tponctw\t,\t\nchassait\tv\tchasser\tI3s\n",
            {"chouettes": {"nc": "chouette"}, ",": {"ponctw": ","}, "chassait": {"v": "chasser"}},
        ),
        (
            "go\twent\tV;PST\n\ngo\tgone\tV.PTCP;PST\nox\toxen\tN;PL\n",
            {"went": {"VERB": "go"}, "gone": {"VERB": "go"}, "oxen": {"NOUN": "ox"}},
        ),
    ],
)
def test_lefff_and_unimorph_are_word_lists(tmp_path, content, expected):
    (tmp_path / "a").write_text(content, encoding="utf-8")
    assert read_lexicon(tmp_path / "a") == expected


def test_a_lexicon_s_other_columns_never_become_tags(tmp_path):
    (tmp_path / "a").write_text("geese\tNNS\tgeese\tpl\t3\t4\nhunted\tVBD\thunt\tpast\t1\t2\n")
    with pytest.raises(FormatError, match="add a header row"):
        read_lexicon(tmp_path / "a")


def test_a_lexicon_s_title_and_comments_are_no_entries(tmp_path):
    (tmp_path / "a").write_text("# Saved: 3 May\n# SYM\nox NN\nran VBD\n", encoding="utf-8")
    assert read_lexicon(tmp_path / "a") == {"#": ["SYM"], "ox": ["NN"], "ran": ["VBD"]}
    (tmp_path / "a").write_text("Farm words\n\nox NN\nran VBD\n", encoding="utf-8")
    with pytest.raises(FormatError, match=r"line 1: .*title"):
        read_lexicon(tmp_path / "a")


def test_only_a_whole_field_of_misc_joins_two_words(read):
    miscs = ["CorrectSpaceAfter=No", "Gloss=x|SpaceAfter=No", "SpaceAfter=Nope", "_"]
    rows = [f"{n}\ta\t_\tX" + "\t_" * 5 + f"\t{misc}\n" for n, misc in enumerate(miscs, 1)]
    assert read("a.conllu", "".join(rows))[0].spaces == [True, False, True, True]


def test_a_lexicon_s_headings_say_which_column_is_which(tmp_path):
    (tmp_path / "a.csv").write_text("POS,Lemma,Word\nNN,zib,zibs\nVBZ,zib,zibs\n")
    assert read_lexicon(tmp_path / "a.csv") == {"zibs": {"NN": "zib", "VBZ": "zib"}}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("oxen\tNNS\tox\ncan\tMD\n", {"oxen": {"NNS": "ox"}, "can": ["MD"]}),
        ("saw\tNN saw\tVBD see\n", {"saw": {"NN": "saw", "VBD": "see"}}),
        ("nab NN VB\nvex NN VB\n", {"nab": ["NN", "VB"], "vex": ["NN", "VB"]}),
        ("tá VI Cop\n", {"tá": ["VI", "Cop"]}),
        ("word\ttag\tlemma\nwent\tVBD\tgo\nx\tNN\t_\n", {"went": {"VBD": "go"}, "x": ["NN"]}),
    ],
)
def test_a_lexicon_s_lemmas_are_told_from_its_tags(tmp_path, content, expected):
    (tmp_path / "a").write_text(content, encoding="utf-8")
    assert read_lexicon(tmp_path / "a") == expected
    (tmp_path / "a.txt").write_text("NN zib\nVB zob\n")
    with pytest.raises(FormatError, match="tags come first"):
        read_lexicon(tmp_path / "a.txt")


def test_conll_2009_has_a_column_for_each_predicate(read):
    row = "{n}\t{w}\t{l}\t{l}\t{t}\t{t}" + "\t_" * 8
    assert read("a.conll", table(row) + table(row + "\tA0")) == CLEAN * 2


@pytest.mark.parametrize(
    "rows",
    [
        [("猫", "名詞"), ("が", "助詞"), ("寝る", "動詞")],
        [("Tag", "NN"), ("und", "KON"), ("Nacht", "NN")],
        [("form", "NN"), ("a", "DT"), ("line", "NN")],
        [("1", "CARD"), ("2", "CARD")],
    ],
)
def test_a_first_token_is_not_taken_for_a_header_or_an_id(read, rows):
    assert read("a.tsv", "".join(f"{word}\t{tag}\n" for word, tag in rows)) == [rows]


def test_mecab_s_output_gives_classes_lemmas_and_spacing(read):
    ipadic = (
        "鳥\t名詞,一般,*,*,*,*,鳥,トリ,トリ\n飛ん\t動詞,自立,*,*,五段,連用,飛ぶ,トン,トン\nEOS\n"
    )
    unidic = "鳥\tトリ\tトリ\t鳥\t名詞-一般\t\t\t0\n"
    unidic += "飛ん\tトン\tトブ\t飛ぶ\t動詞-自立\t五段\t連用\t0\nEOS\n"
    chasen = "鳥\tトリ\t鳥\t名詞-一般\t\t\n飛ん\tトン\t飛ぶ\t動詞-自立\t五段\t連用\nEOS\n"
    padded, spaced = ipadic.replace("\n", "\t\t\n"), ipadic.replace("\n", "\n\n")
    for content in ipadic, unidic, chasen, padded, spaced:
        first, _ = read("a.txt", content * 2)
        assert first == [("鳥", "名詞-一般"), ("飛ん", "動詞-自立")]
        assert (first.lemmas, first.spaces) == (["鳥", "飛ぶ"], [False, False])


@pytest.mark.parametrize("ending", [".gz", ".bz2", ".xz", ".zst"])
def test_a_compressed_corpus_is_read_unless_it_is_cut_short(tmp_path, ending):
    module = {".gz": gzip, ".bz2": bz2, ".xz": lzma}.get(ending)
    content = table("{w}\t{t}").encode()
    packed = module.compress(content) if module else pyarrow.compress(content, "zstd", True)
    (path := tmp_path / f"a.tsv{ending}").write_bytes(packed * 2)
    assert list(read_corpus(path)) == CLEAN * 2
    path.write_bytes(packed[:-9])
    with pytest.raises(FormatError, match="not a whole"):
        list(read_corpus(path))


@pytest.mark.parametrize("kind", ["sequence", "list"])
def test_a_data_set_s_numbered_tags_get_their_names(tmp_path, kind):
    names = sorted({tag for sentence in CLEAN for _, tag in sentence})
    labels = {"names": names, "_type": "ClassLabel"}
    features = {
        "id": {"dtype": "string", "_type": "Value"},
        "pos_tags": {"feature": labels, "_type": "Sequence"} if kind == "sequence" else [labels],
    }
    rows = [
        {"id": "a", "tokens": [w for w, _ in s], "pos_tags": [names.index(t) for _, t in s]}
        for s in CLEAN
    ]
    data = pyarrow.Table.from_pylist(rows)
    write_table(data, tmp_path / "bare.parquet")
    about = {"huggingface": json.dumps({"info": {"features": features}})}
    write_table(data.replace_schema_metadata(about), tmp_path / "a.parquet")
    assert list(read_corpus(tmp_path / "a.parquet")) == CLEAN
    with pytest.raises(FormatError, match="numbered labels"):
        list(read_corpus(tmp_path / "bare.parquet"))


def test_a_parquet_sentence_goes_on_through_row_groups_up_to_the_limit(tmp_path):
    sizes = [3, base.MAX_SENTENCE + 2, 1, 700]
    numbers = [number for number, size in enumerate(sizes) for _ in range(size)]
    words = [f"w{i}" for i in range(len(numbers))]
    columns = {"sentence": numbers, "word": words, "tag": ["NN"] * len(words)}
    write_table(pyarrow.table(columns), tmp_path / "a.parquet", row_group_size=333)
    sentences = list(read_corpus(tmp_path / "a.parquet"))
    assert list(map(len, sentences)) == [3, base.MAX_SENTENCE, 2, 1, 700]
    assert [word for sentence in sentences for word, _ in sentence] == words
    assert [sentence.lines[0] for sentence in sentences[:3]] == [1, 4, base.MAX_SENTENCE + 4]


def test_our_parquet_is_a_corpus(tmp_path, english):
    texts = ["Our geese swam! Owls hunted mice.", "Yes.", "No."] * 400
    tagged = english.annotate(texts)
    write_table(tagged.to_arrow(), tmp_path / "a.parquet", row_group_size=100)
    sentences = list(read_corpus(tmp_path / "a.parquet"))
    assert pairs(sentences) == [s for text in texts for s in english.tag_text(text)]
    assert [lemma for s in sentences for lemma in s.lemmas] == tagged["lemma"].tolist()
    assert sentences[0][1] == ("geese", "NNS", "NOUN", "Number=Plur")


def test_a_spacy_file_is_a_corpus(tmp_path):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    layers = [list(map(list, zip(*sentence, strict=True))) for sentence in SENTENCES]
    docs = [Doc(Vocab(), words=w, tags=t, lemmas=x) for w, t, x in layers]
    DocBin(docs=docs).to_disk(tmp_path / "a.spacy")
    sentences = list(Reading().read([str(tmp_path)]))
    assert (pairs(sentences), [s.lemmas for s in sentences]) == (CLEAN, LEMMAS)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.xml",
            '<s><w>al<w norm="a" pos="P"/><w norm="el" pos="D"/></w><note>x</note>'
            '<num pos="N">3</num><punc>.</punc></s>',
            [("a", "P"), ("el", "D"), ("3", "N"), (".", "PUNCT")],
        ),
        ("a", "#BOS 1\nBad Ems\tBad Ems\tNE\t--\tSB\t0\n#EOS 1\n", [("Bad Ems", "NE")]),
        ("a", "\u3000\t記号,空白,*,*\n鳥\t名詞,一般,*,*\nEOS\n", [("鳥", "名詞-一般")]),
        ("a", "새\tNNG,*,F,새,*,*,*,*\nEOS\n", [("새", "NNG")]),
        (
            "a.csv",
            "id,tokens\n0,\"[('Owls', 'N'), ('nap', 'V')]\"\n",
            [("Owls", "N"), ("nap", "V")],
        ),
        (
            "a.jsonl",
            json.dumps(
                {
                    "tokens": ["du", "de", "le"],
                    "xpos": ["_", "P", "D"],
                    "upos": ["_", "ADP", "DET"],
                    "feats": ["None", "None", "{'Gender': 'Masc', 'Number': 'Sing'}"],
                }
            ),
            [("de", "P", "ADP", "_"), ("le", "D", "DET", "Gender=Masc|Number=Sing")],
        ),
    ],
)
def test_no_word_is_lost_or_misread(read, name, content, expected):
    assert read(name, content) == [expected]
