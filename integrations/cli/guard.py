"""Which files a command may overwrite. A file is judged by what it holds, never by its name."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from hmm_pos.formats.corpus import is_model
from hmm_pos.streaming.output import check_not_an_input, has_content

# Takes an existing file. Describes it if the command must not replace it, and else gives None.
Objection = Callable[[str], str | None]


def check_output(
    output: Path | None, inputs: Iterable[object], objection: Objection, force: bool
) -> None:
    """Refuse an output that is one of the inputs, or an existing file that meets an objection."""
    check_not_an_input(output, inputs, force)
    if output and not force and has_content(output) and (kind := objection(str(output))):
        raise ValueError(
            f"writing to {output} would replace {kind}; choose another name, or add --force"
        )


def unless_model(path: str) -> str | None:
    return None if is_model(path) else "a file that is not a model"


def unless_picture(path: str) -> str | None:
    with open(path, "rb") as file:
        start = file.read(1000)
    is_picture = re.match(rb"\x89PNG|%PDF|(<\?xml[^>]*>\s*)?(<!DOCTYPE svg|<svg)", start)
    return None if is_picture else "a file that is not a picture"
