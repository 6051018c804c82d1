"""Only the text of HTML and XML is tagged, and its offsets index the file."""

import html
import json
import random
from pathlib import Path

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
    monkeypatch.setattr("hmm_pos.formats.markup.parsers.MAX_CHUNK", 20)
    sentences = tagged(["a.xml", "a.html"][seed % 2], content, threads=1 + seed % 3)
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
