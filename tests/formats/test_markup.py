"""Only the text of HTML and XML is tagged, and its offsets index the file."""

import html
import json
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import html5lib
import pytest

import hmm_pos

from support.files import read_in_chunks


@pytest.fixture
def tagged(tmp_path, english):
    def tagged(name, content, **options):
        path, output = tmp_path / name, tmp_path / "out.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        hmm_pos.tag_files(english, path, output, force=True, **options)
        return [json.loads(line) for line in output.read_text("utf-8").splitlines()]

    return tagged


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.html", "<p>We&rsquo;re <b>so</b> glad &amp; well</p>", "We ’re so glad & well"),
        ("a.html", "<h1>Owls</h1><ul><li>They hunt<li>They nap</ul>", "Owls|They hunt|They nap"),
        ("a.html", "<style>p{a:b}</style>Owls<script>if(a<b)c()</script> hunt", "Owls hunt"),
        ("a.html", "<p>Owls\n\nhunt<br>mice<br><br>and nap", "Owls hunt mice|and nap"),
        ("a.html", "<p>un<i>likely</i> <s>old</s> R&D<!-- a -->", "unlikely old R&D"),
        ("a.html", "<svg><svg></svg><text>x</text></svg><svg/>Owls", "Owls"),
        ("a", "<!DOCTYPE html>\n<title>Owls</title>They hunt", "Owls|They hunt"),
        ("a.xml", "<r><topic>Owls</topic><gist>They hunt</gist></r>", "Owls|They hunt"),
        ("a.xml", "<p><who>Ann</who> saw <x><y>two</y></x><n>owls</n></p>", "Ann saw two owls"),
        ("a.xml", "<p>Owls hunt\n<pb/>\nfat mice</p>", "Owls hunt fat mice"),
        (
            "a.xml",
            "<doc>a <![CDATA[< b &amp]]></doc>\n<doc>&#233;t&eacute;</doc>",
            "a < b & amp|été",
        ),
        ("a.xml", '<!DOCTYPE a [<!ENTITY o "barn owls">]><a>Two &o;</a>', "Two barn owls"),
        ("a.xml", "<TEI><teiHeader><p>x</p></teiHeader><script>Owls</script></TEI>", "Owls"),
        ("a.sgm", "<DOC>\n<HL> Owls\n<TX> Ann & <EM>Bo</EM> <N>hunt</N>", "Owls|Ann & Bo hunt"),
        ("a.xml", '<s><e>Ann</e> <e>Lee</e> nap<lb break="no"/>ped</s>', "Ann Lee napped"),
        ("a.xml", "<p><choice><sic>teh</sic><corr>the</corr></choice> owl</p>", "teh owl"),
        ("a.html", "<a>Home</a><a>Help</a> <a>owl</a>s", "Home Help owls"),
        ("a.html", '<p>One.</p><a href=x><svg><path d="M0"></a><p>Two.</p>', "One .|Two ."),
        ("a.html", "<title>A <template> tag</title>Owls", "A < template > tag|Owls"),
        ("a.html", "<head><noscript><link rel=x></head><p>Owls", "Owls"),
        ("a.html", "<!-->Owls <!-- a --!>hunt <script>b</script foo>mice", "Owls hunt mice"),
        (
            "a.html",
            "<p style='visibility:hidden'>x<p style='display:none;display:block'>Owls",
            "Owls",
        ),
        ("a.html", "<iframe><p>x</p></iframe>Owls", "Owls"),
        ("a.html", "<p hidden>x<p style='DISPLAY: none'>y<p title='a hidden owl'>Owls", "Owls"),
        ("a.html", "<body style='display:none'><ruby>kiln<rt>kil</rt></ruby>s", "kilns"),
        (
            "a.html",
            "<math><semantics><mi>k</mi><annotation>\\k</annotation></semantics></math>",
            "k",
        ),
        ("a.html", "19<sup>th</sup> <code>list</code>s rose<sup>12</sup>", "19th lists rose 12"),
        ("a.html", "the 10<sup>3</sup> owls<sup>a</sup>", "the 10 3 owls a"),
        (
            "a.xhtml",
            "<html><script/><style>a</style><p><![CDATA[Owls]]> hunt</p></html>",
            "Owls hunt",
        ),
        ("a.sgml", "<DOC><![CDATA[Owls > mice]]> <!-- <a> --></DOC>", "Owls > mice"),
        ("a.xml", '<d><p>The soup was cold.</p><w form="x"/></d>', "The soup was cold .|x"),
        ("a.xml", "<d><html>x</html><style>Gothic revival</style></d>", "x|Gothic revival"),
        ("a.xml", "<d>\n<p>Owls\thunt</p>\nfat\tmice\n</d>", "Owls hunt|fat mice"),
        ("a.nxml", "<article><n><a>Orr</a></n><y>2031</y></article>", "Orr|2031"),
        ("a", '<!DOCTYPE r SYSTEM "r.dtd">\n<r><n>Owls</n><y>2031</y></r>', "Owls|2031"),
        ("a.xml", "<p>The rate <tex-math>$$k$$</tex-math><mi>k</mi> fell</p>", "The rate k fell"),
        ("a.xml", '<p>a land-\n <lb break="no"/>\n ing site</p>', "a landing site"),
        ("a.xml", '<p>an or<g ref="EOL"/>ch<gap>\n<desc>•</desc>\n</gap>rd</p>', "an orchrd"),
        (
            "a.xml",
            "<p>Ann<note>She is tall.</note> ran <fw>off</fw><pb/>off.</p>",
            "Ann ran off .|She is tall .",
        ),
        (
            "a.xml",
            "<sp><speaker>ANN</speaker><l>I saw the</l>\n<l>Owl fly</l></sp>",
            "ANN|I saw the Owl fly",
        ),
        ("a.html", b'<!-- <meta charset="koi8-r"> --><meta charset="utf-8">caf\xc3\xa9', "café"),
        ("a.html", "<meta charset=gb2312><p>𠀀".encode("gb18030"), "𠀀"),
        ("a.html", b"<meta charset=windows-1252><p title='\x9d'>caf\xe9", "café"),
        ("a.html", f"<!--{' ' * 2000}--><meta charset=koi8-r>гусь".encode("koi8-r"), "гусь"),
        ("a", "<html><meta charset=koi8-r>гусь".encode("koi8-r"), "гусь"),
        ("a", "<html><script>a</script>гусь".encode("utf-16"), "гусь"),
        ("a.txt", "<p>Owls", "< p > Owls"),
        ("a.xml", '<?xml version="1.0" encoding="ISO-8859-1"?><a>été</a>'.encode("latin1"), "été"),
        ("a.html", '<meta charset="koi8-r"><p>гусь'.encode("koi8-r"), "гусь"),
    ],
)
@pytest.mark.parametrize("chunk", [3, 1 << 15])
def test_only_the_text_is_tagged(tagged, monkeypatch, name, content, expected, chunk):
    read_in_chunks(monkeypatch, chunk if isinstance(content, str) else 1 << 15)
    found = "|".join(" ".join(sentence["words"]) for sentence in tagged(name, content))
    assert found.replace("&amp", "& amp") == expected


@pytest.mark.parametrize("seed", range(20))
def test_offsets_index_the_file(tagged, monkeypatch, seed):
    generator = random.Random(seed)
    words = ["owls", "caf&#233;", "&#x1F989;", "&amp;", "naïve", "&#233;t&#233;", "Go", "."]
    gaps = [" ", "\n", "\r\n", " <b>&#32;</b>", "</p>\n<p n='é>'>", " <!-- é\n --> ", " <br/> "]
    chosen = generator.choices(words, k=300)
    content = "<p>" + "".join(word + generator.choice(gaps) for word in chosen) + "</p>"
    read_in_chunks(monkeypatch, generator.choice([5, 64, 1 << 15]))
    monkeypatch.setattr("hmm_pos.formats.markup.xml_parser.MAX_CHUNK", 20)
    sentences = tagged(["a.xml", "a.html", "a.sgml"][seed % 3], content, threads=1 + seed % 2)
    spans = [span for s in sentences for span in zip(s["starts"], s["ends"], strict=True)]
    assert [content[start:end] for start, end in spans] == chosen
    assert [word for s in sentences for word in s["words"]] == list(map(html.unescape, chosen))


BOMB = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{BOMB}]><a b="&e12;">&e12;</a>', "entity bomb"),
        (f'<!DOCTYPE a [<!ENTITY e "{"ha " * 9999}">]><a>&e;</a>', "entity bomb"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]><a>&e;</a>', "no other file is read"),
        ('<!DOCTYPE a SYSTEM "secret.dtd"><a>&e;</a>', "no other file is read"),
        ("<a>" * 100_000, "nest over 1,000"),
        ("<a>\nOwls & mice</a>", "line 2: not well-formed.*sgml"),
        ("<a><b>Owls hunt</b>", "ends too early"),
    ],
    ids=range(7),
)
def test_unsafe_or_broken_xml_is_refused(tagged, tmp_path, monkeypatch, content, message):
    monkeypatch.chdir(tmp_path)
    Path("secret.txt").write_text("hidden")
    Path("secret.dtd").write_text('<!ENTITY e "hidden">')
    with pytest.raises(hmm_pos.FormatError, match=message):
        tagged("a.xml", content)
    assert not Path("out.jsonl").exists()


def test_a_vrt_file_is_in_cwb_s_format(cli):
    cli("tag a.xml -o a.vrt", {"a.xml": '<p n="1">Geese &amp; owls</p>'})
    assert Path("a.vrt").read_text() == (
        '<p n="1">\n<s>\nGeese\tNNS\tgoose\n&amp;\tCC\t&amp;\nowls\tNNS\towl\n</s>\n</p>\n'
    )


# html5lib 1.1 predates the standard's rules for <template>, <rt> and <select>, so none is here.
PARTS = [
    *(f"<{slash}{name}>" for slash in ("", "/") for name in (
        "p", "div", "b", "i", "a", "li", "table", "tr", "td", "h1", "pre", "title", "textarea",
        "script", "style", "iframe", "noscript", "span", "head", "body", "xmp",
    )),
    "<svg><path d='M0'>", "</svg>", "<br>", "<img alt='a > b'>", "<span hidden>", "<!-- a > b -->",
    "<!-->", "<!-- c --!>", "</script x>", "<?php d ?>", "<![CDATA[e]]>", "<a href='?a&copy=1'>",
    "&amp;", "&#233;", "&notit;", "& ", " < ", ">", "\r\n", " ", *["owl", "née", "42 "] * 6,
]  # fmt: skip
UNSEEN = {"script", "style", "iframe", "noscript", "svg"}


def seen(element):
    if not isinstance(element.tag, str) or element.tag.rpartition("}")[2] in UNSEEN:
        return ""
    if "hidden" in element.attrib:
        return ""
    return (element.text or "") + "".join(seen(child) + (child.tail or "") for child in element)


@pytest.mark.parametrize("seed", range(10))
def test_our_text_is_what_html5lib_shows(tagged, seed):
    generator = random.Random(seed)
    for _ in range(25):
        page = "<!DOCTYPE html>" + "".join(generator.choices(PARTS, k=generator.randint(1, 30)))
        page = (
            page.replace("</p>", "") if "<svg>" in page else page
        )  # the standard is newer here too
        sentences = tagged("a.html", page)
        words = [word for sentence in sentences for word in sentence["words"]]
        assert "".join("".join(words).split()) == "".join(seen(html5lib.parse(page)).split()), page
        spans = [span for s in sentences for span in zip(s["starts"], s["ends"], strict=True)]
        for word, (start, end) in zip(words, spans, strict=True):
            assert page[start:end] == word or re.search("[&<]", page[start:end]), page
            assert page[start] in (word[0], "&"), page


@pytest.mark.parametrize("name", ["a.html", "a.sgml"])
def test_vrt_is_well_formed_and_its_sentences_do_not_nest(tmp_path, english, name):
    generator = random.Random(0)
    parts = [*PARTS, "\x1b", "<o:p x:y=1 x:y=2 3>", *["It ran. ", "We sat"] * 12]
    parts += ["<s>", "</s>"] * (name == "a.html")  # in SGML, these would mark the sentences
    for _ in range(60):
        page = "".join(generator.choices(parts, k=40)).replace("<!-->", "").replace("--!>", "-->")
        (tmp_path / name).write_text(page, "utf-8")
        for format in "vrt", "tsv":
            hmm_pos.tag_files(english, tmp_path / name, tmp_path / f"a.{format}", force=True)
        root = ElementTree.fromstring(f"<all>{(tmp_path / 'a.vrt').read_text('utf-8')}</all>")
        sizes = ["".join(s.itertext()).count("\t") // 2 for s in root.iter("s")]
        plain = (tmp_path / "a.tsv").read_text("utf-8").split("\n\n")[:-1]
        assert sizes == [sentence.count("\t") for sentence in plain], page


def test_an_element_that_crosses_sentences_is_opened_again(cli):
    said = cli(
        "tag a.html --output-format vrt --columns word", {"a.html": "<p>Go <b>on. We</b> do"}
    )
    assert said.stdout.split() == [
        "<p>",
        "<s>",
        "Go",
        "<b>",
        "on",
        ".",
        "</b>",
        "</s>",
        "<s>",
        "<b>",
        "We",
        "</b>",
        "do",
        "</s>",
        "</p>",
    ]


@pytest.mark.parametrize("name", ["a.html", "a.xml"])
def test_select_keeps_only_the_named_elements(tagged, name):
    page = (
        "<div><nav>Home</nav><main>Owls <i>hunt</i></main><p>By <i>Ann</i> and <I>Bo</I></p></div>"
    )
    found = [" ".join(own["words"]) for own in tagged(name, page, select="main,i")]
    assert found == ["Owls hunt", "Ann", "Bo"]
    with pytest.raises(hmm_pos.FormatError, match="drop --select"):
        tagged("a.txt", page, select=["main"])


def test_a_file_without_text_says_so(tagged, caplog):
    rows = "<posts>" + '<row Body="Owls hunt"/>\n' * 20_000 + "</posts>"
    assert tagged("a.xml", rows) == [] and "a.xml: found no text between its tags" in caplog.text
    assert tagged("a.html", "<a " * 12_000, select="main") == []
    assert "no text in an element named main" in caplog.text and "never closed" in caplog.text


def test_a_named_encoding_beats_a_declared_one_and_none_is_guessed(tagged, cli):
    for name, start in (
        ("a.html", "<meta charset=koi8-r>"),
        ("a.xml", '<?xml version="1.0" encoding="koi8-r"?>'),
    ):
        assert tagged(name, start + "<p>café</p>", encoding="utf-8")[0]["words"] == ["café"]
    for page in b"<p>caf\xe9", b"<meta charset=utf-8>caf\xe9", b"<meta charset=shift_jis>\xff":
        with pytest.raises(hmm_pos.FormatError, match="--encoding"):
            tagged("a.html", page)
    piped = cli("tag --columns word", stdin=b"<!doctype html><meta charset=latin1>caf\xe9")
    assert piped.stdout == "café\n"


def test_a_page_past_the_limit_and_an_open_comment_are_refused(tagged, monkeypatch):
    monkeypatch.setattr("hmm_pos.formats.markup.html_parser.MAX_PAGE", 100)
    with pytest.raises(hmm_pos.FormatError, match=r"over 100 bytes.*sgml"):
        tagged("a.html", "owl " * 26)
    with pytest.raises(hmm_pos.FormatError, match="never closed"):
        tagged("a.sgml", "<DOC>Owls <!-- hunt")
