"""Treebanks by name, as in "ud:German-GSD", or "ud:German-GSD@2.18" for another release."""

import json
import os
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hmm_pos._util.errors import FormatError
from hmm_pos._util.progress import warn
from hmm_pos.catalogue.cache import cache_folder, is_offline, making
from hmm_pos.catalogue.languages import (
    Language,
    TreebankListing,
    language_named,
    languages,
    licence_terms,
)
from hmm_pos.corpus.provenance import NOTE_NAME, read_note

PREFIX = "ud:"
RELEASE = "2.17"
BASE_URL = "https://github.com/UniversalDependencies"
MAX_GROWTH = 100  # of an archive as it is unpacked; CoNLL-U grows about tenfold
_ALWAYS_UNPACKED = 10**7  # bytes
_NAME = r"(?:UD_)?([A-Za-z]\w*-\w+)"
_RELEASED = r"[^/]+/(\w[\w-]*-ud-[\w-]+\.conllu|(README|LICENSE)(\.\w+)?)"
_SIZES = ".hmm_pos.sizes.json"  # of a treebank's files and note
_NAMING = "name a treebank as https://universaldependencies.org lists it, as in ud:German-GSD"


class Treebank(NamedTuple):
    name: str
    release: str = RELEASE

    @classmethod
    def named(cls, source: str) -> "Treebank":
        name = source.removeprefix(PREFIX).partition("@")[0]
        if not (match := re.fullmatch(_NAME, name, re.ASCII)):
            raise FormatError(source, None, f"this is not a language and a treebank; {_NAMING}")
        return cls(match[1], _release_in(source))

    def __str__(self) -> str:
        return PREFIX + self.name + ("" if self.release == RELEASE else f"@{self.release}")

    @property
    def folder(self) -> Path:
        return cache_folder() / f"ud-{self.release}" / self.name.lower()  # GitHub ignores case too

    @property
    def language(self) -> Language | None:
        """The language whose main treebank this is in the catalogue."""
        listed = (each for each in languages() if each.treebank.lower() == self.name.lower())
        return next(listed, None) if self.release == RELEASE else None

    @property
    def listing(self) -> TreebankListing | None:
        """Its row in the catalogue, as a main or a further treebank."""
        rows = (row for language in languages() for row in language.treebanks)
        return next((row for row in rows if row.name.lower() == self.name.lower()), None)

    @property
    def note(self) -> dict[str, str]:
        """Its language, source and licence, once it is downloaded."""
        return read_note(self.folder / NOTE_NAME)

    @property
    def genres(self) -> list[str]:
        """As its README gives them, or else the catalogue."""
        listed = self.listing.genres if self.listing else []
        return _stated("Genre", self.folder).split() or listed


class LanguageRelease(NamedTuple):
    """A language's treebanks in one release, as named by "de" or "de@2.18"."""

    language: Language
    release: str = RELEASE

    @classmethod
    def named(cls, name: str) -> "LanguageRelease | None":
        language = language_named(name.partition("@")[0])
        return cls(language, _release_in(name)) if language else None

    def __str__(self) -> str:
        return self.language.code + ("" if self.release == RELEASE else f"@{self.release}")

    @property
    def treebanks(self) -> list[Treebank]:
        is_later = [*map(int, self.release.split("."))] > [*map(int, RELEASE.split("."))]
        names = ((is_later and row.later_name) or row.name for row in self.language.treebanks)
        return [Treebank(name, self.release) for name in names]


def _release_in(name: str) -> str:
    _, at, release = name.partition("@")
    if at and not re.fullmatch(r"[0-9]+(\.[0-9]+)+", release):
        raise FormatError(name, None, f"this is not a release; write one as in @{RELEASE}")
    return release or RELEASE


def as_language(source: object) -> LanguageRelease | None:
    """The language that a corpus's name stands for. A file or a folder of that name wins."""
    is_name = isinstance(source, str) and not os.path.exists(source)
    return LanguageRelease.named(str(source)) if is_name else None


def is_treebank(source: object) -> bool:
    return isinstance(source, str) and source.startswith(PREFIX)


def is_named(source: object) -> bool:
    """Whether a source is the name of a treebank or of a language, and so no path."""
    return is_treebank(source) or as_language(source) is not None


def ensure_downloaded(source: str | os.PathLike[str], wanted_for: str = "") -> str:
    """A treebank's folder, downloaded unless it is there and whole. Any other path is itself.

    A language's folder is that of its main treebank. `wanted_for` names a language, for messages.
    """
    if named := as_language(source):
        source, wanted_for = str(named.treebanks[0]), str(named)
    if not is_treebank(source):
        return os.fspath(source)
    treebank = Treebank.named(str(source))
    folder = treebank.folder
    if not _is_whole(folder):
        _renew(treebank, wanted_for or str(treebank))
    if _lacks_text(folder):
        raise FormatError(
            str(source),
            None,
            "this treebank is published without its words; choose another, or restore them "
            f"as the README in {folder} says, and name the resulting files",
        )
    return str(folder)


def credit(source: str | os.PathLike[str]) -> str:
    """What to tell whoever uses a treebank."""
    folder = ensure_downloaded(source)
    known = read_note(Path(folder, NOTE_NAME))
    terms = licence_terms(known["licence"])
    return f"{known['source']} has the licence {terms}; see the README in {folder}"


def _is_whole(folder: Path) -> bool:
    """Whether no file is shorter than it came. One is longer if a user restored its words."""
    try:
        read_note(folder / NOTE_NAME)
        sizes = json.loads((folder / _SIZES).read_bytes())
        return all(_size(folder / name) >= size for name, size in sizes.items())
    except (OSError, ValueError, TypeError, AttributeError):
        return False


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else -1


def _renew(treebank: Treebank, name: str) -> None:
    folder = treebank.folder
    if is_offline():
        raise ConnectionError(
            f"{treebank} has to be downloaded, and HMM_POS_OFFLINE forbids that; unset it, "
            f"or run `hmm-pos download {name}` on another machine and copy its cache to "
            f"{cache_folder()}"
        )
    with making(folder, str(treebank)) as scratch:
        if not _is_whole(folder):
            if folder.is_dir():
                warn(f"{treebank}: the copy in {folder} is incomplete.")
            _move_in(_fetched(treebank, scratch), folder)


def _fetched(treebank: Treebank, scratch: Path) -> Path:
    """Download a treebank, and unpack it in a new folder inside `scratch`."""
    import zlib
    from urllib.error import HTTPError
    from zipfile import BadZipFile

    from hmm_pos.catalogue.download import DAMAGED, download, with_quoted_login

    base = with_quoted_login(os.environ.get("HMM_POS_UD_URL") or BASE_URL).rstrip("/")
    url = f"{base}/UD_{treebank.name}/archive/refs/tags/r{treebank.release}.zip"
    server = re.sub(r"(^|(?<=//))(?!\w+://).*@", "", base)  # without a mirror's password
    otherwise = "set HMM_POS_UD_URL to a mirror, or copy the cache from another machine"
    warn(f"Fetching the treebank UD {treebank.name} {treebank.release} from {server}")
    archive, unpacked = scratch / "archive.zip", scratch / "treebank"
    try:
        download(url, archive)  # GitHub's archives have no fixed checksum to compare
        _unpack(archive, unpacked, treebank)
    except HTTPError:
        fix = otherwise if treebank.listing and treebank.release == RELEASE else _NAMING
        problem = f"{server} has no such treebank in release {treebank.release}; {fix}"
        raise FormatError(str(treebank), None, problem) from None
    except (ConnectionError, BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        problem = str(error) if isinstance(error, ConnectionError) else DAMAGED
        raise ConnectionError(
            f"{treebank} could not be fetched from {server}: {problem}. "
            f"To do without that server, {otherwise}"
        ) from None
    return unpacked


def _move_in(unpacked: Path, folder: Path) -> None:
    """A new folder appears whole or not at all. An old one is completed."""
    if not folder.is_dir():
        unpacked.rename(folder)
        return
    for file in sorted(unpacked.iterdir()):  # the sizes come before the files that they check
        if file.name in (NOTE_NAME, _SIZES) or _size(folder / file.name) < _size(file):
            file.replace(folder / file.name)


def _unpack(archive: Path, folder: Path, treebank: Treebank) -> None:
    """Unpack the released files, which lie at the top of a folder such as UD_German-GSD-r2.17."""
    from zipfile import BadZipFile, ZipFile

    with ZipFile(archive) as content:
        names = [name for name in content.namelist() if re.fullmatch(_RELEASED, name)]
        title = re.match(_NAME, names[0], re.ASCII) if names else None
        if title is None or not any(name.endswith(".conllu") for name in names):
            raise BadZipFile
        files = list(map(content.getinfo, names))
        if any(file.flag_bits & 1 for file in files):
            raise ConnectionError("the archive is encrypted")
        size = sum(file.file_size for file in files)  # `zipfile` unpacks no more than is stated
        if size > max(MAX_GROWTH * _size(archive), _ALWAYS_UNPACKED):
            raise ConnectionError(f"the archive would unpack to over {MAX_GROWTH} times its size")
        _check_identity(treebank, title[1], names)
        for file in files:
            file.filename = file.filename.split("/")[1]
            content.extract(file, folder)
    if not all(map(_first_words, folder.glob("*.conllu"))):
        raise ConnectionError("the archive has a .conllu file without words")
    known = {
        "language": title[1].partition("-")[0].replace("_", " "),
        "source": f"UD {title[1]} {treebank.release}",
        "licence": _stated("License", folder) or "not stated",
    }
    (folder / NOTE_NAME).write_text(json.dumps(known), "ascii")
    sizes = {file.name: _size(file) for file in folder.iterdir()}
    (folder / _SIZES).write_text(json.dumps(sizes), "ascii")


def _stated(field: str, folder: Path) -> str:
    """A field of the metadata at the end of a treebank's README, or ""."""
    readme = "\n".join(file.read_text("utf-8", "replace") for file in folder.glob("README*"))
    values = re.findall(rf"^{field}: *(.*\S)", readme, re.MULTILINE)
    return "".join(filter(str.isprintable, values[-1])) if values else ""


def _check_identity(treebank: Treebank, title: str, names: list[str]) -> None:
    """Refuse the archive of another treebank. One that UD has renamed is known by its files."""
    language, _, part = treebank.name.lower().partition("-")
    codes = re.findall(r"/([a-z]+)_(\w+)-ud-", " ".join(names))
    listed = filter(None, (language_named(code) for code, _ in codes))
    is_other_language = any(not each.treebank.lower().startswith(language) for each in listed)
    is_renamed = title.lower().startswith(language + "-") and {end for _, end in codes} == {part}
    if is_other_language or not (title.lower() == treebank.name.lower() or is_renamed):
        raise ConnectionError("the archive holds another treebank")
    if re.search(rf"-r(?!{re.escape(treebank.release)}/)[\d.]+/", names[0]):
        raise ConnectionError("the archive holds another release")
    has_splits = treebank.language and "splits" not in treebank.language.treebanks[0].lacks
    if has_splits and not any("-ud-train" in name for name in names):
        raise ConnectionError("the archive lacks the training split")


def _first_words(path: Path) -> list[bytes]:
    with open(path, "rb") as file:
        return re.findall(rb"^\d+\t([^\t]*)", b"".join(islice(file, 1000)), re.MULTILINE)


def _lacks_text(folder: Path) -> bool:
    """Whether most words are blanked out. Some READMEs are wrong about this."""
    words = [word for path in folder.glob("*.conllu") for word in _first_words(path)]
    return 2 * sum(not word.strip(b"_") for word in words) > len(words)
