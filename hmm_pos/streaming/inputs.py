"""The files that some paths stand for."""

import os

from hmm_pos.formats.core.listing import File, files_in
from hmm_pos.streaming.record import without_outputs


def listed(paths: list[str], output: str | None) -> list[File]:
    """The named files, and those in the named folders, without the output or earlier outputs."""
    inputs = []
    for path in paths:
        if not os.path.isdir(path):
            inputs.append(File(path) if path == "-" else File.of(path, os.stat(path)))
        elif output and os.path.exists(output) and os.path.samefile(path, output):
            raise ValueError(f"{path} is both the input and the output; name another folder")
        elif found := files_in(path, [output] if output else []):
            inputs += without_outputs(found, path) or found  # a folder of outputs alone was meant
        else:
            raise ValueError(f"{path} has no files to tag; check the path")
    return inputs
