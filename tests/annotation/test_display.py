"""The table of `annotate`, printed and in a notebook."""

from xml.etree import ElementTree


def html_rows(table):
    root = ElementTree.fromstring(table._repr_html_())
    return [["".join(cell.itertext()) for cell in row] for row in root.iter("tr")]


def test_a_short_table_is_shown_whole(english):
    table = english.annotate(["Geese flew"], ["id", "word", "lemma"], ids=[7])
    rows = [["id", "word", "lemma"], ["7", "Geese", "goose"], ["7", "flew", "fly"]]
    assert html_rows(table) == rows
    assert [line.split() for line in str(table).splitlines()] == [*rows, ["(2", "words)"]]


def test_a_long_table_shows_its_first_rows(english):
    table = english.annotate([None, "One goose flew."] * 50_000, ["doc", "word"], threads=2)
    assert html_rows(table)[1:] == [
        [str(doc), word] for doc, word in zip(table["doc"][:20], table["word"], strict=False)
    ]
    assert str(table).endswith("(the first 20 of 200,000 words)")


def test_an_empty_table_has_its_headings(english):
    assert html_rows(english.annotate([], ["word"])) == [["word"]]
    assert str(english.phrases("")).endswith("(0 phrases)")


def test_users_text_stays_text(english):
    hostile = "<script>$x$\x1b[2J"
    table = english.annotate(["Hi"], ["id", "word"], ids=[hostile])
    assert html_rows(table)[1][0] == "<script>$x$\\x1b[2J" and "\x1b" not in str(table)
    assert "<script>" not in table._repr_html_() and "$x$" not in table._repr_html_()
