"""What may be overwritten. An existing output is judged by what it holds, never by its name."""

import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from pathlib import Path

from hmm_pos._util.atomic import check_writable, descriptor_of
from hmm_pos.formats import FormatError, trees
from hmm_pos.formats.base import PARQUET_MARK
from hmm_pos.formats.corpus import is_model
from hmm_pos.formats.source import Source

Objection = Callable[[str], str | None]  # says what a file is, if a command must not replace it


def same_file(first: object, second: object) -> bool:
    """Whether both are one regular file. "-" is standard input, and a number a descriptor."""
    try:
        a, b = (
            os.stat(sys.stdin.fileno() if x == "-" else x if isinstance(x, int) else str(x))
            for x in (first, second)
        )
    except (OSError, ValueError):
        return False
    return None not in (first, second) and stat.S_ISREG(a.st_mode) and os.path.samestat(a, b)


def is_standard_output(output: Path | None) -> bool:
    return output is None or str(output) == "-" or descriptor_of(output) == 1


def check_output(
    output: Path | None, inputs: Iterable[object], objection: Objection, force: bool
) -> None:
    """Refuse an output that is one of the inputs, or that the command could not have written."""
    descriptor = 1 if output is None or is_standard_output(output) else descriptor_of(output)
    if descriptor is not None:
        if any(same_file(descriptor, path) for path in inputs):
            raise ValueError("the output is redirected into an input; to replace a file, use -o")
        return
    assert output is not None
    check_writable(output)
    if force or not output.is_file() or not output.stat().st_size:
        return
    if any(same_file(output, path) for path in inputs):
        what = "would destroy that input"
    elif kind := objection(str(output)):
        what = f"would replace {kind}"
    else:
        return
    raise ValueError(f"writing to {output} {what}; choose another name, or add --force")


def unless_model(path: str) -> str | None:
    return None if is_model(path) else "a file that is not a model"


def unless_picture(path: str) -> str | None:
    with open(path, "rb") as file:
        start = file.read(1000)
    is_picture = re.match(rb"\x89PNG|%PDF|(<\?xml[^>]*>\s*)?(<!DOCTYPE svg|<svg)", start)
    return None if is_picture else "a file that is not a picture"


def unless_tagged_text(inputs: Sequence[Source]) -> Objection:
    """A treebank may be replaced only if it is an earlier output from the same input."""

    def objection(path: str) -> str | None:
        if is_model(path):
            return "a model"
        if _is_our_parquet(path):
            return None
        try:  # any byte is a character in Latin-1, so only what is not text at all fails
            head = Source(path, "latin-1").head()
        except FormatError:
            return "a file that is not text"
        if trees.begins(head):
            return "a treebank"
        if not any(_trees(head)):
            return None
        if all(source.is_file for source in inputs):

            def new() -> Iterator[str]:
                return chain.from_iterable(_lines(each.path, each.encoding) for each in inputs)

            with suppress(FormatError):
                pairs = zip_longest(filter(str.strip, new()), filter(str.strip, _lines(path)))
                if all(a and b and _differ_only_in_ours(a, b) for a, b in pairs) and all(
                    a == b for a, b in zip_longest(_trees(new()), _trees(_lines(path)))
                ):
                    return None
        return "a treebank"

    return objection


def _differ_only_in_ours(line: str, old: str) -> bool:
    """Whether tagging a line of CoNLL could have given the old one, its tree aside."""
    cells, others = (re.sub(r"\|?TagProb=[\d.]+", "", x).split("\t") for x in (line, old))
    if len(cells) == len(others) == 10:
        kept = [0, 1, 6, 7, 8, 9, *[2] * (cells[2] != "_")]
        return all(cells[i].strip(" _|") == others[i].strip(" _|") for i in kept)
    if cells[0].isdecimal() and len(cells) == len(others):  # CoNLL-U Plus
        return True
    return old.strip().startswith(line.strip())


def _is_our_parquet(path: str) -> bool:
    with open(path, "rb") as file:
        if file.read(4) != b"PAR1":
            return False
        file.seek(max(os.path.getsize(path) - (1 << 16), 0))
        return PARQUET_MARK in file.read()


def _lines(path: str, encoding: str = "utf-8") -> Iterator[str]:
    return (line for _, line in Source(path, encoding).lines())


def _trees(lines: Iterable[str]) -> Iterator[list[str]]:
    """The word, and its place in the tree, from each line of a CoNLL file that gives one."""
    heads, number = [6, 8], 0  # in CoNLL-U and CoNLL-X, and in CoNLL-2009
    for line in lines:
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
        if line.startswith("# global.columns"):
            names = line.partition("=")[2].split()
            heads = [i for i, name in enumerate(names) if name == "HEAD"]
            number = names.index("ID") if "ID" in names else 0
        elif len(cells) > max(number, 2) and cells[number].isdecimal():
            at = [i for i in heads if i + 1 < len(cells) and cells[i].isdecimal()]
            if at and not all(cell[:1].isdecimal() for cell in cells[at[0] + 1 : at[0] + 3]):
                yield [cells[1], *cells[at[0] : at[0] + 2]]
        elif len(cells) > 10 and re.fullmatch(r"(\([A-Z]+)+\*\)*", cells[5]):  # CoNLL-2012
            yield [cells[3], cells[5]]
