"""Which reader a file gets, from its extension and its first lines."""

import json
import re

from hmm_pos._util.arguments import require_package
from hmm_pos.formats import file_types, line_formats, slash
from hmm_pos.formats.conllu import Conllu, is_conllu
from hmm_pos.formats.core import compression, headings
from hmm_pos.formats.core.base import Reader, ReadOptions
from hmm_pos.formats.core.cells import NEARLY_ALL, are_known_tags, are_prose, share
from hmm_pos.formats.core.source import PLAIN, Source, extension
from hmm_pos.formats.documents import Document
from hmm_pos.formats.records.jsonl import JsonLines
from hmm_pos.formats.records.list_cells import ListCells, has_list_cells
from hmm_pos.formats.table.detect import decide
from hmm_pos.formats.table.layout import is_markup
from hmm_pos.formats.table.reader import DocumentTable, TableReader
from hmm_pos.formats.text import RawText, Tokens

_TAGGED = ("conllu", "csv", "jsonl", "parquet", "xml", "slash", "trees", *line_formats.FORMATS)
CORPUS_FORMATS = ("columns", *_TAGGED, "spacy")
INPUT_FORMATS = ("text", "tokens", "html", "sgml", "vertical", *_TAGGED, "spacy")
WITH_COLUMNS = ("columns", "csv", "jsonl", "parquet")
# Each output format, with the extension that its files get in a folder.
OUTPUT_FORMATS = {
    "slash": ".txt", "underscore": ".txt", "tsv": ".tsv", "csv": ".csv", "conllu": ".conllu",
    "jsonl": ".jsonl", "vrt": ".vrt", "treetagger": ".tt", "parquet": ".parquet",
}  # fmt: skip
MARKUP_FORMATS = ("html", "xml", "sgml")
# The readers that need nothing but the file and the options.
_READERS: dict[str, type[Reader]] = {
    "text": RawText,
    "document": Document,
    "tokens": Tokens,
    "jsonl": JsonLines,
    "trees": line_formats.Trees,
    **line_formats.FORMATS,
}
_PAGE = re.compile(r"(?is)\s*(?:<!--.*?-->\s*)*+<(!doctype\s+html|html|head|meta|body)[\s>]")
_XML = re.compile(r"\s*<(\?xml|!DOCTYPE\s)")
_FIRST_TAG = re.compile(r"<[^<>]*>")
_WORD_ELEMENT = re.compile(r"<(w|wf|word|t|tok|token) ")
_MOST_SPACES_FOR_A_TAG = 20  # in word/TAG, even among brackets and markup
_ENOUGH_TAGS = 20  # tokens, before the repeats of unknown tags prove anything
_CSV_HEADER = re.compile(r'[\w #"]*([,;][\w"][\w #"]*)+')
_JSON_ARRAY = re.compile(r'\[\s*\{\s*"[^"]*"\s*:')
# How much of a pipe may be awaited: no more than its first sentence, or its first record.
_LINE = re.compile(r"\S.*\n")
_BLOCK = re.compile(r"(?m)^[^\s<#].*\n(?:[<#].*\n)*?(?:[ \t]*|</s>.*)\n|^.+\n[ \t]*\n")
_SENTENCE = re.compile(
    r"(?m)\A\s*\{.*\n|\S.*\n[^\S\n]*\n"
    r"""|^(?!# \S+ =)[^\t\n]*[.!?。！？؟।։።۔]["'”’»)\]]{0,3}[^\S\n]*\n"""
)


def names_a_format(path: str) -> bool:
    """Whether the name's extension is that of some known kind of file."""
    known = (*file_types.BY_EXTENSION, *PLAIN)
    return extension(path) in known or bool(compression.ending(path))


def open_reader(source: Source, options: ReadOptions) -> Reader:
    format = "columns" if options.format == "vertical" else options.format
    format = format or format_of(source, options)
    if options.select and format not in MARKUP_FORMATS:
        raise source.error(None, "only HTML, XML and SGML have elements; drop --select")
    if format in _READERS:
        return _READERS[format](source, options)
    if format in MARKUP_FORMATS:
        return _markup_reader(source, options, format)
    if format in ("parquet", "spacy"):
        return _binary_reader(source, options, format)
    by_line = format == "slash" or options.text_column
    head = source.head((_LINE if by_line else _BLOCK) if options.tagging else None)
    if format == "conllu":
        return Conllu(source, options, head)
    if not (options.word_column or options.text_column):
        file_types.refuse_foreign_format(source, head)
    if format == "slash":
        return slash.Slash(source, options, head)
    if has_list_cells(head, options):
        return ListCells(source, options, head)
    layout = decide(source, head, options, is_csv=format == "csv")
    return (TableReader if layout.text is None else DocumentTable)(source, options, layout)


def _markup_reader(source: Source, options: ReadOptions, format: str) -> Reader:
    from hmm_pos.formats.markup.text import MarkedUpText
    from hmm_pos.formats.markup.words import XmlWords, has_only_attribute_words

    has_no_text = format == "xml" and not options.select and has_only_attribute_words(source.head())
    if options.tagging and not has_no_text:
        return MarkedUpText(source, options, format)
    return XmlWords(source, options)


def _binary_reader(source: Source, options: ReadOptions, format: str) -> Reader:
    if source.path.lower().endswith(compression.ENDINGS) or source.path == "-":
        raise source.error(None, f"{format} is read only from an uncompressed file; save it as one")
    require_package("pyarrow" if format == "parquet" else "spacy", f"Reading {source.name}")
    if format == "parquet":
        from hmm_pos.formats.records.parquet import Parquet

        return Parquet(source, options)
    from importlib.metadata import entry_points

    # The core imports no integration, so pyproject.toml names the reader that needs spaCy.
    reader: Reader = entry_points(group="hmm_pos.readers")[format].load()(source, options)
    return reader


def format_of(source: Source, options: ReadOptions) -> str:
    """A file's format, by its extension or else by its content."""
    named = file_types.by_name(source.path).format
    if not options.tagging and named in ("html", "sgml"):  # these may surround any kind of corpus
        named = ""
    if named not in ("", "columns"):
        return named
    is_plain = options.tagging and source.extension in PLAIN
    may_be_markup = not (named or is_plain)
    if options.tagging and file_types.of_source(source, by_content=may_be_markup).library:
        return "document"
    file_types.refuse_document(source, by_content=may_be_markup)
    if may_be_markup and options.tagging and _is_page(source):
        return "html"
    by_line = options.lines or options.text_column
    head = source.head((_LINE if by_line else _SENTENCE) if options.tagging else None)
    lines = [line.strip() for line in head if line.strip()]
    if is_conllu(head) and not (options.word_column or str(options.column).isdecimal()):
        return "conllu"
    names_a_column = options.word_column or options.text_column
    for name, reader in line_formats.FORMATS.items():
        if not names_a_column and reader.fits(lines):
            return name
    if named:
        return named
    if may_be_markup and lines and (markup := _markup_format(lines, options.tagging)):
        return markup
    if lines and (_is_record(lines[0]) or _JSON_ARRAY.match("".join(lines[:3]))):
        return "jsonl"
    if line_formats.Trees.fits(lines):
        return "trees"
    if names_a_column:
        return "csv" if lines and re.match(r"(?!.*\t).*[,;]", lines[0]) else "columns"
    if lines and not is_plain and _is_csv(lines, options.tagging):
        return "csv"
    if _is_slash(lines, options.tagging):
        return "slash"
    if _is_table(lines, options.tagging, may_hold_prose=options.tagging and not is_plain):
        return "columns"
    return "text" if options.tagging else "slash"


def _is_page(source: Source) -> bool:
    """Whether a file starts as HTML does. Its encoding is not known yet."""
    import webencodings

    start, _ = webencodings.decode(source.first_bytes(4096, until_line=True)[:4096], "ascii")
    return bool(_PAGE.match(start))


def _markup_format(lines: list[str], tagging: bool) -> str | None:
    """The file's kind of markup, if it has any that does not just surround a table or word/TAG."""
    is_xml, tag = _XML.match(lines[0]), _FIRST_TAG.match(lines[0])
    if not (is_xml or (tag and is_markup(tag[0]))):
        return None
    if not tagging and any(map(_WORD_ELEMENT.search, lines)):
        return "xml"
    rows = [line for line in lines if not (line[0] == "<" and line[-1] == ">")]
    if rows and (all("\t" in row for row in rows) or _is_slash(rows, tagging)):
        return None
    if is_xml:
        return "xml"
    return "sgml" if tagging and not _is_table(lines, tagging) else None


def _is_csv(lines: list[str], tagging: bool) -> bool:
    """Whether a header names words or texts. In text to tag, a space after a comma shows prose."""
    if not _CSV_HEADER.fullmatch(lines[0]):
        return False
    is_prose = tagging and any(re.match(r'[^"]*[,;] ', line) for line in lines[1:2])
    names = re.split("[,;]", lines[0])
    return not is_prose and bool(headings.find(names, headings.WORD + headings.TEXT))


def _is_record(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return line.startswith('{"') and len(line) > 100_000  # longer than the head


def _is_slash(lines: list[str], tagging: bool) -> bool:
    """Whether the lines are word/TAG. Text to tag needs more proof: it may be dates or paths."""
    text = " ".join(lines)
    if text.count(" ") > _MOST_SPACES_FOR_A_TAG * (text.count("/") + text.count("_")):
        return False  # most files are ruled out without a look at each token
    tokens = [token for token in slash.tokens_of(lines) if token.strip("[]=")]
    separator = slash.separator_of(tokens)
    tags = [token.rpartition(separator)[2] for token in tokens if separator in token[1:-1]]
    all_have_tags = len(tags) > NEARLY_ALL * len(tokens)
    if not (all_have_tags and tagging):
        return all_have_tags
    repeated = len(tags) > _ENOUGH_TAGS and 2 * len(set(tags)) < len(tags)
    are_names = share(tags, lambda tag: re.fullmatch(r"[^\d.]{1,8}|\.", tag)) > NEARLY_ALL
    return (len(tags) > 2 and are_known_tags(tags)) or (repeated and are_names)


def _is_table(lines: list[str], tagging: bool, may_hold_prose: bool = False) -> bool:
    """Whether a file whose name says nothing is clearly a table."""
    rows = [line for line in lines if not re.match(r"# |#(begin|end) doc|%%|<.*>$", line)]
    if len(rows) < (2 if tagging else 1):  # one line with a tab may be text to tag
        return False
    if any(line.startswith(("#begin document", "-DOCSTART-")) for line in lines):
        return True
    if all("\t" in row for row in rows):
        cells = [row.split("\t") for row in rows]
        has_text = may_hold_prose or headings.find(cells[0], headings.TEXT)
        return bool(has_text) or not any(are_prose([row[i] for row in cells]) for i in (0, 1))
    if tagging:
        return any(map(is_markup, lines)) and not any(" " in row for row in rows)
    cells = [row.split() for row in rows]
    sizes = set(map(len, cells))
    return len(sizes) == 1 and min(sizes) > 1 and are_known_tags([c[1] for c in cells])
