"""PDF, Word and other documents, made here as small as their formats allow."""

import io
import sys
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest

import hmm_pos

TEXT = "The café opens early."
WORDS = ["The", "café", "opens", "early", "."]
NESTED = "The<text:s/><text:span>café <text:a>opens</text:a></text:span> early."
OFFICE = "http://schemas.openxmlformats.org"
ODF = "urn:oasis:names:tc:opendocument:xmlns"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def pdf(text):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure, content = Figure(), io.BytesIO()
    figure.text(0.1, 0.5, text)
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(content, format="pdf")
    return content.getvalue()


def e_mail():
    message = EmailMessage()
    message["From"] = "ann@example.com"
    message.set_content("<p>The caf&eacute;<br>opens early.</p>", "html", cte="base64")
    return bytes(message)


DOCUMENTS = {
    "a.pdf": lambda: pdf(TEXT),
    "a.rtf": lambda: rb"{\rtf1\ansi The {\b caf}\'e9 opens early.\par}",
    "a.eml": e_mail,
    "a.docx": lambda: zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types"/>',
            "word/document.xml": f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main">'
            "<w:body><w:p><w:r><w:rPr><w:b/></w:rPr>"
            "<w:t>The</w:t><w:tab/>"
            "<w:t>caf&#233; opens early.</w:t></w:r></w:p></w:body></w:document>",
        }
    ),
    "a.odt": lambda: zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f'<office:document-content xmlns:office="{ODF}:office:1.0" '
            f'xmlns:text="{ODF}:text:1.0"><office:body><office:text><text:p>{NESTED}</text:p>'
            "</office:text></office:body></office:document-content>",
        }
    ),
    "a.epub": lambda: zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/>'
            "</rootfiles></container>",
            "a.opf": '<package><metadata/><manifest><item id="a" href="a.xhtml" '
            'media-type="application/xhtml+xml"/></manifest>'
            '<spine><itemref idref="a"/></spine></package>',
            "a.xhtml": f"<html><body><p>{TEXT}</p></body></html>",
        }
    ),
    "a.srt": lambda: (
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>The café</i>\r\n\r\n"
        "2\r\n00:00:02,000 --> 00:00:03,000\r\nopens\r\nearly.\r\n".encode("utf-8-sig")
    ),
    "a.vtt": lambda: f"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>{TEXT}\n".encode(),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_gives_its_text(cli, name):
    Path(name).write_bytes(DOCUMENTS[name]())
    assert cli(f"tag {name} --columns word").stdout.split() == WORDS
    assert "The café" in cli(f"phrases {name}").stdout


def test_subtitles_give_no_notes_or_names_of_cues(cli):
    text = "WEBVTT\n\nNOTE by hand\n\nintro\n00:01.000 --> 00:02.000\nThe café\n\nNOTE check\n\n"
    text += "second-cue\n00:02.000 --> 00:03.000 align:left\nopens early.\n"
    assert cli("tag a.vtt --columns word", {"a.vtt": text}).stdout.split() == WORDS


def test_a_document_is_known_by_its_content(cli):
    Path("report").write_bytes(pdf(TEXT))
    assert cli("tag report --columns word").stdout.split() == WORDS


def test_scanned_and_damaged_files_are_bad_files(cli):
    Path("in").mkdir()
    files = {"good.pdf": pdf(TEXT), "scan.pdf": pdf(""), "cut.docx": DOCUMENTS["a.docx"]()[:99]}
    for name, content in files.items():
        Path("in", name).write_bytes(content)
    result = cli("tag in -o out/ --keep-going")
    assert result.exit_code == 3 and [x.name for x in Path("out").glob("*.*.*")] == ["good.pdf.txt"]
    assert "scan.pdf: no text was found in it; if it is scanned" in result.stderr
    assert "cut.docx: this is damaged" in result.stderr


def test_without_the_extra_the_error_names_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "striprtf.striprtf", None)
    with pytest.raises(hmm_pos.FormatError, match="`documents` extra"):
        cli("tag a.rtf", {"a.rtf": "{\\rtf1 Hello}"})
