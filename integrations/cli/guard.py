"""Which files a command may overwrite. A file is judged by what it holds, never by its name."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from hmm_pos._util.atomic import check_writable, descriptor_of
from hmm_pos.formats.corpus import is_model
from hmm_pos.streaming.output import is_standard_output, same_file

# Takes an existing file. Describes it if the command must not replace it, and else gives None.
Objection = Callable[[str], str | None]


def check_output(
    output: Path | None, inputs: Iterable[object], objection: Objection, force: bool
) -> None:
    """Refuse an output that is one of the inputs, or an existing file that meets an objection."""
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
