"""Treebanks by name, as in "ud:German-GSD". Nothing else in the package uses the network."""

import json
import logging
import os
import re
from itertools import islice
from pathlib import Path

from hmm_pos.corpus.provenance import NOTE_NAME, read_note
from hmm_pos.formats import FormatError

PREFIX = "ud:"
RELEASE = "2.17"
BASE_URL = "https://github.com/UniversalDependencies"
_NAME = re.compile(r"(?:UD_)?([A-Za-z]\w*-\w+)", re.ASCII)
_RELEASED = re.compile(r"[^/]+/(\w[\w-]*-ud-[\w-]+\.conllu|(README|LICENSE)(\.\w+)?)")
_SIZES = ".hmm_pos.sizes.json"  # of a treebank's files and note; release 0.2.0 wrote none
_NAMING = "name a treebank as https://universaldependencies.org lists it, as in ud:German-GSD"

_taken_on_trust: set[Path] = set()  # folders without sizes, which this process failed to fetch


def is_treebank(source: object) -> bool:
    return isinstance(source, str) and source.startswith(PREFIX)


def located(source: str | os.PathLike[str]) -> str:
    """A treebank's folder, downloaded unless it is there and whole. Any other path is itself."""
    if not is_treebank(source):
        return os.fspath(source)
    from platformdirs import user_cache_dir

    source = str(source)
    if not (match := _NAME.fullmatch(source.removeprefix(PREFIX))):
        raise FormatError(source, None, f"this is not a language and a treebank; {_NAMING}")
    cache = Path(os.environ.get("HMM_POS_CACHE") or user_cache_dir("hmm_pos")).expanduser()
    folder = cache / f"ud-{RELEASE}" / match[1].lower()  # GitHub ignores case too
    if not (_is_whole(folder) or (folder in _taken_on_trust and _looks_whole(folder))):
        _renew(source, match[1], folder)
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
    known = read_note(Path(folder, NOTE_NAME))
    return f"{known['source']} has the licence {known['licence']}; see the README in {folder}"


def _is_whole(folder: Path) -> bool:
    """Whether no file is shorter than it came. One is longer if a user restored its words."""
    try:
        read_note(folder / NOTE_NAME)
        sizes = json.loads((folder / _SIZES).read_bytes())
        return bool(sizes) and all(_has(folder / name, size) for name, size in sizes.items())
    except (OSError, ValueError, TypeError, AttributeError):
        return False


def _has(path: Path, size: int) -> bool:
    return path.is_file() and _size(path) >= size


def _size(path: Path) -> int:
    return path.stat().st_size


def _looks_whole(folder: Path) -> bool:
    """Whether a folder has no list of sizes, but each file ends where a sentence does."""
    try:
        read_note(folder / NOTE_NAME)
        endings = set()
        for path in folder.glob("*.conllu"):
            with open(path, "rb") as file:
                file.seek(-2, os.SEEK_END)
                endings.add(file.read())
    except (OSError, ValueError):
        return False
    return endings == {b"\n\n"} and not (folder / _SIZES).exists()


def _renew(source: str, name: str, folder: Path) -> None:
    """Fetch a treebank. Failing that, a copy without sizes will do, if it looks whole."""
    warn, usable = logging.getLogger("hmm_pos").warning, _looks_whole(folder)
    if folder.is_dir() and not usable:
        warn(f"{source}: the copy in {folder} is incomplete, and is being fetched again")
    try:
        _fetch(source, name, folder)
    except (OSError, FormatError):
        if not usable:
            raise
        _taken_on_trust.add(folder)
        warn(f"{source}: using the copy in {folder}, which could not be checked with the server")


def _fetch(source: str, name: str, folder: Path) -> None:
    """Download a treebank. A new folder appears whole or not at all; an old one is completed."""
    import tempfile
    import zipfile
    import zlib
    from urllib.error import HTTPError

    from hmm_pos.formats.download import CutShortError, UnreachableError, download

    base = os.environ.get("HMM_POS_UD_URL") or BASE_URL
    url = f"{base.rstrip('/')}/UD_{name}/archive/refs/tags/r{RELEASE}.zip"
    server = re.sub(r"//[^/]*@", "//", base)  # without a mirror's password
    otherwise = "set HMM_POS_UD_URL to a mirror, or name a copy of the treebank's folder"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        archive, unpacked = Path(scratch, "archive.zip"), Path(scratch, "treebank")
        try:
            download(url, archive)  # GitHub's archives have no fixed checksum to compare
            _unpack(archive, unpacked)
        except HTTPError as error:
            if error.code == 404:
                problem = f"{server} has no such treebank in release {RELEASE}; {_NAMING}"
                raise FormatError(source, None, problem) from None
            raise ConnectionError(
                f"{source}: {server} answered with the error {error.code}; try later, {otherwise}"
            ) from None
        except (CutShortError, zipfile.BadZipFile, zlib.error):
            raise ConnectionError(
                f"{source}: the download from {server} is incomplete or damaged, and was not "
                f"kept; try again, {otherwise}"
            ) from None
        except UnreachableError:
            raise ConnectionError(
                f"{source} has to be downloaded, and {server} cannot be reached; "
                f"check the connection, {otherwise}"
            ) from None
        try:
            unpacked.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
            for file in sorted(unpacked.iterdir()):  # the sizes come before the files they check
                if file.name in (NOTE_NAME, _SIZES) or not _has(folder / file.name, _size(file)):
                    file.replace(folder / file.name)


def _unpack(archive: Path, folder: Path) -> None:
    """Unpack the released files, which lie at the top of a folder such as UD_German-GSD-r2.17."""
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
    (folder / NOTE_NAME).write_text(json.dumps(known), "ascii")
    sizes = {file.name: _size(file) for file in folder.iterdir()}
    (folder / _SIZES).write_text(json.dumps(sizes), "ascii")


def _lacks_text(folder: Path) -> bool:
    """Whether most words are blanked out. Some READMEs are wrong about this."""
    words: list[bytes] = []
    for path in folder.glob("*.conllu"):
        with open(path, "rb") as file:
            words += re.findall(rb"^\d+\t([^\t]*)", b"".join(islice(file, 1000)), re.MULTILINE)
    return 2 * sum(not word.strip(b"_") for word in words) > len(words)
