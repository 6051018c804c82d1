"""Treebanks by name, as in "ud:German-GSD". Nothing else in the package uses the network."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, cast

from hmm_pos.formats import FormatError

T = TypeVar("T")

PREFIX = "ud:"
RELEASE = "2.17"
BASE_URL = "https://github.com/UniversalDependencies"
_NAME = re.compile(r"(?:UD_)?([A-Za-z]\w*-\w+)", re.ASCII)
_RELEASED = re.compile(r"[^/]+/(\w[\w-]*-ud-[\w-]+\.conllu|(README|LICENSE)(\.\w+)?)")
_ABOUT = ".hmm_pos.json"  # beside a downloaded treebank's files
_NAMING = "name a treebank as https://universaldependencies.org lists it, as in ud:German-GSD"


def is_treebank(source: object) -> bool:
    return isinstance(source, str) and source.startswith(PREFIX)


def located(source: str | os.PathLike[str]) -> str:
    """A treebank's folder, downloaded if this is its first use. Any other path is itself."""
    if not is_treebank(source):
        return os.fspath(source)
    import pooch

    source = str(source)
    if not (match := _NAME.fullmatch(source.removeprefix(PREFIX))):
        raise FormatError(source, None, f"this is not a language and a treebank; {_NAMING}")
    cache = Path(os.environ.get("HMM_POS_CACHE") or pooch.os_cache("hmm_pos")).expanduser()
    folder = cache / f"ud-{RELEASE}" / match[1].lower()  # GitHub ignores case too
    if not folder.is_dir():
        _fetch(source, match[1], folder)
    if _lacks_text(folder):
        raise FormatError(
            source,
            None,
            "this treebank is published without its words; choose another, or restore them "
            f"as the README in {folder} says, and name the resulting files",
        )
    return str(folder)


def credit(source: str | os.PathLike[str]) -> str:
    """What to tell whoever uses a treebank."""
    folder = located(source)
    known = about([os.path.join(folder, _ABOUT)])
    return f"{known['source']} has the licence {known['licence']}; see the README in {folder}"


def about(files: Iterable[str], earlier: Mapping[str, str] | None = None) -> dict[str, str]:
    """The language, source and licence of those files that were downloaded, after `earlier`."""
    notes = sorted({Path(os.path.dirname(file), _ABOUT) for file in files if file})
    known = [earlier or {}, *(json.loads(note.read_bytes()) for note in notes if note.is_file())]
    values: dict[str, dict[str, None]] = {}
    for key, value in (item for one in known for item in one.items()):
        values.setdefault(key, {}).update(dict.fromkeys(value.split("; ")))
    return {key: "; ".join(parts) for key, parts in values.items()}


def noting_files(sentences: T, files: set[str]) -> T:
    """The same sentences. As they are read, the files that they came from join `files`."""

    def noted(items: Iterable[Any]) -> Iterator[Any]:
        for sentence in items:
            files.add(getattr(sentence, "file", ""))
            yield sentence

    return cast(T, noted(sentences)) if isinstance(sentences, list | Iterator) else sentences


def _fetch(source: str, name: str, folder: Path) -> None:
    """The folder appears whole, or not at all."""
    import tempfile
    import zipfile
    import zlib

    import pooch
    import requests

    base = os.environ.get("HMM_POS_UD_URL") or BASE_URL
    url = f"{base.rstrip('/')}/UD_{name}/archive/refs/tags/r{RELEASE}.zip"
    server = re.sub(r"//[^/]*@", "//", base)  # without a mirror's password
    otherwise = "set HMM_POS_UD_URL to a mirror, or name a copy of the treebank's folder"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        archive, unpacked = Path(scratch, "archive.zip"), Path(scratch, "treebank")
        try:
            # Not `pooch.retrieve`, which asks for a checksum: GitHub's archives have no fixed one.
            pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=30)(
                url, str(archive), None
            )
            _unpack(archive, unpacked)
        except requests.HTTPError as error:
            status = getattr(error.response, "status_code", None)
            if status == 404:
                problem = f"{server} has no such treebank in release {RELEASE}; {_NAMING}"
                raise FormatError(source, None, problem) from None
            raise ConnectionError(
                f"{source}: {server} answered with the error {status}; try later, {otherwise}"
            ) from None
        except (requests.exceptions.ChunkedEncodingError, zipfile.BadZipFile, zlib.error):
            raise ConnectionError(
                f"{source}: the download from {server} is incomplete or damaged, and was not "
                f"kept; try again, {otherwise}"
            ) from None
        except requests.RequestException:
            raise ConnectionError(
                f"{source} is not downloaded yet, and {server} cannot be reached; "
                f"check the connection, {otherwise}"
            ) from None
        try:
            unpacked.rename(folder)
        except OSError:
            if not folder.is_dir():  # else another process got there first
                raise


def _unpack(archive: Path, folder: Path) -> None:
    """The released files lie at the top of a folder such as "UD_German-GSD-r2.17"."""
    import shutil
    import zipfile

    folder.mkdir()
    with zipfile.ZipFile(archive) as content:
        names = list(filter(_RELEASED.fullmatch, content.namelist()))
        title = _NAME.match(names[0]) if names else None
        if title is None or not any(name.endswith(".conllu") for name in names):
            raise zipfile.BadZipFile
        for name in names:
            with content.open(name) as packed, open(folder / name.split("/")[1], "wb") as file:
                shutil.copyfileobj(packed, file)
    readme = "\n".join(file.read_text("utf-8", "replace") for file in folder.glob("README*"))
    licences = re.findall(r"^License: *(.*\S)", readme, re.MULTILINE)  # the metadata comes last
    known = {
        "language": title[1].partition("-")[0].replace("_", " "),
        "source": f"UD {title[1]} {RELEASE}",
        "licence": "".join(filter(str.isprintable, licences[-1])) if licences else "not stated",
    }
    (folder / _ABOUT).write_text(json.dumps(known))


def _lacks_text(folder: Path) -> bool:
    """Judged by the words, since some READMEs are wrong about it."""
    words: list[bytes] = []
    for path in folder.glob("*.conllu"):
        with open(path, "rb") as file:
            words += re.findall(rb"^\d+\t([^\t]*)", b"".join(islice(file, 1000)), re.MULTILINE)
    return 2 * sum(not word.strip(b"_") for word in words) > len(words)
